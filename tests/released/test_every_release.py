"""The two promises, for each release: what it offered keeps working, and what it stored opens whole."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

import game
from bot.chat.topics import CLICKS, COMMANDS
from bot.storage.codec import decode_match, dumps, encode_match
from game.play import dealer
from tests.support.releases import FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_3B

# Format 1's keys that are still read, but are now written as "previous_hand", "players" and "tree".
ONLY_READ = {".previous", ".hand.tried", ".hand.finds.answer"}


@pytest.fixture(params=[FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_3B], ids=lambda release: release.database.stem)
def release(request):
    return request.param


def test_the_library_still_exports_its_names():
    assert {"Expression", "Kind", "Skill", "Verdict", "difficulty", "judge", "solve"} <= set(game.__all__)


def test_the_hands_behind_the_seen_bits_keep_their_order(release):
    for deck, digest in release.offered["hand_orders"].items():
        hands, _ = dealer.every_hand(*map(int, deck.split()))
        assert hashlib.sha256(repr(hands).encode()).hexdigest() == digest, deck


def test_each_slash_command_still_takes_what_it_took(release):
    for released in release.offered["commands"]:
        payload = COMMANDS[released["name"]].payload()
        for key in ("contexts", "integration_types"):
            assert payload[key] == released[key]
        options = {option["name"]: option for option in payload["options"]}
        for old in released["options"]:
            new = options.pop(old["name"])
            for key in ("type", "required", "min_value", "max_value", "autocomplete"):
                assert new.get(key) == old.get(key), (released["name"], old["name"])
            assert {c["value"] for c in old.get("choices", ())} <= {c["value"] for c in new.get("choices", ())}
        assert not any(option["required"] for option in options.values())


async def test_each_kind_of_button_and_modal_is_still_handled(club):
    """One button of each kind is pressed. The fixture fails if a handler cannot take its id."""
    kinds = {(button.partition(":")[0], button.count(":")): button for button in club.buttons}
    assert {name for name, _ in kinds} | {"answered", "chosen", "set"} <= set(CLICKS)
    for button in kinds.values():
        result = await club.press(club.boss, button)
        assert result.modal or result.response.content, button


async def test_toplist_keeps_its_lines(release, store, config):
    await store.toplist.update()
    assert config.toplist.read_text("utf-8").splitlines() == release.offered["toplist"]


def keys(stored, path=""):
    """The path to each key in some JSON."""
    if isinstance(stored, list):
        return {key for item in stored for key in keys(item, path)}
    if isinstance(stored, dict):
        return {found for key, value in stored.items() for found in (f"{path}.{key}", *keys(value, f"{path}.{key}"))}
    return set()


def cut_to(model, written):
    """Some JSON without the keys that `model` lacks."""
    if isinstance(model, dict):
        return {key: cut_to(value, written[key]) for key, value in model.items()}
    if isinstance(model, list):
        return [cut_to(*pair) for pair in zip(model, written, strict=True)]
    return written


async def test_a_match_keeps_its_json_keys_and_an_unknown_one_is_ignored(release, store):
    """A key that is only added needs no change here."""
    stored = [json.loads(state) for (state,) in await store.database.read("SELECT state FROM matches")]
    written = [json.loads(dumps(encode_match(decode_match(state | {"from_a_later_release": 1})))) for state in stored]
    assert keys(stored) - keys(written) <= ONLY_READ
    assert [state["seen"] for state in written] == [state["seen"] for state in stored]
    if release is not FORMAT_1:  # some of whose values are converted
        assert cut_to(stored, written) == stored


@pytest.mark.parametrize("release", [FORMAT_1, FORMAT_2, FORMAT_3])
async def test_no_stored_game_takes_on_a_later_rule(release, store):
    rules = [saved.match.rules for saved in await store.matches.load(terminal=False)]
    assert {(each.openers, each.seconds_at(100) - each.seconds) for each in rules} == {(False, 0)}


async def test_every_row_is_kept_and_a_migration_leaves_a_copy_of_the_original(release, store, config):
    tables = ["results", "matches", "servers", *(["hands", "reviews", "challenges"] if release.format > 1 else [])]
    original = config.database.with_name(f"twentyfour.format-{release.format}.db")
    assert await store.database.read("PRAGMA user_version") == [(5,)]
    assert await store.database.note("commands") is None
    with closing(sqlite3.connect(original)) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (release.format,)
        for table in tables:
            rows = copy.execute(f"SELECT * FROM {table}").fetchall()
            assert [row[: len(rows[0])] for row in await store.database.read(f"SELECT * FROM {table}")] == rows
        standings = """SELECT player, board, season, mode, period, points, seconds, reached FROM standings
                       WHERE points ORDER BY player, mode, period"""
        assert await store.database.read(standings) == copy.execute(standings).fetchall()


async def test_the_migration_leaves_no_name_behind_that_cannot_be_forgotten(release, store, config):
    (ming,) = await store.boards.find(release.guild, "小明")
    await store.forget(ming.id)
    await store.scrub()
    assert "小明".encode() not in config.database.read_bytes()

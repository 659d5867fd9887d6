"""The two promises, for each release: what it offered keeps working, and what it stored opens whole."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

import game
from bot.challenges.terms import Challenge, Daily
from bot.place import Place
from bot.storage.codec import decode, encode
from game.play import dealer
from game.play.state import NOBODY, Match
from tests.support.releases import FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_3B, FORMAT_4


@pytest.fixture(params=[FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_3B, FORMAT_4], ids=lambda release: release.database.stem)
def release(request):
    return request.param


def test_the_library_still_exports_its_names():
    assert {"Expression", "Kind", "Skill", "Verdict", "difficulty", "judge", "solve"} <= set(game.__all__)


def test_the_hands_behind_the_seen_bits_keep_their_order(release):
    for deck, digest in release.offered["hand_orders"].items():
        hands, _ = dealer.every_hand(*map(int, deck.split()))
        assert hashlib.sha256(repr(hands).encode()).hexdigest() == digest, deck


async def test_each_slash_command_still_takes_what_it_took(release, club):
    synced = next(request.json for request in club.env.http_requests if request.method == "PUT")
    for released in release.offered["commands"]:
        payload = next(command for command in synced if command["name"] == released["name"])
        assert payload["integration_types"] == released["integration_types"]
        is_for_managers = payload["default_member_permissions"]  # in a DM these could only refuse
        assert payload["contexts"] == ([0] if is_for_managers else released["contexts"])
        options = {option["name"]: option for option in payload["options"]}
        for old in released["options"]:
            new = options.pop(old["name"])
            for key in ("type", "required", "min_value", "max_value", "autocomplete"):
                assert new.get(key) == old.get(key), (released["name"], old["name"])
            assert {c["value"] for c in old.get("choices", ())} <= {c["value"] for c in new.get("choices", ())}
        assert not any(option["required"] for option in options.values())


async def test_toplist_keeps_its_lines(release, store, config):
    await store.toplist.update()
    lines = config.toplist.read_text("utf-8").splitlines()
    gone = [line.split("\t")[1:4] for line in release.offered["toplist"] if line not in lines]
    assert gone == ([["Quin", "1", "challenge"]] if release is FORMAT_4 else [])  # she went on, and has a later line
    assert lines == [line for line in release.offered["toplist"] if line in lines]


async def test_every_stored_match_and_challenge_has_the_shape_that_is_written_today(store):
    for place, state in await store.database.read("SELECT place, state FROM matches"):
        assert json.loads(encode(decode(Place, place))) == json.loads(place)
        assert json.loads(encode(decode(Match, state))) == json.loads(state)
    for key, day, terms in await store.database.read("SELECT id, day, terms FROM challenges"):
        written = encode(decode(Daily if day else Challenge, terms, id=key, day=day))
        assert json.loads(written) == json.loads(terms.replace('"name":"?"', f'"name":"{NOBODY.name}"'))
    assert await store.database.read("SELECT * FROM set_aside") == []


@pytest.mark.parametrize("release", [FORMAT_1, FORMAT_2, FORMAT_3])
async def test_no_stored_game_takes_on_a_later_rule(release, store):
    rules = [saved.match.rules for saved in await store.matches.load(terminal=False)]
    assert {(each.openers, each.seconds_at(100) - each.seconds) for each in rules} == {(False, 0)}


async def test_every_row_is_kept_and_a_migration_leaves_a_copy_of_the_original(release, store, config):
    """What becomes of the copies of a challenge is in test_format_4.py."""
    kept = ["id FROM matches", "board FROM servers", "id, player, score FROM results WHERE mode != 'challenge'"]
    if release.format > 1:
        kept += ["player, cards, target FROM reviews", "* FROM hands WHERE mode != 'challenge'"]
        kept += ["id FROM challenges WHERE id NOT LIKE '%+%'"]
    original = config.database.with_name(f"twentyfour.format-{release.format}.db")
    assert await store.database.read("PRAGMA user_version") == [(5,)]
    assert await store.database.note("commands") is None
    with closing(sqlite3.connect(original)) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (release.format,)
        for selection in kept:
            rows = copy.execute(f"SELECT {selection} ORDER BY 1").fetchall()
            assert [row[: len(rows[0])] for row in await store.database.read(f"SELECT {selection} ORDER BY 1")] == rows
        standings = """SELECT player, board, season, mode, period, points, seconds, reached FROM standings
                       WHERE points AND period = 'all' ORDER BY player, mode, season"""
        assert await store.database.read(standings) == copy.execute(standings).fetchall()


async def test_the_migration_leaves_no_name_behind_that_cannot_be_forgotten(release, store, config):
    (ming,) = await store.boards.find(release.guild, "小明")
    await store.forget(ming.id)
    await store.scrub()
    assert "小明".encode() not in config.database.read_bytes()

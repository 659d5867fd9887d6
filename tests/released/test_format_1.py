"""What ac6dd87 stored and offered. It wrote the files beside this one, which are never edited."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import simcord

import game
from bot.chat.topics import CLICKS, COMMANDS
from bot.chat.wire.post import Button, Post
from bot.storage import open_store
from bot.storage.codec import decode_match, dumps, encode_match
from game.play import dealer
from game.play.rules import Mode
from game.reading.verdict import CHATTER
from tests.chat.conftest import Club, new_client, private
from tests.playing import hand_in, right

OFFERED = json.loads(Path(__file__).with_name("format_1.json").read_text("utf-8"))
CLUB, NEW_YEAR = 1456074443980800019, 1767225660


@pytest.fixture
async def store(config):
    shutil.copy(Path(__file__).with_name("format_1.sqlite3"), config.database)
    async with open_store(config) as opened:
        yield opened


async def test_settings_and_results_open_whole(store, config):
    settings = store.servers[CLUB]
    assert (settings.prefix, settings.lives, settings.seconds, settings.timezone) == ("?", 4, 90, "Asia/Shanghai")
    assert (settings.highest, settings.fractions, settings.pictures, settings.language) == (10, False, False, "en")
    assert (len(settings.channels), settings.daily) == (3, settings.channels[0])
    top = await store.boards.top(CLUB, Mode.SOLO, "all", NEW_YEAR, 0)
    assert [(standing.name, standing.points) for standing in top[:2]] == [("小明", 5), ("Ann", 3)]
    await store.toplist.update()
    assert config.toplist.read_text("utf-8").splitlines() == OFFERED["toplist"]


async def test_an_open_game_of_every_mode_opens_whole(store):
    matches = {match.rules.mode: match for _, _, match, _ in await store.matches.load(terminal=False)}
    assert {mode: (m.owner.name, m.ranks, m.hand.number, m.score, m.lives) for mode, m in matches.items()} == {
        Mode.SOLO: ("Ann", (1, 2, 3, 6), 4, 2, 3),
        Mode.PRACTICE: ("Bob", (6, 8, 8, 9), 2, 1, None),
        Mode.RACE: ("Cy", (3, 8, 8, 9), 2, 1, None),
        Mode.HUNT: ("Cy", (3, 4, 8, 9), 1, 1, None),
        Mode.DAILY: ("Ann", (1, 2, 6, 10), 1, 0, None),
    }


@pytest.mark.parametrize(("deck", "digest"), OFFERED["hand_orders"].items())
def test_the_hands_behind_the_seen_bits_keep_their_order(deck, digest):
    hands, _ = dealer.every_hand(*map(int, deck.split()))
    assert hashlib.sha256(repr(hands).encode()).hexdigest() == digest


@pytest.mark.parametrize("released", OFFERED["commands"], ids=lambda command: command["name"])
def test_each_slash_command_still_takes_what_it_took(released):
    payload = COMMANDS[released["name"]].payload()
    assert (payload["contexts"], payload["integration_types"]) == (released["contexts"], released["integration_types"])
    options = {option["name"]: option for option in payload["options"]}
    for old in released["options"]:
        new = options.pop(old["name"])
        for key in ("type", "required", "min_value", "max_value", "autocomplete"):
            assert new.get(key) == old.get(key)
        assert {c["value"] for c in old.get("choices", ())} <= {c["value"] for c in new.get("choices", ())}
    assert not any(option["required"] for option in options.values())


def test_each_button_and_form_still_has_a_handler():
    assert {button.partition(":")[0] for button in OFFERED["buttons"]} | {"answered", "set"} <= set(CLICKS)


def test_the_library_still_exports_its_names():
    assert {"Expression", "Kind", "Verdict", "difficulty", "judge", "solve"} <= set(game.__all__)


def keys(stored, path=""):
    """The path to each key in some JSON."""
    if isinstance(stored, list):
        return {key for item in stored for key in keys(item, path)}
    if isinstance(stored, dict):
        return {found for key, value in stored.items() for found in (f"{path}.{key}", *keys(value, f"{path}.{key}"))}
    return set()


async def test_a_match_keeps_its_json_keys_and_an_unknown_one_is_ignored(store):
    stored = [json.loads(state) for (state,) in await store.database.read("SELECT state FROM matches")]
    matches = [decode_match(state | {"from_a_later_release": 1}) for state in stored]
    written = keys([json.loads(dumps(encode_match(match))) for match in matches])
    # These three are still read. Format 2 writes "previous_hand", "players" and "tree" in their places.
    assert keys(stored) - written == {".previous", ".hand.tried", ".hand.finds.answer"}
    assert {key for key in written - keys(stored) if not key.startswith(".previous_hand.")} == {
        *(".previous_hand", ".timed_out", ".skill", ".asked_at", ".rules.series"),
        *(".hand.target", ".hand.timed", ".hand.players", ".hand.working", ".hand.finds.tree", ".hand.finds.seconds"),
        *(".tallies.hints", ".tallies.spent", ".tallies.tried"),
    }
    assert [match.seen for match in matches] == [state["seen"] for state in stored]


async def test_a_stored_hunt_does_not_depend_on_the_judge(store, monkeypatch):
    (hunt,) = (saved.match for saved in await store.matches.load(terminal=False) if saved.match.rules.collects)
    monkeypatch.setattr("bot.storage.codec.judge", lambda *_: CHATTER)
    assert str(decode_match(json.loads(dumps(encode_match(hunt)))).hand.finds[0].expression) == "9+8+4+3"
    (unread,) = (saved.match for saved in await store.matches.load(terminal=False) if saved.match.rules.collects)
    assert (unread.score, unread.hand.finds) == (1, ())


async def test_the_migration_keeps_every_row_and_a_copy_of_the_original(store, config):
    with closing(sqlite3.connect(config.database.with_name("twentyfour.format-1.db"))) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (1,)
        for table in ("results", "matches", "servers"):
            rows = copy.execute(f"SELECT * FROM {table}").fetchall()
            assert [row[: len(rows[0])] for row in await store.database.read(f"SELECT * FROM {table}")] == rows
    top = await store.boards.top(CLUB, Mode.SOLO, "all", NEW_YEAR, 0)
    assert [standing.name for standing in top] == ["小明", "Ann"]  # and not Bob, who scored 0
    cy = await store.boards.stats(CLUB, 1456074443980800025)
    assert (cy.games, cy.right) == (4, 4)  # with his practice


async def test_its_open_games_and_their_buttons_play_on(store, config, monkeypatch):
    """The simulated server is made as it was then, with as many commands, so that it has the same ids."""
    monkeypatch.setattr("bot.chat.client.COMMANDS", {old["name"]: COMMANDS[old["name"]] for old in OFFERED["commands"]})
    empty = replace(
        config, database=config.database.with_name("empty.db"), toplist=config.toplist.with_name("empty.txt")
    )
    async with open_store(empty) as nothing, simcord.run(new_client(nothing)) as env:
        club = Club(env, store, config)
        ming = club.join("小明")
        races, hunts = (club.guild.create_text_channel(name) for name in ("races", "hunts"))
        await env.settle()
        assert (club.guild.id, ming.id) == (CLUB, 1456074443980800028)
        await club.wait(60)
        await club.restart()  # on the released database

        async def press(member, button, channel=club.channel):
            assert button in OFFERED["buttons"]
            post = Post("an old message", [Button("Old", button)])
            await env.bot.outbox.post(channel.id, post)
            return await member.click(club.posts(channel)[-1], label="Old")

        async def answer(member, button, hand, channel=club.channel):
            form = await press(member, button, channel)
            return (await member.submit_modal(form, {"text": right(hand)})).response.content

        assert "had today's attempt" in private(await press(ming, "daily"))
        assert hand_in(private(await press(club.ann, "daily"))) == (10, 2, 1, 6)
        assert "Correct" in await answer(club.ann, "answer:e5104b7856c419a2:1", (10, 2, 1, 6))
        assert "Streak: 1 day" in club.last.content
        assert hand_in(private(await press(club.bob, "daily"))) == (10, 2, 1, 6)
        assert "`#1` 小明 · **12.0 s**\n`#2` Ann" in await club.say(club.ann, "?top daily today")
        assert "`#1` 小明 · **1**\n`#2` Ann · **1**" in await club.say(club.ann, "?top daily")

        assert "1 hint left" in private(await press(club.ann, "hint:18cec47b4f8f2d88:4"))
        assert "Lives: 3 · Score: 3" in await answer(club.ann, "answer:18cec47b4f8f2d88:4", (1, 2, 3, 6))
        assert "Practice · Score: 1" in (await press(club.bob, "skip:cc8fec8e98b20ad3:2")).response.content
        assert "hand 3 of 3" in await answer(club.bob, "answer:fdf24503d90353c6:2", (3, 8, 8, 9), races)
        assert "**小明**'s `9+8+4+3` again" in await club.say(club.bob, "3+4+8+9", hunts)
        assert "hunt is over" in (await press(club.cy, "stop:4433962448bd7826:1", hunts)).response.content
        assert "Easy" in (await press(club.cy, "again:solo:1456074443980800025:easy")).response.content
        assert (await press(club.boss, "setting:lives")).modal
        await press(club.boss, "season:1456074443980800027:2")
        assert "Season 2 has begun" in club.last.content
        await env.bot.host.close()

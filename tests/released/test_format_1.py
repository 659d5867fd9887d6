"""What ac6dd87 stored and offered. It wrote the files beside this one, which are never edited."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import game
from bot.chat.topics import CLICKS, COMMANDS
from bot.storage import open_store
from game.play import dealer
from game.play.rules import Mode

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
    hands, _ = dealer._hands(*map(int, deck.split()))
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

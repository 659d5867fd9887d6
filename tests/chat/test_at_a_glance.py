"""What a hand and a keypad look like on a phone."""

import re

import pytest

from bot.text import LINE, SMALL_LINE, width
from game import solve
from tests.support.club import labels
from tests.support.keypads import numbers_on, practising
from tests.support.playing import keys_for, wrong


def lines(text):
    """Those that a reader sees, with a countdown as a phone writes it."""
    return [line for line in re.sub(r"<t:\d+:R>", "in 58 seconds", text).splitlines() if line]


def too_wide(text):
    return [
        line
        for line in lines(text)
        if width(line.removeprefix("-# ")) > (SMALL_LINE if line.startswith("-# ") else LINE + 2)
    ]


def rows(message):
    return [[key.label for key in row.children] for row in message.components]


async def test_an_ordinary_hand_is_four_lines_and_a_newcomers_first_is_six(club):
    assert len(lines(await club.say(club.ann, "!play"))) == 6
    assert rows(club.last) == [["Keypad", "Type"], ["Hint", "Skip", "Stop"]]
    verdict, goal, standing, small_print = lines(await club.win(club.ann))
    assert re.fullmatch(r"✅ \*\*Correct!\*\* [\d +−×÷()]+ = 24", verdict)
    assert goal == "**Make 24** · ⏱️ in 58 seconds"
    assert standing == "❤️❤️❤️ 3 lives · Score **1**"
    (table,) = club.env.bot.engine.registry
    assert small_print == "-# Ann · Easy · " + ", ".join(map(str, table.match.hand.order))
    assert len(club.last.attachments) == 1


@pytest.mark.parametrize(
    ("lives", "after_a_miss"),
    [(2, "❤️🖤 1 life"), (3, "❤️❤️🖤 2 lives"), (6, "❤️❤️❤️❤️❤️ 5 lives"), (9, "❤️ 8 lives")],
)
async def test_lives_are_hearts_and_words(club, lives, after_a_miss):
    await club.say(club.boss, f"!settings lives {lives}")
    await club.say(club.ann, "!play")
    assert f"\n{after_a_miss} · " in await club.say(club.ann, wrong(club.hand()))


@pytest.mark.parametrize(("cards", "small_print"), [("K Q 8 3", "Easy · 13, 12, 8, 3"), ("2 4 6 8", "Medium")])
async def test_with_no_picture_the_cards_are_a_heading_and_only_faces_need_values(club, cards, small_print):
    await club.say(club.boss, "!settings pictures off")
    shown = lines(await club.say(club.ann, f"!practice {cards}"))
    assert re.sub("[♠♥♦♣]", "", shown[2]) == f"## `{cards}`"
    assert shown[-1] == f"-# Ann · {small_print}"


async def test_a_race_shows_as_many_leaders_as_fit_one_line(club):
    long_named = [club.join(f"{name} of the Long Name") for name in ("Dee", "Eve")]
    assert "The first right answer scores." in await club.say(club.ann, "!race")
    await club.win(club.ann)
    assert "\n🥇 Bob **2** · Ann **1**\n" in await club.win(club.bob, 2)
    for member in long_named:
        posted = await club.win(member, 3)
    assert "\n🥇 Dee of the… **3** · Eve of the… **3**\n" in posted


@pytest.mark.parametrize("language", ["en", "zh-CN"])
@pytest.mark.parametrize("cards", ["3 3 8 8", "2 3 4 5 5", "2 3 4"])
async def test_a_keypad_keeps_its_lines_and_rows_through_steps_hints_and_notices(club, language, cards):
    await club.store.servers.change(club.guild.id, "language", language)
    keypad = await practising(club, cards)
    hand = tuple(map(int, cards.split()))
    to_a_miss = [0, *["+", 1] * (len(hand) - 1)]
    keys = [
        "+",
        "hint",
        "hint",
        *to_a_miss,
        "hint",
        *["u"] * 4,
        *keys_for(hand, solve(hand)[0]),
        "stop",
        "keep",
        "skip",
    ]
    for key in keys:
        text = await club.tap(club.ann, keypad, key)
        assert text.count("\n") == keypad.content.count("\n"), text
        assert too_wide(text) == []
        if key != "skip" and "**1**" not in text:  # the next hand may have another number of cards
            assert list(map(len, rows(club.now(keypad)))) == list(map(len, rows(keypad)))
    assert max(map(len, rows(keypad))) == 4


async def test_a_spent_number_leaves_a_blank_key_and_the_result_is_under_the_finger(club):
    keypad = await practising(club, "3 3 8 8")
    assert lines(await club.tap(club.ann, keypad, 2, "/"))[-1] == "## 8 ÷ ?"
    await club.tap(club.ann, keypad, 0)
    assert labels(club.now(keypad))[:4] == ["8/3", "3", "·", "8"]
    assert "-# 8 ÷ 3 = 8/3, (8/3) − 8 = −16/3" in await club.tap(club.ann, keypad, "-", 2)
    assert labels(club.now(keypad))[:4] == ["·", "3", "·", "−16/3"]
    assert [key.disabled for key in club.now(keypad).components[0].children] == [True, False, True, False]
    await club.tap(club.ann, keypad, "u", "u")
    assert numbers_on(club.now(keypad)) == ["3", "3", "8", "8"]


async def test_a_hint_takes_the_place_of_a_verdict_on_the_keypad(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    assert "**Skipped.**\n-# One way: " in await club.tap(club.ann, keypad, "skip", 0)
    await club.say(club.ann, "hint")
    assert re.search(r"💡 Make .*\n-# .* · 2 hints left", club.now(keypad).content)

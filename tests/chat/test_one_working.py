"""Changing between tapping, typing and the form."""

import re
from fractions import Fraction
from random import Random

import pytest

from bot.display.solutions import equation
from bot.words import Translator
from game import judge, solve
from game.expression import calculate
from game.working import numbers_left
from tests.support.club import ids, labels, private, reactions
from tests.support.keypads import forged, numbers_on, practising, typed_in
from tests.support.playing import keys_for, right


async def add_in_form(club, keypad, text):
    opened = await club.ann.click(keypad, label="Type")
    await club.ann.submit_modal(opened, {"text": (typed_in(opened) or "") + text})


async def test_a_tapped_step_is_finished_by_typing_and_a_typed_one_is_on_the_keypad(club):
    keypad = await practising(club, "2 5 7 9")
    await club.tap(club.ann, keypad, 1, "*", 2)
    assert await club.say(club.ann, "35-9=26") == "👍 Left to use: 2, 26"
    assert numbers_on(club.now(keypad)) == ["2", "26"]
    assert typed_in(await club.ann.click(keypad, label="Type")) == "5 × 7 = 35, 35 − 9 = 26, "
    assert "Correct" in await club.tap(club.ann, keypad, "-", 0)


@pytest.mark.parametrize("undo", ["undo", "!undo", "撤销"])
async def test_undo_takes_a_step_back_from_every_way_in(club, undo):
    keypad = await practising(club, "2 5 7 9")
    await club.fill(club.ann, keypad, "5*7=35, 35-9=26")
    await club.tap(club.ann, keypad, "u")
    assert "5 × 7" in await club.say(club.ann, undo)
    assert numbers_on(club.now(keypad)) == ["2", "5", "7", "9"]
    assert "35" in await club.say(club.ann, "35-9=26")
    assert numbers_on(club.now(keypad)) == ["2", "5", "7", "9"]


async def test_a_hand_that_is_shown_again_shows_the_working_and_the_form_opens_with_it(club):
    await club.tap(club.ann, await practising(club, "2 5 7 9"), 1, "*", 2)
    assert "Left to use: 2, 9, 35" in await club.say(club.ann, "!practice")
    await add_in_form(club, club.last, "35-9=")
    await club.say(club.ann, "35-2=33")
    assert typed_in(await club.ann.click(club.posts()[0], label="Type")) == "5 × 7 = 35, 35 − 2 = 33, "


async def test_a_hint_follows_the_taps_and_a_dead_end_is_told_only_when_asked(club):
    keypad = await practising(club, "K Q 8 3")
    assert "💡" not in await club.tap(club.ann, keypad, 0, "+", 1)
    assert "3, 8, 25 cannot make 24. Undo 13 + 12." in await club.say(club.ann, "hint")
    assert "Undo **13 + 12**" in club.now(keypad).content
    assert "💡" not in await club.tap(club.ann, keypad, "u", "-", 1)
    assert "Make **3 × 8**" in await club.tap(club.ann, keypad, "hint")


async def test_in_a_race_each_player_has_their_own_working(club):
    await club.say(club.ann, "!race")
    (a, b, *_), post = club.hand(), club.last
    anns, bobs = await club.keypad(club.ann, post), await club.keypad(club.bob, post)
    await club.say(club.bob, f"{a}+{b}={a + b}")
    assert (len(numbers_on(club.now(anns))), len(numbers_on(club.now(bobs)))) == (4, 3)
    assert await club.say(club.ann, "undo") == ""
    assert reactions(club, await club.bob.send(club.channel, "undo")) == ["↩️"]
    assert len(numbers_on(club.now(bobs))) == 4


async def test_a_hunts_keypads_show_every_find_and_keep_their_steps(club):
    await club.say(club.ann, "!hunt")
    bobs, answer = await club.keypad(club.bob), right(club.hand())
    await club.tap(club.bob, bobs, 0, "+", 1)
    await club.say(club.ann, answer)
    assert f"Found: {Translator(markdown=True).sum(answer)}" in club.now(bobs).content
    assert len(numbers_on(club.now(bobs))) == len(numbers_on(club.now(await club.keypad(club.bob)))) == 3


async def test_every_post_of_a_race_offers_the_keypad_back(club):
    await club.say(club.ann, "!race")
    await club.say(club.cy, "!score")
    assert len(club.posts()) == 2
    assert {labels(post)[0] for post in club.posts()} == {"Keypad"}


async def test_after_a_restart_a_keypad_brings_back_its_steps_and_loses_no_typed_one(club):
    keypad = await practising(club, "2 5 7 9")
    await club.tap(club.ann, keypad, 1, "*", 2)
    await club.restart()
    assert "Make **35 − 11**" in await club.tap(club.ann, keypad, "hint")
    await club.restart()
    await club.say(club.ann, "35-9=26")
    await club.tap(club.ann, keypad, "-")
    assert numbers_on(club.now(keypad)) == ["2", "26"]


async def test_after_a_restart_a_keypad_finishes_the_step_that_it_had_begun(club):
    keypad = await practising(club, "2 5 7 9")
    await club.tap(club.ann, keypad, 1, "*", 2, "hint", "-")
    await club.restart()
    await club.tap(club.ann, keypad, 2)
    assert numbers_on(club.now(keypad)) == ["2", "26"]


async def test_a_keypad_keeps_its_steps_when_a_crowd_has_pushed_them_out_of_the_match(club, monkeypatch):
    monkeypatch.setattr("game.play.state.WORKING_PLAYERS", 1)
    await club.say(club.ann, "!race")
    keypads = {member.name: await club.keypad(member) for member in (club.ann, club.bob)}
    for member in (club.ann, club.bob):
        await club.tap(member, keypads[member.name], 0, "+", 1)
    await club.tap(club.ann, keypads["Ann"], "+", 1)
    assert len(numbers_on(club.now(keypads["Ann"]))) == 2


async def test_a_released_undo_key_on_a_finished_sum_takes_back_one_step(club):
    keypad = await practising(club, "K Q 8 3")
    stem = ids(keypad)[0].rsplit(":", 2)[0]
    await club.restart()
    shown = (await forged(club, club.ann, f"{stem}:0+10+10+10:u")).response.message
    assert numbers_on(shown) == ["33", "3"]


async def test_a_button_on_a_chinese_post_answers_in_its_pressers_language(club):
    await club.say(club.ann, "!帮助")
    post = club.last
    assert "Learn" in private(await club.bob.click(post, label="更多"))
    assert "3 lives" in (await club.bob.click(post, label="开始")).response.content
    assert "别人" in private(await club.ann.click(club.last, label="Hint"))


async def test_each_form_has_an_id_of_its_own(club):
    keypad = await practising(club, "K Q 8 3")
    forms = [await club.ann.click(keypad, label="Type") for _ in range(2)]
    assert forms[0].modal["custom_id"] != forms[1].modal["custom_id"]


def value_of(label):
    return Fraction(label.replace("−", "-"))


async def take_a_step(club, keypad, way, left, sign, other):
    """Make one step on two of the numbers that are left, in one of the three ways."""
    if way == "tap":
        numbers = numbers_on(club.now(keypad))
        first = numbers.index(left)
        second = next(at for at, each in enumerate(numbers) if each == other and at != first)
        await club.tap(club.ann, keypad, first, sign, second)
        return
    text = f"({left}){sign}({other})={calculate(value_of(left), sign, value_of(other))}"
    await (club.say(club.ann, text) if way == "type" else add_in_form(club, keypad, text))


@pytest.mark.parametrize("seed", range(6))
async def test_ways_mixed_at_random_agree_and_following_the_hints_solves_the_hand(club, seed):
    rng = Random(seed)
    cards = rng.choice(["2 5 7 9", "3 3 8 8", "6 6 6 6", "A 4 5 6", "K Q 8 3"])
    keypad = await practising(club, cards)
    for _ in range(12):
        numbers, move = numbers_on(club.now(keypad)), rng.choice(["tap", "type", "form", "undo", "u", "hint"])
        if move in ("u", "hint"):
            await club.tap(club.ann, keypad, move)
        elif move == "undo":
            await club.say(club.ann, move)
        elif len(numbers) > 2:
            first, second = rng.sample(numbers, 2)
            await take_a_step(club, keypad, move, first, rng.choice("+-*"), second)
        await club.wait(2)
        numbers = sorted(numbers_on(club.now(keypad)), key=value_of)
        shown_again = await club.say(club.ann, "!practice")
        left = re.search("Left to use: (.*)", shown_again)
        assert left[1].split(", ") == numbers if left else len(numbers) == 4
        steps = re.findall(r"(?:-#|,) ([^,\n]+ = [^,\s]+)", club.now(keypad).content)
        assert (typed_in(await club.ann.click(keypad, label="Type")) or "") == "".join(f"{step}, " for step in steps)
    for _ in range(8):
        text = await club.tap(club.ann, keypad, "hint", "hint")
        if "A dead end" in text:
            await club.tap(club.ann, keypad, "u")
            continue
        step = re.findall(r"💡.*\*\*\(?(\S+?)\)? ([−+×÷]) \(?(\S+?)\)?(?: = \S+)?\*\*\.", text)[-1]
        sign = step[1].translate(str.maketrans("−×÷", "-*/"))
        await take_a_step(club, keypad, rng.choice(["tap", "type", "form"]), step[0], sign, step[2])
        if "Score **1**" in club.now(keypad).content:
            break
    assert "Score **1**" in club.now(keypad).content


def match_of(club):
    return club.env.bot.engine.registry.find(club.channel.id, club.ann.id).match


def left_to(club):
    match = match_of(club)
    return numbers_left(match.hand.steps_of(club.ann.id), match.ranks)


@pytest.mark.parametrize(
    ("cards", "keys", "added", "left"),
    [
        ("K K A A", (0, "-", 2), "13-1=12", (12, 12)),
        ("Q 5 5 Q", (0, "+", 1), "", (5, 12, 17)),
        ("A A 2 Q", (0, "*", 3), "2*12=24", (1, 24)),
        ("Q 5 5 Q", (0, "+", 1), "hint", (5, 12, 17)),
        ("2 5 7 9", (1, "*", 2), "35-9=26, undo please", (2, 9, 35)),
        ("2 5 7 9", (1, "*", 2), "idk", (2, 9, 35)),
    ],
)
async def test_a_step_in_the_form_counts_once(club, cards, keys, added, left):
    keypad = await practising(club, cards)
    await club.tap(club.ann, keypad, *keys)
    await add_in_form(club, keypad, added)
    assert match_of(club).score == 0
    assert left_to(club) == left
    assert ("Stuck?" in club.now(keypad).content) == (added == "idk")


async def test_deleting_a_step_in_the_form_takes_it_back(club):
    keypad = await practising(club, "2 5 7 9")
    await club.say(club.ann, "5*7=35, 35-9=26")
    await club.fill(club.ann, keypad, "5 × 7 = 35, ")
    assert left_to(club) == (2, 9, 35)
    await club.fill(club.ann, keypad, "")
    assert left_to(club) == (2, 5, 7, 9)


async def test_a_move_at_the_end_of_the_form_is_made_after_its_steps_unless_they_are_the_answer(club):
    keypad = await practising(club, "2 5 7 9")
    await add_in_form(club, keypad, "5*7=35, hint please")
    assert [step.value for step in match_of(club).hand.hinted_from] == [35]
    await add_in_form(club, keypad, "35-9-2=24, skip")
    assert match_of(club).score == 1


async def test_none_may_follow_the_steps_in_the_form(club):
    await club.say(club.ann, "!play classic")
    keypad = await club.keypad(club.ann)
    await club.tap(club.ann, keypad, 0, "+", 1)
    await add_in_form(club, keypad, "none")
    assert match_of(club).hand.number == 2


@pytest.mark.parametrize(
    "text", ["undo please", "!undo please", "!hint please", "{bot} undo please", "请提示", "!跳過吧"]
)
async def test_a_polite_move_is_made(club, text):
    await club.say(club.ann, "!practice 2 5 7 9")
    await club.say(club.ann, "5*7=35")
    await club.say(club.ann, text.format(bot=club.env.bot.user.mention))
    is_hint = "hint" in text or "提示" in text
    assert match_of(club).hand.hints == is_hint
    assert (left_to(club) == (2, 9, 35)) == is_hint


async def test_a_find_that_is_typed_step_by_step_leaves_no_steps(club):
    await club.say(club.ann, "!hunt")
    keypad = await club.keypad(club.ann)
    for step in solve(match_of(club).ranks)[0].steps():
        await club.say(club.ann, equation(step))
    assert match_of(club).score == 1
    assert left_to(club) == match_of(club).ranks
    assert not typed_in(await club.ann.click(keypad, label="Type"))


async def tap_all_but_the_last_step(club, keypad, hand):
    """Gives the last step, which means nothing without the others."""
    solution = solve(hand.ranks)[0]
    last = equation(solution)
    assert not judge(last, hand.ranks).left
    keys = keys_for(hand.order, solution)
    while len(numbers_on(club.now(keypad))) > 2:
        await club.tap(club.ann, keypad, keys.pop(0))
    return last


@pytest.mark.parametrize(("start", "told"), [("!daily", "please delete"), ("!每日一题", "请删掉")])
async def test_the_rest_of_a_private_hand_typed_in_the_channel_is_pointed_out_in_its_language(club, start, told):
    await club.say(club.ann, start)
    keypad = await club.keypad(club.ann)
    (attempt,) = club.env.bot.engine.registry
    assert told in await club.say(club.ann, await tap_all_but_the_last_step(club, keypad, attempt.match.hand))


async def test_a_tapped_step_and_a_tapped_undo_outlive_a_crash(club):
    await club.tap(club.ann, await practising(club, "2 5 7 9"), 1, "*", 2, "+", 0, "u")
    (saved,) = await club.store.matches.load(terminal=False)
    assert list(map(str, saved.match.hand.standing_steps(club.ann.id))) == ["5*7"]
    await club.restart()
    assert "Correct!" in await club.say(club.ann, "35-9-2")


async def test_a_tapped_step_outlives_a_clean_stop_and_only_a_restart_is_blamed(club):
    keypad = await practising(club, "2 5 7 9")
    assert "restarted" not in await club.say(club.ann, "35-9=26")
    await club.tap(club.ann, keypad, 1, "*", 2)
    await club.env.bot.engine.close()
    await club.restart()
    await club.say(club.ann, "35-9-2")
    assert match_of(club).score == 1


@pytest.mark.parametrize("label", ["Type", "Hint", "Skip"])
async def test_a_button_on_an_old_post_offers_the_open_hand(club, label):
    await club.say(club.ann, "!play")
    old = club.last
    await club.win(club.ann)
    before = match_of(club)
    told = await club.ann.click(old, label=label)
    assert "That hand is over" in private(told)
    assert match_of(club) == before
    keypad = await club.keypad(club.ann, told.response.message)
    assert labels(keypad)[:4] == [str(rank) for rank in before.hand.order]

"""A player has one working on a hand, however it is entered, and hints start from it."""

from contextlib import suppress
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.display.solutions import equation, operation
from bot.storage.codec import decode, encode
from game import solve
from game.expression import join, negate
from game.play.coaching import advice_in_force, last_advice
from game.play.events import Action, Late, Solved, Stepped, Verb
from game.play.keypad import SIGNS, UNDO, keypad_after, with_keypad
from game.play.rules import Mode
from game.play.state import Match
from game.play.step import step
from game.refusal import RefusalError
from game.solving.finishing import is_same_operation
from game.working import numbers_left
from tests.support.matches import ANN, begin, do, say
from tests.support.oracle import SOLVABLE
from tests.support.playing import right


def left(match):
    return numbers_left(match.hand.steps_of(ANN.id), match.ranks)


def keypad_of(match):
    return keypad_after(match.hand.order).showing(match.hand.standing_steps(ANN.id))


def typed(match, *lines):
    for line in lines:
        match = say(match, line).match
    return match


def can_make(numbers, target=24):
    """By brute force, with none of the solver's code."""
    if len(numbers) == 1:
        return numbers[0] == target
    return any(
        can_make((value, *rest), target)
        for a, b, *rest in permutations(map(Fraction, numbers))
        for value in (a + b, a - b, a * b, *([a / b] if b else []))
    )


def follow_hints(match):
    """Do only what the hints say. Gives the event that ends the hand."""
    for _ in range(12):
        match = do(do(match, Verb.HINT).match, Verb.HINT).match
        advice = last_advice(match.hand)
        assert bool(advice.take_back) != can_make(left(match)) or len(left(match)) == len(match.ranks)
        for _ in advice.take_back:
            match = do(match, Verb.UNDO).match
        if advice.take_back:
            assert can_make(left(match))
            continue
        outcome = say(match, equation(advice.next_step or advice.goal))
        if isinstance(outcome.event, Solved):
            return outcome.event
        assert len(left(outcome.match)) == len(left(match)) - 1
        match = outcome.match
    return None


def in_modal(match, text, verb=Verb.ANSWER):
    return step(match, Action(verb, ANN, 30, text=text, in_modal=True))


def as_it_opens(match):
    return "".join(f"{equation(made)}, " for made in match.hand.standing_steps(ANN.id))


def with_repeats(ranks):
    return st.lists(st.sampled_from(ranks), min_size=4, max_size=4).map(sorted).map(tuple)


# Few ranks, and small ones, so that cards repeat and a step's result is often the same as a card.
REPEATS = st.lists(st.sampled_from([1, 2, 3, 4, 6, 12, 13]), min_size=2, max_size=3).flatmap(with_repeats).filter(solve)
WAYS = ["tap", "type", "form", "negate", "restart", "undo", "undo key", "delete", "hint"]


@given(REPEATS | REPEATS | SOLVABLE, st.data())
def test_every_way_in_shows_the_same_numbers_and_following_the_hints_solves_the_hand(hand, data):
    match = begin(Mode.PRACTICE, hand)
    for way in data.draw(st.lists(st.sampled_from(WAYS), max_size=9)):
        keypad = keypad_of(match)
        if way in ("tap", "type", "form", "negate", "restart"):
            numbers = keypad_after(match.hand.order).numbers if way == "restart" else keypad.numbers
            first, second = data.draw(st.permutations(range(len(numbers))))[:2]
            sign = data.draw(st.sampled_from(SIGNS))
            if len(numbers) == 2 or (sign == "/" and not numbers[second].value):
                continue
            # Where a step has made −4, "(−4)" names that result and not a negated card.
            results = {abs(each.value) for each in match.hand.steps_of(ANN.id)}
            negates = way == "negate" and not numbers[first].sign and numbers[first].value not in results
            made = join(negate(numbers[first]) if negates else numbers[first], sign, numbers[second])
            if way == "tap":
                keypad = keypad._replace(selected=first).tap(sign).tap(str(second))
                match = with_keypad(match, ANN, keypad)
                assert left(match) == tuple(sorted(part.value for part in keypad.numbers))
            elif way == "form":
                match = in_modal(match, as_it_opens(match) + equation(made)).match
                others = [part.value for place, part in enumerate(numbers) if place not in (first, second)]
                assert left(match) == tuple(sorted([made.value, *others]))
            else:
                match = typed(match, equation(made))
                assert made.value in left(match)
        elif way == "delete":
            match = in_modal(match, ", ".join(map(equation, keypad.steps[:-1]))).match
            assert left(match) == numbers_left(keypad.steps[:-1], match.ranks)
        elif way == "hint":
            match = do(match, Verb.HINT).match
        elif way == "undo key":
            match = with_keypad(match, ANN, keypad.tap(UNDO))
        else:
            with suppress(RefusalError):
                match = do(match, Verb.UNDO).match
        if way.startswith("undo"):
            assert match.hand.standing_steps(ANN.id) == keypad.steps[:-1]
        keypad = keypad_of(match)
        assert tuple(sorted(part.value for part in keypad.numbers)) == left(match)
        assert left(in_modal(match, as_it_opens(match)).match) == left(match)
        assert keypad_after(match.hand.order, keypad.taps).numbers == keypad.numbers
        assert decode(Match, encode(match)).hand == match.hand
        assert isinstance(say(match, right(hand)).event, Solved)
    assert follow_hints(match)


def test_a_hint_never_tells_a_step_that_has_been_made():
    match = do(do(begin(Mode.PRACTICE, (2, 5, 7, 9)), Verb.HINT).match, Verb.HINT).match
    first = last_advice(match.hand).next_step
    match = typed(match, equation(first))
    assert advice_in_force(match.hand, match.hand.standing_steps(ANN.id)).next_step is None
    advice = do(match, Verb.HINT).event.advice
    assert first.value in advice.left
    assert not any(is_same_operation(told, first) for told in (advice.goal, advice.next_step) if told)


@pytest.mark.parametrize(
    ("hand", "before", "after", "goal"),
    [
        ((1, 1, 13, 13), ["13+13=26"], ["1+1=2"], "26 − 2"),
        ((1, 1, 13, 13), ["13+13=26"], ["26-1=25"], None),
        ((3, 8, 12, 13), [], ["13+12=25"], "3 × 8"),
        ((3, 8, 12, 13), [], ["13+3=16"], None),
        ((3, 8, 9, 9), ["3*8=24"], [], "9 − 9"),
        ((3, 8, 9, 9), ["3*8=24"], ["24+9=33"], None),
    ],
)
def test_a_hint_goes_once_a_number_that_it_names_is_used_up(hand, before, after, goal):
    match = typed(do(typed(begin(hand=hand), *before), Verb.HINT).match, *after)
    advice = advice_in_force(match.hand, match.hand.standing_steps(ANN.id))
    assert (advice and operation(advice.goal)) == goal


def test_a_dead_end_is_told_only_when_asked_and_costs_a_hint():
    match = do(begin(hand=(3, 8, 12, 13)), Verb.HINT).match
    match = typed(match, "13+12=25", "25+8=33")
    assert advice_in_force(match.hand, match.hand.standing_steps(ANN.id)) is None
    outcome = do(match, Verb.HINT)
    assert list(map(operation, outcome.event.advice.take_back)) == ["25 + 8", "13 + 12"]
    assert (outcome.match.hints, outcome.match.tally(ANN).hints) == (1, 2)


def test_a_hint_that_says_nothing_new_is_free():
    once = do(typed(begin(hand=(3, 8, 12, 13)), "13+12=25"), Verb.HINT).match
    assert do(once, Verb.HINT).match.hints == once.hints == 2


def test_undo_with_no_step_says_so():
    with pytest.raises(RefusalError, match="nothing_to_undo"):
        do(begin(), Verb.UNDO)


def test_a_typed_negation_reaches_the_keypad_and_its_button_ids():
    match = typed(begin(Mode.PRACTICE, (3, 8, 12, 13)), "-12+13=1")
    keypad = keypad_after(match.hand.order, keypad_of(match).taps)
    assert sorted(part.value for part in keypad.numbers) == [1, 3, 8]
    for key in ("0", "*", "1", "*", "1"):
        keypad = keypad.tap(key)
    assert isinstance(say(match, keypad.result.text).event, Solved)


def test_one_undo_takes_back_a_step_and_the_negation_in_it():
    match = typed(begin(hand=(2, 2, 3, 9)), "2*2=4", "-3+9=6")
    assert as_it_opens(match) == "2 × 2 = 4, (−3) + 9 = 6, "
    assert left(do(match, Verb.UNDO).match) == (3, 4, 9)
    assert sorted(part.value for part in keypad_of(match).tap(UNDO).numbers) == [3, 4, 9]


def test_a_modal_that_is_left_empty_takes_back_every_step():
    outcome = in_modal(typed(begin(hand=(2, 2, 3, 9)), "2*2=4"), "")
    assert outcome.event == Stepped(ANN, (2, 2, 3, 9))
    assert left(outcome.match) == (2, 2, 3, 9)


def test_a_hint_goes_once_its_goal_has_been_made():
    match = do(begin(hand=(3, 8, 12, 13)), Verb.HINT).match
    match = typed(match, equation(last_advice(match.hand).goal))
    assert advice_in_force(match.hand, match.hand.standing_steps(ANN.id)) is None


@pytest.mark.parametrize("rest", ["4*6=24", "4*6"])
def test_the_last_step_of_a_hand_that_has_timed_out_is_late_but_a_spent_one_is_not(rest):
    match = typed(begin(hand=(2, 3, 5, 9)), "9-5=4", "2*3=6")
    assert isinstance(say(do(match, Verb.TIMEOUT).match, rest, at=31).event, Late)
    assert not isinstance(say(typed(match, rest), rest, at=31).event, Late)

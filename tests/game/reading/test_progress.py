from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import Kind, judge, solve
from game.expression import join, number
from game.reading.verdict import Cause
from game.working import MAX_KEPT
from tests.support.oracle import HANDS, SOLVABLE, steps_of, sums, worked_out

HAND = (2, 3, 5, 9)


def play(messages, cards=HAND):
    """Each message's verdict, with earlier steps handed on as the game does."""
    earlier = ()
    for message in messages:
        verdict = judge(message, cards, earlier=earlier)
        earlier = verdict.kept or earlier
        yield verdict


@pytest.mark.parametrize(
    ("cards", "messages", "answer"),
    [
        ("3 8 Q K", ["13-12=1", "3*8=24", "24*1=24"], "3*8*(13-12)"),
        ("3 8 Q K", ["K-Q", "3x8", "24x1"], "3*8*(13-12)"),
        ("3 8 Q K", ["13减12得1", "三八二十四", "再乘1"], "3*8*(13-12)"),
        ("2 3 5 9", ["9-5=4", "*3=12", "*2=24"], "(9-5)*3*2"),
        ("2 3 5 9", ["9-5=4", "*3", "x2"], "(9-5)*3*2"),
        ("2 3 5 9", ["9-5=4", "4*3*2"], "(9-5)*3*2"),
        ("2 3 5 9", ["9-5=4", "*3=12*2=24"], "(9-5)*3*2"),
        ("2 3 5 9", ["9-5=4, 2*3=6", "so 24 = 4*6!"], "(9-5)*2*3"),
        ("2 3 5 9", ["9 minus 5 is 4", "times 3 is 12", "and 12 times 2 is 24"], "(9-5)*3*2"),
        ("2 3 5 9", ["3*9=27", "-5=22", "+2=24"], "3*9-5+2"),
        ("2 3 5 9", ["2-5=-3", "3*9=27", "-3+27=24"], "2-5+3*9"),
        ("2 3 5 9", ["9-5=4", "9*3=27", "hmm", "24/2=12", "9-5=4", "5+2=7", "*3=12", "+2=14", "*2=24"], "(9-5)*3*2"),
        ("2 3 5 9", ["9-5=4, 4*3=13", "4*3=12", "9+5+3+2", "12*2=24"], "(9-5)*3*2"),
        ("2 3 5 9", ["9-5=4", "brb 2-3 mins", "*3", "*2"], "(9-5)*3*2"),
        ("3 3 8 8", ["8/3=8/3", "3-8/3=1/3", "8÷1/3=24"], "8/(3-8/3)"),
        ("1 5 5 5", ["1/5=0,2", "5-0,2=4,8", "4,8*5=24"], "(5-1/5)*5"),
        ("1 5 5 5", ["5-1/5=4 4/5", "4 4/5*5=24"], "(5-1/5)*5"),
        ("1 2 3 4", ["1*2=2", "2*3=6", "6*4=24"], "1*2*3*4"),
        ("A A K K", ["13-1=12", "12+12=24"], "13-1+13-1"),
        ("A A Q Q", ["1*12=12", "1*12+12=24"], "1*1*12+12"),
        ("1 1 4 6", ["4*6=24", "24*1=24", "24*1=24"], "4*6*1*1"),
        ("1 2 6 8", ["6*8=48", ":2=24", "/1"], "6*8/2/1"),
    ],
)
def test_the_message_that_completes_the_working_scores(cards, messages, answer):
    *before, last = play(messages, cards)
    assert Kind.CORRECT not in [verdict.kind for verdict in before]
    assert (last.kind, str(last.expression), last.left) == (Kind.CORRECT, answer, ())


@pytest.mark.parametrize(
    "messages",
    [
        ["9-5=4", "9-3=6", "4*6=24"],  # the 9 twice
        ["9-5=4", "4+2=6", "4*6=24"],  # the 4 twice
        ["9-5=4", "4*3=12", "12+12=24"],
        ["9-5=4", "3+2=6", "4*6=24"],
        ["8-4=4", "2*3=6", "4*6=24"],
        ["9-5=4", "*3=12", "*2=25"],
        ["9-5=4", "*3=12", "24"],
        ["9-5=4", "*3=12", "*2=24, +1"],
        ["9-5=4", "*3=12", "12+2, 12-2, 12*2"],
        ["9-5=4", "2+2=4*3*2"],
    ],
)
def test_working_that_is_not_right_does_not_score(messages):
    assert not any(verdict.kind is Kind.CORRECT or verdict.costs_life for verdict in play(messages))


@pytest.mark.parametrize(
    ("cards", "messages", "left"),
    [
        ("3 8 Q K", ["13-12=1"], (1, 3, 8)),
        ("3 8 Q K", ["13-12=1", "3*8=24"], (1, 24)),
        ("3 8 Q K", ["13-12=1", "3*8=24", "3*8=24"], (1, 24)),
        ("3 8 Q K", ["13-12=1", "13+3=16"], (8, 12, 16)),
        ("3 8 Q K", ["8/3"], (Fraction(8, 3), 12, 13)),
        ("3 8 Q K", ["so 8 times 3 is 24 but then I have 13 and 12 left"], (12, 13, 24)),
        ("2 3 5 9", ["9-5=4", "*3=12"], (2, 12)),
        ("2 3 5 9", ["9-5=4", "4*3=12", "2*3=6"], (4, 6)),
        ("2 3 5 9", ["9-5=4", "4-2=2", "2*3=6"], (4, 6)),
        ("2 3 5 9", ["9-5=3 no, 9-5=4"], (2, 3, 4)),
        ("2 3 5 9", ["9-5=4", "4*3=13"], ()),
        ("2 3 5 9", ["9-5=4", "4*6=24"], ()),
        ("2 3 5 9", ["9-5=4, 4*6=24"], ()),
        ("2 3 5 9", ["9-5=4", "4+3+2=9"], ()),
        ("2 3 5 9", ["9-5=4", "nice"], ()),
        ("2 3 5 9", ["I work 9-5"], ()),
        ("2 3 5 9", ["9-5=4", "9*3=27", "*3"], ()),
        ("2 3 5 9", ["-3"], ()),
        ("A A Q Q", ["1*12=12", "12+12=24"], (1, 24)),  # one step counts once
        ("A 6 7 7 7", ["7-6=1", "1+7=8"], (1, 7, 8)),  # even if it can be made in two ways
    ],
)
def test_the_numbers_left(cards, messages, left):
    *_, last = play(messages, cards)
    assert last.left == left


@pytest.mark.parametrize(
    ("message", "cause", "numbers"),
    [
        ("4*3=13", Cause.FALSE_STEP, (12, 13)),
        ("9*3=26", Cause.FALSE_STEP, (27, 26)),
        ("+3=24", Cause.FALSE_STEP, (7, 24)),
        ("4+3+2=9", Cause.MISSES, (9,)),
        ("4+3+2", Cause.MISSES, (9,)),
        ("4*3", Cause.UNUSED, (2,)),
        ("4*6", Cause.NOT_A_CARD, (6,)),
        ("4/3=1.33", Cause.ROUNDED, (Fraction(4, 3),)),
    ],
)
def test_a_fault_is_named_in_the_light_of_earlier_steps(message, cause, numbers):
    *_, last = play(["9-5=4", message])
    assert last.cause == cause
    assert last.numbers == numbers
    assert not last.costs_life


@pytest.mark.parametrize("message", ["9-5=4", "hello", "1+1=2", "9+5+3+2", "4*3=13"])
def test_a_message_that_adds_nothing_keeps_nothing(message):
    first, second = play(["9-5=4", message])
    assert (first.kept, second.kept) == ((join(number(9), "-", number(5)),), ())


def test_the_oldest_steps_are_dropped():
    dead_ends = [f"{a}{sign}{b}" for a, b in [(9, 2), (9, 3), (5, 2), (5, 3)] for sign in "+-*/"]
    *_, full, remembered = play(["9-5=4", *dead_ends[: MAX_KEPT - 1], "4*3*2"])
    *_, overfull, forgotten = play(["9-5=4", *dead_ends[:MAX_KEPT], "4*3*2"])
    assert len(full.kept) == len(overfull.kept) == MAX_KEPT
    assert (remembered.kind, forgotten.kind) == (Kind.CORRECT, Kind.WRONG_CARDS)


def test_a_result_cannot_grow_for_ever():
    there_and_back = ["-(" * 19 + value + ")" * 19 for value in ("4", "-4")]
    verdicts = list(play(["9-5=4", *there_and_back * 10]))
    assert max(len(str(result)) for verdict in verdicts for result in verdict.kept) <= 100


def test_a_message_that_is_free_alone_is_free_after_any_steps():
    *_, last = play(["1/2*1", "+1*2+1, -1/2+1"], (1, 1, 2, 12))
    assert not last.costs_life


def test_results_from_another_hand_are_ignored():
    assert judge("4*3*2", HAND, earlier=(join(number(8), "-", number(4)),)).kind is Kind.WRONG_CARDS


@settings(max_examples=100)
@given(SOLVABLE, st.data())
def test_any_solution_scores_a_step_at_a_time_among_other_messages(cards, data):
    dead_ends = st.permutations(cards).flatmap(lambda order: sums(order[:2])).map(lambda made: made.steps[0])
    others = dead_ends | st.sampled_from(["hmm", "100+1=101", "24/24=1", "1+1=3", "brb 5-10 min"])
    messages = []
    for step in steps_of(data.draw(st.sampled_from(solve(cards)))):
        messages += [*data.draw(st.lists(others, max_size=1)), step]
    *_, last = verdicts = list(play(messages, cards))
    assert worked_out(last.expression) == (24, sorted(cards))
    assert last.kind is Kind.CORRECT
    assert not any(verdict.costs_life for verdict in verdicts)


@settings(max_examples=200)
@given(HANDS | st.lists(st.sampled_from([1, 2, 4, 6, 12]), min_size=3, max_size=5), st.randoms(use_true_random=True))
def test_whatever_is_sent_each_card_is_used_once_and_earlier_steps_cost_nothing(cards, random):
    earlier = ()
    for _ in range(8):
        known = [*cards, *(result.value for result in earlier)]
        a, b, c, d = (f"({random.choice(known)})" for _ in range(4))
        x, y, z = random.choices("+-*/", k=3)
        text = random.choice([a + x + b, x + b, a + x + b + "=24", f"{a}{x}{b}, {y}{c}", a + x + b + y + c + z + d])
        verdict = judge(text, cards, earlier=earlier)
        assert judge(text, cards).costs_life or not verdict.costs_life
        assert not (verdict.left and verdict.costs_life)
        if verdict.kind is Kind.CORRECT:
            assert worked_out(verdict.expression) == (24, sorted(cards))
        for result in verdict.kept:
            value, used = worked_out(result)
            assert value == result.value
            assert Counter(used) < Counter(cards)
        earlier = verdict.kept or earlier

import doctest
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from game import Kind, judge
from game.reading.verdict import Cause, fault
from tests.support.oracle import HANDS, sums

HAND = (2, 3, 5, 9)


def rows(name):
    """Model-labelled messages. `<NL>` is a line break, and `a|b` allows either outcome."""
    return [line.split("\t") for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()[1:]]


def outcomes(verdict):
    if verdict.kind is Kind.CORRECT:
        return {"right"}
    if verdict.costs_life:
        return {"life"}
    return {"free", "talk"} if verdict.kind is Kind.CHATTER else {"free"}


@pytest.mark.parametrize(("form", "hand", "text", "allowed"), rows("life-or-not.tsv") + rows("thinking-aloud.tsv"))
def test_life_or_not(form, hand, text, allowed):
    verdict = judge(text.replace("<NL>", "\n"), hand)
    assert outcomes(verdict) & set(allowed.split("|"))
    assert verdict.wrong or not verdict.costs_life
    assert (verdict.cause is None) == (verdict.kind in (Kind.CORRECT, Kind.CHATTER))


@pytest.mark.parametrize(
    ("text", "cause", "numbers"),
    [
        ("1+1", Cause.NOT_A_CARD, (1,)),
        ("6x4", Cause.NOT_A_CARD, (6,)),
        ("9*3", Cause.UNUSED, (2, 5)),
        ("9-5=3", Cause.FALSE_STEP, (4, 3)),
        ("9*3=27 no, 9-5=4, 4*2=8", Cause.UNUSED, (3,)),
        ("9+5+3+2=19, no", Cause.MISSES, (19,)),
        ("@sam 9+5+3+2", Cause.MISSES, (19,)),
        ("9+5=14, 14+3=17, 17+2=24", Cause.FALSE_STEP, (19, 24)),
        ("9 plus 5 plus 3 plus 2", Cause.MISSES, (19,)),
        ("(9+5+3)*2\n17*2=34", Cause.MISSES, (34,)),
        ("9+5+3+2, 19+5=24", Cause.OVERUSED, (5,)),
        ("9/5=1 4/5, 1 4/5*3=6", Cause.FALSE_STEP, (Fraction(27, 5), 6)),
        ("9 3/5*2", Cause.MISSING_SIGN, ()),
        ("+3=24", Cause.MISSING_NUMBER, ()),
        ("-3=24", Cause.MISSING_NUMBER, ()),
        ("9-5*3*2", Cause.NEEDS_BRACKETS, (-21,)),
        ("9-5*3*2=24", Cause.NEEDS_BRACKETS, (-21,)),
    ],
)
def test_a_free_calculation_has_its_cause(text, cause, numbers):
    verdict = judge(text, HAND)
    assert verdict.cause == cause
    assert verdict.numbers == numbers
    assert not verdict.costs_life


def test_a_sum_that_needs_brackets_is_given_them_and_does_not_score():
    verdict = judge("8+1-7x12", (1, 7, 8, 12))
    assert (verdict.kind, str(verdict.expression)) == (Kind.WRONG_VALUE, "(8+1-7)*12")


@pytest.mark.parametrize(
    ("text", "cards", "bracketed"),
    [
        ("12*8/2(2)", "2 2 8 Q", "12*8/(2*2)"),
        ("Q×8÷(2)(2)=24", "2 2 8 Q", "12*8/(2*2)"),
        ("8*12/(1+1)2", "1 1 2 8 Q", "8*12/((1+1)*2)"),
        ("6÷1/4*1", "1 1 4 6", "6/(1/4)*1"),
        ("1 * 6 / 1/4", "1 1 4 6", "1*6/(1/4)"),
    ],
)
def test_a_sum_that_is_right_in_its_other_reading_is_free(text, cards, bracketed):
    verdict = judge(text, cards)
    assert verdict.cause is Cause.NEEDS_BRACKETS
    assert verdict.expression.text == bracketed
    assert not verdict.costs_life


@pytest.mark.parametrize(("text", "cards"), [("12*8/2*2", "2 2 8 Q"), ("8/2(2)+12", "2 2 8 Q"), ("6/1/4*1", "1 1 4 6")])
def test_a_sum_that_is_wrong_in_every_reading_costs_a_life(text, cards):
    assert judge(text, cards).costs_life


def test_the_fault_is_that_of_the_try_that_stands():
    verdict = judge("9*3=27 no. 9+5+3+2", HAND)
    assert verdict.cause == Cause.MISSES
    assert verdict.numbers == (19,)
    assert not verdict.costs_life


def test_a_false_none_costs_a_life():
    assert fault(Cause.SOLVABLE).costs_life


@settings(max_examples=150)
@given(HANDS.flatmap(sums), st.sampled_from(["{}", "{}=24", "24 = {}", "maybe {}?"]))
def test_a_finished_wrong_sum_costs_a_life_until_it_is_taken_back(made, frame):
    assume(made.value != 24)
    text = frame.format(made.text)
    assert judge(text, made.cards).costs_life
    for free in (f"{text}, no", f"{text} 不对", f"{made.text}={made.value}", f"{made.text}≠24", f"<@1> {text}"):
        assert outcomes(judge(free, made.cards)) & {"free"}


@settings(max_examples=150)
@given(HANDS.flatmap(sums))
def test_steps_and_words_never_cost_a_life(made):
    *steps, last = made.steps
    in_words = made.text.translate(str.maketrans({"+": " plus ", "-": " minus ", "*": " times ", "/": " over "}))
    claim = last.partition("=")[0] + "=24"
    for parts in ([*steps, claim], made.steps, steps, [made.text, last], [in_words], [f"{in_words}=24"]):
        assert not judge(", ".join(parts), made.cards).costs_life


def test_the_manual_is_true():
    manual = Path(__file__).parents[3] / "docs" / "judge.md"
    assert doctest.testfile(str(manual), module_relative=False, encoding="utf-8") == (0, 5)
    table = re.findall(r"\| (`.+`) \| (Lost|Kept) \|", manual.read_text("utf-8"))
    assert len(table) == 6
    for examples, life in table:
        for text in re.findall(r"`(.+?)`", examples):
            assert outcomes(judge(text, HAND)) & {"life" if life == "Lost" else "free"}, text

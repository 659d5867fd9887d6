import re
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from game import Kind, PuzzleError, judge, solve
from game.cards import label, read_puzzle
from game.reading.grammar import MAX_NESTING
from game.reading.judge import MAX_LENGTH, MAX_NUMBERS, numbers_in, says_none
from game.reading.verdict import Cause
from tests.support.oracle import SOLVABLE, steps_of, worked_out
from tests.support.typed_answers import PIECES, ROWS

# Model-labelled messages. `<NL>` is a line break.


@pytest.mark.parametrize(("form", "hand", "text", "kind"), ROWS)
def test_typed_answers(form, hand, text, kind):
    assert judge(text.replace("<NL>", "\n"), read_puzzle(hand)[0]).kind == kind


@pytest.mark.parametrize(
    ("text", "cause", "numbers"),
    [
        ("9+5+3-2", Cause.MISSES, (15,)),
        ("9/5*3*2", Cause.MISSES, (Fraction(54, 5),)),
        ("9+5+3+2=4*6=24", Cause.FALSE_STEP, (19, 24)),
        ("9-5=4, 3+2=6, 4*6=24", Cause.FALSE_STEP, (5, 6)),
        ("9/(5-3-2)", Cause.ZERO_DIVISION, ()),
        ("(9-5)*3", Cause.UNUSED, (2,)),
        ("9-5=4, 3*2=6", Cause.NOT_JOINED, (4, 6)),
        ("5/3=1.67, 1.67*9=15", Cause.ROUNDED, (Fraction(5, 3),)),
        ("(9-5)*6", Cause.NOT_A_CARD, (6,)),
        ("9+9+3+3", Cause.OVERUSED, (9,)),
        ("(9-5*3*2", Cause.BRACKETS, ()),
        ("(9-5)*3 2", Cause.MISSING_SIGN, ()),
        ("(9-5)*/3*2", Cause.MISSING_NUMBER, ()),
        ("sqrt(9)*(5+3)", Cause.FORBIDDEN, ()),
        ("(" * (MAX_NESTING + 1) + "(9-5)*3*2" + ")" * (MAX_NESTING + 1), Cause.TOO_DEEP, ()),
        ("1+" * MAX_NUMBERS + "1", Cause.TOO_LONG, ()),
        ("1+" * MAX_LENGTH, Cause.TOO_LONG, ()),
    ],
)
def test_the_cause_is_named(text, cause, numbers):
    verdict = judge(text, (2, 3, 5, 9))
    assert (verdict.cause, verdict.numbers) == (cause, numbers)


def test_steps_count_as_their_expression():
    assert str(judge("9-5=4, 3*2=6, 4*6=24", (2, 3, 5, 9)).expression) == "(9-5)*3*2"


def test_a_long_speech_is_talk():
    assert judge("well, " * 200, (2, 3, 5, 9)).kind is Kind.CHATTER


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("none", True),
        ("No solution!", True),
        ("无解。", True),
        ("i think there is no solution", True),
        ("none yet", False),
    ],
)
def test_none(text, claims):
    assert says_none(text) is claims


@pytest.mark.parametrize("cards", [[3, 8, 12, 13], ["3", "8", "Q", "K"], "3 8 Q K", "38qk"])
def test_cards_may_be_text(cards):
    assert judge("3*8*(K-Q)", cards).kind is Kind.CORRECT


def test_a_verdict_is_true_only_when_it_is_correct():
    verdicts = [judge(text, "3 8 Q K") for text in ("3*8*(K-Q)", "3+8+Q+K", "hello")]
    assert [(verdict.correct, verdict.wrong) for verdict in verdicts] == [(True, False), (False, True), (False, False)]
    assert list(map(bool, verdicts)) == [True, False, False]


def test_bad_cards_are_named():
    with pytest.raises(PuzzleError, match="'Z' is not a card"):
        judge("hello", ["3", "8", "Q", "Z"])


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("3x8×(K-q)=24", [3, 8, 13, 12, 24]),
        ("A 8 Q K", [1, 8, 12, 13]),
        ("<@123> it's a 九乘三, 0.5", [9, 3]),
        ("that is a hard one", []),
    ],
)
def test_the_numbers_in_a_message(text, numbers):
    assert numbers_in(text) == numbers


SIGNS = {"+": ["+", "＋", "➕", "加", " plus "], "-": ["-", "−", "–", "——", "减", " minus "]}
SIGNS |= {
    "*": ["*", "×", "x", "X", "·", r"\*", "＊", "✖️", "乘", " times "],
    "/": ["/", "÷", "／", "除以", " divided by "],
}
SIGNS |= {"(": ["(", "（", "[", "【"], ")": [")", "）", "]", "】"], "=": ["=", "＝", "==", "等于", " is "]}
FRAMES = ["{}", "`{}`", "||{}||", "**{}**", "```\n{}\n```", "<@12345> {}", "maybe {}?", "答案是{}。", "{} 🎉", "> {}"]


@st.composite
def answers(draw, *, change_a_card=False):
    hand = draw(st.lists(st.integers(1, 13), min_size=4, max_size=4).filter(solve))
    solution = draw(st.sampled_from(solve(hand)))
    if draw(st.booleans()):
        text = draw(st.sampled_from(["{}", "{}=24", "24={}"])).format(solution)
    else:
        steps = [(*(f"({o.value})" if o.value % 1 else o.value for o in s.operands), s) for s in solution.steps()]
        text = draw(st.sampled_from([",", "\n", "；", ", then "])).join(
            f"{a}{s.sign}{b}={s.value}" for a, b, s in steps
        )
    if change_a_card:
        changed = [draw(st.integers(1, 13).filter(lambda rank: rank != hand[0])), *hand[1:]]
        # Working in steps can happen to be true of the other hand too, but only if that has a solution.
        assume("=" not in text.replace("=24", "").replace("24=", "") or not solve(changed))
        hand = changed
    gap = draw(st.sampled_from(["", " "]))

    def respell(found):
        piece = found[0]
        if piece in SIGNS:
            return gap + draw(st.sampled_from(SIGNS[piece])) + gap
        return draw(st.sampled_from([piece, label(int(piece)), label(int(piece)).lower()]))

    return hand, draw(st.sampled_from(FRAMES)).format(re.sub(r"\d+|[-+*/()=]", respell, text).strip())


@settings(max_examples=300)
@given(answers())
def test_any_solution_respelled_is_right(answer):
    hand, text = answer
    assert judge(text, hand).kind is Kind.CORRECT


@settings(max_examples=150)
@given(answers(change_a_card=True))
def test_with_one_card_changed_it_is_not(answer):
    hand, text = answer
    assert judge(text, hand).kind is not Kind.CORRECT


def as_latex(expression):
    if not expression.sign:
        return str(expression)
    left, right = map(as_latex, expression.operands)
    if expression.sign == "/":
        return rf"\frac{{{left}}}{{{right}}}"
    return rf"\left({left}{expression.sign}{right}\right)".replace("*", r"\times ")


# Each lays out the three steps of a solution. `whole` is the solution as one sum.
LAYOUTS = [
    "{0} / {1} / {2}",
    "(1) {0} (2) {1} (3) {2}",
    "{2}, {1}, {0}",
    "{0}, {1}, {2}. Answer: {2}",
    "{0}, {0}, {1}, {2}",
    "{whole}=24 because {2}",
    "{card}*100=1 no. {0}, {1}, {2}",
    "{card}*100 不对，{whole}",
    "{0} (left: -1 4 8)\n{1} (left: 3 8)\n{2}",
    "${latex}=24$",
    "@sam {whole}",
]


@settings(max_examples=300)
@given(SOLVABLE, st.sampled_from(LAYOUTS), st.data())
def test_any_layout_is_right_for_its_own_hand_and_its_true_steps_only(hand, layout, data):
    solution = data.draw(st.sampled_from(solve(hand)))
    fields = {"whole": solution, "latex": as_latex(solution), "card": hand[0]}
    steps = steps_of(solution)
    text = layout.format(*steps, **fields)
    assert judge(text, hand).kind is Kind.CORRECT
    assert judge(text, hand, 25).kind is not Kind.CORRECT
    assert judge(text, [*hand, 97]).kind is not Kind.CORRECT

    other = [data.draw(st.integers(1, 13).filter(lambda rank: rank != hand[0])), *hand[1:]]
    assert judge(text, other).kind is not Kind.CORRECT

    if "{1}" in layout:
        steps[data.draw(st.integers(0, 2))] += "7"
        assert judge(layout.format(*steps, **fields), hand).kind is not Kind.CORRECT


PIECES += [" no ", "≠", " / ", "(1)", "(2)", "0,5", r"\frac{", "}{", "}", "三八二十四", "3*8=24", "2-1=1", "24*1", "@a"]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_no_text_raises_and_what_is_right_is_truly_right(text):
    verdict = judge(text, (1, 2, 3, 8))
    assert verdict.kind in list(Kind)
    if verdict.kind is Kind.CORRECT:
        used = sorted(map(int, re.findall(r"\d+", str(verdict.expression))))
        assert (used, verdict.expression.value) == ([1, 2, 3, 8], 24)
        assert worked_out(verdict.expression) == (24, [1, 2, 3, 8])


@pytest.mark.parametrize("piece", ["1*1=", "1+", "(", "*1", "1*1,", "-", "9", "(1)", "1/1=1 ", "ﷺ", "㉈+", "⑴"])
def test_the_longest_messages_get_a_verdict(piece):
    for repeats in (MAX_NUMBERS // 2, MAX_NUMBERS, MAX_LENGTH):
        assert judge((piece * repeats)[:MAX_LENGTH], (1,) * 6).kind is not Kind.CORRECT

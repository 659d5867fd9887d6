import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import Kind, judge, solve
from game.reading.judge import MAX_LENGTH, answers_in
from tests.support.oracle import SOLVABLE, steps_of, worked_out
from tests.support.typed_answers import PIECES, ROWS

HAND = (2, 3, 5, 9)
PARTINGS = ["\n", ",", ", ", "，", "、", "; ", " and ", " or ", "和", "或者", " ", " / ", " | ", "\n\n", " also "]
ITEMS = ["{n}. {sum}", "{n}) {sum}", "({n}) {sum}", "{n}.{sum}", "{n}、{sum}", "解法{n}：{sum}"]


def texts(text, cards=HAND, **earlier):
    return [answer.text for answer in answers_in(text, cards, 24, **earlier)]


@settings(max_examples=100)
@given(SOLVABLE, st.sampled_from(PARTINGS), st.sampled_from(["{}", "{}=24", "{} = 24", "`{}`"]))
def test_every_solution_in_a_list_is_found(hand, parting, frame):
    solutions = [solution.text for solution in solve(hand)]
    assert texts(parting.join(map(frame.format, solutions)), hand) == solutions


@settings(max_examples=100)
@given(SOLVABLE, st.sampled_from(["\n", " ", ", "]), st.sampled_from(ITEMS), st.sampled_from(["", "=24"]))
def test_a_list_may_be_numbered(hand, parting, item, result):
    solutions = [solution.text for solution in solve(hand)]
    assert texts(parting.join(item.format(n=n, sum=s + result) for n, s in enumerate(solutions, 1)), hand) == solutions


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("9+5+3+2, (9-5)*3*2, 9*5=40, 3*9-5+2", ["(9-5)*3*2", "3*9-5+2"]),
        ("(9-5)*3*2=25 or 3*9-5+2", ["3*9-5+2"]),
        ("9-5=4, *3=12, *2=24\n3*9=27, 27-5=22, 22+2=24", ["(9-5)*3*2", "3*9-5+2"]),
        ("- (9-5)*3*2\n- 3*9-5+2", ["(9-5)*3*2", "3*9-5+2"]),
        ("(9-5)*3*2 = 3*9-5+2 = 24", ["(9-5)*3*2", "3*9-5+2"]),
        ("(9-5)*3*2, (9-5)*3*2=24", ["(9-5)*3*2"]),
        ("(9-5)*3*2, +1", []),
        ("(9 - 5) * 3 * 2 - 1, 9+5+3+2", []),
        ("(9-5)*3*2 (1+1)", []),
        ("9-5=4, 9-3=6, 4*6=24", []),
        ("24=(9-5)*3*2 24=3*9-5+2", ["(9-5)*3*2", "3*9-5+2"]),
        ("hello", []),
        ("(9-5)*3*2," * MAX_LENGTH, []),
        ("(9-5)*3*2," * 40, []),
    ],
)
def test_only_right_answers_are_found(text, found):
    assert texts(text) == found


def test_earlier_steps_count():
    assert texts("4*3*2 and 3*9-5+2", earlier=judge("9-5=4", HAND).kept) == ["(9-5)*3*2", "3*9-5+2"]


@settings(max_examples=100)
@given(SOLVABLE)
def test_each_piece_of_working_gives_at_most_one_answer(hand):
    workings = [", ".join(steps_of(solution)) for solution in solve(hand)[:3]]
    assert [len(texts(working, hand)) for working in workings] == [1] * len(workings)
    assert 1 <= len(texts("\n".join(workings), hand)) <= len(workings)


def test_what_the_judge_accepts_is_found():
    for _, hand, text, kind in ROWS:
        if kind == Kind.CORRECT:
            message = text.replace("<NL>", "\n")
            assert texts(message, hand) == [judge(message, hand).expression.text]


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*PIECES, "3*8*(2-1)", "(1+3)*(8-2)", " ", ", "]), max_size=40).map("".join))
def test_whatever_is_found_is_truly_right(text):
    for answer in answers_in(text, (1, 2, 3, 8), 24):
        assert worked_out(answer) == (24, [1, 2, 3, 8])

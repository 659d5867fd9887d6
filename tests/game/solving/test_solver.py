from itertools import combinations_with_replacement
from random import Random

import pytest

from game import Kind, judge, solve
from game.solving.sameness import Likeness, Shapes, likeness
from tests.support.brute_force import every_solution, worked_out

HANDS = list(combinations_with_replacement(range(1, 14), 4))


def read(text):
    numbers, steps = worked_out(text)
    return judge(text, numbers, int(steps[-1])).expression


def test_totals_over_every_hand():
    counts = [len(solve(hand)) for hand in HANDS]
    assert (len(counts), sum(map(bool, counts)), sum(counts)) == (1820, 1362, 3017)


def test_each_hand_has_its_published_count(public_data):
    rows = [line.split("\t") for line in public_data("distinct-24.tsv")]
    published = {tuple(map(int, row[0].split())): int(row[1]) for row in rows}
    assert {hand: count for hand in HANDS if (count := len(solve(hand)))} == published


@pytest.mark.parametrize(
    ("hand", "spelled"),
    [
        ((3, 8, 12, 13), ["8*3*(13-12)", "12*(13-8-3)", "(13+3)*12/8"]),
        ((4, 3, 2, 1), ["4*3*2*1", "(3+2+1)*4", "(4+2)*(3+1)"]),
        ((5, 5, 7, 7), ["7+7+5+5", "(7+5)*(7-5)", "5*5-7/7", "7*7-5*5"]),
        ((3, 3, 8, 8), ["8/(3-8/3)"]),
        ((2, 4, 7, 12), ["(7+2)*4-12", "12/(4-7/2)"]),
        ((4, 5, 5, 6), ["6*4+5-5"]),
        ((1, 1, 1, 1), []),
        ((4, 6), ["6*4"]),
    ],
)
def test_solutions_are_spelled_as_people_write_them_easiest_first(hand, spelled):
    assert list(map(str, solve(hand))) == spelled


def test_every_printed_solution_is_true_has_no_negative_step_and_can_be_pasted_back():
    for hand in HANDS:
        for solution in solve(hand):
            numbers, steps = worked_out(str(solution))
            assert (tuple(numbers), steps[-1]) == (hand, 24)
            assert min(steps) >= 0
            assert judge(f"{solution} = 24", hand).kind is Kind.CORRECT


def _puzzles():
    rng = Random(24)
    yield from ((hand, 24) for hand in rng.sample(HANDS, 60))
    yield from ((tuple(rng.choices(range(1, 14), k=rng.choice((2, 3, 4, 4)))), rng.randint(1, 40)) for _ in range(90))
    yield from [((24, 5, 5, 7), 24), ((1, 1, 1, 1), 1), ((2, 3, 5, 9), 9), ((99, 98, 50, 7), 350)]
    yield from [((2, 3, 4, 5, 6), 24), ((1, 1, 2, 2, 12), 24), ((3, 3, 7, 8, 13), 61)]


def test_the_solver_agrees_with_a_brute_force():
    for cards, target in _puzzles():
        shapes, classes = Shapes(), {}
        for text in every_solution(cards, target):
            classes.setdefault(shapes.of(read(text)), []).append(text)
        found = solve(cards, target)
        assert sorted(shapes.of(read(str(solution))) for solution in found) == sorted(classes), (cards, target)
        for solution in found:
            spellings = [read(text) for text in classes[shapes.of(solution)]]
            rivals = [(s.fractional, s.text.count("(")) for s in spellings if min(worked_out(s.text)[1]) >= 0]
            assert (solution.fractional, solution.text.count("(")) == min(rivals)


def test_six_numbers_and_a_large_target():
    found = list(map(str, solve([3, 6, 25, 50, 75, 100], 952)))
    assert found
    assert all(worked_out(text)[0] == [3, 6, 25, 50, 75, 100] and worked_out(text)[1][-1] == 952 for text in found)


@pytest.mark.parametrize(
    ("one", "other", "why"),
    [
        ("4*6/2+12", "12+6/(2/4)", Likeness.ORDER),
        ("(1-4)*(1-9)", "(4-1)*(9-1)", Likeness.SIGNS),
        ("4*6+5-5", "4*6*5/5", Likeness.IDLE),
        ("1*4+4*5", "(4+4*5)/1", Likeness.IDLE),
        ("4*6+2+3-5", "4*6*((2+3)/5)", Likeness.IDLE),
    ],
)
def test_the_same_solution(one, other, why):
    assert Shapes().of(read(one)) == Shapes().of(read(other))
    assert likeness(read(one), read(other)) is why


@pytest.mark.parametrize(("one", "other"), [("7*7-5*5", "(7+5)*(7-5)"), ("(2+2)*6", "2*2*6")])
def test_no_other_algebra_applies(one, other):
    assert Shapes().of(read(one)) != Shapes().of(read(other))


@pytest.mark.parametrize("cards", [["3", "8", "Q", "K"], "3 8 Q K", ("3♠", 8, "q", " 13"), iter([3, 8, 12, 13])])
def test_cards_may_be_given_as_text(cards):
    assert solve(cards) == solve([3, 8, 12, 13])


@pytest.mark.parametrize(
    ("cards", "target", "sentence"),
    [
        ([24], 24, "A puzzle needs 2 to 6 numbers, not 1."),
        ([1] * 7, 24, "A puzzle needs 2 to 6 numbers, not 7."),
        ([0, 24], 24, "Numbers go from 1 to 100, so 0 is out of range."),
        ([101, 4], 25, "Numbers go from 1 to 100, so 101 is out of range."),
        ([4, 6], 0, "The target must be a whole number from 1 to 999, not 0."),
        ([4, 6], 1000, "The target must be a whole number from 1 to 999, not 1000."),
        (["4", "Z"], 24, "'Z' is not a card. Use A, J, Q, K or numbers from 1 to 100."),
        ("4 9 = 36", 24, "Give the target, 36, apart from the cards."),
    ],
)
def test_puzzles_past_the_limits_are_refused_in_plain_english(cards, target, sentence):
    with pytest.raises(ValueError) as refusal:
        solve(cards, target)
    assert str(refusal.value) == sentence


def test_numbers_of_other_types_are_read_as_whole_numbers_or_refused():
    assert [str(solution) for solution in solve([True, 23.0])] == ["23+1"]
    for cards, target in (([1.5, 16], 24), ([4, 6], 24.0)):
        with pytest.raises(ValueError, match=r"1\.5|24\.0"):
            solve(cards, target)

import csv
from itertools import combinations_with_replacement
from statistics import mean

import pytest

from game import judge, solve
from game.solving.hints import goal, opening
from game.solving.techniques import Technique, likeliest, technique
from tests.support.brute_force import every_solution, worked_out

HANDS = [hand for size in (3, 4) for hand in combinations_with_replacement(range(1, 14), size)]


def does_nothing(step):
    left, right = (operand.value for operand in step.operands)
    idle_right = (step.sign, right) in {("*", 1), ("/", 1), ("+", 0), ("-", 0)}
    return idle_right or (left, step.sign) in {(1, "*"), (0, "+")}


def test_the_stored_names():
    assert list(Technique) == ["factors", "adding", "product", "quotient", "dividing", "fractions"]


@pytest.mark.parametrize(
    ("answer", "cards", "name"),
    [
        ("(8-5)*8*1", (1, 5, 8, 8), "factors"),
        ("5+4*6-5", (4, 5, 5, 6), "factors"),
        ("4*5*6/5", (4, 5, 5, 6), "factors"),
        ("-(4*(1-7))/1", (1, 1, 4, 7), "factors"),
        ("3*8/5*5", (3, 5, 5, 8), "factors"),
        ("(7-6)*(12+12)", (6, 7, 12, 12), "adding"),
        ("12+12*(7-6)", (6, 7, 12, 12), "adding"),
        ("12*5/5+12", (5, 5, 12, 12), "adding"),
        ("-1+13+12", (1, 12, 13), "adding"),
        ("12+(5-5)*7+12", (5, 5, 7, 12, 12), "adding"),
        ("11+2*7-1", (1, 2, 7, 11), "product"),
        ("5*5-7/7", (5, 5, 7, 7), "product"),
        ("8/2*3+12", (2, 3, 8, 12), "product"),
        ("6*4/2+12", (2, 4, 6, 12), "quotient"),
        ("9+12/2+9", (2, 9, 9, 12), "quotient"),
        ("(11*10+10)/5", (5, 10, 10, 11), "dividing"),
        ("6*8/2*1", (1, 2, 6, 8), "dividing"),
        ("8/(3-8/3)", (3, 3, 8, 8), "fractions"),
        ("(5-1/5)*5+9-9", (1, 5, 5, 5, 9, 9), "fractions"),
        ("24*1", (1, 24), "factors"),
        ("24+5-5", (5, 5, 24), "adding"),
    ],
)
def test_an_answer_is_named_by_its_last_step_that_does_something(answer, cards, name):
    assert technique(judge(answer, cards).expression) == name


@pytest.mark.parametrize(("cards", "target"), [((1, 1, 2, 2), 1), ((5, 5, 7, 24), 24), ((2, 3, 4, 6), 2), ((1, 1), 1)])
def test_every_right_answer_has_a_technique_that_negating_twice_does_not_change(cards, target):
    for text in every_solution(cards, target):
        plain, negated = (judge(answer, cards, target).expression for answer in (text, f"-(-{text})"))
        assert technique(plain) is technique(negated), text


@pytest.mark.parametrize(
    ("hand", "written"),
    [
        ((1, 5, 8, 8), "(8-5)*8*1"),
        ((3, 8, 12, 13), "3*8*(13-12)"),
        ((1, 1, 4, 6), "4*6+1-1"),
        ((1, 5, 10, 12), "10/5*12*1"),
        ((1, 2, 7, 11), "2*7+11-1"),
        ((6, 6, 11, 12), "12+11+6/6"),
        ((3, 3, 8, 8), "8/(3-8/3)"),
    ],
)
def test_the_likeliest_solution_is_written_as_people_write_it(hand, written):
    assert str(likeliest(hand, 24)) == written


def test_every_likeliest_solution_can_be_pasted_back_and_needs_fractions_only_if_the_hand_does():
    for hand in HANDS:
        solution, solutions = likeliest(hand, 24), solve(hand)
        if not solutions:
            assert (solution, goal(hand, 24), opening(hand, 24)) == (None, None, None)
            continue
        numbers, steps = worked_out(str(solution))
        assert (tuple(numbers), steps[-1]) == (hand, 24)
        assert min(steps) >= 0
        assert technique(judge(str(solution), hand).expression) is technique(solution), hand
        assert (technique(solution) is Technique.FRACTIONS) == solutions[0].fractional


def test_every_hand_has_two_hints_that_do_something():
    for hand in filter(solve, HANDS):
        first, second = goal(hand, 24), opening(hand, 24)
        assert first.technique is second.technique is technique(likeliest(hand, 24))
        assert {first.step, second.step} <= set(likeliest(hand, 24).steps())
        assert first.step.value == 24
        assert not does_nothing(first.step) and not does_nothing(second.step), hand
        assert all(not card.sign for card in second.step.operands)
        assert first.step != second.step or (len(hand) == 3 and 1 in hand), hand


def test_a_goal_shows_the_product_or_quotient_that_is_adjusted():
    signs = {Technique.PRODUCT: "*", Technique.QUOTIENT: "/"}
    for hand in filter(solve, HANDS):
        name, step = goal(hand, 24)
        if name in signs:
            assert signs[name] in [operand.sign for operand in step.operands], hand


@pytest.mark.parametrize(
    ("hand", "aim", "start"),
    [((1, 1, 4, 6), "4*6", "1-1"), ((3, 8, 12, 13), "3*8", "13-12"), ((1, 5, 8, 8), "(8-5)*8", "8-5")],
)
def test_hints(hand, aim, start):
    assert (str(goal(hand, 24).step), str(opening(hand, 24).step)) == (aim, start)


def test_five_cards_idle_in_one_step_and_never_open_with_it():
    assert [step.value for step in likeliest((2, 2, 3, 5, 7), 6).steps()][-2:] == [0, 6]
    assert not does_nothing(opening((1, 3, 3, 4, 6), 24).step)


@pytest.mark.parametrize(
    ("hand", "target"), [((4, 6), 24), ((1, 24), 24), ((3, 7, 9, 11, 13), 61), ((3, 6, 25, 50, 75, 100), 952)]
)
def test_other_puzzles_have_a_solution_and_hints(hand, target):
    assert judge(str(likeliest(hand, target)), hand, target).expression.value == target
    assert goal(hand, target).step.value == target
    assert all(card.value in hand for card in opening(hand, target).step.operands)


def test_beginners_mostly_find_the_technique_that_is_named(public_data):
    agreed = []
    for row in csv.DictReader(public_data("novice-trials.csv")):
        hand = tuple(sorted(map(int, row["hand"].split())))
        if row["answer"]:
            agreed.append(technique(judge(row["answer"], hand).expression) is goal(hand, 24).technique)
    assert mean(agreed) > 0.88

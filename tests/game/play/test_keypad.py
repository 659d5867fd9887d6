from fractions import Fraction
from itertools import combinations_with_replacement
from operator import add, mul, sub, truediv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Kind, judge, solve
from game.play.keypad import UNDO, keypad_after
from tests.support.playing import keys_for

OPERATIONS = {"+": add, "-": sub, "*": mul, "/": truediv}


def values(keypad):
    return [part.value for part in keypad.numbers]


def evaluate(hand, keys):
    """The numbers, selection and sign after some keys, worked out with nothing of the game's."""
    rows, firsts, selected, sign = [[Fraction(rank) for rank in hand]], [], None, ""
    for key in keys:
        row = rows[-1]
        if key == UNDO:
            if not sign:
                rows, selected = rows[:-1] or rows, firsts.pop() if firsts else None
            sign = ""
        elif key in OPERATIONS:
            sign = key if selected is not None and len(row) > 1 else ""
        elif (at := int(key)) < len(row) and at != selected:
            if not sign:
                selected = at
            elif (sign, row[at]) != ("/", 0):
                made = OPERATIONS[sign](row[selected], row[at])
                rows.append([made if place == at else value for place, value in enumerate(row) if place != selected])
                firsts.append(selected)
                selected, sign = at - (selected < at), ""
    return rows[-1], selected, sign


@given(
    st.lists(st.integers(1, 13), min_size=3, max_size=5).map(tuple),
    st.lists(st.sampled_from("000111223+-*/+-*/4u"), min_size=25),
)
def test_random_taps_agree_with_an_independent_evaluator(hand, keys):
    keypad = keypad_after(hand)
    for count, key in enumerate(keys, 1):
        keypad = keypad_after(hand, keypad.taps + key)  # through a button's id, as on Discord
        assert (values(keypad), keypad.selected, keypad.sign) == evaluate(hand, keys[:count])
        assert len(keypad.taps) <= 14
        if keypad.result and 0 < keypad.result.value < 1000 and keypad.result.value.denominator == 1:
            assert judge(keypad.result.text, hand, int(keypad.result.value)).kind is Kind.CORRECT


def test_every_solution_can_be_tapped_in_with_seven_to_nine_taps():
    taps = []
    for hand in combinations_with_replacement(range(1, 14), 4):
        for solution in solve(hand):
            keys = keys_for(hand, solution)
            made = keypad_after(hand, "".join(keys)).result
            assert (made.text, judge(made.text, hand).kind) == (solution.text, Kind.CORRECT)
            taps.append(len(keys))
    assert (len(taps), min(taps), max(taps)) == (3017, 7, 9)


def test_fractions_and_negative_numbers():
    assert values(keypad_after((8, 3, 3, 8), "0/1")) == [Fraction(8, 3), 3, 8]
    assert values(keypad_after((5, 9, 2), "0-1")) == [-4, 2]


def test_dividing_by_zero_is_refused():
    with pytest.raises(ZeroDivisionError):
        keypad_after((5, 5, 7), "0-11/").tap("0")


def test_text_that_is_no_key_changes_nothing():
    assert keypad_after((1, 2, 3, 4), "x9²:٣ ") == keypad_after((1, 2, 3, 4))


@pytest.mark.parametrize(
    ("drawn", "keys", "row", "selected"),
    [("0*", "22", [12, 24, 2], 1), ("0", "*22", [12, 24, 2], 1), ("0", "*2+3", [12, 26], 1)],
)
def test_a_second_tap_on_a_card_that_is_used_does_not_pick_its_twin(drawn, keys, row, selected):
    keypad = drawing = keypad_after((12, 12, 2, 2), drawn)
    for key in keys:
        keypad = keypad.tap_as_drawn(drawing, key)
    assert (values(keypad), keypad.selected) == (row, selected)

import pytest

from game.cards import read_puzzle
from game.refusal import RefusalError


@pytest.mark.parametrize(
    "text",
    [
        "3 8 q k", "38QK", "3,8,12,13", "[3, 8, 12, 13]", "3、8、12、13", "3♠ 8♥ Q♦ K♣", "3♠️8♥️Q♦️K♣️",
        "３，８，Ｑ，Ｋ", "`3 8 Q K`", "3 8 QK", "3-8-12-13", "381213", "3 8 Q K = 24", "38q13",
        "3/8/Q/K", "3.8.12.13", "3 8 Q K?",
    ],
)  # fmt: skip
def test_hands_as_people_type_them(text):
    assert read_puzzle(text) == ((3, 8, 12, 13), 24)


@pytest.mark.parametrize(
    ("text", "puzzle"),
    [
        ("T a 10 j", ((10, 1, 10, 11), 24)),
        ("🔟 10J 2 等于 36", ((10, 10, 11, 2), 36)),
        ("1234", ((1, 2, 3, 4), 24)),
        ("24810", ((2, 4, 8, 10), 24)),
        ("3 8 Q K=36", ((3, 8, 12, 13), 36)),
        ("25 99 --target 124", ((25, 99), 124)),
        ("", ((), 24)),
    ],
)
def test_other_puzzles(text, puzzle):
    assert read_puzzle(text) == puzzle


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12345", "ambiguous"),
        ("11123", "ambiguous"),
        ("3 8 Z K", "not_a_card"),
        ("3 8 1.5 2", "not_a_card"),
        ("3 8 -1 2", "not_a_card"),
        ("2³ 1 3", "not_a_card"),
        ("9" * 5000, "not_a_card"),
        ("24", "hand_size"),
        ("1 2 3 4 5 6 7", "hand_size"),
        ("0 1 2 3", "number_range"),
        ("101 1 2 3", "number_range"),
        ("1 2 3 4 = 1000", "target_range"),
        ("1 2 3 4 =", "target_range"),
    ],
)
def test_a_bad_hand_names_its_cause(text, cause):
    with pytest.raises(RefusalError) as refusal:
        read_puzzle(text)
    assert refusal.value.cause == cause

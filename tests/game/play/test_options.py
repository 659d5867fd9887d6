import pytest

from game.cards import ranks
from game.play.dealer import Deck
from game.play.options import with_chosen_hand, with_options
from game.play.rules import Mode, rules_for
from game.refusal import RefusalError

PRACTICE = rules_for(Mode.PRACTICE, Deck())


@pytest.mark.parametrize(
    ("mode", "typed", "options", "hands"),
    [
        (Mode.SOLO, "", (), None),
        (Mode.SOLO, "24", (), None),
        (Mode.SOLO, "HARD 36", ("hard", "=36"), None),
        (Mode.SOLO, "5 cards target=10 classic", ("classic", "five", "=10"), None),
        (Mode.RACE, "5", (), 5),
        (Mode.RACE, "easy = 36 20", ("easy", "=36"), 20),
        (Mode.CHALLENGE, "", (), 10),
        (Mode.CHALLENGE, "50 hands five", ("five",), 50),
    ],
)
def test_options(mode, typed, options, hands):
    rules = with_options(rules_for(mode, Deck()), typed.split())
    assert (rules.options, rules.hands) == (options, hands)


@pytest.mark.parametrize("typed", ["banana", "easy hard", "classic easy", "0", "=1000", "= x", "36 48", "target"])
def test_bad_options_are_refused(typed):
    with pytest.raises(RefusalError):
        with_options(rules_for(Mode.SOLO, Deck()), typed.split())


@pytest.mark.parametrize(
    ("typed", "options", "series"),
    [
        ("3 8 q k", (), [((3, 8, 12, 13), 24)]),
        ("38qk hard", ("hard",), [((3, 8, 12, 13), 24)]),
        ("3-8-12-13", (), [((3, 8, 12, 13), 24)]),
        ("1234", (), [((1, 2, 3, 4), 24)]),
        ("3 8 q k =36", (), [((3, 8, 12, 13), 36)]),
        ("36", ("=36",), []),
    ],
)
def test_a_chosen_hand(typed, options, series):
    rules = with_chosen_hand(PRACTICE, typed.split())
    assert (rules.options, [(ranks(cards), target) for cards, target in rules.series]) == (options, series)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("banana", "bad_word"),
        ("1 1 1 1", "unsolvable"),
        ("25 1 1 1", "not_a_hand"),
        ("3 8 z k", "not_a_card"),
        ("=1000", "target_range"),
        ("easy hard 3 8 q k", "option_clash"),
    ],
)
def test_a_hand_that_cannot_be_practised_names_its_cause(typed, cause):
    with pytest.raises(RefusalError) as refusal:
        with_chosen_hand(PRACTICE, typed.split())
    assert refusal.value.cause == cause

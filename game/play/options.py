"""Reading what a player asks of a match: its options, and hands of their own choosing."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from game.cards import FACES, SUITS, TARGETS, Card, label, read_puzzle
from game.play.rules import HANDS, Puzzle, Rules
from game.refusal import MistypedError
from game.solving.difficulty import Level, difficulty

DECK_WORDS = (*Level, "classic", "five")
_CHOSEN_SIZES = range(3, 6)
_KING = 13


def with_options(rules: Rules, words: Iterable[str]) -> Rules:
    """Rules changed by `hard`, `classic`, `five`, `5 cards`, `=36` or `target 36`, in any order.

    A bare number is the target, but in a match of a set length the first is that length.
    Raises MistypedError.
    """
    chosen: dict[str, int] = {}
    kinds = set()
    queue = unicodedata.normalize("NFKC", " ".join(words)).lower().replace("=", " = ").split()
    while queue:
        word = queue.pop(0)
        if word in (*Level, "classic"):
            kinds.add(word)
        elif word in ("five", "5cards") or (word == "5" and queue[:1] == ["cards"]):
            chosen["size"] = 5
        elif word in ("=", "target") and queue:
            if queue[0] != "=":
                chosen["target"] = _target(queue.pop(0))
        elif word.isdecimal() and rules.hands and "hands" not in chosen:
            if not is_whole(word, HANDS):
                raise MistypedError("length", text=word)
            chosen["hands"] = int(word)
        elif word.isdecimal() and "target" not in chosen:
            chosen["target"] = _target(word)
        elif word not in ("cards", "hands"):
            raise MistypedError("bad_word", text=word)
    if len(kinds) > 1:
        raise MistypedError("option_clash")
    deck = replace(
        rules.deck,
        size=chosen.get("size", 4),
        target=chosen.get("target", 24),
        level=next((level for level in Level if level in kinds), None),
        classic="classic" in kinds,
    )
    return replace(rules, deck=deck, hands=chosen.get("hands", rules.hands))


def with_chosen_hand(rules: Rules, words: Sequence[str]) -> Rules:
    """As `with_options`, but the words may also name a hand to play first."""
    try:
        return with_options(rules, words)
    except MistypedError:
        cards = [word for word in words if word not in DECK_WORDS]
        if not cards or (len(cards) == 1 and cards[0].isalpha() and not set(cards[0].upper()) <= FACES.keys()):
            raise
    rules = with_options(rules, [word for word in words if word in DECK_WORDS])
    return replace(rules, series=(read_hand(" ".join(cards), rules),))


def read_hand(text: str, rules: Rules) -> Puzzle:
    """A hand that can be played under these rules, from `3 8 Q K` or `3 8 Q K = 36`. Raises MistypedError."""
    numbers, target = read_puzzle(text)
    if target == 24:
        target = rules.deck.target
    if len(numbers) not in _CHOSEN_SIZES or max(numbers) > _KING:
        raise MistypedError("not_a_hand", text=text)
    if not rules.deck.classic and difficulty(numbers, target) == inf:
        raise MistypedError("unsolvable", hand=" ".join(map(label, numbers)), target=target)
    return as_puzzle(numbers, target)


def as_puzzle(numbers: Sequence[int], target: int) -> Puzzle:
    """The cards in this order, with the suits in turn."""
    return Puzzle(tuple(Card(rank, SUITS[at % len(SUITS)]) for at, rank in enumerate(numbers)), target)


def is_whole(text: str, allowed: range) -> bool:
    """Whether the text is a whole number within its limits."""
    return text.isdecimal() and len(text) <= 9 and int(text) in allowed


def _target(text: str) -> int:
    if not is_whole(text, TARGETS):
        raise MistypedError("target_range", text=text)
    return int(text)

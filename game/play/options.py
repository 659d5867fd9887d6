"""Reading what a player asks of a match: its options, and hands of their own choosing."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from game.cards import FACES, SUITS, TARGETS, Card, label, read_puzzle
from game.play.rules import HANDS, Puzzle, Rules
from game.refusal import MistypedError
from game.solving.difficulty import Level, difficulty
from game.solving.techniques import Technique

_DECK_WORDS = (*Level, "classic", "five")
_CHOSEN_SIZES = range(3, 6)
_KING = 13


def apply_options(
    rules: Rules,
    *,
    hands: int | None = None,
    level: str | None = None,
    classic: bool = False,
    five: bool = False,
    target: int = 24,
    hand: str = "",
    technique: str | None = None,
) -> Rules:
    """Rules changed by a command's options. `hand` is one to play first. Raises MistypedError."""
    if level and classic:
        raise MistypedError("option_clash")
    deck = replace(
        rules.deck, size=5 if five else 4, target=target, level=Level(level) if level else None, classic=classic
    )
    if technique:  # whoever asks for fractions gets them, even where the server's deck has none
        deck = replace(deck, technique=Technique(technique), fractions=deck.fractions or technique == "fractions")
    rules = replace(rules, deck=deck, hands=hands or rules.hands)
    return replace(rules, series=(read_hand(hand, rules),)) if hand else rules


def read_options(words: Iterable[str], *, has_length: bool = False) -> dict[str, Any]:
    """The arguments for `apply_options` in `hard`, `classic`, `five`, `5 cards`, `=36` or `target 36`, in any order.

    A bare number is the target, but if the match has a set length the first is that length. Raises MistypedError.
    """
    options: dict[str, Any] = {}
    queue = unicodedata.normalize("NFKC", " ".join(words)).lower().replace("=", " = ").split()
    while queue:
        word = queue.pop(0)
        if word in tuple(Level):
            if options.setdefault("level", word) != word:
                raise MistypedError("option_clash")
        elif word == "classic":
            options["classic"] = True
        elif word in ("five", "5cards") or (word == "5" and queue[:1] == ["cards"]):
            options["five"] = True
        elif word in ("=", "target") and queue:
            if queue[0] != "=":
                options["target"] = _target(queue.pop(0))
        elif word.isdecimal() and has_length and "hands" not in options:
            if not is_whole(word, HANDS):
                raise MistypedError("length", text=word)
            options["hands"] = int(word)
        elif word.isdecimal() and "target" not in options:
            options["target"] = _target(word)
        elif word not in ("cards", "hands"):
            raise MistypedError("bad_word", text=word)
    return options


def read_practice_options(words: Sequence[str]) -> dict[str, Any]:
    """Read options as `read_options` does, and also a technique, or a hand to play first."""
    if technique := next((word for word in words if word in tuple(Technique)), None):
        return read_options(word for word in words if word != technique) | {"technique": technique}
    try:
        return read_options(words)
    except MistypedError:
        cards = [word for word in words if word not in _DECK_WORDS]
        if not cards or (len(cards) == 1 and cards[0].isalpha() and not set(cards[0].upper()) <= FACES.keys()):
            raise
    return read_options(word for word in words if word in _DECK_WORDS) | {"hand": " ".join(cards)}


def with_options(rules: Rules, words: Iterable[str]) -> Rules:
    """Rules changed by typed words. Raises MistypedError."""
    return apply_options(rules, **read_options(words, has_length=rules.hands is not None))


def with_chosen_hand(rules: Rules, words: Sequence[str]) -> Rules:
    return apply_options(rules, **read_practice_options(words))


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

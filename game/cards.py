"""Cards, and reading a hand as people type it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from game.refusal import PuzzleError

SUITS = "♠♥♦♣"
FACES = {"A": 1, "T": 10, "J": 11, "Q": 12, "K": 13}
_LABELS = {rank: face for face, rank in FACES.items() if face != "T"}
FACE_RANKS = tuple(_LABELS)  # those that a card shows as a letter

HAND_SIZES = range(2, 7)
NUMBERS = range(1, 101)
TARGETS = range(1, 1000)
_BEFORE_TARGET = r"=+|(?:--|—)?TARGET[ =:]*|目标|等于"

Ranks = tuple[int, ...]  # always sorted
Cards = str | Iterable[int | str]  # as the library takes them: [3, 8, 12, 13], ["3", "8", "Q", "K"] or "3 8 Q K"


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return label(self.rank) + self.suit


def label(rank: int) -> str:
    """What a card of this rank shows: A, 2 to 10, J, Q or K."""
    return _LABELS.get(rank, str(rank))


def ranks(cards: Iterable[Card]) -> Ranks:
    return tuple(sorted(card.rank for card in cards))


def plain(text: str) -> str:
    """Full-width forms as ASCII, with no zero-width marks, emoji variation selectors or keycap frames."""
    text = unicodedata.normalize("NFKC", text.replace("🔟", "10"))
    return "".join(c for c in text if unicodedata.category(c) not in ("Cf", "Mn", "Me"))


def check_puzzle(numbers: Sequence[int], target: int) -> None:
    """Raise PuzzleError for a puzzle beyond the solver's limits."""
    if len(numbers) not in HAND_SIZES:
        raise PuzzleError("hand_size", count=len(numbers))
    for value in numbers:
        if value not in NUMBERS:
            raise PuzzleError("number_range", text=value)
    if isinstance(target, float) or target not in TARGETS:
        raise PuzzleError("target_range", text=target)


def read_cards(cards: Cards, target: int) -> Ranks:
    """The ranks of cards as a caller of the library gives them. Raises PuzzleError."""
    if isinstance(cards, str):
        numbers, named = read_puzzle(cards)
        if named not in (24, target):
            raise PuzzleError("target_apart", text=named)
    else:
        numbers = tuple(map(_rank, cards))
    check_puzzle(numbers, target)
    return tuple(sorted(numbers))


def _rank(card: int | str) -> int:
    if not isinstance(card, str):
        return int(card) if card in NUMBERS else card  # 3.0 becomes 3, to keep floats out of the caches
    name = plain(card).upper().strip(SUITS + " ")
    if name in FACES:
        return FACES[name]
    if not re.fullmatch(r"[0-9]{1,9}", name):
        raise PuzzleError("not_a_card", text=card)
    return int(name)


def read_puzzle(text: str) -> tuple[tuple[int, ...], int]:
    """The numbers and target in `3 8 Q K`, `38qk` or `[3, 8, 12, 13] = 36`; no numbers if none are given.

    Raises PuzzleError rather than guess.
    """
    if odd := next((c for c in text if unicodedata.category(c) == "No"), None):  # NFKC makes 2³ 23
        raise PuzzleError("not_a_card", text=odd)
    hand, *aim = re.split(_BEFORE_TARGET, plain(text).upper().rstrip("?!.。 "), maxsplit=1)
    target = 24
    if aim:
        if not re.fullmatch(r"\s*[0-9]{1,9}[\s`]*", aim[0]):
            raise PuzzleError("target_range", text=aim[0].strip() or "=")
        target = int(aim[0].strip().strip("`"))
    words = re.findall(r"[^\s,;、。\[\](){}【】`*|\"'“”♠-♧❤]+", hand)
    if len(words) == 1 and re.fullmatch(r"\w+([-/.])\w+(\1\w+)+", words[0]):
        words = re.split(r"[-/.]", words[0])
    numbers = [number for word in words for number in _numbers(word, alone=len(words) == 1)]
    check_puzzle(numbers or (1, 1), target)
    return tuple(numbers), target


def may_end_in_target(text: str) -> bool:
    """Whether a puzzle reads as cards and then a target with no `=`, as `3 8 Q K 24` does. Raises PuzzleError."""
    numbers, _ = read_puzzle(text)
    if len(numbers) - 1 not in HAND_SIZES or re.search(_BEFORE_TARGET, plain(text).upper()):
        return False
    return max(numbers[:-1]) <= FACES["K"] < numbers[-1]


def _numbers(word: str, *, alone: bool) -> list[int]:
    """Read one number, or cards run together. Those must cut apart in only one way, or in only one way into four."""
    if re.fullmatch(r"[0-9]{1,2}" if alone else r"[0-9]{1,9}", word):
        return [int(word)]
    cuts = _cuts(word) if len(word) <= 2 * HAND_SIZES[-1] else []
    if not cuts:
        raise PuzzleError("not_a_card", text=word)
    five_digits = len(word) == 5 and word.isdigit()  # as likely to be five cards as four
    likely = [cut for cut in cuts if len(cut) == 4 or (five_digits and len(cut) == 5)] or cuts
    if len(likely) > 1:
        first, second = (" ".join(map(str, cut)) for cut in likely[-2:])
        raise PuzzleError("ambiguous", text=word, first=first, second=second)
    return likely[0]


def _cuts(word: str) -> list[list[int]]:
    if not word:
        return [[]]
    heads = [head for head in dict.fromkeys((word[:1], word[:2])) if re.fullmatch(r"[1-9ATJQK]|1[0-3]", head)]
    return [[FACES.get(head) or int(head), *rest] for head in heads for rest in _cuts(word[len(head) :])]

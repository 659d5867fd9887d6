"""What a player can say in their game, besides an answer: a move in one word, or a short plea for help."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from bot.words import LANGUAGES, as_in_catalogues, catalogue, keyword
from game.cards import FACE_RANKS, label
from game.play.events import Verb
from game.play.state import Hand

MOVES = (Verb.HINT, Verb.UNDO, Verb.SKIP, Verb.STOP)
_MOST_WORDS = 8  # in a plea, where a Chinese character counts as one
_LONGEST_MOVE = 60  # characters, with its words of politeness
_WORD = re.compile(r"[a-z']+|\d+|[^\W\d]")
_PUNCTUATION = "!.?,;。、 \t\n"
_END_OF_A_SUM = re.compile(r"(?i)[\d)）一二两三四五六七八九十]+|[-−+*×x/÷=] ?[ajqk]\b")


class Plea(NamedTuple):
    has_given_up: bool = False
    faces: tuple[int, ...] = ()  # the ranks of the face cards that it asks about


def bare_move(text: str) -> Verb | None:
    """The move that a whole message names, as `hint?`, `undo please` and `跳过` do."""
    word = _bare(text)
    return Verb(word) if word in MOVES else None


def move_in_game(text: str) -> Verb | None:
    """Return the move that a prefixed word such as `!pass` stands for, while its author is playing."""
    word = as_in_catalogues(text)
    return next((verb for verb in (Verb.STOP, Verb.SKIP, Verb.SHOW) if word in _entries(f"in_game.{verb}")), None)


def closing_move(text: str) -> tuple[str, Verb | None]:
    """Split a text such as `9-5=4, hint please` into its working and its move. With no move, it is all working."""
    # A move's own words can hold a number, as 给我一个提示一下 does.
    for end in [0, *(found.end() for found in _END_OF_A_SUM.finditer(text))][-3:]:
        if 0 < len(text) - end <= _LONGEST_MOVE and (verb := bare_move(text[end:])):
            return text[:end], verb
    return text, None


def plea_in(text: str, hand: Hand, player: int) -> Plea | None:
    """What a short message asks for, as `?`, `any hints`, `i give up` and `Q是几` do. No answer or step is one."""
    word, plain = _bare(text), as_in_catalogues(text)
    if word in ("help", "stuck") or ("?" in plain and not plain.strip(_PUNCTUATION)):
        return Plea(has_given_up=word == "stuck")
    words = _WORD.findall(plain.replace("’", "'"))
    if len(words) > _MOST_WORDS or _has_any(words, "declining"):
        return None
    faces = _faces_in(words) if "?" in plain or _has_any(words, "asking") else ()
    if not (faces or _has_any(words, "help")):
        return None
    verdict = hand.read(text, player)
    return None if verdict.left or verdict.fits else Plea(faces=faces)


@lru_cache(maxsize=1)  # a message is tried as a move, and then as a plea
def _bare(text: str) -> str:
    """The keyword for a message, without its punctuation and its words of politeness."""
    text = as_in_catalogues(text).replace("’", "'").strip(_PUNCTUATION)
    for word in _entries("polite.before"):
        text = text.removeprefix(word).lstrip(_PUNCTUATION)
    for word in _entries("polite.after"):
        text = text.removesuffix(word).rstrip(_PUNCTUATION)
    return keyword(text)


def _faces_in(words: list[str]) -> tuple[int, ...]:
    """Find the face cards that some words name. `a` before an English word is the article, unless that word asks."""
    named = [
        word
        for word, after in zip(words, [*words[1:], ""], strict=True)
        if word != "a" or not (after.isalpha() and after.isascii()) or _has_any([after], "asking")
    ]
    return tuple(rank for rank in FACE_RANKS if label(rank).lower() in named or _has_any(named, label(rank)))


def _has_any(words: list[str], kind: str) -> bool:
    """Whether the words hold one of a kind, in any language's vocabulary."""
    text = f" {' '.join(words)} "
    return any(word in text for word in _vocabulary(kind))


@cache
def _vocabulary(kind: str) -> list[str]:
    return [f" {' '.join(_WORD.findall(word))} " for word in _entries(f"pleas.{kind}")]


@cache
def _entries(key: str) -> list[str]:
    """The words of a list, in every language."""
    return [word for language in LANGUAGES for word in catalogue(language).get(key, ())]

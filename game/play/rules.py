"""What a mode is: its lives and clock, who may answer, and when it ends."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from game.cards import TARGETS
from game.play.dealer import Deck
from game.refusal import RefusalError
from game.solving.difficulty import Level

LIVES = range(1, 100)
SECONDS = range(1, 3601)
RACE_HANDS = range(1, 51)
DAILY_SECONDS = 300
PRACTICE_SECONDS = 600
HUNT_CLOCKS = 3  # a hunt lasts as long as this many hands
IDLE_HANDS = 3


class Mode(StrEnum):
    SOLO = "solo"
    PRACTICE = "practice"
    RACE = "race"
    HUNT = "hunt"
    DAILY = "daily"


@dataclass(frozen=True)
class Rules:
    mode: Mode
    deck: Deck
    seconds: int  # for a hand or, with no clock, of silence before the match closes
    clock: bool = True
    lives: int | None = None  # without lives, a wrong answer leaves the hand open
    hands: int | None = None
    hints: int | None = 0  # None is no limit
    skips: bool = False
    shared: bool = False  # anyone in the channel may answer
    private: bool = False  # the channel never sees the cards

    @property
    def collects(self) -> bool:
        """Whether a hand stays open until every solution is found."""
        return self.deck.solutions > 1

    @property
    def options(self) -> tuple[str, ...]:
        """The words that `with_options` reads back into these rules' deck."""
        if self.private:  # its hand is given, not chosen
            return ()
        deck = self.deck
        words = (
            deck.level,
            deck.classic and "classic",
            deck.size == 5 and "five",
            deck.target != 24 and f"={deck.target}",
        )
        return tuple(str(word) for word in words if word)

    @property
    def ranked(self) -> bool:
        return self.clock and not self.options


def rules_for(mode: Mode, deck: Deck, lives: int, seconds: int) -> Rules:
    """A mode's rules, under a server's own deck, lives and seconds."""
    match mode:
        case Mode.SOLO:
            return Rules(mode, deck, seconds, lives=lives, hints=3, skips=True)
        case Mode.PRACTICE:
            return Rules(mode, deck, PRACTICE_SECONDS, clock=False, hints=None, skips=True)
        case Mode.RACE:
            return Rules(mode, deck, seconds, hands=10, shared=True)
        case Mode.HUNT:
            return Rules(mode, replace(deck, solutions=4), seconds * HUNT_CLOCKS, hands=1, shared=True)
        case Mode.DAILY:
            return Rules(mode, replace(deck, level=Level.MEDIUM), DAILY_SECONDS, hands=1, private=True)


def with_options(rules: Rules, words: Iterable[str]) -> Rules:
    """Rules changed by `hard`, `classic`, `five`, `5 cards`, `=36` or `target 36`, in any order.

    A bare number is the target, but in a race the first is its length. Raises RefusalError.
    """
    chosen: dict[str, int] = {}
    levels = set()
    queue = unicodedata.normalize("NFKC", " ".join(words)).lower().replace("=", " = ").split()
    while queue:
        word = queue.pop(0)
        if word in list(Level):
            levels.add(Level(word))
        elif word == "classic":
            chosen[word] = True
        elif word in ("five", "5cards") or (word == "5" and queue[:1] == ["cards"]):
            chosen["size"] = 5
        elif word in ("=", "target") and queue:
            if queue[0] != "=":
                chosen["target"] = read_whole(queue.pop(0), TARGETS, "target_range")
        elif word.isdecimal() and rules.mode is Mode.RACE and "hands" not in chosen:
            chosen["hands"] = read_whole(word, RACE_HANDS, "race_length")
        elif word.isdecimal() and "target" not in chosen:
            chosen["target"] = read_whole(word, TARGETS, "target_range")
        elif word not in ("cards", "hands"):
            raise RefusalError("bad_word", text=word)
    if len(levels) + ("classic" in chosen) > 1:
        raise RefusalError("option_clash")
    deck = replace(
        rules.deck,
        size=chosen.get("size", 4),
        target=chosen.get("target", 24),
        level=next(iter(levels), rules.deck.level),
        classic="classic" in chosen,
    )
    return replace(rules, deck=deck, hands=chosen.get("hands", rules.hands))


def read_whole(text: str, allowed: range, cause: str, **details: object) -> int:
    """A typed whole number within its limits. Otherwise raises RefusalError for this cause."""
    if not text.isdecimal() or len(text) > 9 or int(text) not in allowed:
        raise RefusalError(cause, text=text, **details)
    return int(text)

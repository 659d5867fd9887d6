"""What a mode is: its lives and clock, who may answer, and when it ends."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from game.cards import Card
from game.play.dealer import Deck

LIVES = range(1, 100)
SECONDS = range(1, 3601)
HANDS = range(1, 51)  # in a race, a challenge or a review
USUAL_HANDS = 10
PRIVATE_SECONDS = 300
PRACTICE_SECONDS = 600
HUNT_CLOCKS = 3  # a hunt lasts as long as this many hands
IDLE_HANDS = 3
_SHORTENS_FROM = 25  # the score at which hands have stopped getting harder
_SHORTENING = 3  # chosen with tests/benchmarks/long_games.py
_SHORTEST_SECONDS = 10


class Mode(StrEnum):
    SOLO = "solo"
    PRACTICE = "practice"
    RACE = "race"
    HUNT = "hunt"
    DAILY = "daily"
    CHALLENGE = "challenge"


class Clock(StrEnum):
    """What a match's `seconds` mean."""

    DEADLINE = "deadline"  # a hand is lost after that long
    SILENCE = "silence"  # the match closes after that long with no move
    CAP = "cap"  # a hand stays open, and counts that long at most


class Puzzle(NamedTuple):
    cards: tuple[Card, ...]
    target: int = 24


@dataclass(frozen=True)
class Rules:
    mode: Mode
    deck: Deck
    seconds: int
    clock: Clock = Clock.DEADLINE
    lives: int | None = None  # without lives, a wrong answer leaves the hand open
    hands: int | None = None
    hints: int | None = 0  # None is no limit
    skips: bool = False
    shared: bool = False  # anyone in the channel may answer
    private: bool = False  # others are to play the same hands, so no card or solution may get out
    is_private_review: bool = False  # a review of hands that were missed in private, which only its player is shown
    series: tuple[Puzzle, ...] = ()  # played in order, before any is dealt
    openers: bool = False  # until the first point, deal the hands that someone new is likeliest to solve
    shortening: int = 0  # the percentage of `seconds` that each point takes off the clock, late in a game
    is_duel: bool = False  # a challenge between two, which plays the same and goes by another name

    @property
    def name(self) -> str:
        """What its screens call it."""
        return "duel" if self.is_duel else self.mode

    def seconds_at(self, score: int) -> int:
        """The seconds for a hand that is dealt at this score.

        Shortening stops at a quarter of `seconds`, and takes no clock below ten seconds.
        """
        late_points = max(score - _SHORTENS_FROM + 1, 0)
        percent = max(100 - self.shortening * late_points, 25)
        return max(self.seconds * percent // 100, min(self.seconds, _SHORTEST_SECONDS))

    def first_shortens_at(self, score: int) -> bool:
        """Whether this is the lowest score whose clock is shorter than `seconds`."""
        return self.seconds_at(score) < self.seconds_at(score - 1) == self.seconds

    @property
    def collects(self) -> bool:
        """Whether a hand stays open until every solution is found."""
        return self.deck.solutions > 1

    @property
    def options(self) -> tuple[str, ...]:
        """The words that are read back into these rules' deck."""
        words = []
        if self.deck.technique:
            words.append(self.deck.technique.value)
        if self.deck.level:
            words.append(self.deck.level.value)
        if self.deck.classic:
            words.append("classic")
        if self.deck.size == 5:
            words.append("five")
        if self.deck.target != 24:
            words.append(f"={self.deck.target}")
        return tuple(words)

    @property
    def adapts(self) -> bool:
        """Whether hands are dealt to fit the player's skill."""
        return self.mode is Mode.PRACTICE and self.hands is None and not self.options

    @property
    def is_review(self) -> bool:
        return self.mode is Mode.PRACTICE and self.hands is not None

    def over(self, series: tuple[Puzzle, ...]) -> "Rules":
        """These rules, for just these hands."""
        return replace(self, series=series, hands=len(series))


def rules_for(mode: Mode, deck: Deck, lives: int = 3, seconds: int = 60) -> Rules:
    """A mode's rules, under a server's own deck, lives and seconds."""
    match mode:
        case Mode.SOLO:
            return Rules(mode, deck, seconds, lives=lives, hints=3, skips=True, openers=True, shortening=_SHORTENING)
        case Mode.PRACTICE:
            return Rules(mode, deck, PRACTICE_SECONDS, Clock.SILENCE, hints=None, skips=True)
        case Mode.RACE:
            return Rules(mode, deck, seconds, hands=USUAL_HANDS, shared=True)
        case Mode.HUNT:
            return Rules(mode, replace(deck, solutions=4), seconds * HUNT_CLOCKS, hands=1, shared=True)
        case Mode.DAILY:
            return Rules(mode, deck, PRIVATE_SECONDS, hands=1, hints=None, private=True)
        case Mode.CHALLENGE:
            return Rules(
                mode, deck, PRIVATE_SECONDS, Clock.CAP, hands=USUAL_HANDS, hints=None, skips=True, private=True
            )

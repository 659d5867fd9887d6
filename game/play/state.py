"""A match, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from game.cards import Card, Ranks, ranks
from game.expression import Expression
from game.play.rules import Rules
from game.play.skill import Skill
from game.reading.judge import answers_in, judge
from game.reading.verdict import Verdict
from game.solving.sameness import Shapes
from game.solving.solver import solve
from game.working import MAX_KEPT, Steps, standing

WORKING_PLAYERS = 50  # whose steps are remembered on one hand: the latest to make any


@dataclass(frozen=True, slots=True)
class Player:
    id: int
    name: str


NOBODY = Player(0, "someone who has asked to be forgotten")  # too long to be a name on Discord


@dataclass(frozen=True, slots=True)
class Tally:
    player: Player
    score: int = 0
    misses: int = 0
    times: tuple[float, ...] = ()  # of the latest right answers that were timed
    fastest: float | None = None
    hardest: Ranks = ()
    hardest_seconds: float = 0
    hints: int = 0
    spent: float = 0  # seconds, over every finished hand
    tried: bool = True  # false for the starter of a shared match, until they try an answer


@dataclass(frozen=True, slots=True)
class Find:
    """A right answer to a hand that stays open for more."""

    player: Player
    expression: Expression
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Working:
    """The true steps that a player has made so far, typed or tapped. Some may have been abandoned."""

    player: int
    steps: Steps


@dataclass(frozen=True, slots=True)
class Hand:
    number: int
    cards: tuple[Card, ...]
    target: int
    dealt_at: float
    shown_at: float | None = None
    timed: bool = True  # false if it was interrupted or known beforehand, so that its time proves nothing
    unheard: float = 0  # seconds since it began in which its players may not have been heard
    hints: int = 0
    hinted_from: Steps = ()  # the steps that stood when the latest hint was asked for
    players: tuple[int, ...] = ()  # who has tried it: in a match played alone, only with a wrong answer
    told: tuple[int, ...] = ()  # who has had their one reply to a wrong or late answer
    finds: tuple[Find, ...] = ()
    working: tuple[Working, ...] = ()
    taps: Mapping[int, str] = field(default_factory=dict, compare=False)  # by player, to their keypad. Never stored.

    @property
    def ranks(self) -> Ranks:
        return ranks(self.cards)

    @property
    def order(self) -> tuple[int, ...]:
        """The ranks as the cards lie."""
        return tuple(card.rank for card in self.cards)

    @property
    def began(self) -> float:
        return self.dealt_at if self.shown_at is None else self.shown_at

    def is_early(self, moment: float) -> bool:
        """Whether the moment is before this hand appeared."""
        return moment < self.began

    def read(self, text: str, player: int, *, in_modal: bool = False) -> Verdict:
        """The verdict on a player's text, whichever way it came in.

        It may go on from their working, except in the modal, which holds all of their working.
        """
        return judge(text, self.ranks, self.target, earlier=() if in_modal else self.steps_of(player))

    def read_all(self, text: str, player: int) -> list[Expression]:
        """Every right answer in a player's text, for a hand that takes more than one."""
        return answers_in(text, self.ranks, self.target, earlier=self.steps_of(player))

    def steps_of(self, player: int) -> Steps:
        return next((working.steps for working in self.working if working.player == player), ())

    def has_working(self, player: int) -> bool:
        """Whether the player has made a step that is remembered, even if they have since undone it."""
        return any(working.player == player for working in self.working)

    def standing_steps(self, player: int) -> Steps:
        """Those that lead from the cards to the numbers that the player has left."""
        return standing(self.steps_of(player), self.ranks)

    def solutions(self) -> list[Expression]:
        return solve(self.ranks, self.target)

    def finders(self) -> list[tuple[Expression, Find | None]]:
        """Each solution, and the answer that found it."""
        shapes = Shapes()
        found = {shapes.of(find.expression): find for find in self.finds}
        return [(solution, found.get(shapes.of(solution))) for solution in self.solutions()]

    def without(self, player: int) -> "Hand":
        return replace(
            self,
            players=tuple(other for other in self.players if other != player),
            told=tuple(other for other in self.told if other != player),
            finds=tuple(replace(find, player=NOBODY) if find.player.id == player else find for find in self.finds),
            working=tuple(working for working in self.working if working.player != player),
            taps={other: taps for other, taps in self.taps.items() if other != player},
        )


@dataclass(frozen=True, slots=True)
class Match:
    rules: Rules
    owner: Player
    seed: int
    hand: Hand
    tallies: tuple[Tally, ...]  # best first, and at equal scores whoever got there first
    lives: int | None
    hints: int | None
    seen: int = 0  # a bit for each hand that has been dealt
    previous: Hand | None = None
    timed_out: bool = False  # whether the previous hand ended in a timeout
    untried: int = 0  # how many hands in a row nobody has tried
    skill: Skill | None = None  # the owner's, if hands are dealt to fit it
    over: bool = False
    asked_at: float = 0  # when the command that started it was sent
    first_warm_up: int = 0  # the number of the first three-card hand that was dealt to fit the skill
    is_beginners: bool = False  # its owner has played few hands, and is told what the cards and the lives mean
    on_keypad: bool = False  # a lone player's latest move was made there
    is_waiting: bool = False  # `hand` has timed out, and the next is not dealt until its player asks
    forgotten: int = 0  # how many who had tried an answer have since been forgotten

    @property
    def ranks(self) -> Ranks:
        return self.hand.ranks

    @property
    def score(self) -> int:
        return self.tallies[0].score if self.tallies else 0

    @property
    def results(self) -> list[Tally]:
        """The tallies that are recorded when it ends."""
        return [tally for tally in self.tallies if tally.tried]

    @property
    def rivals(self) -> int:
        """How many have tried an answer, counting any who have since been forgotten."""
        return len(self.results) + self.forgotten

    def includes(self, player: int) -> bool:
        """Whether the player started this match or has tried an answer in it."""
        return any(tally.player.id == player for tally in self.tallies)

    def involves(self, player: int) -> bool:
        """Whether this match holds the player's id anywhere."""
        hands = filter(None, (self.hand, self.previous))
        return self.includes(player) or any(hand.without(player) != hand for hand in hands)

    def tally(self, player: Player) -> Tally:
        return next((tally for tally in self.tallies if tally.player.id == player.id), Tally(player))

    def with_tally(self, new: Tally) -> "Match":
        # A stable sort, so whoever has just drawn level stays behind.
        tallies = {tally.player.id: tally for tally in self.tallies} | {new.player.id: new}
        return replace(self, tallies=tuple(sorted(tallies.values(), key=lambda tally: -tally.score)))

    def tried_by(self, player: Player) -> "Match":
        """The match in which this player has tried the open hand."""
        if player.id in self.hand.players:
            return self
        match = self.with_tally(replace(self.tally(player), tried=True))
        return replace(match, hand=replace(self.hand, players=(*self.hand.players, player.id)))

    def with_taps(self, player: int, taps: str) -> "Match":
        return replace(self, hand=replace(self.hand, taps={**self.hand.taps, player: taps}))

    def with_steps(self, player: int, steps: Steps) -> "Match":
        """The match in which these are all of a player's steps on the open hand."""
        others = [working for working in self.hand.working if working.player != player]
        working = (*others, Working(player, steps[-MAX_KEPT:]))[-WORKING_PLAYERS:]
        return replace(self, hand=replace(self.hand, working=working))

    def shown(self, moment: float) -> "Match":
        """Note that the hand has reached its players. Answers are timed from the first time that it did."""
        if self.hand.shown_at is not None:
            return self
        return replace(self, hand=replace(self.hand, shown_at=moment, unheard=0))

    def interrupted(self, seconds: float = 0) -> "Match":
        """Mark the hand as untimed, and take off the seconds in which its players could not see it or be heard."""
        return replace(self, hand=replace(self.hand, timed=False, unheard=self.hand.unheard + seconds))

    def without(self, player: int) -> "Match":
        """A shared match with no trace of one player."""
        return replace(
            self,
            forgotten=self.forgotten + any(tally.player.id == player for tally in self.results),
            owner=NOBODY if self.owner.id == player else self.owner,
            tallies=tuple(tally for tally in self.tallies if tally.player.id != player),
            hand=self.hand.without(player),
            previous=self.previous.without(player) if self.previous else None,
        )

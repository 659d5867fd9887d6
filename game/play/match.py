"""A match's state, and every transition.

Invariants:
- `step` is pure: its time comes in as `now`, and its randomness from the match's seed.
- A hand gets one verdict. An action meant for another hand, or for a finished match, changes no
  score and no life.
- Scores never fall, and only a wrong answer, a skip or a timeout takes a life.
- Nothing here asks which mode it is, only what its `Rules` say.
"""

from dataclasses import dataclass, replace
from random import Random

from game.cards import Card, ranks
from game.expression import Expression
from game.play.dealer import deal
from game.play.events import (
    Action,
    Dealt,
    Ended,
    Ending,
    Event,
    Hinted,
    Late,
    Missed,
    Player,
    Refused,
    Rejected,
    Repeated,
    Solved,
    Verb,
)
from game.play.rules import IDLE_HANDS, Rules
from game.reading.judge import judge, says_none
from game.reading.verdict import CHATTER, Cause, Kind, Verdict, fault
from game.solving.difficulty import rate
from game.solving.hints import working
from game.solving.sameness import Shapes, likeness
from game.solving.solver import solve

LATE_SECONDS = 10  # for this long into a hand, an answer to the one before is forgiven
_TIMES_KEPT = 50
_REMARKS = 3  # unasked remarks on one hand, one at most to each player


@dataclass(frozen=True)
class Tally:
    player: Player
    score: int = 0
    misses: int = 0
    times: tuple[float, ...] = ()  # of the latest right answers
    fastest: float | None = None
    hardest: tuple[int, ...] = ()
    hardest_seconds: float = 0


@dataclass(frozen=True)
class Find:
    player: Player
    answer: str


@dataclass(frozen=True)
class Hand:
    number: int
    cards: tuple[Card, ...]
    dealt_at: float
    shown_at: float
    hints: int = 0
    tried: bool = False
    told: tuple[int, ...] = ()  # the players who have had their remark
    finds: tuple[Find, ...] = ()


@dataclass(frozen=True)
class Match:
    rules: Rules
    owner: Player
    seed: int
    hand: Hand
    tallies: tuple[Tally, ...]  # best first, and at equal scores whoever got there first
    lives: int | None
    hints: int | None
    seen: int = 0
    previous: tuple[int, ...] = ()
    untried: int = 0  # hands in a row
    over: bool = False

    @property
    def ranks(self) -> tuple[int, ...]:
        return ranks(self.hand.cards)

    @property
    def score(self) -> int:
        return self.tallies[0].score if self.tallies else 0

    @property
    def results(self) -> list[Tally]:
        """The tallies that are recorded when it ends."""
        return [tally for tally in self.tallies if tally.score or not self.rules.shared]

    def includes(self, player: int) -> bool:
        """Whether they started it or have tried an answer."""
        return any(tally.player.id == player for tally in self.tallies)

    def fits(self, text: str, hand: tuple[int, ...] = ()) -> bool:
        """Whether the text, right or not, is made of a hand's cards: by default, the open hand's."""
        return judge(text, hand or self.ranks, self.rules.deck.target).kind in (Kind.CORRECT, Kind.WRONG_VALUE)

    def solutions(self) -> list[Expression]:
        return solve(self.ranks, self.rules.deck.target)

    def finders(self) -> list[tuple[Expression, Find | None]]:
        """Each solution of the hand, and the answer that found it."""
        shapes = Shapes()
        found = {shapes.of(self.read(find)): find for find in self.hand.finds}
        return [(solution, found.get(shapes.of(solution))) for solution in self.solutions()]

    def read(self, find: Find) -> Expression:
        expression = judge(find.answer, self.ranks, self.rules.deck.target).expression
        assert expression is not None  # only right answers are kept
        return expression


Outcome = tuple[Match, list[Event]]


def start(rules: Rules, owner: Player, seed: int, now: float, cards: tuple[Card, ...] = ()) -> Match:
    """A match at its first hand, which is `cards` if given. Raises RefusalError if no hand fits."""
    seen = 0
    if rules.deck.classic:  # a target that no hand makes would be no game
        deal(replace(rules.deck, classic=False), 0, None, Random(seed))
    if not cards:
        cards, seen = deal(rules.deck, 0, None if rules.hands == 1 else 0, Random(seed))
    return Match(rules, owner, seed, Hand(1, cards, now, now), (Tally(owner),), rules.lives, rules.hints, seen)


def shown(match: Match, now: float) -> Match:
    """The hand has reached its players: answers are timed from here."""
    return replace(match, hand=replace(match.hand, shown_at=now))


def without(match: Match, player: int) -> Match:
    """A shared match with no trace of one player."""
    nobody = Player(0, "?")
    finds = tuple(replace(find, player=nobody) if find.player.id == player else find for find in match.hand.finds)
    return replace(
        match,
        owner=nobody if match.owner.id == player else match.owner,
        tallies=tuple(tally for tally in match.tallies if tally.player.id != player),
        hand=replace(match.hand, finds=finds, told=()),
    )


def step(match: Match, action: Action, now: float) -> Outcome:
    """The next match, and what happened. The same object comes back if nothing changed."""
    if match.over or action.hand not in (None, match.hand.number) or (action.early and action.verb is Verb.SKIP):
        if action.verb is Verb.ANSWER:
            attempt = _verdict(match, action.text, match.previous or match.ranks) is not CHATTER
            return _late(match, action.player) if attempt else (match, [])
        return match, [Refused("stale")] if action.verb in (Verb.HINT, Verb.SKIP, Verb.STOP) else []
    match action.verb:
        case Verb.ANSWER:
            return _answer(match, action, now)
        case Verb.HINT:
            return _hint(match)
        case Verb.SKIP if not match.rules.skips:
            return match, [Refused("no_skips")]
        case Verb.TIMEOUT if not match.rules.clock:
            return _end(match, Ending.IDLE, [])
        case Verb.SKIP | Verb.TIMEOUT:
            return _miss(match, action.verb, now)
        case Verb.RESUME:
            return replace(match), [Dealt(again=True)]
        case Verb.STOP:
            return _end(match, Ending.STOPPED, [Missed(match.hand.cards, action.verb)])
        case Verb.CLOSE:
            # A private match is a player's one attempt, which our own fault must not use up.
            return _end(replace(match, tallies=()) if match.rules.private else match, Ending.CLOSED, [])


def _verdict(match: Match, text: str, hand: tuple[int, ...]) -> Verdict:
    deck = match.rules.deck
    if deck.classic and says_none(text):
        return fault(Cause.SOLVABLE) if solve(hand, deck.target) else Verdict(Kind.CORRECT)
    return judge(text, hand, deck.target)


def _answer(match: Match, action: Action, now: float) -> Outcome:
    player, shared = action.player, match.rules.shared
    verdict = _verdict(match, action.text, match.ranks)
    if verdict.kind is Kind.CORRECT:
        return _right(match, action, verdict.expression, now)
    if verdict is CHATTER:
        match, quiet = (match, True) if shared else _remark(match, player)
        return match, [Rejected(player, verdict, quiet)]
    fresh = match.previous and now < match.hand.shown_at + LATE_SECONDS
    if action.early or (verdict.kind is Kind.WRONG_CARDS and fresh and match.fits(action.text, match.previous)):
        return _late(match, player)
    if verdict.wrong and match.lives is not None:
        return _miss(match, verdict, now)
    tally = _tally(match, player)
    match = _with_tally(match, replace(tally, misses=tally.misses + verdict.wrong))
    match, quiet = _remark(match, player) if shared else (match, False)
    return replace(match, hand=replace(match.hand, tried=True)), [Rejected(player, verdict, quiet)]


def _late(match: Match, player: Player) -> Outcome:
    match, quiet = _remark(match, player) if match.rules.shared and not match.over else (match, match.over)
    return match, [Late(player, quiet)]


def _remark(match: Match, player: Player) -> tuple[Match, bool]:
    """Spend the player's one remark on this hand; true if there is none to spend."""
    told = match.hand.told
    if player.id in told or len(told) >= _REMARKS:
        return match, True
    return replace(match, hand=replace(match.hand, told=(*told, player.id))), False


def _right(match: Match, action: Action, expression: Expression | None, now: float) -> Outcome:
    player, hand = action.player, match.hand
    if match.rules.collects and expression:
        shapes = Shapes()
        for find in hand.finds:
            if shapes.of(original := match.read(find)) == shapes.of(expression):
                return match, [Repeated(player, find.player, original.text, likeness(original, expression))]
        match = replace(match, hand=replace(hand, finds=(*hand.finds, Find(player, action.text))))
    # A send that seemed to fail may have got through, and then the hand was seen before it was "shown".
    seconds = round(max(now - (hand.shown_at if now >= hand.shown_at else hand.dealt_at), 0), 2)
    tally = _tally(match, player)
    hard = rate(match.ranks, 24) if expression and match.rules.deck.usual else 0
    tally = Tally(
        player,
        tally.score + 1,
        tally.misses,
        (*tally.times, seconds)[-_TIMES_KEPT:],
        seconds if tally.fastest is None else min(seconds, tally.fastest),
        match.ranks if hard > tally.hardest_seconds else tally.hardest,
        max(hard, tally.hardest_seconds),
    )
    match = _with_tally(match, tally)
    events: list[Event] = [Solved(player, seconds, expression)]
    if match.rules.collects and len(match.hand.finds) < len(match.solutions()):
        return match, events
    return _next(match, events, now, untried=0)


def _miss(match: Match, why: Verdict | Verb, now: float) -> Outcome:
    events: list[Event] = [Missed(match.hand.cards, why)]
    if match.rules.shared:
        return _next(match, events, now, untried=0 if match.hand.tried else match.untried + 1)
    tally = _tally(match, match.owner)
    match = _with_tally(match, replace(tally, misses=tally.misses + 1))
    return _next(replace(match, lives=match.lives and match.lives - 1), events, now, untried=0)


def _next(match: Match, events: list[Event], now: float, untried: int) -> Outcome:
    number = match.hand.number
    if match.lives == 0 or number == match.rules.hands:
        return _end(match, Ending.FINISHED, events)
    if untried == IDLE_HANDS:
        return _end(match, Ending.IDLE, events)
    progress = number if match.rules.shared else match.score
    cards, seen = deal(match.rules.deck, match.seen, progress, Random(match.seed + number))
    hand = Hand(number + 1, cards, now, now)
    return replace(match, hand=hand, seen=seen, previous=match.ranks, untried=untried), [*events, Dealt()]


def _end(match: Match, how: Ending, events: list[Event]) -> Outcome:
    return replace(match, over=True, previous=match.ranks), [*events, Ended(how)]


def _hint(match: Match) -> Outcome:
    """First the last step, then the first. Asking again repeats the second for free."""
    given = match.hand.hints
    if match.rules.hints == 0:
        return match, [Refused("no_hints")]
    if given < 2:
        if match.hints == 0:
            return match, [Refused("hints_spent")]
        match = replace(match, hints=match.hints and match.hints - 1, hand=replace(match.hand, hints=given + 1))
    solutions = match.solutions()
    chosen = working(solutions[0], match.ranks)[0 if given else -1] if solutions else None
    return match, [Hinted(chosen, last=not given)]


def _tally(match: Match, player: Player) -> Tally:
    return next((tally for tally in match.tallies if tally.player.id == player.id), None) or Tally(player)


def _with_tally(match: Match, new: Tally) -> Match:
    # A stable sort, so whoever has just drawn level stays behind.
    tallies = {tally.player.id: tally for tally in match.tallies} | {new.player.id: new}
    return replace(match, tallies=tuple(sorted(tallies.values(), key=lambda tally: -tally.score)))

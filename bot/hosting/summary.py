"""Where a finished match leaves its player, and how a challenge stands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from bot.storage import Store
from bot.storage.boards import DailyTime, Standing
from bot.storage.challenges import Entry, Mark
from bot.storage.place import Place, daily_id, day_of
from bot.storage.terms import Challenge
from game.expression import Expression
from game.play.records import Result, Unranked, why_unranked
from game.play.rules import Mode
from game.play.state import Match, Player

_CROWD = 3  # players

Solutions = dict[int, Expression | None]  # by the hand's number; None for a hand that has none


@dataclass(frozen=True, slots=True)
class Report:
    challenge: Challenge
    entries: list[Entry]  # by hands solved, then fewer hints, then time
    marks: dict[int, dict[int, Mark]]  # by player, and then by the hand's number
    wins: Counter[int] = field(default_factory=Counter)  # after a duel: each player's, over all duels of the pair
    elsewhere: frozenset[int] = frozenset()  # named people who have played the same hands where else they were set

    @property
    def numbers(self) -> range:
        return range(1, len(self.challenge.series) + 1)

    @property
    def is_crowd(self) -> bool:
        """Whether totals may be posted. Of a few players, or of named ones, they would show who failed what."""
        return len(self.entries) >= _CROWD and not self.challenge.invited

    def marks_of(self, player: int) -> list[Mark | None]:
        return [self.marks.get(player, {}).get(number) for number in self.numbers]

    def marks_on(self, number: int) -> list[Mark]:
        """The marks of the competitors who have reached the end of one hand."""
        marks = (self.marks.get(entry.player.id, {}).get(number) for entry in self.entries)
        return [mark for mark in marks if mark]

    def has_finished(self, player: int) -> bool:
        """Whether a player got to the end of the last hand before the close."""
        last = self.marks.get(player, {}).get(len(self.challenge.series))
        return last is not None and last.result is not Result.STOPPED

    def solvers(self, number: int) -> int:
        return sum(mark.result is Result.SOLVED for mark in self.marks_on(number))


@dataclass(frozen=True, slots=True)
class DailyResult:
    """Where one player stands once their attempt at a daily puzzle is over."""

    day: date
    mark: Mark | None  # None if they have been forgotten since
    rank: int | None  # among those who solved it
    times: list[DailyTime]  # of everyone who solved it
    streak: int
    best_streak: int
    next_at: float  # when the next puzzle comes


@dataclass(frozen=True, slots=True)
class Summary:
    unranked: Unranked | None = None
    standing: Standing | None = None
    to_review: int = 0  # hands on their review list
    daily: DailyResult | None = None
    report: Report | None = None  # after a set challenge, with this player's marks

    @property
    def can_review(self) -> bool:
        return self.to_review > 0


async def summarise(store: Store, place: Place, match: Match, now: float, rivals: Iterable[Match]) -> Summary:
    """What to tell a player whose match has ended. `rivals` are the open attempts at the same challenge.

    Raises StorageError.
    """
    rules, player = match.rules, match.owner.id
    if place.challenge and rules.mode is Mode.DAILY:
        return Summary(daily=await daily_result(store, place.scope_id, day_of(place.challenge), player))
    if place.challenge and (challenge := await store.challenges.get(place.challenge)):
        return Summary(report=await report(store, challenge, rivals, player))
    unranked = why_unranked(match, store.servers[place.scope_id].rules(rules.mode))
    if rules.shared:
        return Summary(unranked)
    standing = None if unranked else await store.boards.standing(place.scope_id, rules.mode, "all", now, player)
    return Summary(unranked, standing, await store.hands.count_to_review(player))


async def daily_result(store: Store, scope_id: int, day: date, player: int) -> DailyResult:
    times = await store.boards.daily_times(scope_id, day)
    marks = await store.challenges.marks(daily_id(scope_id, day), player)
    return DailyResult(
        day,
        mark=marks.get(player, {}).get(1),
        rank=next((time.rank for time in times if time.player == player), None),
        times=times,
        streak=await store.boards.streak(scope_id, player, day),
        best_streak=await store.boards.best_streak(scope_id, player),
        next_at=store.servers[scope_id].midnight(day + timedelta(1)),
    )


async def report(store: Store, challenge: Challenge, unfinished: Iterable[Match], marks_of: int | None) -> Report:
    """A challenge's standings, with the marks of one player or, given None, of everyone."""
    tallies = [match.tally(match.owner) for match in unfinished]
    entries = {entry.player.id: entry for entry in await store.challenges.entries(challenge.id)}
    for tally in tallies:
        entries.setdefault(tally.player.id, Entry(tally.player, tally.score, tally.hints, tally.spent, playing=True))
    competing = [entry for entry in entries.values() if challenge.competes(entry.player.id)]
    competing.sort(key=_rank_key)
    return Report(challenge, competing, await store.challenges.marks(challenge.id, marks_of))


def winner(duel: Challenge, entries: Sequence[Entry]) -> Player | None:
    """A duel has no winner if it was closed early, if either did not play, if neither scored, or in a tie."""
    if duel.closed_early or len(entries) != 2:
        return None
    best, other = sorted(entries, key=_rank_key)
    return best.player if best.score and _rank_key(best) != _rank_key(other) else None


async def wins_of_pair(store: Store, duel: Challenge) -> Counter[int]:
    """How many duels each of its two players has won against the other."""
    duels = await store.challenges.duels_of(duel)
    winners = [winner(each, await store.challenges.entries(each.id)) for each in duels]
    return Counter(player.id for player in winners if player)


def _rank_key(entry: Entry) -> tuple[int, int, float]:
    return -entry.score, entry.hints, entry.seconds

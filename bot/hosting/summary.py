"""Where a finished match leaves its player, and how a challenge stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from bot.storage import Store
from bot.storage.boards import DailyTime, Standing
from bot.storage.challenges import Entry, Mark
from bot.storage.place import Place, daily_id, day_of
from bot.storage.terms import Challenge
from game.play.records import Result, Unranked, why_unranked
from game.play.rules import Mode
from game.play.state import Match


@dataclass(frozen=True, slots=True)
class Report:
    challenge: Challenge
    entries: list[Entry]  # by hands solved, then fewer hints, then time
    marks: dict[int, dict[int, Mark]]  # by player, and then by the hand's number

    def marks_on(self, number: int) -> list[Mark]:
        """Of the competitors who have reached the end of this hand."""
        marks = (self.marks.get(entry.player.id, {}).get(number) for entry in self.entries)
        return [mark for mark in marks if mark]

    def has_finished(self, player: int) -> bool:
        """Whether they got to the end of the last hand before the close."""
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
    can_review: bool = False
    daily: DailyResult | None = None
    report: Report | None = None  # after a set challenge, with this player's marks

    @property
    def streak(self) -> int:
        return self.daily.streak if self.daily else 0


async def summarise(store: Store, place: Place, match: Match, now: float, rivals: Iterable[Match]) -> Summary:
    """`rivals` are the open attempts at the same challenge. Raises StorageError."""
    rules, player = match.rules, match.owner.id
    if place.challenge and rules.mode is Mode.DAILY:
        return Summary(daily=await daily_result(store, place.board, day_of(place.challenge), player))
    if place.challenge and (challenge := await store.challenges.get(place.challenge)):
        return Summary(report=await report(store, challenge, rivals, player))
    unranked = why_unranked(match, store.servers[place.board].rules(rules.mode))
    if rules.shared:
        return Summary(unranked)
    standing = None if unranked else await store.boards.standing(place.board, rules.mode, "all", now, player)
    return Summary(unranked, standing, await store.hands.any_to_review(player))


async def daily_result(store: Store, board: int, day: date, player: int) -> DailyResult:
    times = await store.boards.daily_times(board, day)
    marks = await store.challenges.marks(daily_id(board, day), player)
    return DailyResult(
        day,
        mark=marks.get(player, {}).get(1),
        rank=next((time.rank for time in times if time.player == player), None),
        times=times,
        streak=await store.boards.streak(board, player, day),
        best_streak=await store.boards.best_streak(board, player),
        next_at=store.servers[board].midnight(day + timedelta(1)),
    )


async def report(store: Store, challenge: Challenge, unfinished: Iterable[Match], marks_of: int | None) -> Report:
    """With one player's marks or, given None, with everyone's."""
    tallies = [match.tally(match.owner) for match in unfinished]
    entries = {entry.player.id: entry for entry in await store.challenges.entries(challenge.id)}
    for tally in tallies:
        entries.setdefault(tally.player.id, Entry(tally.player, tally.score, tally.hints, tally.spent, playing=True))
    competing = [entry for entry in entries.values() if challenge.competes(entry.player.id)]
    competing.sort(key=lambda entry: (-entry.score, entry.hints, entry.seconds))
    return Report(challenge, competing, await store.challenges.marks(challenge.id, marks_of))

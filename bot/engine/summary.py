"""Where a finished match leaves its player."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from bot.challenges.report import Report, report
from bot.place import Place, daily_id, day_of
from bot.storage import Store
from bot.storage.boards import DailyTime, WeeklyPlace
from bot.storage.challenges import Mark
from game.play.records import Unranked, why_unranked
from game.play.rules import Mode
from game.play.state import Match


@dataclass(frozen=True, slots=True)
class DailyResult:
    """Where one player stands once their attempt at a daily puzzle is over."""

    day: date
    mark: Mark | None  # None if they have been forgotten since
    rank: int | None  # among those who solved it
    times: list[DailyTime]  # of everyone who solved it
    streak: int
    best_streak: int
    week: WeeklyPlace | None
    next_at: float  # when the next puzzle comes


@dataclass(frozen=True, slots=True)
class Summary:
    unranked: Unranked | None = None
    week: WeeklyPlace | None = None  # of its player or, in a shared match, of its winner
    best_game: str | None = None  # the id of its player's best solo match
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
        return Summary(daily=await daily_result(store, place.scope_id, day_of(place.challenge), player, now))
    if place.challenge and (challenge := await store.challenges.get(place.challenge)):
        return Summary(report=await report(store, challenge, rivals, player))
    unranked = why_unranked(match, store.servers[place.scope_id].rules(rules.mode))
    to_review = 0 if rules.shared else await store.hands.count_to_review(player, with_private=rules.discreet)
    if unranked:
        return Summary(unranked, to_review=to_review)
    week = await store.boards.weekly_place(place.scope_id, rules.mode, now, match.tallies[0].player.id)
    best_game = None if rules.shared else await store.boards.best_game(place.scope_id, player)
    return Summary(week=week, best_game=best_game, to_review=to_review)


async def daily_result(store: Store, scope_id: int, day: date, player: int, now: float) -> DailyResult:
    times = await store.boards.daily_times(scope_id, day)
    marks = await store.challenges.marks(daily_id(scope_id, day), [player])
    return DailyResult(
        day,
        mark=marks.get(player, {}).get(1),
        rank=next((time.rank for time in times if time.player == player), None),
        times=times,
        streak=await store.boards.streak(scope_id, player, day),
        best_streak=await store.boards.best_streak(scope_id, player),
        week=await store.boards.weekly_place(scope_id, Mode.DAILY, now, player),
        next_at=store.servers[scope_id].midnight(day + timedelta(1)),
    )

"""Drawing each server's daily puzzle, and who has seen it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from bot.challenges.terms import Daily
from bot.engine.engine import Engine
from bot.place import daily_id
from bot.storage import Store
from bot.storage.boards import DailyTime, WeeklyPlace
from bot.storage.challenges import Mark
from game.cards import Card, Ranks
from game.play.dealer import Deck, as_seen, count_hands, deal
from game.play.rules import Mode, Puzzle
from game.solving.difficulty import Level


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
    next_at: float | None  # when the next puzzle comes. None if it came during this attempt.


class Dailies:
    def __init__(self, store: Store, engine: Engine) -> None:
        self._servers = store.servers
        self._boards = store.boards
        self._stored = store.challenges
        self._engine = engine

    async def of_day(self, scope_id: int, day: date) -> Daily:
        """Return a day's puzzle, drawing it when it is first needed."""
        deck = self._servers[scope_id].rules(Mode.DAILY).deck
        while (daily := await self._stored.daily(scope_id, day)) is None:
            cards = await self._draw(scope_id, replace(deck, level=Level.MEDIUM))
            await self._stored.add_daily(scope_id, Daily(daily_id(scope_id, day), deck, (Puzzle(cards),), day))
        return daily

    async def _draw(self, scope_id: int, deck: Deck) -> tuple[Card, ...]:
        """Deal a hand that no recent daily had. Solutions are posted, so none repeats until the deck runs out."""
        # The first count of a deck can be slow. The job has an asker of its own, since two players may draw at once.
        size = await self._engine.workers.run(object(), partial(count_hands, deck))
        recent = await self._stored.latest_dailies(scope_id, size - 1)
        cards, _ = deal(deck, as_seen(deck, (hand for daily in recent for hand in daily.hands)), None, self._engine.rng)
        return cards

    async def seen_by(self, scope_id: int, player: int) -> set[Ranks]:
        """Return today's hand on each server where the player's attempt at it is over.

        It is secret only from those who have seen it: to decline it to anyone else would let them fish for it.
        """
        now = self._engine.now()
        hands: set[Ranks] = set()
        lately = self._servers[scope_id].day(now) - timedelta(2)  # zones differ by two dates at most
        for guild_id in {scope_id, *await self._stored.scopes_of_dailies(player, lately)}:
            daily = await self._stored.daily(guild_id, await self._stored.today(guild_id, now))
            if daily and await self._stored.has_played(daily.id, player):
                hands |= daily.hands
        return hands

    async def result(self, scope_id: int, day: date, player: int) -> DailyResult:
        times, settings = await self._boards.daily_times(scope_id, day), self._servers[scope_id]
        marks = await self._stored.marks(daily_id(scope_id, day), [player])
        now, next_at = self._engine.now(), settings.midnight(day + timedelta(1))
        return DailyResult(
            day,
            mark=marks.get(player, {}).get(1),
            rank=next((time.rank for time in times if time.player == player), None),
            times=times,
            streak=await self._boards.streak(scope_id, player, day),
            best_streak=await self._boards.best_streak(scope_id, player),
            week=await self._boards.weekly_place(scope_id, Mode.DAILY, now, player),
            next_at=next_at if next_at > now else None,
        )

"""Each server's daily hands. They are drawn at random and stored, so nobody can work one out ahead."""

import json
from datetime import date, timedelta

from bot.storage.codec import decode_cards, encode
from bot.storage.database import Database
from bot.storage.servers import Servers
from game.cards import Card

_PODIUM = 3


class Dailies:
    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers
        self._spent: dict[tuple[int, int], str] = {}

    def note_spent(self, board: int, day: str, player: int) -> None:
        """Being forgotten earns no second attempt. This is held in memory alone, so that no file has it."""
        self._spent[board, player] = max(day, self._spent.get((board, player), day))

    async def today(self, board: int, now: float) -> date:
        """The server's date. A change of time zone or of the clock never reopens an earlier day."""
        local = self._servers[board].date(now)
        # Zones differ by two dates at most. A day further off came from a clock that was wrong.
        ((latest,),) = await self._database.read(
            "SELECT max(day) FROM dailies WHERE board = ? AND day <= ?", board, str(local + timedelta(2))
        )
        return max(local, date.fromisoformat(latest)) if latest else local

    async def cards(self, board: int, day: date) -> tuple[Card, ...]:
        """The day's hand; empty if none has been drawn."""
        rows = await self._database.read("SELECT cards FROM dailies WHERE board = ? AND day = ?", board, str(day))
        return decode_cards(json.loads(rows[0][0])) if rows else ()

    async def offer(self, board: int, day: date, cards: tuple[Card, ...]) -> None:
        """Make this the day's hand, unless it has one already."""
        await self._database.write("INSERT OR IGNORE INTO dailies VALUES (?, ?, ?, 0)", board, str(day), encode(cards))

    async def played(self, board: int, day: date, player: int) -> bool:
        sql = "SELECT 1 FROM results WHERE board = ? AND day = ? AND player = ?"
        return self._spent.get((board, player)) == str(day) or bool(
            await self._database.read(sql, board, str(day), player)
        )

    async def fastest(self, board: int, day: date) -> list[tuple[str, float]]:
        sql = "SELECT name, fastest FROM results WHERE board = ? AND day = ? AND score ORDER BY fastest, id LIMIT ?"
        return await self._database.read(sql, board, str(day), _PODIUM)

    async def posted(self, board: int, day: date) -> bool:
        sql = "SELECT 1 FROM dailies WHERE board = ? AND day = ? AND posted"
        return bool(await self._database.read(sql, board, str(day)))

    async def mark_posted(self, board: int, day: date) -> None:
        await self._database.write("UPDATE dailies SET posted = 1 WHERE board = ? AND day = ?", board, str(day))

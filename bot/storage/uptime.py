"""When the bot was running and connected. A day on which it was not breaks nobody's streak."""

from datetime import date, timedelta

from bot.settings import Settings
from bot.storage.database import Database

_SHORTEST_OUTAGE = 12 * 3600  # seconds. A shorter one cannot cover a whole day, so it is not stored.


class Uptime:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note(self, now: float) -> None:
        """Record that the bot is running: extend the latest period or, after an outage, begin another."""
        async with self._database.transaction() as connection:
            extended = await connection.execute(
                "UPDATE uptime SET ended = max(ended, ?1) WHERE ?1 BETWEEN began AND ended + ?2",
                (now, _SHORTEST_OUTAGE),
            )
            if not extended.rowcount:
                await connection.execute("INSERT INTO uptime (began, ended) VALUES (?1, ?1)", (now,))

    async def latest(self) -> float:
        """When the bot is last known to have been running. 0 if it never was."""
        ((ended,),) = await self._database.read("SELECT coalesce(max(ended), 0) FROM uptime")
        return float(ended)

    async def days_off(self, settings: Settings, today: date) -> set[date]:
        """The past days, in a server's time zone, on which the bot never ran.

        Days from before the first record are not among them, since nothing is known of those.
        """
        days_on: set[date] = set()
        for began, ended in await self._database.read("SELECT began, ended FROM uptime"):
            days_on |= days_from(settings.day(began), settings.day(ended))
        return days_from(min(days_on, default=today), today - timedelta(1)) - days_on


def days_from(first: date, last: date) -> set[date]:
    """Return the days from the first to the last, both included."""
    return {first + timedelta(days) for days in range((last - first).days + 1)}

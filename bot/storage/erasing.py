"""Erasing a guild when the host asks, and repeating past erasures in a copy that is being restored."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.config import Config
from bot.storage import Store, open_store
from bot.storage.database import StorageError, connect, explained, holding, known_version

log = logging.getLogger(__name__)

# Each takes the guild's id. The first three find their rows through tables that the later ones empty.
_ERASE = (
    "INSERT INTO forgotten (id, time) SELECT id, time FROM results WHERE board = ?",
    "DELETE FROM reviews WHERE since IN (SELECT id FROM hands WHERE board = ?)",
    "DELETE FROM used_attempts WHERE challenge IN (SELECT id FROM challenges WHERE board = ?)",
    "DELETE FROM matches WHERE board = ?",
    "DELETE FROM results WHERE board = ?",
    "DELETE FROM hands WHERE board = ?",
    "DELETE FROM standings WHERE board = ?",
    "DELETE FROM careers WHERE board = ?",
    "DELETE FROM challenges WHERE board = ?",
    "DELETE FROM excused WHERE board = ?",
    "DELETE FROM servers WHERE board = ?",
    "DELETE FROM notes WHERE name = 'welcomed ' || ?",
    # Its settings, its daily puzzles, and the games and challenges whose place names it.
    "DELETE FROM set_aside WHERE key = ?1 OR key LIKE ?1 || '/%' OR instr(content, '\"board\":' || ?1 || ',')",
)


@contextmanager
def bot_stopped(database: Path) -> Iterator[None]:
    """Refuse while the bot runs, and keep it out meanwhile. It would write the guild's games and settings back."""
    if not database.exists():
        raise StorageError("no_database", path=database)
    with holding(database, [], StorageError("stop_first", path=database)):
        yield


def holdings(database: Path, guild_id: int) -> tuple[int, str | None]:
    """Return a guild's number of results and the place of its latest, by which the host can recognise it."""
    with explained(database), closing(connect(database)) as connection:
        if not known_version(connection, database):
            return 0, None
        # Beside max(), SQLite takes a bare column from the row that holds the maximum.
        sql = "SELECT count(*), place, max(id) FROM results WHERE board = ?"
        results, place, _ = connection.execute(sql, (guild_id,)).fetchone()
    return results, place


async def erase_guild(config: Config, guild_id: int) -> None:
    """Erase a guild from the database's files and from TopList.txt. Call it within `bot_stopped`."""
    async with open_store(config) as store:
        if not await _delete_guild(store, guild_id):
            raise StorageError("no_server", server=guild_id, path=config.database)
        if not await store.scrub():
            raise StorageError("toplist_behind", path=config.toplist)


async def _delete_guild(store: Store, guild_id: int) -> bool:
    """Delete a guild's rows in one transaction, and return whether it had any."""
    async with store.database.transaction() as connection:
        rows = sum([(await connection.execute(sql, (guild_id,))).rowcount for sql in _ERASE])
    return rows > 0

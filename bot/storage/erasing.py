"""Erasing all that is stored about one guild, when its host asks."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from bot.config import Config
from bot.storage.database import StorageError, claim, connect, explained, known_version, open_database
from bot.storage.toplist import TopList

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


class Holdings(NamedTuple):
    """Enough of what is stored about a guild for a person to recognise it."""

    results: int
    place: str | None  # of its latest result


@contextmanager
def bot_stopped(database: Path) -> Iterator[None]:
    """Refuse while the bot runs, and keep it out meanwhile. It would write the guild's games and settings back."""
    if not database.exists():
        raise StorageError("no_database", path=database)
    lock = claim(database, "bot")
    if lock is None:
        raise StorageError("stop_first", path=database)
    try:
        yield
    finally:
        lock.release()


def holdings(database: Path, guild_id: int) -> Holdings:
    with explained(database), closing(connect(database)) as connection:
        if not known_version(connection, database):
            return Holdings(0, None)
        # Beside max(), SQLite takes a bare column from the row that holds the maximum.
        sql = "SELECT count(*), place, max(id) FROM results WHERE board = ?"
        results, place, _ = connection.execute(sql, (guild_id,)).fetchone()
    return Holdings(results, place)


async def erase_guild(config: Config, guild_id: int) -> None:
    """Erase a guild from the database's files and from TopList.txt. Call it within `bot_stopped`.

    It is one transaction, which begins only once TopList.txt is known to be writable. Raises StorageError.
    """
    toplist = TopList(config.toplist, config.database)
    async with open_database(config.database) as database:
        await asyncio.to_thread(_check_writable, toplist, config.toplist)
        async with database.transaction() as connection:
            rows = 0
            for sql in _ERASE:
                rows += (await connection.execute(sql, (guild_id,))).rowcount
            if not rows:
                raise StorageError("no_server", server=guild_id, path=config.database)
        await database.scrub()
        try:
            await asyncio.to_thread(toplist.catch_up)
        except (OSError, sqlite3.Error) as error:
            raise StorageError("toplist_behind", path=config.toplist, reason=error) from error


def _check_writable(toplist: TopList, path: Path) -> None:
    try:
        toplist.catch_up()
        path.open("r+b").close()
    except (OSError, sqlite3.Error) as error:
        raise StorageError("toplist_unwritable", path=path, reason=error) from error

"""Erasing a guild when the host asks, and repeating past erasures in a copy that is being restored."""

import logging
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.config import Config
from bot.storage import RECORD_ERASURE, Store, erasure_digest, open_store
from bot.storage.database import StorageError, connect, explained, holding, known_version, upgrade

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
# Everything in which the id of a player or a guild can stand, alone or within text.
_MENTIONS = """
    SELECT player FROM careers UNION SELECT player FROM hands UNION SELECT board FROM careers
    UNION SELECT board FROM hands UNION SELECT board FROM servers UNION SELECT name FROM notes
    UNION SELECT board || ' ' || state FROM matches UNION SELECT board || ' ' || terms FROM challenges
    UNION SELECT key || ' ' || content FROM set_aside
"""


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
        if rows:
            await connection.execute(RECORD_ERASURE, (erasure_digest("guild", guild_id),))
    return rows > 0


async def repeat_erasures(replaced: Path, copy: Path) -> None:
    """Erase from a copy whoever the replaced database has erased since the copy was taken.

    Both files must be duplicates, since they may be migrated.
    """
    try:
        upgrade(replaced)
        with closing(connect(replaced)) as connection:
            erasures = set(connection.execute("SELECT id, digest FROM erasures"))
            erased_results = set(connection.execute("SELECT id, time FROM forgotten WHERE NOT replaced"))
    except (StorageError, sqlite3.Error):
        log.warning("The replaced database cannot be read, so anyone erased since the copy must be erased again.")
        return
    if not erasures and not erased_results:  # the copy keeps its format, so the release that wrote it can open it
        return
    async with open_store(Config(database=copy, toplist=copy.with_suffix(".txt"))) as store:
        applied = set(await store.database.read("SELECT id, digest FROM erasures"))
        digests = {digest for _, digest in erasures - applied}
        rows = await store.database.read(f"SELECT CAST(player AS BLOB) FROM ({_MENTIONS})")
        for number in {int(digits) for (text,) in rows for digits in re.findall(rb"\d+", text or b"")}:
            if erasure_digest("player", number) in digests:
                await _forget_player(store, number)
            if erasure_digest("guild", number) in digests:
                await _delete_guild(store, number)
        # Before format 5 an erasure noted only its results. Someone who has lost every one was forgotten.
        results = await store.database.read("SELECT player, id, time FROM results")
        for player in {row[0] for row in results} - {row[0] for row in results if row[1:] not in erased_results}:
            await _forget_player(store, player)
        async with store.database.transaction() as writer:
            await writer.execute("DELETE FROM erasures")  # the repeats were recorded too, but are no new requests
            await writer.executemany("INSERT INTO erasures (id, digest) VALUES (?, ?)", erasures | applied)


async def _forget_player(store: Store, player: int) -> None:
    """Forget a player while no bot is running."""
    games = [game for game in await store.matches.load(terminal=False) if game.match.involves(player)]
    await store.forget(player, games)

"""Everything that is stored. SQLite is the truth, and TopList.txt follows it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.config import Config
from bot.storage.boards import Boards
from bot.storage.dailies import Dailies
from bot.storage.database import Database, open_database
from bot.storage.matches import Matches
from bot.storage.servers import Servers
from bot.storage.toplist import TopList


class Store:
    def __init__(self, database: Database, config: Config) -> None:
        self.database = database
        self.servers = Servers(database, config)
        self.matches = Matches(database, self.servers)
        self.boards = Boards(database, self.servers)
        self.dailies = Dailies(database, self.servers)
        self.toplist = TopList(config.toplist, config.database)

    async def forget(self, player: int) -> None:
        """Remove a player's results, on every board, from the database's files and from TopList.txt."""
        for board, day in await self.database.read(
            "SELECT board, day FROM results WHERE player = ? AND day IS NOT NULL", player
        ):
            self.dailies.note_spent(board, day, player)
        async with self.database.transaction() as connection:
            for sql in (
                "INSERT INTO forgotten SELECT id, time FROM results WHERE player = ?",
                "DELETE FROM results WHERE player = ?",
                "DELETE FROM standings WHERE player = ?",
                "DELETE FROM careers WHERE player = ?",
                "DELETE FROM dailies WHERE board = ?",
            ):
                await connection.execute(sql, (player,))
        await asyncio.shield(self.toplist.update())
        await self.database.write("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds old pages


@asynccontextmanager
async def open_store(config: Config) -> AsyncIterator[Store]:
    """Raises StorageError if the database cannot be used."""
    async with open_database(config.database) as database:
        store = Store(database, config)
        await store.servers.load()
        try:
            yield store
        finally:
            async with database.transaction():  # wait for a commit that is under way
                pass
            await store.toplist.update()

"""Everything that is stored. SQLite is the truth, and TopList.txt follows it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.config import Config
from bot.storage.boards import Boards
from bot.storage.challenges import Challenges
from bot.storage.database import Database, open_database
from bot.storage.hands import Hands
from bot.storage.matches import Matches
from bot.storage.servers import Servers
from bot.storage.toplist import TopList

_FORGOTTEN_AT_ONCE = 500  # hands. Other people's games take their turns in between.


class Store:
    def __init__(self, database: Database, config: Config) -> None:
        self.database = database
        self.servers = Servers(database, config)
        self.matches = Matches(database, self.servers)
        self.boards = Boards(database, self.servers)
        self.challenges = Challenges(database, self.servers)
        self.hands = Hands(database)
        self.toplist = TopList(config.toplist, config.database)

    async def forget(self, player: int) -> None:
        """Remove a player, on every board, from the database's files and from TopList.txt."""
        some_hands = f"SELECT id FROM hands WHERE player = ? LIMIT {_FORGOTTEN_AT_ONCE}"
        while await self.database.read(some_hands, player):
            await self.database.write(f"DELETE FROM hands WHERE id IN ({some_hands})", player)
        await self.challenges.forget(player)
        async with self.database.transaction() as connection:
            for sql in (
                "INSERT INTO forgotten SELECT id, time FROM results WHERE player = ?",
                "DELETE FROM results WHERE player = ?",
                "DELETE FROM standings WHERE player = ?",
                "DELETE FROM careers WHERE player = ?",
                "DELETE FROM reviews WHERE player = ?",
                "DELETE FROM challenges WHERE board = ?",  # the daily puzzles of their DMs
                "DELETE FROM set_aside WHERE instr(content, '\"id\":' || ? || ',')",
            ):
                await connection.execute(sql, (player,))
        await asyncio.shield(self.toplist.update())
        await self.database.scrub()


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

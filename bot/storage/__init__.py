"""Everything that is stored. SQLite is the source of truth, and TopList.txt is written from it."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from hashlib import sha256

from bot.config import Config
from bot.storage.boards import Boards
from bot.storage.challenges import Challenges
from bot.storage.database import Database, open_database
from bot.storage.hands import Hands
from bot.storage.matches import Matches, Saved
from bot.storage.servers import Servers
from bot.storage.toplist import TopList
from bot.storage.uptime import Uptime

RECORD_ERASURE = "INSERT INTO erasures (id, digest) VALUES (randomblob(16), ?)"


def erasure_digest(kind: str, key: int) -> bytes:
    """Hash the id of a "player" or a "guild", so that `restore` can recognise one who was erased."""
    return sha256(f"{kind}:{key}".encode()).digest()


class Store:
    def __init__(self, database: Database, config: Config) -> None:
        self.config = config
        self.database = database
        self.servers = Servers(database, config)
        self.matches = Matches(database, self.servers)
        self.uptime = Uptime(database)
        self.boards = Boards(database, self.servers, self.uptime)
        self.challenges = Challenges(database, self.servers)
        self.hands = Hands(database)
        self.toplist = TopList(config.toplist, config.database)

    async def forget(self, player: int, games: Iterable[Saved] = ()) -> None:
        """Remove a player, in every guild and DM, from the database. Its files hold them until `scrub`.

        `games` are the open ones that involve them. It is one transaction, so after a StorageError nothing has changed.
        """
        async with self.database.transaction() as connection:
            await self.challenges.forget(connection, player)  # first, since it reads their open attempts
            await self.matches.forget(connection, player, games)
            for sql in (
                "INSERT INTO forgotten (id, time) SELECT id, time FROM results WHERE player = ?",
                "DELETE FROM hands WHERE player = ?",
                "DELETE FROM results WHERE player = ?",
                "DELETE FROM standings WHERE player = ?",
                "DELETE FROM careers WHERE player = ?",
                "DELETE FROM reviews WHERE player = ?",
                "DELETE FROM challenges WHERE board = ?",  # the daily puzzles of their DMs
                "DELETE FROM set_aside WHERE instr(content, '\"id\":' || ? || ',')",
            ):
                await connection.execute(sql, (player,))
            await connection.execute(RECORD_ERASURE, (erasure_digest("player", player),))

    async def scrub(self) -> bool:
        """Clear the forgotten out of TopList.txt and the database's files, and return whether TopList.txt was written.

        It can take seconds, so hold no lock.
        """
        is_written = await asyncio.shield(self.toplist.update())
        await self.database.scrub()
        return is_written


@asynccontextmanager
async def open_store(config: Config) -> AsyncIterator[Store]:
    """Open the store, and bring TopList.txt up to date on leaving. Raises StorageError."""
    async with open_database(config.database) as database:
        store = Store(database, config)
        await store.servers.load()
        try:
            yield store
        finally:
            async with database.transaction():  # taking a turn waits for any commit that is under way
                pass
            await store.toplist.update()

"""Records when players could be heard, so that time in which they could not costs no streak and no seconds."""

import asyncio
from collections.abc import Callable

from bot.engine.active_game import ActiveGame
from bot.engine.engine import Engine
from bot.storage import Store
from bot.storage.database import StorageError
from game.play.rules import PRIVATE_SECONDS

_INTERVAL_SECONDS = 3600  # so a day on which the bot ran for less than this may be excused too
_OFTEN_SECONDS = 10


class UptimeLog:
    def __init__(self, store: Store, engine: Engine, is_connected: Callable[[], bool]) -> None:
        """Keep the record in Discord's time, so that a laptop's sleep leaves the same gap as a shutdown."""
        self._store = store
        self._engine = engine
        self._is_connected = is_connected
        self._often_until: float | None = None

    async def note(self) -> None:
        if not self._is_connected():
            return
        try:
            await self._store.uptime.note(self._engine.now())
        except StorageError as error:
            self._engine.log.cannot_save(error)

    async def keep_noting(self) -> None:
        while True:
            await asyncio.sleep(_INTERVAL_SECONDS)
            await self.note()

    def note_often(self, games: list[ActiveGame]) -> None:
        """Note the uptime often while a private hand is played: a crash takes off its time since the last note."""
        if not any(game.match.rules.private for game in games):
            return
        if self._often_until is None:
            self._engine.tasks.spawn(self._keep_noting_often())
        self._often_until = self._engine.now() + PRIVATE_SECONDS

    async def _keep_noting_often(self) -> None:
        while self._often_until and self._engine.now() < self._often_until:
            await asyncio.sleep(_OFTEN_SECONDS)
            await self.note()
        self._often_until = None

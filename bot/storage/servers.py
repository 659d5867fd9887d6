"""Each server's settings. They are held in memory, so that reading a message never reads the database."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from bot.config import Config
from bot.settings import Settings, read_stored
from bot.storage.database import Database
from bot.storage.set_aside import set_aside


class Servers:
    def __init__(self, database: Database, config: Config) -> None:
        self._database = database
        self._defaults = Settings(config.prefix, config.lives, config.seconds, pictures=config.pictures)
        self._changes: dict[int, dict[str, Any]] = {}
        self._settings: dict[int, Settings] = {}
        self._turn = asyncio.Lock()

    async def load(self) -> None:
        """Load every server's settings. One that cannot be read is set aside, and the server keeps its others."""
        for scope_id, stored in await self._database.read("SELECT board, CAST(settings AS BLOB) FROM servers"):
            try:
                changes = dict(json.loads(stored))
            except (ValueError, TypeError) as error:
                await set_aside(self._database, "servers", scope_id, stored, error)
                continue
            sound = {name: value for name, value in changes.items() if read_stored(name, value) is not None}
            if sound != changes:
                await set_aside(self._database, "servers", scope_id, stored, ValueError(*changes.keys() - sound.keys()))
                await self._save(scope_id, sound)
            self._remember(scope_id, sound)

    def __getitem__(self, scope_id: int) -> Settings:
        return self._settings.get(scope_id, self._defaults)

    def daily_channels(self) -> dict[int, int]:
        return {scope_id: settings.daily for scope_id, settings in self._settings.items() if settings.daily}

    async def change(self, scope_id: int, name: str, value: object) -> None:
        """Set one setting, or with None put it back to its default."""
        async with self._turn:
            changes = self._changes.get(scope_id, {}) | {name: value}
            if value is None:
                del changes[name]
            await self._save(scope_id, changes)
            self._remember(scope_id, changes)

    async def _save(self, scope_id: int, changes: dict[str, Any]) -> None:
        await self._database.write(
            "REPLACE INTO servers (board, settings) VALUES (?, ?)", scope_id, json.dumps(changes)
        )

    def _remember(self, scope_id: int, changes: dict[str, Any]) -> None:
        self._changes[scope_id] = changes
        settings = replace(self._defaults, **{name: read_stored(name, value) for name, value in changes.items()})
        self._settings[scope_id] = replace(settings, pictures=settings.pictures and self._defaults.pictures)

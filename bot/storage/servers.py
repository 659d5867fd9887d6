"""Each server's settings. They are held in memory, so that reading a message never reads the database."""

import asyncio
import json
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.config import Config
from bot.storage.database import Database
from game.play.dealer import Deck
from game.play.rules import Mode, Rules, rules_for


@dataclass(frozen=True)
class Settings:
    prefix: str
    lives: int
    seconds: int
    pictures: bool
    language: str | None = None  # None follows Discord
    timezone: str = "UTC"
    channels: tuple[int, ...] = ()  # none means all
    daily: int | None = None
    highest: int = 13
    fractions: bool = True
    season: int = 1

    def rules(self, mode: Mode) -> Rules:
        return rules_for(mode, Deck(highest=self.highest, fractions=self.fractions), self.lives, self.seconds)

    def date(self, now: float) -> date:
        return datetime.fromtimestamp(now, ZoneInfo(self.timezone)).date()

    def period(self, name: str, now: float) -> str:
        """The key of this "week" or "month", or "all"."""
        return self.date(now).strftime({"week": "%G-W%V", "month": "%Y-%m", "all": "all"}[name])


class Servers:
    def __init__(self, database: Database, config: Config) -> None:
        self._database = database
        self._defaults = Settings(config.prefix, config.lives, config.seconds, config.pictures)
        self._changes: dict[int, dict[str, Any]] = {}
        self._settings: dict[int, Settings] = {}
        self._turn = asyncio.Lock()

    async def load(self) -> None:
        for board, changes in await self._database.read("SELECT board, settings FROM servers"):
            self._remember(board, changes)

    def __getitem__(self, board: int) -> Settings:
        return self._settings.get(board, self._defaults)

    def daily_channels(self) -> dict[int, int]:
        return {board: settings.daily for board, settings in self._settings.items() if settings.daily}

    async def change(self, board: int, name: str, value: object) -> None:
        """Set one setting, or with None put it back to its default."""
        async with self._turn:
            changes = self._changes.get(board, {}) | {name: value}
            stored = json.dumps({key: kept for key, kept in changes.items() if kept is not None})
            await self._database.write("REPLACE INTO servers VALUES (?, ?)", board, stored)
            self._remember(board, stored)

    def _remember(self, board: int, stored: str) -> None:
        changes = self._changes[board] = json.loads(stored)
        settings = replace(self._defaults, **changes)
        pictures = settings.pictures and self._defaults.pictures
        self._settings[board] = replace(settings, channels=tuple(settings.channels), pictures=pictures)

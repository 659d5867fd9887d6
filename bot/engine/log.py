"""A log for faults that last. Whatever failed is tried again and again, and its line would bury all the others."""

import asyncio
import logging

from bot.storage.database import StorageError
from bot.words import Translator

log = logging.getLogger(__name__)

_REPEAT_SECONDS = 24 * 3600


class DeduplicatingLog:
    def __init__(self) -> None:
        self._told: set[tuple[object, ...]] = set()
        self._forget_at = 0.0

    def once(self, level: int, line: str, *values: object) -> None:
        """Log a line, unless the same one has been logged today."""
        now = asyncio.get_running_loop().time()
        if now >= self._forget_at:
            self._told.clear()
            self._forget_at = now + _REPEAT_SECONDS
        if (line, *values) not in self._told:
            self._told.add((line, *values))
            log.log(level, line, *values)

    def cannot_save(self, error: StorageError) -> None:
        """Say why the database cannot be written, and what to do."""
        self.once(logging.ERROR, "%s", Translator().refusal(error))

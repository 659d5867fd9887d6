"""The task that records that the bot is running, so that a day when it was not breaks no streak."""

import asyncio
import logging
from collections.abc import Callable

from bot.storage import Store
from bot.storage.database import StorageError

log = logging.getLogger(__name__)

_INTERVAL_SECONDS = 3600  # so a day on which the bot ran for less than this may be excused too


async def keep_noting_uptime(store: Store, now: Callable[[], float]) -> None:
    """`now` gives Discord's time, so a laptop's sleep leaves the same gap in the record as a shutdown."""
    while True:
        try:
            await store.uptime.note(now())
        except StorageError as error:
            log.warning("Could not record that the bot is running: %s", error.details["reason"])
        await asyncio.sleep(_INTERVAL_SECONDS)

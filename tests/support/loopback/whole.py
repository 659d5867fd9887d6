"""The whole bot, with a real store, under Discord's limits and in virtual time."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from random import Random
from unittest.mock import patch

from bot.client import Client
from bot.storage import open_store
from tests.support.loopback.virtual import NO_HEARTBEAT, logged_in, loopback


class _AtOnce:
    """In place of the queue to aiosqlite's thread, since time would fly while that worked."""

    def put_nowait(self, job):
        done, work = job
        try:
            done.set_result(work())
        except Exception as error:
            done.set_exception(error)


class Bot:
    def __init__(self, store):
        self.store = store
        self.client = None
        self._rng = Random(24)
        self._running = AsyncExitStack()

    async def start(self):
        self.client = Client(self.store, rng=self._rng, heartbeat_timeout=NO_HEARTBEAT)
        await self._running.enter_async_context(logged_in(self.client))

    async def stop(self):
        await self._running.aclose()

    async def query(self, sql):
        return await self.store.database.read(sql)


@asynccontextmanager
async def running(config, *, pictures=False, **options):
    """The loopback Discord, and the bot, ready there."""
    with patch("aiosqlite.core.SimpleQueue", _AtOnce), patch("aiosqlite.core.Thread"):
        async with loopback(**options) as fake, open_store(replace(config, pictures=pictures)) as store:
            await store.database.write("PRAGMA synchronous = OFF")
            bot = Bot(store)
            await bot.start()
            await asyncio.sleep(fake.latency)  # for the slash commands' upload
            fake.requests.clear()
            try:
                yield fake, bot
            finally:
                await bot.stop()


async def wait_until(fake, moment):
    await asyncio.sleep(moment - fake.now())


async def reply_to(interaction):
    """The bot's last reply, once it has had time to give one."""
    await asyncio.sleep(1)
    return interaction.replies[-1]


@asynccontextmanager
async def chatter(fake, channel, every=0.5):
    """Someone who is not playing talks for as long as the block lasts."""

    async def talk():
        while True:
            await fake.say(9, channel, "anyone for lunch?")
            await asyncio.sleep(every)

    talker = asyncio.create_task(talk())
    try:
        yield
    finally:
        talker.cancel()

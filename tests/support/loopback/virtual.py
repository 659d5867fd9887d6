"""Real discord.py, over real sockets to the loopback Discord, in virtual time."""

import asyncio
import inspect
import selectors
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import wraps
from unittest.mock import patch

import discord
import yarl

from bot.transport.base_client import BaseClient, Logins
from bot.transport.post import OutgoingMessage
from bot.transport.responder import Responder
from tests.support.loopback.fake_discord import TOKEN, FakeDiscord

HERE, THERE = 100, 101
NO_HEARTBEAT = 10**7  # a timeout. Heartbeats come from a thread, in real time, so they must not be missed.


def deadline(at):
    """A draft that shows the time which it was written for."""
    return OutgoingMessage(str(at))


class _Skipping(selectors.DefaultSelector):
    """Where the loop would wait for its next timer, the clock jumps there."""

    now = 1000.0

    def select(self, timeout=None):
        long_jump = timeout is None or timeout > 0.2  # worth making sure that no bytes are on their way
        events = super().select(0.001 if long_jump else 0)
        if not events and timeout:
            self.now += timeout
        return events


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._skipping = _Skipping()
        super().__init__(self._skipping)

    def time(self):
        return self._skipping.now

    def run_in_executor(self, executor, function, *arguments):
        """At once, since time would fly while a thread worked."""
        done = self.create_future()
        done.set_result(function(*arguments))
        return done


def in_virtual_time(test):
    """Runs an async function on a loop of its own, and fails it if any task or callback there fails unseen."""

    @wraps(test)
    def run(*arguments, **options):
        unseen = []
        with asyncio.Runner(loop_factory=VirtualLoop) as runner:
            runner.get_loop().set_exception_handler(lambda _, context: unseen.append(context))
            result = runner.run(asyncio.wait_for(test(*arguments, **options), 10**6))
        assert unseen == []
        return result

    run.__signature__ = inspect.signature(test)
    del run.__wrapped__  # or pytest would take it for async
    return run


class Client(BaseClient):
    def __init__(self, **options):
        intents = discord.Intents(guilds=True, messages=True)
        super().__init__(intents=intents, heartbeat_timeout=NO_HEARTBEAT, guild_ready_timeout=1, **options)
        self.responders = asyncio.Queue()

    async def on_interaction(self, interaction):
        self.responders.put_nowait(Responder(self.outbox, interaction))


@asynccontextmanager
async def loopback(*, latency=0.1, clock_offset=0, limits=True, **options):
    """The loopback Discord, with discord.py pointed at it and the host's clock in virtual time."""
    async with FakeDiscord(limits=limits, **options) as fake:
        fake.latency, fake.clock_offset = latency, clock_offset
        with (
            patch.object(discord.http.Route, "BASE", f"http://127.0.0.1:{fake.port}/api/v10"),
            patch.object(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://127.0.0.1:{fake.port}/")),
            patch.object(discord.utils, "utcnow", lambda: datetime.fromtimestamp(fake.now() - fake.clock_offset, UTC)),
        ):
            yield fake


@asynccontextmanager
async def logged_in(client):
    client._logins = Logins()  # the process's own stock goes by another loop's clock
    async with client:
        await client.login(TOKEN)
        connection = asyncio.create_task(client.connect())
        await client.wait_until_ready()
        try:
            yield client
        finally:
            connection.cancel()


@asynccontextmanager
async def connected(*, requests_per_second=50, clock_offset=0, **options):
    """The loopback Discord, and a client that is ready there."""
    async with loopback(**options) as fake, logged_in(Client(requests_per_second=requests_per_second)) as client:
        fake.clock_offset = clock_offset  # only now, so that logging in has not given it away
        fake.requests.clear()
        yield fake, client

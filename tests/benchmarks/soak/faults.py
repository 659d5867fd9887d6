"""What goes wrong during a walk, one thing at a time: with Discord, with the connection, and with the host."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

from tests.benchmarks.soak.world import SERVERS, SHARDS, Fault

_HOUR = 3600


class Faults:
    def __init__(self, world, seed):
        self._world, self._fake, self._rng = world, world.fake, Random(f"{seed} faults")

    async def keep_injecting(self):
        """Until the walk is closing."""
        kinds = (
            self.lag, self.server_outage, self.api_outage, self.silence, self.unreadable_history, self.sleep,
            self.outage, self.restart, self.new_session, self.failed_posts, self.global_rate_limit,
        )  # fmt: skip
        while True:
            await asyncio.sleep(self._rng.uniform(10, 80))
            if self._world.closing:
                return
            fault = self._rng.choice(kinds)
            self._world.counts["fault", fault.__name__] += 1
            await fault()

    async def lag(self):
        """One server's events come late, while the others' are prompt."""
        server, seconds = self._rng.choice([*SERVERS, None]), self._rng.choice((1, 2, 3, 4))
        async with self._noted(f"a lag of {seconds} s in {server or 'DMs'}", server, cuts_off=seconds >= 3):
            self._fake.server_lag[server] = seconds
            await self._a_while()
            del self._fake.server_lag[server]
            await asyncio.sleep(seconds)

    async def server_outage(self):
        server = self._rng.choice(list(SERVERS))
        async with self._noted(f"{server} is unavailable", server), self._fake.server_outage(server):
            await self._a_while()

    async def api_outage(self):
        async with self._noted("the API is down"), self._fake.api_outage():
            await self._a_while()

    async def silence(self):
        seconds, shard = self._rng.choice((0, 5, 15, 40)), self._rng.choice([*range(SHARDS), None])
        async with self._noted(f"{seconds} s of silence, and then a drop, on shard {shard}"):
            await self._fake.go_silent(seconds, shard)

    async def unreadable_history(self):
        async with self._noted("history is refused", cuts_off=False):
            self._fake.unreadable = {channel for channels in SERVERS.values() for channel in channels}
            await self._a_while()
            self._fake.unreadable = set()

    async def sleep(self, seconds=None):
        seconds = seconds or self._rng.choice((90, 2 * _HOUR, 22 * _HOUR))
        async with self._noted(f"the host sleeps for {seconds} s"):
            await self._fake.suspend(seconds, self._rng.choice((1, 40)))

    async def outage(self):
        seconds = self._rng.choice((20, 120, 20 * 60))
        async with self._noted(f"Discord is down for {seconds} s"), self._fake.outage():
            await asyncio.sleep(seconds)

    async def restart(self):
        async with self._noted("a restart"):
            await self._world.bot.stop()
            await asyncio.sleep(self._rng.choice((1, 10, 70)))
            await self._world.bot.store.servers.load()
            await self._world.bot.start()

    async def new_session(self):
        async with self._noted("the sessions are invalidated"):
            await self._fake.invalidate()

    async def failed_posts(self):
        failures = self._rng.choices((500, 503, "reset", "reset after posting"), k=3)
        self._world.note(f"FAULT: the next posts meet {failures}")
        self._fake.faults.extend(failures)

    async def global_rate_limit(self):
        self._world.note("FAULT: a global 429")
        self._fake.limits.ban(self._rng.uniform(1, 20))

    async def _a_while(self):
        await asyncio.sleep(self._rng.choice((5, 25, 70)))

    @asynccontextmanager
    async def _noted(self, name, server=None, *, cuts_off=True):
        """The fault lasts until the block has ended, and the bot is connected again."""
        began = self._fake.now()
        self._world.note(f"FAULT: {name}")
        yield
        while self._fake.holding:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        self._world.note(f"FAULT OVER: {name}")
        if cuts_off:
            self._world.faults.append(Fault(name, server, began, self._fake.now()))

"""What goes wrong during a walk, up to two things at once: with Discord, the connection, the host and its disk."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

from tests.benchmarks.soak.world import SERVERS, SHARDS, Fault, Harm

_HOUR = 3600
_VITAL = ("view_channel", "send_messages")
_PERMISSIONS = (*_VITAL, *_VITAL, "read_message_history", "attach_files", "add_reactions")


class Faults:
    def __init__(self, world, seed):
        self._world, self._fake, self._rng = world, world.fake, Random(f"{seed} faults")
        self._under_way = []

    async def keep_injecting(self):
        """Until the walk is closing."""
        local = (
            self.lag, self.server_outage, self.unreadable_history, self.failed_posts, self.failed_responses,
            self.lost_permission, self.storage_failure,
        )  # fmt: skip
        # The loopback Discord can have only one of these at a time, as they share its connection.
        general = (
            self.api_outage, self.silence, self.sleep, self.outage, self.restart, self.new_session,
            self.global_rate_limit,
        )  # fmt: skip
        await asyncio.gather(self._inject(local + general, longest_gap=80), self._inject(local, longest_gap=160))

    async def _inject(self, kinds, longest_gap):
        while True:
            await asyncio.sleep(self._rng.uniform(10, longest_gap))
            if self._world.closing:
                return
            fault = self._rng.choice([each for each in kinds if each not in self._under_way])
            self._world.counts["fault", fault.__name__] += 1
            self._world.counts["overlaps"] += len(self._under_way)
            self._under_way.append(fault)
            await fault()
            self._under_way.remove(fault)

    async def lag(self):
        """One server's events come late, while the others' are prompt."""
        server, seconds = self._rng.choice([*SERVERS, None]), self._rng.choice((1, 2, 3, 4))
        async with self._noted(
            f"a lag of {seconds} s in {server or 'DMs'}", server, harm=Harm.CUT_OFF if seconds >= 3 else None
        ):
            self._fake.server_lag[server] = seconds
            await self._a_while()
            del self._fake.server_lag[server]
            await asyncio.sleep(seconds)

    async def server_outage(self):
        server, requests_fail = self._rng.choice(list(SERVERS)), self._rng.random() < 0.5
        outage = self._fake.server_outage(server, requests_fail=requests_fail)
        async with self._noted(f"{server} is unavailable", server), outage:
            await self._a_while()

    async def api_outage(self):
        async with self._noted("the API is down"), self._fake.api_outage():
            await self._a_while()

    async def silence(self):
        seconds, shard = self._rng.choice((0, 5, 15, 40)), self._rng.choice([*range(SHARDS), None])
        async with self._noted(f"{seconds} s of silence, and then a drop, on shard {shard}"):
            await self._fake.go_silent(seconds, shard)

    async def unreadable_history(self):
        async with self._noted("history is refused", harm=None):
            self._fake.unreadable = {channel for channels in SERVERS.values() for channel in channels}
            await self._a_while()
            self._fake.unreadable = set()

    async def lost_permission(self):
        name = self._rng.choice(_PERMISSIONS)
        async with self._noted(f"{name} is off", harm=Harm.SHUT_OUT if name in _VITAL else None):
            await self._fake.permit(**{name: False})
            await self._a_while()
            await self._fake.permit(**{name: True})

    async def storage_failure(self):
        async with self._noted("the database cannot be written", harm=Harm.UNSAVED):
            await self._world.bot.query("PRAGMA query_only = ON")
            await self._a_while()
            await self._world.bot.query("PRAGMA query_only = OFF")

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

    async def failed_responses(self):
        failures = self._rng.choices((502, "502 after taking it"), k=self._rng.randint(1, 4))
        async with self._noted(f"the next first responses meet {failures}"):
            self._fake.callback_faults.extend(failures)
            await asyncio.sleep(10)
            self._fake.callback_faults.clear()

    async def global_rate_limit(self):
        self._world.note("FAULT: a global 429")
        self._fake.limits.ban(self._rng.uniform(1, 20))

    async def _a_while(self):
        await asyncio.sleep(self._rng.choice((5, 25, 70)))

    @asynccontextmanager
    async def _noted(self, name, server=None, *, harm=Harm.CUT_OFF):
        """The fault lasts until the block has ended, and the bot is connected again."""
        fault = Fault(harm, server, self._fake.now())
        self._world.faults.append(fault)
        self._world.note(f"FAULT: {name}")
        yield
        while self._fake.holding:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        self._world.note(f"FAULT OVER: {name}")
        fault.ended = self._fake.now()

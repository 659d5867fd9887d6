"""The loopback Discord's gateway: its servers, its sessions, and events that come late or never."""

import asyncio
import itertools
import time
from collections import defaultdict, deque
from contextlib import asynccontextmanager, suppress
from email.utils import formatdate
from functools import cache

from aiohttp import WSMsgType, web
from discord import Permissions

BOT, GUILD = 24, 1 << 40
EVERYDAY_PERMISSIONS = 274878024704 + 64
MANAGERS, MANAGING = 25, Permissions(manage_guild=True)  # a role in every server, and what it adds
_MESSAGE_CONTENT = 1 << 15
_RESUMABLE_SECONDS = 180
_LONG_AGO = "2020-01-01T00:00:00+00:00"


@cache
def user_of(number):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None, "bot": number == BOT}


@cache
def member_of(number):
    return {"user": user_of(number), "roles": [], "joined_at": _LONG_AGO, "flags": 0}


class _Shard:
    def __init__(self):
        self.socket = None
        self.holding = False
        self.held = []
        self._sequence = itertools.count(1)

    async def arrive(self, name, data):
        if self.holding:
            self.held.append((name, data))
        else:
            await self.deliver(name, data)

    async def release(self, count=None):
        for name, data in self.held[:count]:
            await self.deliver(name, data)
        del self.held[:count]
        self.holding = count is not None

    async def deliver(self, name, data):
        if self.socket is not None:
            with suppress(ConnectionError):
                await self.socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})


class FakeGateway:
    def __init__(self, channels, servers, shards):
        self.channels = channels  # of GUILD
        self.servers = servers  # any others: the channels of each, by its id
        self.threads = {}  # the private ones, in GUILD's first channel: whether the bot has joined each, by its id
        self.dms = {}  # the user of each, by the channel's id
        self.unavailable = {}  # whether requests fail there too, by server
        self.absent = set()  # servers that have the bot's commands, but not the bot
        self.permissions = Permissions(EVERYDAY_PERMISSIONS)  # the bot's, in every server
        self.port = None
        self.requests = []  # the method and path of each
        self.latency = 0  # seconds there and back
        self.gateway_lag = 0  # seconds that events take, on top of that
        self.server_lag = {}  # and on top of that, by server
        self.clock_offset = 0  # how far Discord's clock is ahead of the host's. Set it before anything is said.
        self.slept = 0  # seconds that have passed on both those clocks, but not on the loop's
        self.gateway_down = False
        self.content_intent = True
        self.resume_seconds = 0
        self.identified = asyncio.Event()
        self.logins = 0
        self._server_of = {channel: server for server, channels in servers.items() for channel in channels}
        self._began = time.time() - asyncio.get_running_loop().time()
        self._shards = [_Shard() for _ in range(shards)]
        self._lagging = defaultdict(deque)  # by server
        self._couriers = {}

    def now(self):
        """Discord's time, from which ids are made."""
        return self._began + asyncio.get_running_loop().time() + self.clock_offset + self.slept

    @property
    def holding(self):
        """Whether events are kept back, on a connection that looks open."""
        return any(shard.holding for shard in self._shards)

    @holding.setter
    def holding(self, holding):
        for shard in self._shards:
            shard.holding = holding

    def server_of(self, channel):
        return None if channel in self.dms else self._server_of.get(channel, GUILD)

    def has_channel(self, channel):
        return any(channel in known for known in (self.channels, self._server_of, self.threads, self.dms))

    def is_present(self, channel):
        """Whether the bot hears what is typed there, and may make requests there."""
        is_member = self.server_of(channel) not in self.absent and self.threads.get(channel, True)
        return is_member and self.permissions_in(channel).view_channel

    def permissions_in(self, channel):
        return Permissions(EVERYDAY_PERMISSIONS) if channel in self.dms else self.permissions

    async def kick(self):
        self.absent.add(GUILD)
        await self._dispatch("GUILD_DELETE", {"id": str(GUILD)})

    async def permit(self, **changes):
        self.permissions.update(**changes)
        for server in (GUILD, *self.servers):
            await self._dispatch("GUILD_ROLE_UPDATE", {"guild_id": str(server), "role": self._everyone(server)}, server)

    async def join(self, thread):
        """Add the bot to a private thread, as mentioning it there does."""
        self.threads[thread] = True
        await self._dispatch("THREAD_CREATE", self._joined(thread))

    async def drop(self, shard=None):
        """Close one shard's connection, or all. Events wait until the bot resumes."""
        for each in self._shards if shard is None else [self._shards[shard]]:
            each.holding = True
            await each.socket.close(code=4000)

    async def invalidate(self):
        """End every session. Events are lost until the bot begins another."""
        for shard in self._shards:
            shard.holding = True
            await shard.socket.send_json({"op": 9, "d": False})

    async def release(self, count=None):
        """Deliver the first few events that are held, or all, which ends the holding."""
        for shard in self._shards:
            await shard.release(count)

    async def go_silent(self, seconds, shard=None):
        """A connection brings nothing for this long, and then drops. The bot resumes it."""
        for each in self._shards if shard is None else [self._shards[shard]]:
            each.holding = True
        await asyncio.sleep(seconds)
        await self.drop(shard)

    async def suspend(self, seconds, noticed_after=40):
        """The host sleeps, with its timers standing still. It wakes to a dead connection, and is slow to notice."""
        self.slept += seconds
        self.holding = True
        await asyncio.sleep(noticed_after)
        await (self.drop() if seconds < _RESUMABLE_SECONDS else self.invalidate())

    @asynccontextmanager
    async def server_outage(self, server=GUILD, *, requests_fail=True):
        """One server is unavailable until the block ends. Its events are lost, and its channels may give 503."""
        await self._dispatch("GUILD_DELETE", {"id": str(server), "unavailable": True}, server)
        self.unavailable[server] = requests_fail
        yield
        del self.unavailable[server]
        await self._dispatch("GUILD_CREATE", self._guild(server), server)

    def _shard_of(self, server):
        return self._shards[((server or 0) >> 22) % len(self._shards)]

    async def _dispatch(self, name, data, server=GUILD):
        """Events keep their order within a server, and no further. The server of a DM is None."""
        if server in self.unavailable:
            return
        delay, lagging = self.gateway_lag + self.server_lag.get(server, 0) + self.latency / 2, self._lagging[server]
        if not delay and not lagging:
            await self._shard_of(server).arrive(name, data)
            return
        lagging.append((asyncio.get_running_loop().time() + delay, name, data))
        if len(lagging) == 1:
            self._couriers[server] = asyncio.create_task(self._carry(server))

    async def _carry(self, server):
        lagging = self._lagging[server]
        while lagging:
            due, name, data = lagging[0]
            await asyncio.sleep(due - asyncio.get_running_loop().time())
            await self._shard_of(server).arrive(name, data)
            lagging.popleft()

    async def _gateway(self, request):
        self.requests.append(("GET", "the gateway"))
        if self.gateway_down:
            return web.Response(status=503, headers={"Date": self._date()})
        socket = web.WebSocketResponse(compress=False)
        socket.headers["Date"] = self._date()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
            if sent["op"] == 1 and not any(shard.socket is socket and shard.holding for shard in self._shards):
                await socket.send_json({"op": 11})
            elif sent["op"] == 2 and sent["d"]["intents"] & _MESSAGE_CONTENT and not self.content_intent:
                await socket.close(code=4014)
            elif sent["op"] == 2:
                await self._identify(sent["d"].get("shard", [0])[0], socket)
            elif sent["op"] == 6:
                await asyncio.sleep(self.resume_seconds)
                shard = self._shards[int(sent["d"]["session_id"])]
                shard.socket = socket
                await shard.release()
                await shard.deliver("RESUMED", {})
        return socket

    async def _identify(self, number, socket):
        self.logins += 1
        shard = self._shards[number]
        shard.socket, shard.holding, shard.held = socket, False, []
        servers = [each for each in (GUILD, *self.servers) if each not in self.absent and self._shard_of(each) is shard]
        await shard.deliver("READY", {
            "user": user_of(BOT), "guilds": [{"id": str(server), "unavailable": True} for server in servers],
            "session_id": str(number), "shard": [number, len(self._shards)],
            "application": {"id": str(BOT), "flags": 0}, "resume_gateway_url": f"ws://127.0.0.1:{self.port}/",
        })  # fmt: skip
        for server in servers:
            if server not in self.unavailable:
                await shard.deliver("GUILD_CREATE", self._guild(server))
        self.identified.set()

    def _date(self):
        return formatdate(self.now(), usegmt=True)

    def _guild(self, server):
        channels = self.channels if server == GUILD else self.servers[server]
        threads = [self._joined(thread) for thread, joined in self.threads.items() if joined and server == GUILD]
        managers = {"id": str(MANAGERS), "name": "Managers", "permissions": str(MANAGING.value)}
        return {
            "id": str(server), "name": "Club", "owner_id": "1", "members": [member_of(BOT)], "member_count": 1,
            "roles": [self._everyone(server), managers], "channels": [self._channel(number) for number in channels],
            "threads": threads, "unavailable": False,
        }  # fmt: skip

    def _everyone(self, server):
        return {"id": str(server), "name": "@everyone", "permissions": str(self.permissions.value)}

    def _channel(self, number):
        if number in self.dms:
            return {"id": str(number), "type": 1, "recipients": [user_of(self.dms[number])]}
        channel = {"id": str(number), "type": 0, "name": f"c{number}", "position": 0}
        if number not in self.threads:
            return channel
        return channel | {
            "type": 12, "guild_id": str(GUILD), "parent_id": str(self.channels[0]), "owner_id": "1",
            "message_count": 0, "member_count": 1,
            "thread_metadata": {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO},
        }  # fmt: skip

    def _joined(self, thread):
        return self._channel(thread) | {"member": {"join_timestamp": _LONG_AGO, "flags": 0}}

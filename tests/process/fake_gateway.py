"""The loopback Discord's gateway: its servers, its sessions, and events that come late or never."""

import asyncio
import itertools
from collections import deque
from contextlib import suppress
from functools import cache

from aiohttp import WSMsgType, web
from discord import Permissions

BOT, GUILD = 24, 1 << 40
EVERYDAY_PERMISSIONS = 274878024704 + 64
_MESSAGE_CONTENT = 1 << 15
_LONG_AGO = "2020-01-01T00:00:00+00:00"


@cache
def user_of(number):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None, "bot": number == BOT}


@cache
def member_of(number):
    return {"user": user_of(number), "roles": [], "joined_at": _LONG_AGO, "flags": 0}


class FakeGateway:
    def __init__(self, channels, servers):
        self.channels = channels  # of GUILD
        self.servers = servers  # any others: the channels of each, by its id
        self.threads = {}  # the private ones, in GUILD's first channel: whether the bot has joined each, by its id
        self.absent = set()  # servers that have the bot's commands, but not the bot
        self.permissions = Permissions(EVERYDAY_PERMISSIONS)  # the bot's, everywhere
        self.port = None
        self.requests = []  # the method and path of each
        self.latency = 0  # seconds there and back
        self.gateway_lag = 0  # seconds that events take, on top of that
        self.gateway_down = self.holding = False
        self.content_intent = True
        self.resume_seconds = 0
        self.identified = asyncio.Event()
        self.logins = 0
        self._server_of = {channel: server for server, channels in servers.items() for channel in channels}
        self._socket = None
        self._held = []
        self._lagging = deque()
        self._courier = None
        self._sequence = itertools.count(1)

    def server_of(self, channel):
        return self._server_of.get(channel, GUILD)

    def has_channel(self, channel):
        return channel in self.channels or channel in self._server_of or channel in self.threads

    def is_present(self, channel):
        """Whether the bot hears what is typed there, and may make requests there."""
        return self.server_of(channel) not in self.absent and self.threads.get(channel, True)

    async def kick(self):
        self.absent.add(GUILD)
        await self._dispatch("GUILD_DELETE", {"id": str(GUILD)})

    async def permit(self, **changes):
        self.permissions.update(**changes)
        await self._dispatch("GUILD_ROLE_UPDATE", {"guild_id": str(GUILD), "role": self._everyone(GUILD)})

    async def join(self, thread):
        """Add the bot to a private thread, as mentioning it there does."""
        self.threads[thread] = True
        await self._dispatch("THREAD_CREATE", self._joined(thread))

    async def drop(self):
        """Close the gateway. Events wait until the bot resumes."""
        self.holding = True
        await self._socket.close(code=4000)

    async def invalidate(self):
        """End the session. Events are lost until the bot begins another."""
        self.holding = True
        await self._socket.send_json({"op": 9, "d": False})

    async def release(self, count=None):
        """Deliver the first few events that are held, or all, which ends the holding."""
        for name, data in self._held[:count]:
            await self._deliver(name, data)
        del self._held[:count]
        self.holding = count is not None

    async def _dispatch(self, name, data):
        delay = self.gateway_lag + self.latency / 2
        if not delay and not self._lagging:
            await self._arrive(name, data)
            return
        self._lagging.append((asyncio.get_running_loop().time() + delay, name, data))
        if len(self._lagging) == 1:
            self._courier = asyncio.create_task(self._carry())

    async def _carry(self):
        """Late, but in order."""
        while self._lagging:
            due, name, data = self._lagging[0]
            await asyncio.sleep(due - asyncio.get_running_loop().time())
            await self._arrive(name, data)
            self._lagging.popleft()

    async def _arrive(self, name, data):
        if self.holding:
            self._held.append((name, data))
        else:
            await self._deliver(name, data)

    async def _deliver(self, name, data):
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        self.requests.append(("GET", "the gateway"))
        if self.gateway_down:
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 2 and sent["d"]["intents"] & _MESSAGE_CONTENT and not self.content_intent:
                await socket.close(code=4014)
            elif sent["op"] == 2:
                self._socket, self.holding, self._held = socket, False, []
                await self._identify()
            elif sent["op"] == 6:
                await asyncio.sleep(self.resume_seconds)
                self._socket = socket
                await self.release()
                await self._deliver("RESUMED", {})
        return socket

    async def _identify(self):
        self.logins += 1
        everywhere = {GUILD: self.channels} | self.servers
        servers = {server: channels for server, channels in everywhere.items() if server not in self.absent}
        threads = [self._joined(thread) for thread, joined in self.threads.items() if joined]
        await self._deliver("READY", {
            "user": user_of(BOT), "guilds": [{"id": str(server), "unavailable": True} for server in servers],
            "session_id": "s", "shard": [0, 1], "application": {"id": str(BOT), "flags": 0},
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/",
        })  # fmt: skip
        for server, channels in servers.items():
            await self._deliver("GUILD_CREATE", {
                "id": str(server), "name": "Club", "owner_id": "1", "members": [member_of(BOT)], "member_count": 1,
                "roles": [self._everyone(server)], "channels": [self._channel(number) for number in channels],
                "threads": threads if server == GUILD else [],
            })  # fmt: skip
        self.identified.set()

    def _everyone(self, server):
        return {"id": str(server), "name": "@everyone", "permissions": str(self.permissions.value)}

    def _channel(self, number):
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

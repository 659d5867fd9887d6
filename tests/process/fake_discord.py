"""A small Discord on loopback: enough gateway and REST for the real bot, and faults on request."""

import asyncio
import itertools
import json
import time
from collections import defaultdict, deque
from contextlib import suppress
from datetime import UTC, datetime

from aiohttp import WSMsgType, web

BOT, GUILD, TOKEN = 24, 1 << 40, "a.secret.token"
_MESSAGE_CONTENT = 1 << 15
_EVERYDAY_PERMISSIONS = str(274878024704 + 64)


def _user(number):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None, "bot": number == BOT}


def _member(number):
    return {"user": _user(number), "roles": [], "joined_at": "2020-01-01T00:00:00+00:00", "flags": 0}


def _json(body, status=200):
    # discord.py wants exactly this type, with no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"})


class FakeDiscord:
    def __init__(self, channels=range(100, 110)):
        self.channels = channels
        self.requests = []  # the method and path of each
        self.history = defaultdict(lambda: deque(maxlen=50))
        self.inbox = defaultdict(asyncio.Queue)  # by channel: the text of the bot's posts that nobody has read yet
        self.faults = deque()  # for the next posts: a status, "reset", or "reset after posting"
        self.before_reply = None  # awaited between a post and its HTTP response
        self.down = self.gateway_down = self.holding = False
        self.content_intent = True
        self.resume_seconds = 0
        self.identified = asyncio.Event()
        self.acknowledged = asyncio.Queue()
        self._socket = None
        self._held = []
        self._nonces = {}
        self._sequence = itertools.count(1)
        self._ids = itertools.count(int(time.time() * 1000 - 1420070400000) << 22)

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/", self._gateway), web.route("*", "/api/v10/{path:.*}", self._rest)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def say(self, user, channel, text, times=1):
        message = self._message(user, channel, text)
        for _ in range(times):
            await self._dispatch("MESSAGE_CREATE", message)

    async def slash(self, user, channel, name):
        await self._dispatch("INTERACTION_CREATE", {
            "id": str(next(self._ids)), "application_id": str(BOT), "type": 2, "token": "t", "version": 1,
            "guild_id": str(GUILD), "channel": {"id": str(channel), "type": 0}, "locale": "zh-CN",
            "member": _member(user) | {"permissions": "0"}, "attachment_size_limit": 10 << 20,
            "data": {"id": "1", "name": name, "type": 1},
        })  # fmt: skip

    async def heard(self, channel, seconds=15):
        return await asyncio.wait_for(self.inbox[channel].get(), seconds)

    async def ask(self, user, channel, text):
        await self.say(user, channel, text)
        return await self.heard(channel)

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

    def _message(self, user, channel, text):
        message = {
            "id": str(next(self._ids)), "channel_id": str(channel), "guild_id": str(GUILD), "content": text,
            "author": _user(user), "member": _member(user), "type": 0, "timestamp": datetime.now(UTC).isoformat(),
            "edited_timestamp": None, "tts": False, "mention_everyone": False, "pinned": False,
            "mentions": [], "mention_roles": [], "attachments": [], "embeds": [],
        }  # fmt: skip
        self.history[channel].append(message)
        return message

    async def _dispatch(self, name, data):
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
                await self._dispatch("RESUMED", {})
        return socket

    async def _identify(self):
        await self._dispatch("READY", {
            "user": _user(BOT), "guilds": [{"id": str(GUILD), "unavailable": True}], "session_id": "s", "shard": [0, 1],
            "application": {"id": str(BOT), "flags": 0}, "resume_gateway_url": f"ws://127.0.0.1:{self.port}/",
        })  # fmt: skip
        await self._dispatch("GUILD_CREATE", {
            "id": str(GUILD), "name": "Club", "owner_id": "1", "members": [_member(BOT)], "member_count": 1,
            "roles": [{"id": str(GUILD), "name": "@everyone", "permissions": _EVERYDAY_PERMISSIONS}],
            "channels": [{"id": str(n), "type": 0, "name": f"c{n}", "position": 0} for n in self.channels],
        })  # fmt: skip
        self.identified.set()

    async def _rest(self, request):
        path = request.match_info["path"].split("/")
        self.requests.append((request.method, "/".join(path)))
        if self.down:
            return _json({"message": "down"}, 503)
        match request.method, *path:
            case "POST", "channels", channel, "messages":
                return await self._post(request, int(channel))
            case "GET", "channels", channel, "messages":
                after = int(request.query["after"])
                return _json(
                    [message for message in reversed(self.history[int(channel)]) if int(message["id"]) > after]
                )
            case "GET", "users", "@me":
                accepted = request.headers["Authorization"] == f"Bot {TOKEN}"
                return _json(_user(BOT)) if accepted else _json({"message": "401: Unauthorized"}, 401)
            case "GET", "oauth2", "applications", "@me":
                blank = ("name", "description", "icon", "bot_public", "bot_require_code_grant", "verify_key")
                return _json({"id": str(BOT), "owner": _user(1), "flags": 0, **dict.fromkeys(blank, "")})
            case "GET", "gateway", "bot":
                return _json({"url": f"ws://127.0.0.1:{self.port}/", "shards": 1, "session_start_limit": {}})
            case "POST", "interactions", number, _, "callback":
                self.acknowledged.put_nowait(await _body(request))
                return _json({"interaction": {"id": number, "type": 2}})
        return _json([])

    async def _post(self, request, channel):
        body, fault = await _body(request), self.faults.popleft() if self.faults else None
        if channel not in self.channels:
            return _json({"message": "Unknown Channel", "code": 10003}, 404)
        if isinstance(fault, int):
            return _json({"message": "injected"}, fault)
        message = self._nonces.get(body["nonce"])
        if not message and fault != "reset":
            message = self._nonces[body["nonce"]] = self._message(BOT, channel, body["content"])
            self.inbox[channel].put_nowait(body["content"])
            await self._dispatch("MESSAGE_CREATE", message)
        if fault:
            request.transport.abort()
        if self.before_reply:
            hook, self.before_reply = self.before_reply, None
            await hook(body["content"])
        return _json(message)


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
    return body

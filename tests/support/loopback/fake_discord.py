"""A small Discord on loopback: enough gateway and REST for the real bot, and limits and faults on request."""

import asyncio
import json
from collections import deque
from contextlib import asynccontextmanager

from aiohttp import web

from tests.support.loopback.fake_channels import FakeChannels, User
from tests.support.loopback.fake_gateway import BOT, GUILD, user_of
from tests.support.loopback.fake_limits import Limits, is_well_formed, refuse, respond

__all__ = ["BOT", "GUILD", "TOKEN", "FakeDiscord", "User"]

TOKEN = "a.secret.token"
_NONCE_SECONDS = 120  # Discord remembers a nonce for "a few minutes"


class FakeDiscord(FakeChannels):
    def __init__(self, channels=range(100, 110), *, servers=None, limits=False, shards=1):
        super().__init__(channels, servers or {}, shards)
        self.limits = Limits(self.now, limits)
        self.reactions = []  # the message's id and the emoji of each
        self.faults = deque()  # for the next posts: a status, "reset", or "reset after posting"
        # For the next first responses: a status, "502 after taking it", or "the message is gone".
        self.callback_faults = deque()
        self.edit_delays = deque()  # seconds, for which each of the next edits of a channel's message is held up
        self.before_reply = None  # awaited once, between a post or a history read and its HTTP response
        self.down = False  # the API, whatever the gateway does
        self.unreadable = set()  # channels whose history is refused, as a voice channel's is without Connect
        self.malformed = []  # the bodies that were refused for breaking Discord's rules
        self.forbidden = []  # and those that were refused for want of a permission
        self.acknowledged = asyncio.Queue()
        self._nonces = {}  # the post that each one made
        self._deleted = set()  # messages' ids

    async def __aenter__(self):
        app = web.Application(client_max_size=1 << 30)
        app.add_routes([web.get("/", self._gateway), web.route("*", "/api/v10/{path:.*}", self._rest)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        for courier in self._couriers.values():
            courier.cancel()
        await self._runner.cleanup()

    @asynccontextmanager
    async def outage(self):
        """Nothing answers, and the gateway is closed, until the block ends."""
        self.down = self.gateway_down = True
        await self.drop()
        yield
        self.down = self.gateway_down = False

    @asynccontextmanager
    async def api_outage(self):
        """Every request gets 503 until the block ends, while the gateway goes on delivering."""
        self.down = True
        yield
        self.down = False

    async def _rest(self, request):
        path = request.match_info["path"].split("/")
        self.requests.append((request.method, "/".join(path)))
        body = await _body(request)
        await self._travel()
        response = await self._answer(request, path, body)
        response.headers["Date"] = self._date()
        await self._travel()
        return response

    async def _travel(self):
        if self.latency:
            await asyncio.sleep(self.latency / 2)

    async def _answer(self, request, path, body):
        if self.down:
            return refuse(503, 0, "down")
        if path[0] in ("interactions", "webhooks"):
            refusal = self._check(body.get("data") or body)
            return await self._interaction_route(request.method, path, body) if refusal is None else refusal
        bucket = None
        if path[0] == "channels" and request.method != "GET":
            bucket = "reactions" if "reactions" in path else "messages"
        response, headers = self.limits.spend(bucket, path[1])
        if response is None:
            response = self._check(body)
        if response is None:
            response = await self._route(request, path, body)
        if response.status == 403:
            self.forbidden.append(body)
        response.headers.update(headers)
        return response

    def _check(self, body):
        if not is_well_formed(body):
            self.malformed.append(body)
            return refuse(400, 50035, "Invalid Form Body")
        if any(len(content) > self.upload_limit for content in body.get("files", {}).values()):
            return refuse(413, 40005, "Request entity too large")
        return None

    async def _route(self, request, path, body):
        if path[0] == "channels" and not self.has_channel(int(path[1])):
            return refuse(404, 10003, "Unknown Channel")
        if path[0] == "channels" and not self.is_present(int(path[1])):
            return refuse(403, 50001, "Missing Access")
        if path[0] == "channels" and self.unavailable.get(self.server_of(int(path[1]))):
            return refuse(503, 0, "unavailable")
        match request.method, *path:
            case "GET", "channels", channel, "messages" if int(channel) in self.unreadable:
                return refuse(403, 50001, "Missing Access")
            case "POST", "channels", _, "messages" if not self.permissions_in(int(path[1])).send_messages:
                return refuse(403, 50013, "Missing Permissions")
            case "GET", "channels", _, "messages" if not self.permissions_in(int(path[1])).read_message_history:
                return respond([])
            case "POST", "channels", channel, "messages":
                return await self._post(request, int(channel), body)
            case "GET", "channels", channel, "messages":
                page = self._page(int(channel), request.query)
                await self._run_hook(None)
                return respond(page)
            case "PATCH", "channels", _, "messages", message if int(message) not in self._messages:
                return respond({"message": "Unknown Message", "code": 10008}, 404)
            case "PATCH", "channels", _, "messages", message:
                return await self._edit(int(message), body)
            case "PUT", "channels", _, "messages", message, "reactions", emoji, "@me":
                self.reactions.append((int(message), emoji))
                return web.Response(status=204)
            case "GET", "users", "@me":
                accepted = request.headers["Authorization"] == f"Bot {TOKEN}"
                return respond(user_of(BOT)) if accepted else refuse(401, 0, "401: Unauthorized")
            case "GET", "oauth2", "applications", "@me":
                blank = ("name", "description", "icon", "bot_public", "bot_require_code_grant", "verify_key")
                return respond({"id": str(BOT), "owner": user_of(1), "flags": 0, **dict.fromkeys(blank, "")})
            case "GET", "gateway", "bot":
                url = f"ws://127.0.0.1:{self.port}/"
                return respond({"url": url, "shards": len(self._shards), "session_start_limit": {}})
        return respond([])

    async def _post(self, request, channel, body):
        fault = self.faults.popleft() if self.faults else None
        if isinstance(fault, int):
            return refuse(fault, 0, "injected")
        sent = self._nonces.get(body["nonce"])
        if fault != "reset" and (sent is None or self.now() > sent.at + _NONCE_SECONDS):
            sent = self._nonces[body["nonce"]] = await self._show(channel, body)
        if fault:
            request.transport.abort()
        await self._run_hook(body["content"])
        return respond(sent and self._messages[sent.id])

    async def _edit(self, message_id, body):
        if (refusal := self.limits.refuse_edit()) is not None:
            return refusal
        if self.edit_delays:
            await asyncio.sleep(self.edit_delays.popleft())
        return respond(await self._change(self._messages[message_id], body))

    async def _run_hook(self, text):
        if self.before_reply:
            hook, self.before_reply = self.before_reply, None
            await hook(text)

    async def _interaction_route(self, method, path, body):
        interaction = self._interactions[path[2]]
        if path[0] == "interactions":
            fault = self.callback_faults.popleft() if self.callback_faults else None
            if isinstance(fault, int):
                return refuse(fault, 0, "injected")
            if fault == "the message is gone":
                return refuse(404, 10008, "Unknown Message")
            response = await self._callback(interaction, body)
            return refuse(502, 0, "injected") if fault else response
        if interaction.response is None or self.now() > interaction.at + 15 * 60:
            return refuse(404, 10015, "Unknown Webhook")
        if method == "POST":
            interaction.replies.append(await self._show(interaction.channel, body))
            return respond(self._messages[interaction.replies[-1].id])
        is_original = path[4] == "@original"
        if is_original and interaction.message is None:
            return refuse(404, 10008, "Unknown Message")
        message_id = int(interaction.message["id"] if is_original else path[4])
        if message_id in self._deleted:
            return refuse(404, 10008, "Unknown Message")
        if method == "GET":
            return respond(self._messages[message_id])
        was_thinking = interaction.thinking and is_original
        if was_thinking:
            interaction.thinking = False
        if method == "DELETE":
            self._deleted.add(message_id)
            self.versions.pop(message_id, None)
            return web.Response(status=204)
        changed = await self._change(self._messages[message_id], body)
        if was_thinking:  # to its reader, this edit is the reply
            self.posts.append(self.edits.pop())
            interaction.replies.append(self.posts[-1])
        return respond(changed)

    async def _callback(self, interaction, body):
        if interaction.response:
            return refuse(400, 40060, "Interaction has already been acknowledged.")
        if self.now() > interaction.at + 3:
            return refuse(404, 10062, "Unknown interaction")
        if body["type"] in (6, 7) and interaction.message is None:  # these are only for a message's components
            return refuse(400, 50035, "Invalid Form Body")
        interaction.response = body
        asyncio.get_running_loop().call_soon(interaction.responded.set)
        self.acknowledged.put_nowait(body)
        answer = {"interaction": {"id": str(interaction.id), "type": 2}}
        match body["type"]:
            case 4:  # a message
                interaction.replies.append(await self._show(interaction.channel, body["data"]))
                interaction.message = self._messages[interaction.replies[0].id]
            case 5:  # "thinking…"
                interaction.thinking = True
                interaction.message = self._message(BOT, interaction.channel, body.get("data", {}))
            case 7:  # an edit of the message that was pressed
                interaction.message = await self._change(interaction.message, body["data"])
            case _:
                return respond(answer)
        answer["interaction"]["response_message_id"] = interaction.message["id"]
        return respond(answer | {"resource": {"type": body["type"], "message": interaction.message}})


async def _body(request):
    """Empty unless it is an object."""
    if request.content_type == "application/json":
        body = await request.json()
        return body if isinstance(body, dict) else {}
    if request.content_type != "multipart/form-data":
        return {}
    files = {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    body.get("data", body)["files"] = files
    return body

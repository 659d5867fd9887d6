"""What is said and done in the loopback Discord's channels, by its own clock."""

import asyncio
import itertools
import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.loopback.fake_gateway import BOT, MANAGERS, MANAGING, FakeGateway, member_of, user_of

_EPOCH_MS = 1420070400000
_PRIVATE = 64


class User(int):
    """A user's id, as the value of a slash command's option."""


_OPTION_TYPES = {str: 3, int: 4, bool: 5, User: 6}
_MENU_TYPES = {"user": 5, "role": 6, "channel": 8}


@dataclass
class Sent:
    """A message of the bot's, or an edit of one."""

    id: int
    channel: int
    at: float  # by Discord's clock
    body: dict  # as it was sent; "files" holds the bytes of each upload, by name

    @property
    def text(self):
        return self.body.get("content") or ""

    @property
    def buttons(self):
        """Each one's id, by its label."""
        rows = self.body.get("components", ())
        return {button["label"]: button["custom_id"] for row in rows for button in row["components"]}

    def key(self, name):
        """The id of a keypad's key. Its label will not do, since two cards may share one."""
        ids = (button["custom_id"] for row in self.body["components"] for button in row["components"])
        (found,) = (each for each in ids if each.endswith(f":{name}"))
        return found

    @property
    def private(self):
        return bool(self.body.get("flags", 0) & _PRIVATE)


@dataclass
class Interaction:
    id: int
    channel: int
    at: float
    message: dict | None  # the one whose button was pressed, or else the first response
    response: dict | None = None  # the body of the first response
    replies: list[Sent] = field(default_factory=list)
    thinking: bool = False
    responded: asyncio.Event = field(default_factory=asyncio.Event)


class FakeChannels(FakeGateway):
    def __init__(self, channels, servers, shards):
        super().__init__(channels, servers, shards)
        self.upload_limit = 10 << 20
        self.gateway = defaultdict(asyncio.Queue)  # by channel: the text of the bot's posts that nobody has read yet
        self.posts = []  # every message of the bot's, replies to interactions too
        self.edits = []  # the bot's
        self.versions = {}  # by id: each message of the bot's, as it now stands
        self.readers = defaultdict(list)  # by channel: functions that are given each public post as it appears
        self.nicknames = {}
        self.managers = set()  # users who have Manage Server, everywhere
        self._history = defaultdict(lambda: deque(maxlen=10_000))  # by channel: the ids of its messages
        self._messages = {}
        self._interactions = {}
        self._serials = itertools.count()

    async def say(self, user, channel, text, times=1):
        """Returns the message's id."""
        message = self._message(user, channel, {"content": text})
        if self.is_present(channel):
            for _ in range(times):
                await self._dispatch("MESSAGE_CREATE", message, self.server_of(channel))
        return int(message["id"])

    async def edit(self, message_id, text):
        await self._change(self._messages[message_id], {"content": text})

    async def pin(self, message_id):
        """An update that is no edit: the message keeps its old edited_timestamp. Discord also sends them unprompted."""
        message = self._messages[message_id]
        await self._dispatch("MESSAGE_UPDATE", message | {"pinned": True}, self.server_of(int(message["channel_id"])))

    async def heard(self, channel, seconds=15):
        return await asyncio.wait_for(self.gateway[channel].get(), seconds)

    async def ask(self, user, channel, text):
        await self.say(user, channel, text)
        return await self.heard(channel)

    async def slash(self, user, channel, name, /, *, locale="zh-CN", focused=None, **options):
        """With `focused`, the name of an option, this asks for suggestions."""
        given = [
            {"name": option, "type": _OPTION_TYPES[type(value)], "value": value, "focused": option == focused}
            for option, value in options.items()
        ]
        data = {"id": "1", "name": name, "type": 1, "options": given}
        if users := [value for value in options.values() if isinstance(value, User)]:
            data["resolved"] = {
                "users": {str(each): user_of(each) for each in users},
                "members": {str(each): self._member(each) for each in users},
            }
        return await self._interact(user, channel, 4 if focused else 2, data, locale)

    async def press(self, user, post, label, locale="en-US"):
        return await self._click(user, post, post.buttons[label], locale)

    async def tap(self, user, keypad, key, locale="en-US"):
        """Tap a key, such as "0", "+" or "hint", on a keypad as it now stands."""
        return await self._click(user, keypad, self.versions[keypad.id].key(key), locale)

    async def submit(self, user, opened, text, /, locale="en-US", **menus):
        """Fill in the form with which the bot answered the interaction `opened`. A menu is given a list of ids."""
        typed = {"type": 18, "id": 1, "component": {"type": 4, "id": 2, "custom_id": "text", "value": text}}
        picked = [
            {"type": 18, "component": {"type": _MENU_TYPES[kind], "custom_id": kind, "values": list(map(str, ids))}}
            for kind, ids in menus.items()
        ]
        data = {"custom_id": opened.response["data"]["custom_id"], "components": [typed, *picked]}
        return await self._interact(user, opened.channel, 5, data, locale, opened.message)

    async def _click(self, user, post, custom_id, locale):
        data = {"component_type": 2, "custom_id": custom_id}
        return await self._interact(user, post.channel, 3, data, locale, self._messages[post.id])

    async def _interact(self, user, channel, kind, data, locale, message=None):
        interaction = Interaction(self._new_id(), channel, self.now(), message)
        self._interactions[str(interaction.id)] = interaction  # its id is its token too
        event = {
            "id": str(interaction.id), "application_id": str(BOT), "type": kind, "token": str(interaction.id),
            "version": 1, "channel": self._channel(channel), "locale": locale, "data": data,
            "attachment_size_limit": self.upload_limit, "app_permissions": str(self.permissions.value),
        }  # fmt: skip
        if server := self.server_of(channel):
            permissions = self.permissions | MANAGING if user in self.managers else self.permissions
            event |= {"guild_id": str(server), "member": self._member(user) | {"permissions": str(permissions.value)}}
        else:
            event["user"] = user_of(user)
        if message:
            event["message"] = message
        await self._dispatch("INTERACTION_CREATE", event, server)
        return interaction

    def _member(self, user):
        roles = [str(MANAGERS)] if user in self.managers else []
        return member_of(user) | {"nick": self.nicknames.get(user), "roles": roles}

    def _content(self, text):
        mentioned = dict.fromkeys(map(int, re.findall(r"<@!?(\d+)>", text)))
        return {"content": text, "mentions": [user_of(user) | {"member": self._member(user)} for user in mentioned]}

    def _new_id(self):
        return (int(self.now() * 1000) - _EPOCH_MS) << 22 | next(self._serials) % (1 << 22)

    def _timestamp(self):
        return datetime.fromtimestamp(self.now(), UTC).isoformat()

    def _message(self, user, channel, body):
        message = {
            "id": str(self._new_id()), "channel_id": str(channel), **self._content(body.get("content") or ""),
            "flags": body.get("flags", 0), "author": user_of(user),
            "type": 0, "timestamp": self._timestamp(), "edited_timestamp": None,
            "tts": False, "mention_everyone": False, "pinned": False,
            "mention_roles": [], "attachments": [], "embeds": [], "nonce": body.get("nonce"),
            "components": body.get("components", []),
        }  # fmt: skip
        if server := self.server_of(channel):
            message |= {"guild_id": str(server), "member": self._member(user)}
        self._messages[int(message["id"])] = message
        if not message["flags"] & _PRIVATE:
            self._history[channel].append(int(message["id"]))
        return message

    async def _show(self, channel, body):
        message = self._message(BOT, channel, body)
        sent = Sent(int(message["id"]), channel, self.now(), body)
        self.posts.append(sent)
        self.versions[sent.id] = sent
        if not sent.private:
            self.gateway[channel].put_nowait(sent.text)
            for read in self.readers[channel]:
                read(sent)
            await self._dispatch("MESSAGE_CREATE", message, self.server_of(channel))
        return sent

    async def _change(self, message, body):
        """A new dict takes the old one's place, since an event that is on its way still has the old text."""
        message_id, channel = int(message["id"]), int(message["channel_id"])
        changed = self._messages[message_id] | {"edited_timestamp": self._timestamp()}
        if "content" in body:
            changed |= self._content(body["content"] or "")
        changed["components"] = body.get("components", changed["components"])
        self._messages[message_id] = changed
        if message["author"]["bot"]:
            self.edits.append(Sent(message_id, channel, self.now(), body | {"flags": message["flags"]}))
            kept = dict(self.versions[message_id].body) if message_id in self.versions else {}
            if "attachments" in body:
                kept.pop("files", None)
            self.versions[message_id] = Sent(message_id, channel, self.now(), kept | self.edits[-1].body)
        if not message["flags"] & _PRIVATE:
            await self._dispatch("MESSAGE_UPDATE", changed, self.server_of(channel))
        return changed

    def _page(self, channel, query):
        """Newest first, and with no member, as Discord gives them."""
        ids, limit = list(self._history[channel]), min(int(query.get("limit", 50)), 100)
        if "after" in query:
            after = int(query["after"])
            ids = [each for each in ids if each > after][:limit]
        page = [self._messages[each] for each in reversed(ids[-limit:])]
        return [{key: value for key, value in message.items() if key not in ("member", "guild_id")} for message in page]

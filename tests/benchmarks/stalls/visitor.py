"""Someone who does one thing at a time, presses every button that it brings up, and notes each stall."""

import asyncio
import re
from contextlib import asynccontextmanager, contextmanager

from tests.benchmarks.stalls.texts import worst_texts
from tests.support.harness import until

_IDLE_SECONDS, _IDLE_TURNS = 0.001, 8  # the bot has finished when so many turns in a row have each cost it no more
# Pressed in this order once there are no others, since each leaves some of those with nothing to do.
_LAST = ("cancel", "skip", "stop", "dismiss", "sure", "again", "review", "rematch", "close_now", "resign")


class Visitor:
    def __init__(self, fake, waits, user, channel):
        self.fake, self.user, self.channel = fake, user, channel
        self.stalls = {}  # by what was done: the longest stall in seconds, and what was given
        self.actions = 0
        self._waits, self._half_line = waits, ""

    @contextmanager
    def acting_as(self, user, channel):
        own, self.user, self.channel = (self.user, self.channel), user, channel
        yield
        self.user, self.channel = own

    async def say(self, name, text):
        async with self._timed(name, text):
            await self.fake.say(self.user, self.channel, text)

    async def slash(self, name, /, **options):
        async with self._timed(f"/{name}", options):
            sent = await _answered(await self.fake.slash(self.user, self.channel, name, locale="en-US", **options))
        await self._fill_in(sent)

    async def press(self, post, label):
        async with self._timed(f"button {_name(post.buttons[label])}", label):
            pressed = await _answered(await self.fake.press(self.user, post, label))
        await self._fill_in(pressed)

    async def _fill_in(self, opened):
        """If the response was a form, send it with each text."""
        form = opened.response.get("data", {})
        if "title" not in form:
            return
        field, *menus = (row["component"] for row in form["components"])
        for text in worst_texts(field["max_length"]) if "max_length" in field else [""]:  # a channel picker has no text
            async with self._timed(f"button {_name(form['custom_id'])}", text):
                picked = {menu["custom_id"]: [] for menu in menus}
                await _answered(await self.fake.submit(self.user, opened, text, **picked))

    @asynccontextmanager
    async def exploring(self, pressed):
        """Afterwards, press each button that has appeared since, unless one like it is in the set `pressed`."""
        posts, edits = len(self.fake.posts), len(self.fake.edits)
        yield
        while True:
            shown = sorted([*self.fake.posts[posts:], *self.fake.edits[edits:]], key=lambda post: post.at)
            latest = {_kind(post, label): (post, label) for post in shown for label in _buttons(post)}
            new = [kind for kind in latest if kind not in pressed]
            if not new:
                return
            kind = min(new, key=lambda kind: _turn(*latest[kind]))
            pressed.add(kind)
            await self.press(*latest[kind])

    async def wait_until_idle(self):
        """Gives the longest stall since the last time."""
        waits = self._read_waits()
        earlier = len(waits)
        while len(waits) < earlier + _IDLE_TURNS or max(waits[-_IDLE_TURNS:]) > _IDLE_SECONDS:
            await asyncio.sleep(0.005)
            waits += self._read_waits()
        return max(waits)

    def _read_waits(self):
        *lines, self._half_line = (self._half_line + self._waits.read()).split("\n")
        return list(map(float, lines))

    @asynccontextmanager
    async def _timed(self, name, given):
        yield
        self.actions += 1
        stall = await self.wait_until_idle(), f"{len(str(given))} characters, {ascii(given)[:60]}"
        self.stalls[name] = max(stall, self.stalls.get(name, stall))


async def _answered(interaction):
    await asyncio.wait_for(interaction.responded.wait(), 10)
    await until(lambda: not interaction.thinking, 120)
    return interaction


def _buttons(post):
    return post.buttons if post.body.get("components") else {}


def _name(custom_id):
    return custom_id.partition(":")[0]


def _kind(post, label):
    return _name(post.buttons[label]), re.sub(r"[-/\d]+", "0", label)


def _turn(post, label):
    parts = re.findall(r"\w+", post.buttons[label])
    return max((_LAST.index(part) for part in parts if part in _LAST), default=-1)

"""One player's game on the loopback Discord, in every way of playing it."""

import asyncio
import re

import pytest

from game import solve
from tests.support.loopback.fake_discord import GUILD
from tests.support.loopback.virtual import HERE
from tests.support.loopback.whole import reply_to, wait_until
from tests.support.playing import hand_in, keys_for, right

ANN, DM = 1000, 900
OTHER_GUILD, ELSEWHERE = GUILD + (1 << 22), 600  # on the second shard, if there are two
SERVERS = {OTHER_GUILD: [ELSEWHERE]}
every_way = pytest.mark.parametrize("way", ["typed", "keypad", "daily"])


class Game:
    """Ann's game, as she sees it."""

    def __init__(self, fake, way, channel):
        self.fake, self.way, self.channel = fake, way, channel
        self.keypad = None

    @property
    def shown(self):
        """The message that showed a hand last."""
        messages = (sent for sent in self.fake.versions.values() if sent.channel == self.channel)
        return max((sent for sent in messages if hand_in(sent.text)), key=lambda sent: sent.at)

    @property
    def deadline(self):
        return int(re.findall(r"<t:(\d+):R>", self.shown.text)[-1])

    async def tap(self, key):
        await self.fake.tap(ANN, self.keypad, key)

    async def prepare(self):
        """Do all but the last tap, and give what sends the answer."""
        hand = hand_in(self.shown.text)
        if self.way == "typed":
            return lambda: self.fake.say(ANN, self.channel, right(hand))
        *keys, last = keys_for(hand, solve(hand)[0])
        for key in keys:
            await self.tap(key)
            await asyncio.sleep(0.3)
        return lambda: self.tap(last)


async def begin(fake, way, channel=HERE):
    game = Game(fake, way, channel)
    await fake.ask(ANN, channel, "!daily" if way == "daily" else "!play")
    if way != "typed":
        post = fake.posts[-1]
        game.keypad = await reply_to(await fake.press(ANN, post, next(iter(post.buttons))))
    await asyncio.sleep(1)
    return game


async def results(bot):
    return [result for (result,) in await bot.query("SELECT result FROM hands")]


async def assert_a_fresh_clock_runs_out(fake, bot, game, since, seconds=60):
    """The hand has been shown again with all its time, and that time is all that it gets."""
    assert game.deadline >= since + (300 if game.way == "daily" else seconds) - 1
    deadline = game.deadline
    await wait_until(fake, deadline - 1)
    assert await results(bot) == []
    await wait_until(fake, deadline + 17)
    assert await results(bot) == ["timeout"]

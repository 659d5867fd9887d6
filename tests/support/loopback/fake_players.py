"""People on the loopback Discord, who know only what they read there."""

import asyncio
import re
from functools import cache
from random import Random
from typing import NamedTuple

from tests.support.loopback.fake_channels import Sent
from tests.support.playing import hand_in, parts_of, right, wrong

_answer_to = cache(right)


class Part(NamedTuple):
    """What a post says to one player."""

    text: str
    post: Sent

    @property
    def hand(self):
        return hand_in(self.text)

    @property
    def deadline(self):
        return int(re.findall(r"<t:(\d+):R>", self.text)[-1])


class Turn(NamedTuple):
    shown: Part
    answered_at: float
    verdict: Part

    @property
    def thought(self):
        return self.answered_at - self.shown.post.at

    @property
    def wait(self):
        return self.verdict.post.at - self.answered_at


class Player:
    def __init__(self, discord, number, channel):
        self.discord, self.number, self.channel = discord, number, channel
        self.parts = []  # all that has been said to them
        self.turns = []  # the hands that they answered in `keep_playing`
        self._unread = asyncio.Queue()
        discord.readers[channel].append(self._notice)

    def part_of(self, post):
        """The paragraphs that open with their mention, or all of a post that mentions nobody. None if neither."""
        own = [text for text in parts_of(post.text) if text.startswith(f"<@{self.number}>")]
        if own:
            return Part("\n\n".join(own), post)
        is_alone = len(self.discord.readers[self.channel]) == 1
        if "<@" not in post.text and (is_alone or re.search(rf"\buser{self.number}\b", post.text)):
            return Part(post.text, post)
        return None

    def corrected(self, part):
        """A part as it reads now."""
        edits = [edit for edit in self.discord.edits if edit.id == part.post.id]
        return self.part_of(edits[-1]) if edits else part

    async def say(self, text):
        await self.discord.say(self.number, self.channel, text)

    async def read(self, seconds=300):
        async with asyncio.timeout(seconds):
            return await self._unread.get()

    async def ask(self, text):
        await self.say(text)
        return await self.read()

    async def keep_playing(self, seconds, thinking=(5, 20), mistakes=0.1):
        """Play solo games for about this long, beginning within the first five seconds."""
        rng, until = Random(self.number), self.discord.now() + seconds
        await asyncio.sleep(rng.uniform(0, 5))
        part = await self.ask("!play")
        while self.discord.now() < until:
            if not part.hand:
                part = await self.ask("!play")
            answer = wrong(part.hand) if rng.random() < mistakes else _answer_to(part.hand)
            try:
                part = await self.read(rng.uniform(*thinking))  # the hand may time out first
            except TimeoutError:
                self.turns.append(Turn(part, self.discord.now(), await self.ask(answer)))
                part = self.turns[-1].verdict

    def _notice(self, post):
        if part := self.part_of(post):
            self.parts.append(part)
            self._unread.put_nowait(part)


def seated(discord, count, channel):
    return [Player(discord, number, channel) for number in range(1000, 1000 + count)]


async def play_beside_a_spammer(players, seconds, cards=4):
    """Gives every turn that they took, while someone else in their channel sent two `!solve`s a second."""
    discord, channel = players[0].discord, players[0].channel

    async def spam():
        rng = Random(24)
        while True:
            await discord.say(7, channel, f"!solve {' '.join(map(str, rng.choices(range(1, 14), k=cards)))}")
            await asyncio.sleep(0.5)

    spammer = asyncio.create_task(spam())
    try:
        await asyncio.gather(*(player.keep_playing(seconds) for player in players))
    finally:
        spammer.cancel()
    return [turn for player in players for turn in player.turns]

"""A server with a few members, played through real discord.py in virtual time."""

from random import Random

import discord
from simcord.results import to_discord_message

from bot.client import Client
from game import solve
from tests.support.playing import hand_in, keys_for, right


class Club:
    def __init__(self, env, store, config):
        self.env, self.store, self.config = env, store, config
        self.guild = env.create_guild("Club")
        self.channel = self.guild.create_text_channel("games")
        self.ann, self.bob, self.cy = (self.join(name) for name in ("Ann", "Bob", "Cy"))
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.boss = self.join("Boss", roles=[managers])

    def join(self, name, **options):
        """A member who looks for a second between one press and the next, unless it is made `at_once`."""
        member = self.guild.add_member(self.env.create_user(name), **options)
        click, clock, pressed_at = member.click, self.env.backend.clock, 0

        async def unhurried(message, *, at_once=False, **button):
            nonlocal pressed_at
            if not at_once and clock.now().timestamp() < pressed_at + 1:
                await self.env.advance_time(1)
            pressed_at = clock.now().timestamp()
            return await click(message, **button)

        member.click = unhurried
        return member

    def channel_without(self, *permissions):
        denied = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
        return self.guild.create_text_channel("bare", overwrites={self.env.bot.user: denied})

    def posts(self, channel=None, after=0):
        """What the bot has said that everyone can see, since a message's id."""
        stored = self.env.backend.messages.get((channel or self.channel).id, {})
        own = (post for key, post in sorted(stored.items()) if key > after and post.author_id == self.env.bot.user.id)
        return [to_discord_message(self.env, post) for post in own if not post.is_ephemeral]

    def _newest_id(self, channel=None):
        return max(self.env.backend.messages.get((channel or self.channel).id, ()), default=0)

    @property
    def last(self):
        return self.posts()[-1]

    def hand(self, channel=None):
        return next(filter(None, (hand_in(post.content) for post in reversed(self.posts(channel)))))

    async def say(self, member, text, channel=None):
        """What the bot says back; empty if nothing."""
        before = self._newest_id(channel)
        await member.send(channel or self.channel, text)
        return "\n".join(post.content for post in self.posts(channel, before))

    async def wait(self, seconds):
        before = self._newest_id()
        await self.env.advance_time(seconds)
        return "\n".join(post.content for post in self.posts(after=before))

    async def win(self, member, hands=1, channel=None):
        for _ in range(hands):
            reply = await self.say(member, right(self.hand(channel)), channel)
        return reply

    async def game(self, member, score, options="", channel=None):
        await self.say(member, f"!play {options}", channel)
        if score:
            await self.win(member, score, channel)
        return await self.say(member, "!stop", channel)

    async def fill(self, member, message, text, label="Type"):
        """Press a button, by default the one for typing an answer, and submit its form."""
        return await member.submit_modal(await member.click(message, label=label), {"text": text})

    def now(self, message):
        """A message as it reads now."""
        return to_discord_message(self.env, self.env.backend.get_message(message.channel.id, message.id))

    async def keypad(self, member, post=None):
        """Open a keypad by the first button of a post."""
        post = post or self.last
        return (await member.click(post, label=labels(post)[0])).response.message

    async def tap(self, member, keypad, *keys):
        """Tap keys, each named by the end of its id, and none as a double tap. Gives the keypad's text afterwards."""
        for key in keys:
            (custom_id,) = (each for each in ids(self.now(keypad)) if each.endswith(f":{key}"))
            await member.click(keypad, custom_id=custom_id, at_once=not str(key)[0].isalpha())
        return self.now(keypad).content

    async def tap_out(self, member, keypad, target=24, which=0):
        """Solve a keypad's hand by tapping."""
        hand = hand_in(self.now(keypad).content)
        return await self.tap(member, keypad, *keys_for(hand, solve(hand, target)[which]))

    async def confirm(self, member, asked):
        """Answer yes to the question with which a Stop button replied."""
        assert private(asked).startswith("❓")
        await member.click(asked.response.message, label="Yes, stop")

    async def restart(self, **options):
        await self.env.restart_bot(new_client(self.store, seed=self.env.bot.engine.rng.random(), **options))

    def results(self):
        """The player, score and mode of each line in TopList.txt."""
        lines = self.config.toplist.read_text("utf-8").splitlines() if self.config.toplist.exists() else []
        return [tuple(line.split("\t")[1:4]) for line in lines]


def new_client(store, seed=24, **options):
    client = Client(store, rng=Random(seed), requests_per_second=10**6, **options)
    client.shard_count = 1
    return client


def labels(message):
    return [button.label for row in message.components for button in row.children]


def ids(message):
    return [button.custom_id for row in message.components for button in row.children]


def reactions(club, message):
    return [reaction.emoji for post in club.channel.history() if post.id == message.id for reaction in post.reactions]


def private(result):
    assert result.response.ephemeral
    return result.response.content

"""The rest of the bot is tested under simcord, which accepts only some ways of waiting."""

import asyncio

import discord
import pytest

from bot.engine.active_game import UnreachableError
from bot.transport.base_client import BaseClient
from bot.transport.post import Attachment, Button, Modal, OutgoingMessage
from bot.transport.requests import Priority
from bot.transport.responder import Responder


class Scripted(BaseClient):
    """Runs `script` for each person's message or interaction, and keeps what it returns."""

    def __init__(self):
        super().__init__(intents=discord.Intents(guilds=True, messages=True, message_content=True), shard_count=1)
        self.script, self.results, self.seen = None, [], []

    async def setup_hook(self):
        await self.http.bulk_upsert_global_commands(
            self.application_id, [{"name": "go", "description": "Go", "type": 1}]
        )

    def wants(self, message):
        self.seen.append(message.content)
        return not message.author.bot

    async def on_message(self, message):
        self.results.append(await self.script(message))

    async def on_interaction(self, interaction):
        self.results.append(await self.script(Responder(self.outbox, interaction)))


class Room:
    def __init__(self, env):
        self.env, self.bot, self.outbox = env, env.bot, env.bot.outbox
        self.guild = env.create_guild("Club")
        self.channel = self.guild.create_text_channel("games")
        self.ann = self.guild.add_member(env.create_user("Ann"))

    async def say(self, script):
        self.bot.script = script
        await self.ann.send(self.channel, "go")

    async def slash(self, script):
        self.bot.script = script
        return await self.ann.slash(self.channel, "go")

    def texts(self):
        return [message.content for message in self.channel.history() if message.author.id == self.bot.user.id]


@pytest.fixture
def simcord_bot():
    return Scripted()


@pytest.fixture
async def room(simcord_env):
    room = Room(simcord_env)
    await simcord_env.settle()
    return room


async def test_a_post_is_written_in_virtual_time_and_only_wanted_messages_are_handled(room):
    await room.env.advance_time(100)
    await room.say(lambda _: room.outbox.post(room.channel.id, lambda at: OutgoingMessage(f"{at:.0f}")))
    now = room.env.now().timestamp()
    assert room.bot.results == [(room.channel.last_message.id, now, False)]
    assert room.bot.seen == ["go", f"{now:.0f}"]


async def test_two_games_time_out_at_the_same_instant(room):
    async def time_out(name):
        await asyncio.sleep(60)
        return await room.outbox.post(room.channel.id, OutgoingMessage(name), Priority.GAME)

    await room.say(lambda _: asyncio.gather(time_out("Ann"), time_out("Bob")))
    await room.env.advance_time(60)
    assert "\n\n".join(room.texts()) == "Ann\n\nBob"
    assert len(room.bot.results) == 1


async def test_retries_run_in_virtual_time(room):
    async def later(_):
        await asyncio.sleep(60)
        await room.outbox.post(room.channel.id, OutgoingMessage("hi"))

    await room.say(later)
    room.env.inject_error("POST", "/channels/*/messages", status=500, times=6)
    await room.env.advance_time(90)
    assert room.texts() == ["hi"]


async def test_reactions_and_history(room):
    async def script(message):
        room.outbox.react(room.channel.id, message.id, "❌")
        return await room.outbox.history(room.channel.id, message.id - 1)

    await room.say(script)
    assert [message.content for message in room.bot.results[0]] == ["go"]
    assert [str(reaction.emoji) for reaction in room.channel.last_message.reactions] == ["❌"]


@pytest.mark.parametrize("connect", [True, False])
async def test_a_voice_channels_history_needs_connect(room, connect):
    channel = room.guild.create_voice_channel("lounge")
    await room.env.settle()
    lounge = room.bot.get_channel(channel.id)
    await lounge.set_permissions(lounge.guild.me, connect=connect)
    await room.env.settle()
    may = room.bot.own_permissions(room.guild.id, channel.id)
    assert may.send_messages
    assert may.read_message_history == connect


async def test_a_reply_a_form_and_a_replacement(room):
    post = OutgoingMessage("Sure?", [Button("Yes", "yes")], [Attachment("a.txt", b"a")])
    asked = (await room.slash(lambda responder: responder.reply(post, ephemeral=False))).response.message
    assert room.bot.results[0].message_id == asked.id
    room.bot.script = lambda responder: responder.ask(Modal("said", "Title", "Label", "8*3", 100, paragraph=True))
    shown = await room.ann.click(asked, label="Yes")
    room.bot.script = lambda responder: responder.reply(OutgoingMessage("Thanks"), ephemeral=True)
    assert (await room.ann.submit_modal(shown, {"text": "24"})).response.ephemeral
    room.bot.script = lambda responder: responder.replace(OutgoingMessage("Done"))
    await room.ann.click(asked, label="Yes")
    replaced = next(message for message in room.channel.history() if message.id == asked.id)
    assert (replaced.content, replaced.components) == ("Done", [])


@pytest.mark.parametrize("private", [True, False])
async def test_a_slow_reply_is_deferred_and_timed_from_when_it_is_shown(room, private):
    async def slow(responder):
        await responder.acknowledge()
        await asyncio.sleep(60)
        return await responder.reply(OutgoingMessage("at last", [Button("Go", "go")]), ephemeral=private)

    await room.slash(slow)
    await room.env.advance_time(60)
    seen = room.channel.history(viewer=room.ann)
    assert [(message.content, message.flags.ephemeral) for message in seen] == [("at last", private)]
    assert room.bot.results[0].shown_at == pytest.approx(room.env.now().timestamp(), abs=0.01)


async def test_an_expired_interaction_can_be_answered_only_in_public(room):
    async def too_slow(responder):
        await responder.acknowledge()
        await asyncio.sleep(16 * 60)
        with pytest.raises(UnreachableError):
            await responder.reply(OutgoingMessage("secret"), ephemeral=True)
        await responder.reply(OutgoingMessage("news"), ephemeral=False)

    await room.slash(too_slow)
    await room.env.advance_time(16 * 60)
    assert [text for text in room.texts() if text] == ["news"]

"""The log alone tells the operator what went wrong, once, and what to do."""

import asyncio
import logging
from contextlib import suppress

import discord
import pytest

from bot.engine.active_game import UnreachableError
from bot.run import _keep_noting_connection, _log_invite
from bot.storage.status import RENEW_SECONDS
from bot.transport.base_client import Logins, quieten_library
from bot.transport.errors import outage_advice
from bot.transport.post import Attachment, OutgoingMessage
from tests.support.loopback.fake_discord import BOT, GUILD, TOKEN
from tests.support.loopback.fake_limits import refuse
from tests.support.loopback.fake_players import Player
from tests.support.loopback.virtual import HERE, THERE, Client, connected, in_virtual_time, loopback
from tests.support.loopback.whole import running
from tests.support.playing import right

ANN = 1000


@pytest.fixture
def logged(caplog):
    """The lines at one level."""
    caplog.set_level(logging.INFO, "bot")
    return lambda level: [record.getMessage() for record in caplog.records if record.levelno == level]


@in_virtual_time
async def test_a_missing_permission_is_named_once_for_each_channel(config, logged):
    async with running(config) as (fake, bot):
        await fake.permit(send_messages=False)
        for channel in (HERE, HERE, THERE):
            await fake.say(ANN, channel, "!play")
            await asyncio.sleep(1)
        here, there = logged(logging.WARNING)
        assert f"channel {HERE} of server {GUILD}" in here
        assert f"channel {THERE}" in there
        assert "Send Messages" in here
        await bot.stop()
        await bot.start()
        await asyncio.sleep(1)
        assert "may post in no text channel" in logged(logging.WARNING)[-1]


@in_virtual_time
async def test_a_game_that_loses_its_channel_says_why_it_closed(config, logged):
    async with running(config) as (fake, _):
        await Player(fake, ANN, HERE).ask("!play")
        await fake.permit(send_messages=False)
        await asyncio.sleep(120)
        assert ["Send Messages" in line for line in logged(logging.WARNING)] == [True]


@in_virtual_time
async def test_a_400_is_an_error_and_is_repeated_only_after_a_day(logged):
    async with connected() as (fake, client):
        for pause, errors in ((0, 1), (3600, 1), (24 * 3600, 2)):
            await asyncio.sleep(pause)
            fake.faults.append(400)
            with suppress(UnreachableError):
                await client.outbox.post(HERE, OutgoingMessage("hello"))
            assert ["a bug in twentyfour" in line for line in logged(logging.ERROR)] == [True] * errors


@pytest.mark.parametrize(
    ("code", "cure"), [(400001, "limited uploads"), (240000, "harmful link"), (50278, "no server with the bot")]
)
@in_virtual_time
async def test_a_400_that_is_no_bug_names_its_cause(logged, code, cure):
    async with connected() as (fake, client):
        fake._check = lambda _: refuse(400, code, "Refused")
        with suppress(UnreachableError):
            await client.outbox.post(HERE, OutgoingMessage("hello"))
    (line,) = logged(logging.WARNING)
    assert cure in line
    assert logged(logging.ERROR) == []


@in_virtual_time
async def test_an_activity_that_blocks_the_slash_commands_is_named(config, logged):
    async def route(request, path, body):
        return refuse(400, 50240, "Entry Point") if path[-1] == "commands" else await usual(request, path, body)

    async with running(config) as (fake, bot):
        usual, fake._route = fake._route, route
        await bot.stop()
        await bot.start()
        await asyncio.sleep(600)
    (line,) = logged(logging.WARNING)
    assert "has an Activity" in line


@in_virtual_time
async def test_a_failed_upload_of_the_slash_commands_is_tried_again_until_it_works(config, logged):
    uploads = []

    async def route(request, path, body):
        uploads.extend([fake.now()] * (path[-1] == "commands"))
        is_down = path[-1] == "commands" and fake.now() < uploads[0] + 100
        return refuse(503, 0, "down") if is_down else await usual(request, path, body)

    async with running(config) as (fake, bot):
        usual, fake._route = fake._route, route
        await bot.stop()
        await bot.start()
        await asyncio.sleep(600)
    assert [round(at - uploads[0], -1) for at in uploads] == [0, 60, 120]
    assert len(logged(logging.WARNING)) == 1


@pytest.mark.parametrize(
    ("code", "latency", "advice", "wrong_advice"),
    [
        (10062, 0.1, "Another program is answering", "machine's load"),
        (10062, 4, "machine's load", "Another program is answering"),
        (10015, 0.1, "never reached Discord", "15 minutes"),
    ],
)
@in_virtual_time
async def test_an_unknown_interaction_is_blamed_on_its_true_cause(config, caplog, code, latency, advice, wrong_advice):
    async def unknown(*_):
        return refuse(404, code, "Unknown")

    async with running(config) as (fake, _):
        fake._callback, fake.latency = unknown, latency
        await fake.slash(ANN, HERE, "help")
        await asyncio.sleep(20)
    assert advice in caplog.text
    assert wrong_advice not in caplog.text


@pytest.mark.parametrize("is_required", [False, True])
@in_virtual_time
async def test_a_code_grant_that_breaks_the_invite_link_is_named(logged, is_required):
    async with connected() as (_, client):
        client.application.bot_require_code_grant = is_required
        _log_invite(client)
    assert ["OAuth2 Code Grant" in line for line in logged(logging.WARNING)] == [True] * is_required


@in_virtual_time
async def test_a_channel_whose_name_is_hidden_is_stored_under_its_id(config):
    async with running(config) as (fake, bot):
        bot.client.get_channel(HERE).name = "___hidden___"
        await Player(fake, ANN, HERE).ask("!play")
        assert {saved.place.label for saved in await bot.store.matches.load(terminal=False)} == {f"Club #{HERE}"}


@in_virtual_time
async def test_a_refused_edit_is_logged_unless_its_post_was_deleted(logged):
    async with connected() as (fake, client):
        posted = await client.outbox.post(HERE, OutgoingMessage("hello"))
        client.outbox.edit(HERE, posted.message_id + 1, OutgoingMessage("gone"))
        await asyncio.sleep(5)
        assert logged(logging.WARNING) == []
        fake._check = lambda _: refuse(400, 50035, "Invalid Form Body")
        client.outbox.edit(HERE, posted.message_id, OutgoingMessage("malformed"))
        await asyncio.sleep(5)
        assert ["a bug in twentyfour" in line for line in logged(logging.ERROR)] == [True]


@in_virtual_time
async def test_a_daily_channel_that_may_not_be_posted_in_is_named_once(config, logged):
    async with running(config) as (fake, bot):
        await fake.permit(send_messages=False)
        await bot.store.servers.change(GUILD, "daily", HERE)
        await asyncio.sleep(600)
        assert [f"channel {HERE} of server {GUILD}" in line for line in logged(logging.WARNING)] == [True]


@in_virtual_time
async def test_each_outage_is_explained_once_and_a_routine_reconnection_never(config, logged):
    quieten_library()
    async with running(config, shards=2) as (fake, _):
        await fake.drop()
        await asyncio.sleep(30)
        for outages in (1, 2):
            async with fake.outage():
                await asyncio.sleep(120)
            await asyncio.sleep(30)
            assert ["(HTTP 503). Check the network" in line for line in logged(logging.WARNING)] == [True] * outages
            assert (logged(logging.INFO).count("Connected to Discord again."), logged(logging.ERROR)) == (outages, [])


@in_virtual_time
async def test_a_database_that_cannot_be_written_is_explained_once_however_many_games_wait(config, logged):
    async with running(config) as (fake, bot):
        for channel in (HERE, THERE):
            await Player(fake, ANN, channel).ask("!play")
        await bot.store.database.write("PRAGMA query_only = ON")
        await fake.ask(ANN, HERE, "!skip")
        await asyncio.sleep(2 * 3600)
        assert ["Let this account write to it" in line for line in logged(logging.ERROR)] == [True]
        assert logged(logging.WARNING) == []


@in_virtual_time
async def test_a_file_that_is_too_large_is_named_though_its_text_is_posted(logged):
    async with connected() as (fake, client):
        fake.upload_limit = 1
        await client.outbox.post(HERE, OutgoingMessage("hello", files=(Attachment("marks.csv", b"too large"),)))
        assert ["larger than that server allows" in line for line in logged(logging.WARNING)] == [True]


@pytest.mark.parametrize("sign", ["a post", "a response"])
@in_virtual_time
async def test_a_duplicate_bot_is_noticed_once_and_the_bots_own_posts_are_no_sign_of_one(config, logged, sign):
    async with running(config) as (fake, bot):
        await Player(fake, ANN, HERE).ask("!play")
        await bot.client.outbox.post(HERE, OutgoingMessage("results"), nonce="fixed")
        await fake.slash(ANN, HERE, "help")
        response = fake._message(BOT, HERE, {"nonce": "the asker's"}) | {"webhook_id": str(BOT)}
        await fake._dispatch("MESSAGE_CREATE", response)
        await asyncio.sleep(2)
        assert logged(logging.ERROR) == []
        for _ in range(2):
            if sign == "a post":
                await fake._show(HERE, {"content": "a hand", "nonce": "0123456789abcdef0123"})
            else:
                (await fake.slash(ANN, HERE, "help")).response = {"type": 4}
            await asyncio.sleep(2)
        assert ["Another program is answering" in line for line in logged(logging.ERROR)] == [True]


@in_virtual_time
async def test_a_game_and_leaving_are_logged_with_no_text_or_name(config, logged, caplog):
    async with running(config) as (fake, _):
        ann = Player(fake, ANN, HERE)
        answer = right((await ann.ask("!play")).hand)
        await ann.ask(answer)
        await ann.ask("!stop")
        await fake.kick()
        await asyncio.sleep(1)
    recorded, left = logged(logging.INFO)[-2:]
    assert recorded == f"A solo game has finished in channel {HERE} of server {GUILD}. Scores: [1]"
    assert left.endswith(f"twentyfour forget --server {GUILD}")
    assert answer not in caplog.text
    assert f"user{ANN}" not in caplog.text


@in_virtual_time
async def test_joining_a_server_is_logged(config, logged):
    async with running(config) as (fake, _):
        await fake.kick()
        fake.absent.clear()
        joined = fake._guild(GUILD)
        del joined["unavailable"]  # Discord gives this only for a server that the bot was already in
        await fake._dispatch("GUILD_CREATE", joined)
        await asyncio.sleep(1)
    assert logged(logging.INFO)[-1] == f"Joined server {GUILD} (Club)."


@in_virtual_time
async def test_the_note_for_status_is_renewed_only_while_discord_answers(config):
    async def is_renewed():
        await bot.store.database.write("DELETE FROM notes")
        await asyncio.sleep(2 * RENEW_SECONDS)
        return await bot.store.database.note("connected") is not None

    async with running(config) as (fake, bot):
        bot.client.engine.tasks.spawn(_keep_noting_connection(bot.client, bot.store.database))
        assert await is_renewed()
        fake.holding = True  # the websocket stays open, and brings nothing
        await asyncio.sleep(1)
        assert not await is_renewed()
        await fake.release()
        assert await is_renewed()
        async with fake.outage():
            await asyncio.sleep(1)
            assert not await is_renewed()


@pytest.mark.parametrize("url", [None, "https://example.org/interactions"])
@in_virtual_time
async def test_an_endpoint_url_that_takes_the_interactions_is_named(config, logged, url):
    async with running(config) as (_, bot):
        bot.client.application.interactions_endpoint_url = url
        await bot.client.on_ready()
    assert ["Interactions Endpoint URL" in line for line in logged(logging.WARNING)] == [True] * bool(url)


@pytest.mark.parametrize(("is_down", "cause"), [(True, "(HTTP 503). Check the network"), (False, "(EOFError: frame)")])
@in_virtual_time
async def test_a_first_connection_that_fails_names_its_cause(monkeypatch, is_down, cause):
    async def undecodable(*_):
        raise EOFError("frame")

    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "received_message", undecodable)
    async with loopback() as fake, Client() as client:
        fake.gateway_down, client._logins = is_down, Logins()
        with pytest.raises(Exception, match=r"503|frame") as failure:
            await client.start(TOKEN)
    advice = outage_advice(failure.value)
    assert (cause in advice, "network" in advice) == (True, is_down)


def test_the_library_does_not_warn_about_voice(monkeypatch, caplog):
    monkeypatch.setattr(discord.VoiceClient, "warn_nacl", True)
    quieten_library()
    Client()
    assert caplog.records == []

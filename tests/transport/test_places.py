"""Where a slash command arrives, but the bot cannot follow it up."""

import asyncio

from tests.support.loopback.fake_players import Player
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running
from tests.support.playing import right

ANN, THREAD = 1000, 500
ELSEWHERE, ITS_CHANNEL = 2 << 40, 600
STARTS = ["play", "practice", "race", "hunt", "challenge"]


async def refusal_of(command, fake, bot, channel):
    reply = await reply_to(await fake.slash(ANN, channel, command, locale="en-US"))
    assert reply.private
    assert await bot.query("SELECT id FROM matches UNION SELECT id FROM challenges") == []
    return reply.text


@in_virtual_time
async def test_a_private_thread_is_refused_until_the_bot_is_added(config):
    async with running(config) as (fake, bot):
        fake.threads[THREAD] = False
        for command in STARTS:
            assert "Mention me here" in await refusal_of(command, fake, bot, THREAD)
        await fake.join(THREAD)
        ann = Player(fake, ANN, THREAD)
        await fake.slash(ANN, THREAD, "play", locale="en-US")
        assert "Score **1**" in (await ann.ask(right((await ann.read()).hand))).text


@in_virtual_time
async def test_a_private_thread_that_the_bot_was_in_at_its_start_is_played_in(config):
    async with running(config) as (fake, bot):
        await bot.stop()
        fake.threads[THREAD] = True
        await bot.start()
        ann = Player(fake, ANN, THREAD)
        await fake.slash(ANN, THREAD, "play", locale="en-US")
        assert "Score **1**" in (await ann.ask(right((await ann.read()).hand))).text
        assert "Time's up" in (await ann.read()).text


@in_virtual_time
async def test_a_server_with_only_the_commands_is_told_what_to_do(config):
    async with running(config, servers={ELSEWHERE: [ITS_CHANNEL]}) as (fake, bot):
        await bot.stop()
        fake.absent.add(ELSEWHERE)
        await bot.start()
        for command in STARTS:
            assert "Ask a manager to add me" in await refusal_of(command, fake, bot, ITS_CHANNEL)
        solved = await reply_to(await fake.slash(ANN, ITS_CHANNEL, "solve", cards="3 3 8 8"))
        assert "8/3" in solved.text.replace(" ", "").replace("÷", "/")


@in_virtual_time
async def test_an_expired_autocomplete_is_not_logged(config, caplog):
    async with running(config) as (fake, _):
        fake.gateway_lag = 4
        asked = await fake.slash(ANN, HERE, "settings", focused="value", setting="timezone", value="lon")
        await asyncio.sleep(10)
        assert asked.response is None
        assert ("POST", f"interactions/{asked.id}/{asked.id}/callback") in fake.requests
        assert caplog.records == []


@in_virtual_time
async def test_a_game_whose_command_expired_is_dealt_in_the_channel(config):
    async with running(config) as (fake, _):
        fake.gateway_lag = 4
        ann = Player(fake, ANN, HERE)
        await fake.slash(ANN, HERE, "play", locale="en-US")
        assert "Score **1**" in (await ann.ask(right((await ann.read()).hand))).text

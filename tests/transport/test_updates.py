"""An update of a message is an edit only if it was just edited."""

import asyncio

import pytest

from bot.transport.gateway import Handled
from tests.support.loopback.fake_discord import GUILD
from tests.support.loopback.virtual import HERE, THERE, in_virtual_time
from tests.support.loopback.whole import running

BOSS = 7


@pytest.mark.parametrize("forgotten_by", ["a restart", "a busy day"])
@in_virtual_time
async def test_pinning_an_edited_command_does_not_run_it_again(config, forgotten_by):
    async with running(config) as (fake, bot):
        fake.managers.add(BOSS)
        command = await fake.say(BOSS, HERE, "settings lives 5")
        await fake.edit(command, "!settings lives 5")
        await fake.heard(HERE)
        assert bot.store.servers[GUILD].lives == 5
        await fake.ask(BOSS, HERE, "!settings lives 2")
        await asyncio.sleep(5)
        if forgotten_by == "a restart":
            await bot.stop()
            await bot.start()
        else:
            await asyncio.sleep(3600)
            await fake.say(9, THERE, "anyone for lunch?")
            object.__setattr__(bot.client, "handled", Handled())
        await fake.pin(command)
        await asyncio.sleep(5)
        assert bot.store.servers[GUILD].lives == 2


@in_virtual_time
async def test_an_edit_that_a_resumed_connection_brings_late_is_still_an_edit(config):
    async with running(config) as (fake, _):
        command = await fake.say(BOSS, HERE, "play")
        await asyncio.sleep(1)
        silence = asyncio.create_task(fake.go_silent(150))
        await asyncio.sleep(1)
        await fake.edit(command, "!play")
        await asyncio.sleep(140)
        await fake.say(9, THERE, "anyone for lunch?")
        await silence
        assert "3 lives" in await fake.heard(HERE)

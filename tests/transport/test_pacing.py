"""The global limit, the limit on logins, and Discord's clock."""

import asyncio

import discord
import pytest

from bot.transport.clock import DiscordClock, loop_time, time_of
from bot.transport.errors import reason
from bot.transport.requests import Pacer, Priority
from tests.support.loopback.virtual import Client, connected, in_virtual_time


async def departures(pacer, priorities):
    left = []

    async def leave(priority):
        await pacer.admit(priority)
        left.append((loop_time(), priority))

    await asyncio.gather(*map(leave, priorities))
    return left


@in_virtual_time
async def test_no_second_has_more_than_the_limit():
    times = [time for time, _ in await departures(Pacer(50), list(Priority) * 100)]
    assert min(later - earlier for earlier, later in zip(times, times[50:], strict=False)) > 1
    assert times[-1] - times[0] < 8


@in_virtual_time
async def test_games_go_first_but_whoever_has_waited_longest_gets_a_share():
    pacer = Pacer(50)
    pacer.hold(1)
    daily = asyncio.create_task(departures(pacer, [Priority.BACKGROUND] * 2))
    await asyncio.sleep(0.5)
    others = await departures(pacer, [Priority.REPLY] * 2 + [Priority.GAME] * 500)
    assert [priority for _, priority in others[:8]] == [Priority.GAME] * 8
    assert {time for time, _ in await daily} == {others[0][0]}


@in_virtual_time
async def test_background_work_leaves_room_for_games():
    pacer = Pacer(50)
    daily = asyncio.create_task(departures(pacer, [Priority.BACKGROUND] * 200))
    await asyncio.sleep(2.5)
    now = loop_time()
    assert await departures(pacer, [Priority.GAME] * 4) == [(now, Priority.GAME)] * 4
    await daily


@in_virtual_time
async def test_logins_stay_under_a_thousand_a_day():
    client, count, began = Client(), 0, loop_time()
    while loop_time() < began + 24 * 3600:
        await client.before_identify_hook(0)
        count += 1
    assert 900 < count < 950


@in_virtual_time
async def test_it_is_back_soon_after_each_outage():
    async with connected() as (fake, client):
        for _ in range(5):
            async with fake.outage():
                await asyncio.sleep(120)
            await client.wait_for("shard_ready", timeout=20)
        assert fake.logins == 6


@in_virtual_time
async def test_the_clock_believes_the_gateway_only_about_how_late_it_is(monkeypatch):
    def id_at(seconds):
        return int(seconds * 1000 - discord.utils.DISCORD_EPOCH) << 22

    clock = DiscordClock()
    began = clock.now()
    monkeypatch.setattr(discord.utils, "utcnow", None)
    clock.heard(id_at(began - 5))
    assert clock.now() == began
    clock.heard(id_at(began + 30))
    await asyncio.sleep(10)
    assert clock.now() == pytest.approx(began + 40, abs=0.01)
    assert time_of(175928847299117063) == 1462015105.796


@in_virtual_time
async def test_a_stall_that_has_ended_leaves_deadlines_within_a_second():
    clock = DiscordClock()
    for _ in range(5):
        clock.made(int(clock.now() * 1000 - discord.utils.DISCORD_EPOCH) << 22, loop_time() - 60)
    assert clock.arrival() - clock.now() == pytest.approx(1)


def test_every_fault_has_a_reason():
    errors = [TimeoutError(), ConnectionResetError(), OSError("no route")]
    assert list(map(reason, errors)) == ["timed out", "ConnectionResetError", "no route"]

"""The deadline that is shown is the deadline, and time in which a player was unheard is not counted."""

import asyncio
from datetime import timedelta

import pytest

from tests.support.loopback.fake_discord import GUILD
from tests.support.loopback.games import ANN, Game, assert_a_fresh_clock_runs_out, begin, every_way, results
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running, wait_until
from tests.support.playing import hand_in, right, wrong


@every_way
@pytest.mark.parametrize(("after", "result"), [(0.9, "solved"), (1.1, "timeout"), (3, "timeout")])
@pytest.mark.parametrize("lag", [0, 2])
@in_virtual_time
async def test_an_answer_counts_until_a_second_past_the_deadline_shown(config, way, after, result, lag):
    async with running(config) as (fake, bot):
        game = await begin(fake, way)
        answer = await game.prepare()
        await wait_until(fake, game.deadline + after)
        fake.server_lag[GUILD] = lag
        await answer()
        await asyncio.sleep(15)
        assert await results(bot) == [result]


@pytest.mark.parametrize("way", ["typed", "daily"])
@pytest.mark.parametrize("phase", [0.1, 0.4, 0.7])
@in_virtual_time
async def test_the_deadline_is_the_one_written_though_its_post_was_slower_than_expected(config, way, phase):
    async with running(config) as (fake, bot):
        await wait_until(fake, int(fake.now()) + 1 + phase)
        await fake.ask(ANN, HERE, "!daily")
        fake.latency = 0.9
        await (
            fake.say(ANN, HERE, "!play") if way == "typed" else fake.press(ANN, fake.posts[-1], *fake.posts[-1].buttons)
        )
        await asyncio.sleep(3)
        (active,) = bot.client.engine.registry
        assert active.clock.cutoff == Game(fake, way, HERE).deadline + 1


@pytest.mark.parametrize("move", ["answer", "hint", "skip"])
@in_virtual_time
async def test_a_late_move_costs_nothing_beyond_the_timeout(config, move):
    async with running(config) as (fake, bot):
        shown = await reply_to(await fake.slash(ANN, HERE, "play"))
        await wait_until(fake, shown.at + 63)
        await fake.slash(ANN, HERE, move, **{"answer": wrong(hand_in(shown.text))} if move == "answer" else {})
        await asyncio.sleep(10)
        (active,) = bot.client.engine.registry
        assert (await results(bot), active.match.lives, active.match.hints) == (["timeout"], 2, 3)


@in_virtual_time
async def test_a_late_tap_that_cannot_be_answered_earns_no_fresh_clock(config):
    async with running(config) as (fake, bot):
        game = await begin(fake, "keypad")
        await wait_until(fake, game.deadline + 1.1)
        fake.faults.extend([400])
        fake.server_lag[GUILD] = 3.5  # so that its response comes too late
        await game.tap(0)
        await asyncio.sleep(10)
        assert await results(bot) == ["timeout"]


@in_virtual_time
async def test_a_hand_that_the_bot_could_not_view_for_a_while_gets_a_fresh_clock(config):
    async with running(config) as (fake, bot):
        game = await begin(fake, "typed")
        await fake.permit(view_channel=False)
        await asyncio.sleep(40)
        await fake.permit(view_channel=True)
        back_at = fake.now()
        await asyncio.sleep(2)
        await assert_a_fresh_clock_runs_out(fake, bot, game, back_at)


@in_virtual_time
async def test_a_game_that_the_bot_cannot_view_again_is_closed_with_no_miss(config):
    async with running(config) as (fake, bot):
        await begin(fake, "typed")
        await fake.permit(view_channel=False)
        await asyncio.sleep(70)
        assert await bot.query("SELECT score, misses FROM results") == [(0, 0)]


async def be_away(fake, bot, how, seconds):
    if how == "Discord is down":
        async with fake.outage():
            await asyncio.sleep(seconds)
        await asyncio.sleep(9)
        return
    if how == "a crash":
        bot.client.engine.tasks.closed = True  # so that closing notes nothing
        await bot.client.engine.close()
    await bot.stop()
    await asyncio.sleep(seconds)
    await bot.start()


@pytest.mark.parametrize("command", ["!daily", "!challenge 1"])
@pytest.mark.parametrize("how", ["a stop", "a crash", "Discord is down"])
@in_virtual_time
async def test_time_away_is_taken_off_a_private_hand_and_the_rest_is_not(config, command, how):
    async with running(config) as (fake, bot):
        await fake.ask(ANN, HERE, command)
        keypad = await reply_to(await fake.press(ANN, fake.posts[-1], next(iter(fake.posts[-1].buttons))))
        for _ in range(2):  # the second absence must not forget the first
            await asyncio.sleep(40)
            await fake.say(9, HERE, "anyone for lunch?")
            await asyncio.sleep(1)
            await be_away(fake, bot, how, 200)
        await asyncio.sleep(40)
        await fake.slash(ANN, HERE, "answer", answer=right(hand_in(keypad.text)))
        await asyncio.sleep(2)
        assert await bot.query("SELECT result, seconds FROM hands") == [("solved", pytest.approx(122, abs=20))]


@in_virtual_time
async def test_a_day_on_which_discord_was_down_is_excused_from_streaks(config):
    async with running(config) as (fake, bot):
        settings = bot.store.servers[GUILD]
        first = settings.day(fake.now())
        await asyncio.sleep(1)
        bot.client.gateway.note_dropped(0)
        await asyncio.sleep(2 * 86400)
        await bot.client.on_shard_resumed(0)
        await asyncio.sleep(1)
        assert await bot.store.uptime.days_off(settings, settings.day(fake.now())) == {first + timedelta(1)}


@in_virtual_time
async def test_a_heartbeat_that_cannot_be_checked_suspends_the_clock_and_is_logged_once(config, caplog):
    async with running(config) as (fake, bot):
        await begin(fake, "typed")
        del bot.client.get_shard(0)._parent.ws._keep_alive._last_ack
        await asyncio.sleep(200)
        assert (await results(bot), caplog.text.count("Heartbeats cannot be checked")) == ([], 1)


@in_virtual_time
async def test_a_step_that_is_tapped_during_a_slow_commit_is_not_overwritten_by_it(config, monkeypatch):
    async with running(config) as (fake, bot):
        await fake.ask(ANN, HERE, "!race")
        hand, save = fake.posts[-1], bot.store.matches.save
        keypad = await reply_to(await fake.press(ANN, hand, "Keypad"))

        async def save_slowly(*arguments):
            await asyncio.sleep(2)
            await save(*arguments)

        monkeypatch.setattr(bot.store.matches, "save", save_slowly)
        for key in ("0", "+"):
            await fake.tap(ANN, keypad, key)
            await asyncio.sleep(0.5)
        await fake.say(9, HERE, wrong(hand_in(hand.text)))
        await asyncio.sleep(0.5)
        await fake.tap(ANN, keypad, "1")
        await asyncio.sleep(5)
        (active,) = bot.client.engine.registry
        assert (len(active.match.hand.steps_of(ANN)), set(active.match.hand.players)) == (1, {ANN, 9})

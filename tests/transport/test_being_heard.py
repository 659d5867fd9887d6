"""A timeout stands only if that player could have been heard, whether they type, tap, or play the daily."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from tests.support.loopback.fake_discord import GUILD
from tests.support.loopback.games import (
    ANN,
    DM,
    ELSEWHERE,
    SERVERS,
    Game,
    assert_a_fresh_clock_runs_out,
    begin,
    every_way,
    results,
)
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import chatter, reply_to, running, wait_until
from tests.support.playing import hand_in, right


@every_way
@pytest.mark.parametrize("in_dm", [False, True])
@in_virtual_time
async def test_an_answer_that_is_late_while_another_server_talks_counts(config, way, in_dm):
    async with running(config, servers=SERVERS) as (fake, bot), chatter(fake, ELSEWHERE, 2):
        fake.dms[DM] = ANN
        game = await begin(fake, way, DM if in_dm else HERE)
        answer = await game.prepare()
        await wait_until(fake, game.deadline - 1)
        fake.server_lag[None if in_dm else GUILD] = 4
        await answer()
        await asyncio.sleep(15)
        assert await results(bot) == ["solved"]


@in_virtual_time
async def test_a_hand_that_waited_in_the_queue_is_not_shown_after_its_game_was_stopped(config):
    async with running(config) as (fake, _):
        await fake.ask(ANN, HERE, "!play")
        fake.faults.extend([503] * 3)
        await fake.say(ANN, HERE, "!play")
        await asyncio.sleep(0.3)
        await fake.slash(ANN, HERE, "stop")
        await asyncio.sleep(30)
        assert "That game is over" in fake.posts[-1].text
        assert not hand_in(fake.posts[-1].text)


@in_virtual_time
async def test_a_late_slash_answer_counts_in_a_game_that_a_slash_command_began(config):
    async with running(config) as (fake, bot):
        shown = await reply_to(await fake.slash(ANN, HERE, "play"))
        await wait_until(fake, shown.at + 59)
        fake.server_lag[GUILD] = 4
        await fake.slash(ANN, HERE, "answer", answer=right(hand_in(shown.text)))
        await asyncio.sleep(15)
        assert await results(bot) == ["solved"]


@every_way
@in_virtual_time
async def test_a_hand_waits_for_its_unavailable_server_and_no_other_does(config, way):
    async with running(config, servers=SERVERS) as (fake, bot):
        game = await begin(fake, way)
        await fake.ask(7, ELSEWHERE, "!play")
        async with fake.server_outage(GUILD):
            assert "Time's up" in await fake.heard(ELSEWHERE, 63)
            await fake.ask(7, ELSEWHERE, "!forgetme")
            await fake.press(7, fake.posts[-1], next(iter(fake.posts[-1].buttons)))
            await asyncio.sleep(300)
        back_at = fake.now()
        await asyncio.sleep(8)
        await assert_a_fresh_clock_runs_out(fake, bot, game, back_at)


@every_way
@in_virtual_time
async def test_a_server_that_is_back_before_the_deadline_still_earns_a_fresh_clock(config, way):
    async with running(config) as (fake, bot):
        game = await begin(fake, way)
        async with fake.server_outage(GUILD, requests_fail=False):
            await asyncio.sleep(40)
        back_at = fake.now()
        await asyncio.sleep(8)
        await assert_a_fresh_clock_runs_out(fake, bot, game, back_at)


@asynccontextmanager
async def out_of_view(fake):
    await fake.permit(view_channel=False)
    yield
    await fake.permit(view_channel=True)


@pytest.mark.parametrize("fault", ["its server is unavailable", "View Channel is off"])
@in_virtual_time
async def test_an_answer_to_a_hand_that_appeared_during_a_fault_counts_once_that_ends(config, fault):
    async with running(config) as (fake, bot):
        game = await begin(fake, "typed")
        fake.before_reply = lambda _: asyncio.sleep(2)  # so the bot learns of the fault first, and then of its post
        await (await game.prepare())()
        await asyncio.sleep(1)
        async with out_of_view(fake) if "View" in fault else fake.server_outage(requests_fail=False):
            await asyncio.sleep(10)
            await (await game.prepare())()
            await asyncio.sleep(10)
        async with chatter(fake, HERE, 5):
            await asyncio.sleep(50)
        assert await results(bot) == ["solved", "solved"]


@in_virtual_time
async def test_a_game_that_begins_as_its_server_becomes_unavailable_gets_a_fresh_clock(config):
    async with running(config) as (fake, bot):
        await fake.say(ANN, HERE, "!play")
        async with fake.server_outage(requests_fail=False):
            await asyncio.sleep(40)
        back_at = fake.now()
        await asyncio.sleep(2)
        await assert_a_fresh_clock_runs_out(fake, bot, Game(fake, "typed", HERE), back_at)


@in_virtual_time
async def test_a_change_of_other_permissions_leaves_the_clock_alone(config):
    async with running(config) as (fake, _):
        deadline = (game := await begin(fake, "typed")).deadline
        await fake.permit(add_reactions=False)
        await asyncio.sleep(20)
        assert game.deadline == deadline


@every_way
@pytest.mark.parametrize("before_deadline", [30, 0.6])
@in_virtual_time
async def test_a_response_that_we_failed_to_give_stops_the_clock(config, way, before_deadline):
    async with running(config) as (fake, bot):
        game = await begin(fake, way)
        (active,) = bot.client.engine.registry
        await wait_until(fake, active.clock.deadline - before_deadline + 0.3)
        async with fake.api_outage(), chatter(fake, HERE, 0.1):
            await (fake.press(ANN, game.shown, "Keypad") if way == "typed" else game.tap(0))
            await asyncio.sleep(20)
        back_at = fake.now()
        if way == "daily":  # the token of a tap that was never answered is no use, so the hand waits for another
            await asyncio.sleep(600)
            back_at = fake.now()
            await game.tap(0)
        await asyncio.sleep(12)
        await assert_a_fresh_clock_runs_out(fake, bot, game, back_at)


@in_virtual_time
async def test_a_failed_response_stops_nobody_elses_clock(config):
    async with running(config) as (fake, bot):
        game = await begin(fake, "typed")
        async with fake.api_outage():
            await fake.slash(7, HERE, "top")
            await asyncio.sleep(5)
        await wait_until(fake, game.shown.at + 63)
        assert await results(bot) == ["timeout"]


@pytest.mark.parametrize(("command", "asker"), [("!play", ANN), ("!race", 7)])
@in_virtual_time
async def test_a_failed_response_about_something_else_stops_no_clock(config, command, asker):
    async with running(config) as (fake, bot):
        await fake.ask(ANN, HERE, command)
        await asyncio.sleep(1)
        (active,) = bot.client.engine.registry
        deadline, fake.server_lag[GUILD] = active.clock.deadline, 4
        late = await fake.slash(asker, HERE, "top")
        await asyncio.sleep(30)
        assert late.response is None
        assert active.clock.deadline == deadline


@pytest.mark.parametrize("how", ["/hint", "the daily's button"])
@in_virtual_time
async def test_a_failure_to_help_with_a_private_hand_or_to_show_it_again_stops_its_clock(config, how):
    async with running(config) as (fake, bot):
        await begin(fake, "daily")
        (active,) = bot.client.engine.registry
        offer = fake.posts[0]
        async with fake.api_outage():
            await (fake.slash(ANN, HERE, "hint") if how == "/hint" else fake.press(ANN, offer, *offer.buttons))
            await asyncio.sleep(5)
            assert active.clock.deadline is None


@in_virtual_time
async def test_deleting_a_question_twice_earns_no_fresh_clock(config, caplog):
    async with running(config) as (fake, bot):
        await (await (game := await begin(fake, "typed")).prepare())()
        await asyncio.sleep(1)
        (active,) = bot.client.engine.registry
        deadline, question = active.clock.deadline, await reply_to(await fake.press(ANN, game.shown, "Stop"))
        for _ in range(2):
            await fake.press(ANN, question, "Keep playing")
            await asyncio.sleep(1)
        await asyncio.sleep(20)
        assert sum(method == "DELETE" for method, _ in fake.requests) == 2
        assert active.clock.deadline == deadline
        assert caplog.records == []


@in_virtual_time
async def test_a_tap_on_a_keypad_that_has_just_been_deleted_earns_no_fresh_clock(config):
    async with running(config) as (fake, bot):
        game = await begin(fake, "keypad")
        (active,) = bot.client.engine.registry
        deadline = active.clock.deadline
        fake.callback_faults.append("the message is gone")
        await game.tap(0)
        await asyncio.sleep(20)
        assert not fake.callback_faults
        assert active.clock.deadline == deadline


@in_virtual_time
async def test_a_daily_that_cannot_be_shown_again_is_closed_at_last_and_not_used_up(config):
    async with running(config) as (fake, bot):
        await begin(fake, "daily")
        await bot.stop()
        await bot.start()
        await asyncio.sleep(4000)
        assert await bot.query("SELECT id FROM matches UNION SELECT id FROM results") == []


@every_way
@in_virtual_time
async def test_time_away_is_counted_from_the_last_thing_heard(config, way):
    async with running(replace(config, seconds=20)) as (fake, bot):
        game = await begin(fake, way)
        await fake.go_silent(15)
        back_at = fake.now()
        await asyncio.sleep(2)
        await assert_a_fresh_clock_runs_out(fake, bot, game, back_at, seconds=20)


@every_way
@in_virtual_time
async def test_an_answer_that_a_dead_connection_holds_long_past_the_deadline_counts(config, way):
    async with running(config) as (fake, bot):
        game = await begin(fake, way)
        answer = await game.prepare()
        await wait_until(fake, game.deadline - 3)
        fake.holding = True
        await answer()
        await fake.go_silent(50)
        await asyncio.sleep(5)
        assert await results(bot) == ["solved"]


@in_virtual_time
async def test_someone_who_typed_until_the_connection_died_and_then_pressed_a_button_loses_nothing(config):
    async with running(config) as (fake, bot):
        game = await begin(fake, "typed")
        fake.holding = True
        await fake.press(ANN, game.shown, "Keypad")
        await fake.go_silent(80)
        assert await results(bot) == []


@in_virtual_time
async def test_a_reconnection_in_the_blink_of_an_eye_changes_nothing(config):
    async with running(config) as (fake, _), chatter(fake, HERE):
        deadline = (game := await begin(fake, "typed")).deadline
        await asyncio.sleep(20)
        await fake.drop()
        await asyncio.sleep(20)
        assert game.deadline == deadline


@in_virtual_time
async def test_only_the_games_of_the_shard_that_was_away_get_a_fresh_clock(config):
    async with running(config, servers=SERVERS, shards=2) as (fake, _):
        games = [await begin(fake, "typed", channel) for channel in (HERE, ELSEWHERE)]
        deadlines = [game.deadline for game in games]
        await fake.go_silent(15, shard=1)
        await asyncio.sleep(2)
        assert [game.deadline for game in games] == [deadlines[0], pytest.approx(fake.now() + 58, abs=1)]


@pytest.mark.parametrize("way", ["typed", "keypad"])
@in_virtual_time
async def test_a_refused_history_read_neither_ends_the_game_nor_stops_its_timeouts(config, way):
    async with running(config) as (fake, bot):
        fake.unreadable.add(HERE)
        game = await begin(fake, way)
        await asyncio.sleep(140 if way == "typed" else 70)  # a refusal that comes as a surprise earns one fresh clock
        if way == "keypad":
            await game.tap("next")
            await asyncio.sleep(1)
        await (await game.prepare())()
        await asyncio.sleep(1)
        assert await results(bot) == ["timeout", "solved"]


@in_virtual_time
async def test_a_reading_that_began_before_the_deadline_is_not_trusted(config):
    async with running(config) as (fake, bot):
        await fake.ask(7, HERE, "!play")
        await asyncio.sleep(2)
        game = await begin(fake, "typed")
        answer, deadline = await game.prepare(), game.shown.at + 60
        fake.server_lag[GUILD] = 30
        await wait_until(fake, deadline - 4)
        fake.before_reply = lambda _: asyncio.sleep(4)  # to the reading for the first game
        await wait_until(fake, deadline - 0.5)
        await answer()
        await asyncio.sleep(10)
        assert sorted(await results(bot)) == ["solved", "timeout"]


@every_way
@pytest.mark.parametrize("noticed_after", [1, 100])
@in_virtual_time
async def test_a_game_that_the_computer_slept_on_for_a_night_is_closed_with_nothing_lost(config, way, noticed_after):
    async with running(config) as (fake, bot):
        game = await begin(fake, way)
        await wait_until(fake, game.deadline - 10)
        await fake.suspend(8 * 3600, noticed_after)
        await asyncio.sleep(30)
        assert bot.client.clock.now() == pytest.approx(fake.now(), abs=1.5)
        assert (await results(bot), await bot.query("SELECT * FROM matches")) == ([], [])


@every_way
@in_virtual_time
async def test_a_hand_that_the_computer_dozed_through_gets_a_fresh_clock(config, way):
    async with running(config) as (fake, bot):
        game = await begin(fake, way)
        await wait_until(fake, game.deadline - 10)
        await fake.suspend(120)
        await asyncio.sleep(2)
        await assert_a_fresh_clock_runs_out(fake, bot, game, fake.now() - 3)


@in_virtual_time
async def test_a_stored_time_is_kept_by_discords_clock_after_a_sleep_in_which_nobody_spoke(config):
    async with running(config) as (fake, bot):
        await fake.ask(ANN, HERE, "!challenge 1 2h")
        await asyncio.sleep(3500)
        assert bot.client.challenges.in_guild(GUILD)
        await fake.suspend(8 * 3600)
        await asyncio.sleep(70)
        assert not bot.client.challenges.in_guild(GUILD)

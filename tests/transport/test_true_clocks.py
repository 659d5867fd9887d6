"""Nobody loses a life, or gains a record, through our faults or Discord's."""

import asyncio
from dataclasses import replace
from random import Random

import pytest

from game import solve
from tests.support.loopback.fake_discord import GUILD
from tests.support.loopback.fake_players import Player, seated
from tests.support.loopback.virtual import HERE, THERE, in_virtual_time
from tests.support.loopback.whole import chatter, running, wait_until
from tests.support.playing import right

ANN = 1000
WON = "3 lives · Score **1**"


async def playing(fake, options=""):
    """Ann, and her first hand."""
    ann = Player(fake, ANN, HERE)
    return ann, await ann.ask(f"!play {options}")


@pytest.mark.parametrize("may_read", [True, False])
@pytest.mark.parametrize(("lag", "lag_begins"), [(5, 30), (5, 57), (10, 30)])
@in_virtual_time
async def test_an_answer_sent_in_time_counts_though_the_gateway_is_late(config, may_read, lag, lag_begins):
    async with running(config) as (fake, bot), chatter(fake, THERE):
        await fake.permit(read_message_history=may_read)
        ann, shown = await playing(fake)
        await wait_until(fake, shown.post.at + lag_begins)
        fake.gateway_lag = lag
        await wait_until(fake, shown.post.at + 59.5)
        assert WON in (await ann.ask(right(shown.hand))).text
        await asyncio.sleep(10)
        assert len(ann.parts) == 2
        assert await bot.query("SELECT seconds FROM hands") == [(pytest.approx(59.5, abs=0.02),)]


@pytest.mark.parametrize(
    ("may_read", "talk_every", "delay"), [(True, 1, 0), (True, 1000, 0), (False, 1, 0), (False, 1000, 5.5)]
)
@in_virtual_time
async def test_a_timeout_waits_only_where_nothing_shows_that_all_was_heard(config, may_read, talk_every, delay):
    async with running(config) as (fake, _), chatter(fake, THERE, talk_every):
        await fake.permit(read_message_history=may_read)
        ann, shown = await playing(fake)
        assert (await ann.read()).post.at == pytest.approx(shown.post.at + 61 + delay, abs=1.5)


@pytest.mark.parametrize("begins", [0.5, 4.5, 10])
@pytest.mark.parametrize("resumes", [True, False])
@in_virtual_time
async def test_a_hand_that_discord_was_down_for_gets_a_fresh_clock(config, begins, resumes):
    async with running(config) as (fake, bot):
        ann, shown = await playing(fake)
        await asyncio.sleep(begins)
        fake.resume_seconds = 55
        async with fake.outage():
            fake.gateway_down = not resumes  # after a connection has been refused, discord.py begins a new session
            await asyncio.sleep(55)
        again = await ann.read(30)
        assert (again.hand, fake.logins) == (shown.hand, 1 if resumes else 2)
        assert again.deadline == pytest.approx(again.post.at + 60, abs=1)
        await wait_until(fake, again.deadline - 1)
        assert WON in (await ann.ask(right(shown.hand))).text
        assert await bot.query("SELECT result, timed FROM hands") == [("solved", 0)]


@pytest.mark.parametrize(("text", "reply"), [("(3+4*", "cost nothing"), ("!hint", "💡")])
@pytest.mark.parametrize("delay", ["failed posts", "a global 429"])
@in_virtual_time
async def test_the_clock_waits_for_a_remark(config, text, reply, delay):
    async with running(config) as (fake, _):
        ann, shown = await playing(fake)
        await wait_until(fake, shown.post.at + 55)
        if delay == "failed posts":
            fake.faults.extend([503] * 5)
        else:
            fake.limits.ban(20)
        remark = await ann.ask(text)
        assert reply in remark.text
        assert remark.post.at > shown.deadline + 10
        assert ann.corrected(remark).deadline == pytest.approx(remark.post.at + 5, abs=1)
        await asyncio.sleep(4)
        await ann.say(right(shown.hand))
        await asyncio.sleep(10)
        assert WON in ann.parts[-1].text


@in_virtual_time
async def test_the_clock_waits_for_the_answer_to_a_hint_that_was_found_by_reading_the_channel(config):
    async with running(config) as (fake, bot):
        ann, shown = await playing(fake)
        await wait_until(fake, shown.post.at + 55)
        fake.server_lag[GUILD] = 30
        fake.faults.extend([503] * 4)
        await ann.ask("!hint")
        assert await bot.query("SELECT result FROM hands") == []


@in_virtual_time
async def test_a_channel_is_not_read_over_and_over_while_a_remark_is_owed_past_the_deadline(config):
    async with running(config) as (fake, bot):
        ann, shown = await playing(fake)
        await wait_until(fake, shown.post.at + 55)
        fake.faults.extend([503] * 12)
        remark = await ann.ask("!hint")
        assert remark.post.at > shown.deadline + 60
        assert (
            fake.requests.count(("GET", f"channels/{HERE}/messages")) <= 2
        )  # before a retry that its nonce no longer guards
        await asyncio.sleep(10)
        assert await bot.query("SELECT result FROM hands") == [("timeout",)]


@in_virtual_time
async def test_an_answer_is_found_far_down_a_channel_when_the_gateway_stalls(config):
    async with running(config) as (fake, _):
        ann, shown = await playing(fake)
        fake.holding = True
        for _ in range(250):
            await fake.say(9, HERE, "anyone for lunch?")
        await asyncio.sleep(30)
        assert WON in (await ann.ask(right(shown.hand))).text
        await fake.release()
        await asyncio.sleep(10)
        assert len(ann.parts) == 2


@in_virtual_time
async def test_an_edit_sent_in_time_is_found_when_the_gateway_stalls(config):
    async with running(config) as (fake, _):
        ann, shown = await playing(fake)
        typo = await fake.say(ANN, HERE, "(" + right(shown.hand))
        assert "cost nothing" in (await ann.read()).text
        fake.holding = True
        await wait_until(fake, shown.post.at + 57)
        await fake.edit(typo, right(shown.hand))
        assert WON in (await ann.read()).text
        await fake.release()
        await asyncio.sleep(10)
        assert len(ann.parts) == 3


@pytest.mark.parametrize("offset", [-30, 30])
@in_virtual_time
async def test_the_very_first_deadline_needs_no_correction(config, offset):
    async with running(config, clock_offset=offset) as (fake, _):
        _, shown = await playing(fake)
        await asyncio.sleep(5)
        assert (shown.deadline, fake.edits) == (pytest.approx(shown.post.at + 60, abs=2), [])


@pytest.mark.parametrize("offset", [-30, 0, 30])
@pytest.mark.parametrize("how", ["typed", "slash"])
@in_virtual_time
async def test_a_hand_ends_when_it_says_whatever_the_computers_clock_reads(config, offset, how):
    async with running(config) as (fake, bot):
        fake.clock_offset = offset  # only now, so that logging in has not given it away
        ann = Player(fake, ANN, HERE)
        if how == "typed":
            await ann.say("!play")
        else:
            await fake.slash(ANN, HERE, "play", locale="en-US")
        shown = await ann.read()
        await asyncio.sleep(1)
        deadline = ann.corrected(shown).deadline
        assert deadline == pytest.approx(shown.post.at + 60, abs=1)
        second = await ann.read()
        assert "Time's up" in second.text
        delay = 5.5 if how == "slash" else 0  # for a late interaction
        assert second.post.at == pytest.approx(deadline + 1 + delay, abs=2)
        assert second.deadline == pytest.approx(second.post.at + 60, abs=1)
        await asyncio.sleep(5)
        await ann.ask(right(second.hand))
        assert await bot.query("SELECT round(seconds, 1) FROM hands WHERE result = 'solved'") == [(5,)]
        assert await bot.query("SELECT seconds FROM hands") == [
            (pytest.approx(61.5 + delay, abs=1.5),),
            (pytest.approx(5, abs=0.02),),
        ]


@in_virtual_time
async def test_an_answer_sent_before_the_first_hand_appears_costs_nothing(config):
    async with running(config) as (fake, _):
        ann = Player(fake, ANN, HERE)
        fake.faults.extend([503, 503])
        await ann.say("!play")
        await asyncio.sleep(1)
        shown = await ann.ask("13+13+13+12")
        await asyncio.sleep(5)
        assert WON in (await ann.ask(right(shown.hand))).text


@in_virtual_time
async def test_none_a_second_after_its_hand_timed_out_costs_nothing(config):
    async with running(replace(config, lives=99)) as (fake, bot):
        ann, _ = await playing(fake, "classic")
        while not solve((await ann.read()).hand):
            pass  # until "none" would be wrong for the new hand
        await asyncio.sleep(1)
        await ann.say("none")
        await asyncio.sleep(5)
        assert await bot.query("SELECT DISTINCT result FROM hands") == [("timeout",)]


@in_virtual_time
async def test_a_time_that_spans_a_restart_is_no_record(config):
    async with running(config) as (fake, bot):
        ann, first = await playing(fake)
        await asyncio.sleep(9)
        second = await ann.ask(right(first.hand))
        await asyncio.sleep(50)
        await bot.stop()
        await bot.start()
        assert (await ann.read()).hand == second.hand
        await asyncio.sleep(1)
        await ann.ask(right(second.hand))
        await ann.ask("!stop")
        assert await bot.query("SELECT score, fastest FROM careers") == [(2, pytest.approx(9, abs=0.02))]
        assert await bot.query("SELECT timed FROM hands WHERE result = 'solved'") == [(1,), (0,)]


@pytest.mark.parametrize(("cause", "unheard"), [("kick", False), ("kick", True), ("permission", False)])
@in_virtual_time
async def test_a_game_that_the_bot_is_shut_out_of_adds_no_miss(config, cause, unheard):
    async with running(config) as (fake, bot):
        ann, shown = await playing(fake)
        await ann.ask(right(shown.hand))
        await asyncio.sleep(5)
        fake.holding = unheard
        if cause == "kick":
            await fake.kick()
        else:
            await fake.permit(send_messages=False)
        await asyncio.sleep(90)
        assert await bot.query("SELECT score, misses FROM results") == [(1, 0)]
        assert await bot.query("SELECT result FROM hands") == [("solved",)]
        assert await bot.query("SELECT * FROM reviews") == []


async def suffer(fake, fault, seconds):
    match fault:
        case "lag":
            fake.gateway_lag = seconds / 4
            await asyncio.sleep(30)
            fake.gateway_lag = 0
        case "stall":
            fake.holding = True
            await asyncio.sleep(seconds)
            await fake.release()
        case "global 429":
            fake.limits.ban(seconds)
        case "failed posts":
            fake.faults.extend([503, "reset", 500, "reset after posting"])
        case "drop":
            fake.resume_seconds = seconds / 4
            await fake.drop()
        case "new session":
            await fake.invalidate()
        case "outage":
            async with fake.outage():
                await asyncio.sleep(seconds)


@pytest.mark.parametrize("seed", range(3))
@in_virtual_time
async def test_last_moment_answers_count_through_one_fault_after_another(config, seed):
    async def play(player):
        await player.say("!play")
        while True:
            part = await player.read()
            if part.hand:
                await wait_until(fake, part.post.at + 1)
                await wait_until(fake, player.corrected(part).deadline - rng.uniform(1, 3))
                is_latest = part is [each for each in player.parts if each.hand][-1]
                if is_latest and not fake.down:
                    await player.say(right(part.hand))

    rng = Random(seed)
    faults = ["lag", "stall", "global 429", "failed posts", "drop", "new session", "outage"]
    async with running(replace(config, seconds=25), clock_offset=30 * (seed - 1)) as (fake, bot):
        players = [*seated(fake, 5, HERE), Player(fake, 2000, THERE)]
        games = [asyncio.create_task(play(player)) for player in players]
        for fault in rng.sample(faults, len(faults)):
            await asyncio.sleep(rng.uniform(15, 30))
            await suffer(fake, fault, rng.uniform(1, 40))
        await asyncio.sleep(90)
        for game in games:
            game.cancel()
        assert await bot.query("SELECT DISTINCT result FROM hands") == [("solved",)]
        assert all(player.parts[-1].post.at > fake.now() - 30 for player in players)

"""Challenges through an outage, a sleeping host and a slow deal."""

import asyncio
from dataclasses import replace
from unittest.mock import patch

from bot.cogs.challenges.offers import offer_post
from bot.engine.active_game import UnreachableError
from bot.storage.database import StorageError
from bot.words import Translator
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running, wait_until
from tests.support.playing import hand_in, right

HOUR = 3600


def closing_posts(fake):
    return [post for post in fake.posts if "is over" in post.text]


@in_virtual_time
async def test_results_that_fall_due_in_a_long_outage_come_after_it(config):
    async with running(config) as (fake, bot):
        await fake.ask(7, HERE, "!challenge 1 1m")
        async with fake.api_outage():
            await asyncio.sleep(20 * 60)
            assert await bot.query("SELECT closed, posted FROM challenges") == [(1, 0)]
        await asyncio.sleep(180)
        assert (len(closing_posts(fake)), await bot.query("SELECT posted FROM challenges")) == (1, [(1,)])


@in_virtual_time
async def test_the_daily_post_comes_soon_after_a_long_outage(config):
    async with running(config) as (fake, _):
        fake.managers.add(7)
        await fake.ask(7, HERE, f"!settings daily <#{HERE}>")
        async with fake.api_outage():
            await asyncio.sleep(20 * 60)
        assert len(fake.posts) == 1
        await asyncio.sleep(180)
        assert ["Daily puzzle ·" in post.text for post in fake.posts] == [False, True]


@in_virtual_time
async def test_after_a_nights_sleep_a_challenge_takes_nobody_and_closes(config):
    async with running(config) as (fake, _):
        await fake.ask(7, HERE, "!challenge 1 2h")
        fake.slept += 24 * HOUR
        assert "has closed" in (await reply_to(await fake.press(8, fake.posts[0], "Play"))).text
        await asyncio.sleep(65)
        assert len(closing_posts(fake)) == 1


@in_virtual_time
async def test_two_rematches_that_are_dealt_at_once_open_one_duel(config, monkeypatch):
    async def slow_thread(_executor, job):
        await asyncio.sleep(1)
        return job()

    async with running(config) as (fake, bot):
        monkeypatch.setattr(asyncio.get_running_loop(), "run_in_executor", slow_thread)
        await fake.say(7, HERE, "!duel <@8> 11 1m")
        await asyncio.sleep(70)
        (result,) = closing_posts(fake)
        presses = [await fake.press(player, result, "Rematch") for player in (7, 8)]
        await asyncio.sleep(5)
        monkeypatch.undo()
        assert await bot.query("SELECT count(*) FROM challenges WHERE NOT closed") == [(1,)]
        assert sum("already have a duel" in press.replies[-1].text for press in presses) == 1


@in_virtual_time
async def test_standings_are_posted_once_however_often_the_button_is_pressed(config):
    async with running(config) as (fake, _):
        await fake.ask(7, HERE, '!challenge 1 "Week 1"')
        (offer,) = fake.posts
        hand = hand_in((await reply_to(await fake.press(8, offer, "Play"))).text)
        await fake.slash(8, HERE, "answer", answer=right(hand))
        await asyncio.sleep(1)
        panel = await reply_to(await fake.press(7, offer, "Manage"))
        question = await reply_to(await fake.press(7, panel, "Standings"))
        await asyncio.gather(*(fake.press(7, question, "Post them") for _ in range(2)))
        await asyncio.sleep(10)
        assert sum(post.text.count("🏆") for post in fake.posts if post.id != question.id) == 1


@in_virtual_time
async def test_being_forgotten_while_posts_wait_holds_up_no_challenge(config):
    async def slow_post(channel, *arguments, **options):
        await asyncio.sleep(600 if channel == HERE else 0)
        return await post(channel, *arguments, **options)

    async with running(config) as (fake, bot):
        await fake.ask(8, HERE + 1, "!challenge 1")
        await fake.ask(7, HERE + 1, "!forgetme")
        question, post = fake.posts[-1], bot.client.outbox.post
        bot.client.outbox.post = slow_post
        for typed in ("!play", "!challenge 1"):
            await fake.say(7, HERE, typed)
        await asyncio.sleep(1)
        await fake.press(7, question, "Forget me")
        await asyncio.sleep(1)
        await fake.say(8, HERE + 1, "!challenge close")
        await asyncio.sleep(3)
        assert (len(closing_posts(fake)), await bot.query("SELECT id FROM matches")) == (1, [])


@in_virtual_time
async def test_one_persons_six_big_requests_hold_nobody_else_up(config, monkeypatch):
    async def slow_thread(_executor, job):
        jobs.append(job)
        await asyncio.sleep(14)
        return job()

    jobs, expected = [], ("on its way", "still working", "2 hands", "50 hands")
    async with running(config) as (fake, _):
        monkeypatch.setattr(asyncio.get_running_loop(), "run_in_executor", slow_thread)
        began = fake.now()
        await fake.say(7, HERE, "!challenge 50")
        await asyncio.sleep(1)
        for _ in range(5):
            await fake.say(7, HERE, "!challenge 50 five hard")
        await fake.say(8, HERE + 1, "!challenge 2")
        await asyncio.sleep(20)
        monkeypatch.undo()
        waits = {words: post.at - began for post in fake.posts for words in expected if words in post.text}
        assert (len(jobs), set(waits)) == (1, set(expected))
        assert waits["on its way"] < 1 < waits["2 hands"] < 2


async def answer(fake, player, keypad):
    typed = right(hand_in(keypad.text))
    return await reply_to(await fake.slash(player, HERE, "answer", locale="en-US", answer=typed))


@in_virtual_time
async def test_when_a_closing_is_saved_late_no_later_move_or_second_counts(config):
    async with running(config) as (fake, bot):
        await fake.ask(7, HERE, "!duel <@8> 2 1m")
        (offer,) = fake.posts
        await answer(fake, 7, await reply_to(await fake.press(7, offer, "Play")))
        await asyncio.sleep(10)
        second_hand = await answer(fake, 8, await reply_to(await fake.press(8, offer, "Play")))
        full = StorageError("disk_full", path="", reason="full")
        with patch.object(bot.store.challenges, "amend", side_effect=full):
            await wait_until(fake, offer.at + 84)
        assert "has closed" in (await answer(fake, 8, second_hand)).text
        await asyncio.sleep(60)
        assert await bot.query("SELECT player, score, spent < 60 FROM results ORDER BY player") == [
            (7, 1, True),
            (8, 1, True),
        ]


@in_virtual_time
async def test_a_challenge_whose_button_was_pressed_stays_though_its_post_seemed_to_fail(config):
    async def slow_to_fail():
        await asyncio.sleep(120)
        raise UnreachableError

    async with running(config) as (fake, bot):
        await fake.ask(7, HERE, '!challenge 1 1h "Week 5"')
        (model,) = bot.client.challenges
        homework = replace(model, id="slow")
        setting = asyncio.create_task(bot.client.challenge_service.create(homework, slow_to_fail))
        await bot.client.outbox.post(HERE, offer_post(Translator(), homework, homework.deadlines[0]))
        post = fake.posts[-1]
        keypad = await reply_to(await fake.press(8, post, "Play"))
        await setting
        await answer(fake, 8, keypad)
        assert "✅" in (await reply_to(await fake.press(7, post, "Manage"))).text

"""The real process, over sockets, while things go wrong."""

import asyncio
import signal
import sqlite3
from contextlib import closing
from random import Random

import pytest

from tests.support.harness import Bot, command, until
from tests.support.kills import play_through_kills
from tests.support.playing import hand_in, right, wrong

ANN, HERE = 7, 100


async def test_it_starts_stops_and_resumes(bot, discord):
    await bot.start(PICTURES="on")
    hand = hand_in(await discord.ask(ANN, HERE, "!play"))
    hand = hand_in(await discord.ask(ANN, HERE, right(hand)))
    assert await bot.exit_code(signal.SIGINT) == 0
    assert "oauth2/authorize?client_id=24&scope=bot+applications.commands&permissions=" in bot.log
    assert str(bot.folder / "TopList.txt") in bot.log
    await bot.start()
    resumed = await discord.heard(HERE)
    assert hand_in(resumed) == hand
    assert "3 lives · Score **1**" in resumed


async def test_stopping_in_the_middle_of_a_send_is_clean(bot, discord):
    await bot.start()
    discord.before_reply = lambda _: asyncio.sleep(5)
    await discord.ask(ANN, HERE, "!play")
    assert await bot.exit_code(signal.SIGTERM) == 0
    assert "WARNING" not in bot.log
    assert len(bot.query("SELECT * FROM matches")) == 1


async def test_a_game_whose_channel_has_gone_is_recorded_at_start(bot, discord):
    await bot.start()
    await discord.ask(ANN, HERE, right(hand_in(await discord.ask(ANN, HERE, "!play"))))
    await bot.kill()
    discord.channels = [HERE + 1]
    await bot.start()
    await until(lambda: bot.toplist() == [("user7", 1)])
    assert bot.query("SELECT * FROM matches") == []


async def test_kills_lose_and_double_nothing(bot):
    assert await play_through_kills(bot, 5, Random(24)) > 0


async def test_a_refused_token_gets_one_explanation(bot):
    await bot.start(wait=False, DISCORD_TOKEN="wrong")
    assert await bot.exit_code() == 1
    assert bot.log.count("refused the token") == 1


@pytest.mark.parametrize("part", ["down", "gateway_down"])
async def test_it_waits_for_discord_to_come_back(bot, discord, part):
    setattr(discord, part, True)
    await bot.start(wait=False)
    await until(lambda: discord.requests.count(("GET", "users/@me" if part == "down" else "the gateway")))
    await asyncio.sleep(0.1)
    setattr(discord, part, False)
    await until(discord.identified.is_set)
    assert hand_in(await discord.ask(ANN, HERE, "!play"))
    assert bot.log.count("Cannot reach Discord") == 1


async def test_it_runs_without_the_message_content_intent(bot, discord):
    discord.content_intent = False
    await bot.start()
    assert "tap, or mention me" in await discord.ask(ANN, HERE, "<@24> play")
    assert "Message Content Intent" in bot.log


async def test_it_shares_its_files_with_a_terminal_and_a_backup_but_not_a_second_bot(bot, discord):
    await bot.start()
    async with Bot(discord, bot.folder) as second:
        await second.start(wait=False)
        assert await second.exit_code() == 1
        assert "already running" in second.log
    await discord.ask(ANN, HERE, "!play")
    games = (asyncio.to_thread(command, bot.folder, "play", typed="stop\n") for _ in range(2))
    await asyncio.gather(*games, discord.ask(ANN, HERE, "!stop"))
    assert (await asyncio.to_thread(command, bot.folder, "backup", "copy.db")).returncode == 0
    with closing(sqlite3.connect(bot.folder / "copy.db")) as copy:
        results = copy.execute("SELECT name, score FROM results ORDER BY id").fetchall()
    assert sorted(results) == [("ann", 0), ("ann", 0), ("user7", 0)]
    assert bot.toplist() == results
    (bot.folder / "TopList.txt").write_text("")
    await until(lambda: bot.toplist() == results)


async def test_events_that_repeat_overtake_or_collide(bot, discord):
    await bot.start()
    await discord.say(ANN, HERE, "!play", times=2)
    hand = hand_in(await discord.heard(HERE))

    async def answer_at_once(post):
        await discord.say(ANN, HERE, right(hand_in(post)))
        await asyncio.sleep(0.1)

    discord.before_reply = answer_at_once
    await discord.say(ANN, HERE, right(hand), times=2)
    assert "Score **1**" in await discord.heard(HERE)
    assert "3 lives · Score **2**" in await discord.heard(HERE)
    assert "# Score 2" in await discord.ask(ANN, HERE, "!stop")

    hand = hand_in(await discord.ask(ANN, HERE, "!race 1"))
    await discord.say(ANN, HERE, wrong(hand))
    answer = right(hand)
    for user in range(30, 50):
        await discord.say(user, HERE, answer)
    assert "**user30** scores" in await discord.heard(HERE)
    assert "user30" in await discord.ask(ANN, HERE, "!top race")
    scores = "SELECT name, score FROM results WHERE mode = 'race'"
    beaten = [(f"user{user}", 0) for user in (ANN, *range(31, 50))]
    await until(lambda: sorted(bot.query(scores)) == sorted([("user30", 1), *beaten]))


async def test_a_failed_send_is_retried_once_posted_and_the_clock_waits_for_it(bot, discord):
    await bot.start(ANSWER_SECONDS="2")
    post = await discord.ask(ANN, HERE, "!play")
    for score, faults in enumerate([[503, "reset", 500], ["reset after posting"], [429], []], 1):
        discord.faults.extend(faults)
        post = await discord.ask(ANN, HERE, right(hand_in(post)))
        assert f"3 lives · Score **{score}**" in post


@pytest.mark.parametrize("fault", ["silence", "drop", "invalidate"])
async def test_an_answer_held_up_by_the_gateway_is_not_timed_out(bot, discord, fault):
    await bot.start(ANSWER_SECONDS="1")
    await until(lambda: "Ready" in bot.log)
    hand = hand_in(await discord.ask(ANN, HERE, "!play"))
    discord.holding, discord.resume_seconds = True, 1.5
    await discord.say(ANN, HERE, right(hand))
    if fault != "silence":
        await getattr(discord, fault)()
    assert "3 lives · Score **1**" in await discord.heard(HERE)


async def test_a_slow_interaction_is_acknowledged_first_and_speaks_the_askers_language(bot, discord):
    await bot.start()
    with closing(sqlite3.connect(bot.folder / "twentyfour.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        await discord.slash(ANN, HERE, "play")
        assert (await asyncio.wait_for(discord.acknowledged.get(), 8))["type"] == 5
    assert "3 条命" in await discord.heard(HERE)


async def test_what_was_sent_before_a_hand_appeared_costs_no_life_on_it(bot, discord):
    await bot.start()
    await discord.ask(ANN, HERE, "!play")
    discord.holding = True
    for text in ("13+13+13+12", "13+13+13+12", "!skip"):
        await discord.say(ANN, HERE, text)
    for _ in range(3):
        await discord.release(1)
        await asyncio.sleep(0.2)
    await discord.release()
    assert "2 lives" in await discord.heard(HERE)
    assert "already over" in await discord.heard(HERE)
    assert "That hand is over" in await discord.heard(HERE)
    assert "2 lives" in await discord.ask(ANN, HERE, "!play")

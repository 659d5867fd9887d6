"""The real process under load, against a loopback Discord with no limits."""

import asyncio
import gc
import os
import time
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from random import Random
from statistics import median, quantiles

from tests.support.harness import Bot
from tests.support.kills import play_through_kills
from tests.support.loopback.fake_discord import FakeDiscord
from tests.support.playing import hand_in, right

CHANNELS = range(100, 300)  # each with one player, who has its number
answer_to = cache(right)


@asynccontextmanager
async def running(folder, module="bot", **settings):
    folder.mkdir(exist_ok=True)
    settings |= {"ANSWER_SECONDS": "3600", "REQUESTS_PER_SECOND": "1000000"}
    async with FakeDiscord(CHANNELS) as discord, Bot(discord, folder, module, **settings) as bot:
        await bot.start()
        await asyncio.sleep(2.5)  # until discord.py stops waiting for more servers
        gc.disable()  # this process's own pauses would be counted against the bot
        yield bot
        gc.enable()


def cpu_seconds(bot):
    fields = Path(f"/proc/{bot.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(bot):
    return int(Path(f"/proc/{bot.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def everyone(bot, text):
    replies = await asyncio.gather(*(bot.discord.ask(channel, channel, text) for channel in CHANNELS))
    return dict(zip(CHANNELS, replies, strict=True))


async def answer(bot, posts, channel):
    hand = hand_in(posts[channel])
    posts[channel] = await bot.discord.ask(channel, channel, answer_to(hand) if hand else "8*3*(13-12)")
    assert not hand or "Correct" in posts[channel]


async def answer_flat_out(bot, posts, each):
    async def play(channel):
        for _ in range(each):
            await answer(bot, posts, channel)

    await asyncio.gather(*map(play, CHANNELS))


async def throughput(folder):
    """200 players answering as fast as they are answered, pictures off, beside a bot that only echoes"""
    each, rates = 50, {"bot": [], "tests.benchmarks.echo": []}
    for turn in range(3):
        for module, measured in rates.items():
            async with running(folder / f"{module}{turn}", module) as bot:
                posts = await everyone(bot, "!play")
                began, cpu, requests = time.perf_counter(), cpu_seconds(bot), len(bot.discord.requests)
                await answer_flat_out(bot, posts, each)
                count = each * len(CHANNELS)
                measured.append(count / (time.perf_counter() - began))
                print(
                    f"  {module}: {measured[-1]:.0f} a second, {(cpu_seconds(bot) - cpu) / count * 1e6:.0f} µs of CPU "
                    f"and {(len(bot.discord.requests) - requests) / count:.2f} requests each"
                )
    ours, echo = map(median, rates.values())
    print(f"  medians: {ours:.0f} against {echo:.0f}, a ratio of {ours / echo:.2f}")


async def latency(folder):
    """message in to reply out at 50 answers a second, pictures on"""

    async def timed(channel):
        began = time.perf_counter()
        await answer(bot, posts, channel)
        return (time.perf_counter() - began) * 1000

    async def measure(name):
        answers, began = [], time.perf_counter()
        for number in range(1500):
            await asyncio.sleep(began + number / 50 - time.perf_counter())
            answers.append(asyncio.create_task(timed(CHANNELS[number % len(CHANNELS)])))
        marks = quantiles(await asyncio.gather(*answers), n=100)
        print(f"  {name}: median {marks[49]:.1f} ms, p99 {marks[98]:.1f} ms")

    async def spam():
        rng = Random(24)
        while True:
            await bot.discord.say(1, 99, f"!solve {' '.join(map(str, rng.sample(range(1, 14), 6)))}")
            await asyncio.sleep(0.1)

    async with running(folder, PICTURES="on") as bot:
        posts = await everyone(bot, "!play")
        await measure("on their own")
        bot.discord.channels = [99, *CHANNELS]
        spammer = asyncio.create_task(spam())
        await measure("while someone sends ten six-card puzzles a second")
        spammer.cancel()


async def open_games(folder):
    """an unrelated message, and memory, with 10 and with 10,000 open games"""

    async def open_for(bot, players):
        for first in range(0, len(players), len(CHANNELS)):
            registry = zip(players[first:], CHANNELS, strict=False)
            await asyncio.gather(*(bot.discord.ask(player, channel, "!play") for player, channel in registry))

    async def cost(bot, turn, count=20_000):
        cpu = cpu_seconds(bot)
        for number in range(count):
            await bot.discord.say(1, CHANNELS[number % len(CHANNELS)], "see you at 10:30")
        await bot.discord.ask(30 + turn, CHANNELS[0], "!help")
        return (cpu_seconds(bot) - cpu) / count * 1e6

    async with running(folder / "few", PICTURES="on") as few, running(folder / "many", PICTURES="on") as many:
        await open_for(few, range(1000, 1010))
        await open_for(many, range(1000, 11_000))
        print(f"  memory: {megabytes(few):.0f} MB with 10, {megabytes(many):.0f} MB with 10,000")
        small, large = map(
            median, zip(*[(await cost(few, turn), await cost(many, turn)) for turn in range(7)], strict=True)
        )
        print(
            f"  CPU for a message: {small:.1f} µs with 10, {large:.1f} µs with 10,000, a ratio of {large / small:.2f}"
        )


async def endurance(folder):
    """memory over 100,000 hands"""
    async with running(folder) as bot:
        for part in range(1, 11):
            await answer_flat_out(bot, await everyone(bot, "!play"), 50)
            await everyone(bot, "!stop")
            print(f"  {part * 10_000:>7,} hands: {megabytes(bot):.1f} MB")


async def kills(folder):
    """kill -9 at 200 random moments while ten people play"""

    def progress(done):
        if done % 20 == 0:
            print(f"  {done} kills")

    async with FakeDiscord() as discord, Bot(discord, folder) as bot:
        results = await play_through_kills(bot, 200, Random(24), progress)
        print(f"  {results} results, none lost or doubled; {len(list(folder.glob('*.kept-*')))} files kept aside")

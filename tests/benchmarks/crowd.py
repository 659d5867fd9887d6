"""The real process, in real time, against a loopback Discord with Discord's limits and 100 ms there and back."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import pairwise
from statistics import median, quantiles

from bot.storage.database import open_database
from tests.support.harness import Bot, until
from tests.support.loopback.fake_discord import FakeDiscord
from tests.support.loopback.fake_players import Player, play_beside_a_spammer, seated
from tests.support.playing import right

HERE, ANN = 100, 1000
_DAY = 24 * 3600


@asynccontextmanager
async def running(folder, *, servers=None, clock_offset=0, **settings):
    folder.mkdir(exist_ok=True)
    async with (
        FakeDiscord(servers=servers, limits=True) as discord,
        Bot(discord, folder, PICTURES="on", **settings) as bot,
    ):
        discord.latency, discord.clock_offset = 0.1, clock_offset
        await bot.start()
        await until(lambda: any(method == "PUT" for method, _ in discord.requests))  # the slash commands' upload
        discord.requests.clear()
        yield discord, bot
        assert "Traceback" not in bot.log, bot.log


def spread(seconds):
    p95 = quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {median(seconds):.2f} s, p95 {p95:.2f} s, worst {max(seconds):.2f} s, of {len(seconds)}"


async def _one_channel(folder, games):
    async with running(folder) as (discord, _):
        turns = await play_beside_a_spammer(seated(discord, games, HERE), 120)
        waits = spread([turn.wait for turn in turns])
        print(f"  {games} games in a channel, answer to next hand: {waits}; {discord.limits.refused} 429s")


async def classroom(folder):
    """25 typed solo games in one channel, beside someone who spams !solve"""
    await _one_channel(folder, 25)


async def lecture_hall(folder):
    """100 typed solo games in one channel, beside someone who spams !solve"""
    await _one_channel(folder, 100)


async def alone(folder):
    """one player alone in a channel"""
    async with running(folder, LIVES="99") as (discord, _):
        ann = Player(discord, ANN, HERE)
        await ann.keep_playing(60, thinking=(1.5, 5))
        each = (len(discord.requests) - 1) / len(ann.turns)  # but for the first hand
        waits = spread([turn.wait for turn in ann.turns])
        print(f"  alone, answer to next hand: {waits}, of which 0.10 s is the network; {each:.2f} requests an answer")


async def deadlines(folder):
    """the deadline shown against the true one, for 25 games in a channel, with the host's clock 30 s fast"""
    async with running(folder, clock_offset=-30, ANSWER_SECONDS="12", LIVES="99") as (discord, bot):
        players = seated(discord, 25, HERE)
        await play_beside_a_spammer(players, 60)
        ended, told = [], []
        for player in players:
            for shown, verdict in pairwise(player.parts):
                if shown.hand and "Time's up" in verdict.text:
                    deadline = player.corrected(shown).deadline
                    moments = bot.query(f"SELECT time FROM hands WHERE player = {player.number} AND result = 'timeout'")
                    ended.append(min(abs(moment - deadline) for (moment,) in moments))
                    told.append(abs(verdict.post.at - deadline))
        print(f"  deadline shown, against the timeout: {spread(ended)}; against its post: {spread(told)}")


async def answer_times(folder):
    """the time recorded against the true one, for 25 games in a channel, with the gateway 2 s late"""
    async with running(folder, clock_offset=30, LIVES="99") as (discord, bot):
        discord.gateway_lag = 2
        players, errors = seated(discord, 25, HERE), []
        await play_beside_a_spammer(players, 60)
        for player in players:
            recorded = bot.query(f"SELECT seconds FROM hands WHERE player = {player.number} ORDER BY id")
            errors += [abs(seconds - turn.thought) for (seconds,), turn in zip(recorded, player.turns, strict=True)]
        print(f"  an answer's recorded time, against the true one: {spread(errors)}")


async def midnight(folder):
    """1,500 daily posts at midnight, while someone plays"""
    servers = {(2 << 40) + channel: [channel] for channel in range(10_000, 11_500)}
    folder.mkdir(exist_ok=True)
    async with open_database(folder / "twentyfour.db") as database, database.transaction() as connection:
        rows = [(server, json.dumps({"daily": channel})) for server, (channel,) in servers.items()]
        await connection.executemany("INSERT INTO servers VALUES (?, ?)", rows)
    async with running(folder, servers=servers, LIVES="99") as (discord, _):

        def dailies():
            return [post for post in discord.posts if post.channel != HERE]

        discord.clock_offset = _DAY - discord.now() % _DAY - 30
        ann = Player(discord, ANN, HERE)
        await ann.keep_playing(120, thinking=(1.5, 3))
        await until(lambda: len(dailies()) >= len(servers), 120)
        first, last = dailies()[0].at, dailies()[-1].at
        waits = spread([turn.wait for turn in ann.turns if first < turn.answered_at < last])
        print(
            f"  {len(dailies()):,} daily posts in {last - first:.0f} s: {discord.limits.refused} 429s; "
            f"a player's wait meanwhile: {waits}"
        )


async def global_429(folder):
    """speaking again after a global 429 of 65 s"""
    async with running(folder) as (discord, _):
        ann = Player(discord, ANN, HERE)
        shown = await ann.ask("!play")
        discord.limits.ban(65)
        ends = discord.now() + 65
        verdict = await ann.ask(right(shown.hand))
        assert "3 lives · Score **1**" in verdict.text
        print(f"  after a global 429 of 65 s: speaks in {verdict.post.at - ends:.2f} s; {discord.limits.refused} 429s")


async def outage(folder):
    """back after an outage of two minutes"""
    async with running(folder) as (discord, _):
        ann = Player(discord, ANN, HERE)
        shown = await ann.ask("!play")
        async with discord.outage():
            await asyncio.sleep(120)
        ended = discord.now()
        while discord.gateway[HERE + 1].empty():  # what is said before the new session begins never arrives
            await discord.say(ANN + 1, HERE + 1, "!help")
            await asyncio.sleep(0.25)
        answers = discord.now() - ended
        again = await ann.read()
        assert again.hand == shown.hand
        assert "3 lives" in again.text
        resumes = again.post.at - ended
        print(f"  after an outage of 120 s: answers in {answers:.1f} s, and shows the open hand in {resumes:.1f} s")


ROWS = (outage, midnight, lecture_hall, classroom, global_429, deadlines, answer_times, alone)


async def crowd(folder):
    """under Discord's limits: full channels, true clocks, midnight, a global 429 and an outage, side by side"""
    async with asyncio.TaskGroup() as rows:
        for row in ROWS:
            rows.create_task(row(folder / row.__name__))
            await asyncio.sleep(4)  # a process that is starting would slow the others

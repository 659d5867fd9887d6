"""The store with a million results, and with ten million hands."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from itertools import combinations_with_replacement
from random import Random
from statistics import median

from bot.config import Config
from bot.place import Place
from bot.storage import open_store
from bot.storage.boards import SPANS, period_key
from bot.storage.database import open_database
from bot.storage.matches import RECORD_RESULT
from game import solve
from game.play.dealer import Deck
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import start
from tests.benchmarks.load import CHANNELS, running
from tests.benchmarks.solver import seconds
from tests.support.harness import environment
from tests.support.loopback.fake_discord import GUILD
from tests.support.playing import hand_in, record, right

REGULAR = 1000  # the player with a tenth of the big server's games
EXPORT = f"""
import sys, time
from pathlib import Path
from bot.storage.export import export
database, began = Path(sys.argv[1]), time.perf_counter()
sheets = export(database, {GUILD}, "", database.parent)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print("export:", *(f"{{sheet.rows:,}} rows in {{len(sheet.files)}} files," for sheet in sheets), end=" ")
print(f"{{time.perf_counter() - began:.0f}} s, {{int(peak) / 1000:.0f}} MB at the peak")
"""


async def fill(store, numbers):
    """Over ten weeks. Every tenth result is in the big server, which has 20,000 players."""
    rng, now = Random(24), time.time()
    match = start(rules_for(Mode.SOLO, Deck(), 3, 60), Player(0, ""), 0, now)
    for first in range(0, len(numbers), 100_000):
        rows = []
        for number in numbers[first : first + 100_000]:
            scope_id = rng.randrange(1, 500) if number % 10 else GUILD
            player = 1000 + rng.randrange(20_000) if number % 100 else REGULAR
            tally = Tally(Player(player, f"user{player}"), rng.randrange(1, 30), 3, (9.5,), 4.5, (1, 2, 3, 4), 6)
            place, when = Place(scope_id, 1, "Club #games", "en", True), now - rng.randrange(70 * 86400)
            rows += store.matches.result_rows(f"{number:016x}", place, replace(match, tallies=(tally,)), when)
        async with store.database.transaction() as connection:
            await connection.executemany(RECORD_RESULT, rows)
        print(f"  {numbers[first] + len(rows):,} results")


async def appending(store):
    """The median milliseconds for TopList.txt to take one more result."""
    store.toplist.catch_up()
    times = []
    for _ in range(21):
        await record(store, "Ann", 1)
        times.append(seconds(store.toplist.catch_up) * 1000)
    return median(times)


def fill_hands(database, count):
    """Over 20 days. A hundredth are the regular's, and a tenth are in the big server."""
    hands = [" ".join(map(str, hand)) for hand in combinations_with_replacement(range(1, 14), 4) if solve(hand)]
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("PRAGMA cache_size = -2000000")
        connection.execute("CREATE TEMP TABLE deck (at INTEGER PRIMARY KEY, cards)")
        connection.executemany("INSERT INTO deck VALUES (?, ?)", enumerate(hands))
        connection.execute(
            f"""WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {count})
            INSERT INTO hands (
                match, time, board, mode, challenge, alone, player, name, number, cards, target, solvable,
                result, seconds, timed, hints, answer
            )
            SELECT printf('%016x', i / 10), {time.time()} - 20.0 * 86400 * ({count} - i) / {count},
                   CASE WHEN i % 10 THEN 1 + i % 499 ELSE {GUILD} END, 'solo', NULL, 1,
                   CASE WHEN i % 100 THEN 1000 + i * 7919 % 20011 ELSE {REGULAR} END, 'user', 1 + i % 10,
                   (SELECT cards FROM deck WHERE at = i * 31 % {len(hands)}), 24, 1,
                   CASE WHEN i % 7 THEN 'solved' ELSE 'timeout' END, 5 + i % 41, 1, 0,
                   CASE WHEN i % 7 THEN '3*8*(13-12)' END
            FROM n"""
        )


async def timed(bot, name, player, text, expected, last=""):
    """`text` gives each message from the bot's reply to the one before. Returns the last reply."""
    times = []
    for _ in range(7):
        message, began = text(last), time.perf_counter()
        last = await bot.discord.ask(player, CHANNELS[0], message)
        times.append((time.perf_counter() - began) * 1000)
        assert expected in last
    print(f"  {name}, message in to reply out: median {median(times):.1f} ms, slowest {max(times):.1f} ms")
    return last


async def time_boards(config, season, periods):
    """Each is asked for by its lowest-ranked player, whose rank takes longest to count."""
    sql, lowest = "SELECT player FROM standings WHERE board = ? AND period = ? ORDER BY points LIMIT 1", {}
    async with open_store(config) as store:
        await store.servers.change(GUILD, "season", season)
        for period in periods:
            key = period_key(period, store.servers[GUILD].today(time.time())) if period in SPANS else "all"
            ((lowest[period],),) = await store.database.read(sql, GUILD, key)
    async with running(config.database.parent, DAILY_BACKUPS="0") as bot:
        for period, player in lowest.items():
            command = f"!top {period.replace('_', ' ')}"
            await timed(bot, command, player, lambda _, command=command: command, f"user{player}** (you)")


async def timings(config):
    await asyncio.to_thread(os.sync)  # or the bot's commits would wait behind what was just filled in
    await time_boards(config, 2, ("last_season", "last_month", "last_week"))
    await time_boards(config, 1, ("all", "month", "week"))
    async with running(config.database.parent, DAILY_BACKUPS="0") as bot:
        await timed(bot, "!stats", REGULAR, lambda _: "!stats", f"user{REGULAR}")
        hand = await timed(bot, "!practice", REGULAR, lambda _: "!practice", "Practice")
        await timed(bot, "an answer", REGULAR, lambda last: right(hand_in(last)), "Correct", hand)
        await bot.discord.ask(REGULAR, CHANNELS[0], "!stop")


def exporting(database):
    """In a process of its own, for its peak memory."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE results SET board = ?", (GUILD,))
    print(" ", subprocess.check_output([sys.executable, "-c", EXPORT, database], env=environment(), text=True), end="")


async def million(folder):
    """1,000,000 results, 100,000 of them in one server; and then 10,000,000 hands as well"""
    database = folder / "twentyfour.db"
    config = Config(database=database, toplist=folder / "TopList.txt")
    async with open_store(config) as store:
        await fill(store, range(10))
        few = await appending(store)
        await fill(store, range(10, 1_000_000))
        print(f"  appending to TopList.txt: {few:.2f} ms at ten results, {await appending(store):.2f} ms at a million")
    await timings(config)
    await asyncio.to_thread(fill_hands, database, 10_000_000)
    began = time.perf_counter()
    async with open_database(database):
        opened = time.perf_counter() - began
    print(f"  with 10,000,000 hands: {database.stat().st_size / 1e9:.1f} GB, opened in {opened:.0f} s")
    await timings(config)
    await asyncio.to_thread(exporting, database)

"""The store with a million results."""

import time
from dataclasses import replace
from random import Random
from statistics import median

from bot.config import Config
from bot.storage import open_store
from bot.storage.matches import RECORD_RESULT
from bot.storage.place import Place
from game.play.dealer import Deck
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import start
from tests.benchmarks.load import CHANNELS, running
from tests.benchmarks.solver import seconds
from tests.playing import record
from tests.process.fake_discord import GUILD

REGULAR = 1000  # the player with a tenth of the big server's games


async def fill(store, numbers):
    """Every tenth result is in the big server, which has 20,000 players."""
    rng, now = Random(24), time.time()
    match = start(rules_for(Mode.SOLO, Deck(), 3, 60), Player(0, ""), 0, now)
    for first in range(0, len(numbers), 100_000):
        rows = []
        for number in numbers[first : first + 100_000]:
            board = rng.randrange(1, 500) if number % 10 else GUILD
            player = 1000 + rng.randrange(20_000) if number % 100 else REGULAR
            tally = Tally(Player(player, f"user{player}"), rng.randrange(1, 30), 3, (9.5,), 4.5, (1, 2, 3, 4), 6)
            place, when = Place(board, 1, "Club #games", "en", True), now - rng.randrange(20 * 86400)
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


async def million(folder):
    """1,000,000 results, 100,000 of them in one server"""
    async with open_store(Config(database=folder / "twentyfour.db", toplist=folder / "TopList.txt")) as store:
        await fill(store, range(10))
        few = await appending(store)
        await fill(store, range(10, 1_000_000))
        print(f"  appending to TopList.txt: {few:.2f} ms at ten results, {await appending(store):.2f} ms at a million")
        (lowest,) = await store.database.read(
            "SELECT player FROM standings WHERE board = ? ORDER BY points LIMIT 1", GUILD
        )
    async with running(folder) as bot:
        for player, text in ((lowest[0], "!top"), (lowest[0], "!top month"), (REGULAR, "!stats")):
            times = []
            for _ in range(7):
                began = time.perf_counter()
                assert f"user{player}" in await bot.discord.ask(player, CHANNELS[0], text)
                times.append((time.perf_counter() - began) * 1000)
            print(f"  {text}, message in to reply out: median {median(times):.1f} ms, slowest {max(times):.1f} ms")

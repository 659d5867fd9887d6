"""A server that is ten times the size of a busy one."""

import asyncio
import time
from dataclasses import replace
from random import Random

from bot.challenges.kinds import HOMEWORK
from bot.challenges.terms import Challenge, Daily, Deadline
from bot.config import Config
from bot.place import Place, daily_id
from bot.storage import open_store
from game.play.dealer import Deck
from game.play.records import Played, Result
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import deal_series, start
from tests.benchmarks.load import CHANNELS
from tests.benchmarks.records import fill, fill_hands
from tests.support.loopback.fake_discord import GUILD

HERE, CLASSROOM = CHANNELS[:2]
TEACHER, HOMEWORK_ID = 7, "week1"
PUPILS, PART_WAY, HANDS = range(2000, 7000), 1000, 50
CROWD = range(8000, 8250)  # who play in HERE
_GAMES_A_CHANNEL = 10


async def store_records(folder):
    """Results of 20,000 players, today's daily, and homework that most pupils have finished."""
    rng, now, place = Random(24), time.time(), Place(GUILD, CLASSROOM, "School #maths", "en", True)
    series = deal_series(replace(rules_for(Mode.CHALLENGE, Deck()), hands=HANDS), rng)
    homework = Challenge(
        HOMEWORK_ID,
        Deck(),
        series,
        place,
        Player(TEACHER, "T"),
        now,
        (Deadline(CLASSROOM, now + 86400),),
        "Week 1",
        kind=HOMEWORK,
    )

    async def attempt(terms, number, *, is_over):
        """One that is not over is on its last hand."""
        pupil, length = Player(number, f"user{number}"), len(terms.series)
        results = rng.choices([Result.SOLVED, Result.SKIPPED], [3, 1], k=length if is_over else length - 1)
        played = tuple(
            Played(pupil, hand, (1, 2, 3, 4), 24, result, round(rng.uniform(5, 90), 2), timed=False)
            for hand, result in enumerate(results, 1)
        )
        tally = Tally(pupil, results.count(Result.SOLVED), spent=sum(hand.seconds for hand in played))
        match = start(terms.rules, pupil, 0, now)
        match = replace(match, hand=replace(match.hand, number=length), tallies=(tally,), over=is_over)
        await store.matches.save(f"{rng.getrandbits(64):016x}", replace(place, challenge=terms.id), match, played, now)

    database = folder / "twentyfour.db"
    async with open_store(Config(database=database, toplist=folder / "TopList.txt")) as store:
        await fill(store, range(0, 1_000_000, 10))
        today = store.servers[GUILD].day(now)
        daily = Daily(
            daily_id(GUILD, today), Deck(), deal_series(replace(homework.rules, series=(), hands=1), rng), today
        )
        await store.challenges.add_daily(GUILD, daily)
        await store.challenges.add(homework)
        await asyncio.gather(*(attempt(daily, pupil, is_over=True) for pupil in PUPILS))
        await asyncio.gather(*(attempt(homework, pupil, is_over=pupil >= PUPILS[PART_WAY]) for pupil in PUPILS))
    await asyncio.to_thread(fill_hands, database, 1_000_000)


async def open_games(fake):
    for channel in CHANNELS[2:]:
        for player in range(_GAMES_A_CHANNEL):
            await fake.ask(10_000 + player, channel, "!play")
    for player in CROWD:
        await fake.ask(player, HERE, "!play")

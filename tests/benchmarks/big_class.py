"""How long each of a challenge's commands and buttons holds up the event loop, with a very large class."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from random import Random

from bot.config import Config
from bot.storage import open_store
from bot.storage.kinds import HOMEWORK
from bot.storage.place import Place
from bot.storage.terms import Challenge
from game.play.dealer import Deck
from game.play.records import Played, Result
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import deal_series, start
from tests.benchmarks.load import CHANNELS, running
from tests.process.fake_discord import GUILD
from tests.process.harness import until

PUPILS, PART_WAY, HANDS = range(1000, 6000), 1000, 50
TEACHER, HERE = 7, CHANNELS[0]


async def set_homework(folder):
    """Store some homework that most pupils have finished. The rest are on its last hand."""
    rng, now, place = Random(24), time.time(), Place(GUILD, HERE, "School #maths", "en", True)
    series = deal_series(replace(rules_for(Mode.CHALLENGE, Deck()), hands=HANDS), rng)
    homework = Challenge(
        "week1", Deck(), series, place, Player(TEACHER, "T"), now, now + 86400, "Week 1", kind=HOMEWORK
    )
    async with open_store(Config(database=folder / "twentyfour.db", toplist=folder / "TopList.txt")) as store:
        await store.challenges.add(homework)

        async def play(number):
            pupil, is_over = Player(number, f"user{number}"), number >= PUPILS[PART_WAY]
            results = rng.choices([Result.SOLVED, Result.SKIPPED], [3, 1], k=HANDS if is_over else HANDS - 1)
            played = [
                Played(pupil, hand, (1, 2, 3, 4), 24, result, round(rng.uniform(5, 90), 2), timed=False)
                for hand, result in enumerate(results, 1)
            ]
            tally = Tally(pupil, results.count(Result.SOLVED), spent=sum(hand.seconds for hand in played))
            match = start(homework.rules, pupil, 0, now)
            match = replace(match, hand=replace(match.hand, number=HANDS), tallies=(tally,), over=is_over)
            await store.matches.save(f"{number:016x}", replace(place, challenge="week1"), match, tuple(played), now)

        await asyncio.gather(*map(play, PUPILS))


async def big_class(folder):
    """the longest stall of the event loop, with homework of 50 hands for 5,000 pupils, 1,000 of them part-way"""

    @asynccontextmanager
    async def timed(name):
        seen, began = len(stalls.read_text().split()), time.perf_counter()
        yield
        took = time.perf_counter() - began
        await asyncio.sleep(2.5)  # for what follows the reply, and for the teacher's allowance of commands
        longest = max(map(float, stalls.read_text().split()[seen:]), default=0)
        print(f"  {name}: {longest * 1000:.0f} ms, and answered in {took:.1f} s")

    async def reply(name, asking, words):
        async with timed(name):
            interaction = await asking
            await until(lambda: interaction.replies and words in interaction.replies[-1].text, 60)
        return interaction.replies[-1]

    async def fill_in(panel, label, text):
        form = await fake.press(TEACHER, panel, label)
        await form.responded.wait()
        return await fake.submit(TEACHER, form, text, **({"user": [], "role": [], "channel": []} if not text else {}))

    def command(name, **options):
        return fake.slash(TEACHER, HERE, name, locale="en-US", **options)

    stalls = folder / "stalls.txt"
    await set_homework(folder)
    async with running(folder, "tests.benchmarks.watched", DAILY_BACKUPS="0") as bot:
        fake = bot.discord
        fake.managers.add(TEACHER)
        await reply("/challenge, of 10 hands", command("challenge", title="Week 2"), "10 hands")
        await reply("/challenge, of 50 hands", command("challenge", hands=HANDS, title="Week 3"), "50 hands")
        offer = replace(fake.posts[-1], body={"components": _old_offer(fake.posts[-1])})
        panel = await reply("Manage", fake.press(TEACHER, offer, "Manage"), "Players: 5000")
        await reply("Show the cards", fake.press(TEACHER, panel, "Show the cards"), "Players: 5000")
        await reply("Standings", fake.press(TEACHER, panel, "Standings"), "#10")
        await reply("More time", fill_in(panel, "More time", "1h"), "more time")
        await reply("a finished pupil's Play", fake.press(PUPILS[-1], offer, "Play"), "You solved")
        await reply("a last hand", fake.slash(PUPILS[0], HERE, "skip", locale="en-US"), "You solved")
        await reply("/export", command("export"), "marks.csv")
        question = await reply("Close", fake.press(TEACHER, panel, "Close"), "part-way")
        async with timed("Close it now"):
            await fake.press(TEACHER, question, "Close it now")
            await until(lambda: any("is over" in post.text for post in fake.posts), 60)
        await reply("Set again", fill_in(panel, "Set again", ""), "Done")
        await reply("a cut-off pupil's Play", fake.press(PUPILS[1], offer, "Play"), "hand 50 of 50")
        await reply("Manage, after the close", fake.press(TEACHER, offer, "Manage"), "Players: 5000")
        await reply("/forgetme", fake.slash(PUPILS[-1], HERE, "forgetme", locale="en-US"), "open homework")


def _old_offer(post):
    """The buttons of a challenge's post, turned into those of the stored homework."""
    buttons = [{"label": label, "custom_id": f"{key.split(':')[0]}:week1"} for label, key in post.buttons.items()]
    return [{"components": buttons}]

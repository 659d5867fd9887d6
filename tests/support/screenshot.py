"""Pictures of the bot on a simulated Discord. They need Chromium on the PATH.

`python -m tests.support.screenshot docs` takes the manual's. To see any other scene at a phone's width:

    async with scene() as club:
        await club.say(club.ann, "!help")
        await photograph(club, club.ann, "help.png")
"""

import asyncio
import shutil
import sys
from contextlib import asynccontextmanager
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import simcord
from PIL import Image
from playwright.async_api import async_playwright

from bot.config import Config
from bot.demo.simulator import channel_page
from bot.storage import open_store
from game import difficulty, solve
from game.play.dealer import every_hand
from game.solving.techniques import likeliest
from tests.chat.test_learning import store_hands
from tests.support.club import Club, new_client
from tests.support.playing import keys_for

PHONE = {"width": 390, "height": 844}
_READMES_HEIGHT = 480


@asynccontextmanager
async def scene(seed=7):
    """A server with a few members, and a database that goes with it."""
    with TemporaryDirectory() as folder:
        config = Config(database=Path(folder, "twentyfour.db"), toplist=Path(folder, "TopList.txt"))
        async with open_store(config) as store, simcord.run(new_client(store, seed=seed)) as env:
            env.backend.bot_user.name = "twentyfour"
            club = Club(env, store, config)
            await env.settle()
            yield club


@asynccontextmanager
async def browsing(address, **options):
    """simcord's page, open in Chromium."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(**options)
        await page.goto(address)
        await page.locator(".channel-message").first.wait_for()
        yield page
        await browser.close()


async def photograph(club, member, picture=None, width=PHONE["width"], height=PHONE["height"]):
    """A PNG of the end of the channel as this member sees it, ephemeral messages too. `picture` is a file for it."""
    size = {"width": width, "height": height}
    window = {"viewport": {"width": 1400, "height": height + 200}, "device_scale_factor": 2}
    async with (
        channel_page(club.env, club.channel, [member], display="fixed", **size) as preview,
        browsing(preview.url, **window) as page,
    ):
        await page.clock.set_fixed_time(club.env.now())  # which the page's countdowns go by
        await page.reload()
        return await page.locator('#preview-app[aria-busy="false"]').screenshot(path=picture)


async def take_the_readmes(picture):
    """Two phones side by side: a hand in the channel, and its keypad halfway through."""
    async with scene() as club:
        await club.say(club.ann, "!play")
        await club.win(club.ann)
        await club.wait(2)
        left = await photograph(club, club.ann, height=_READMES_HEIGHT)
        hand = club.hand()
        keypad = await club.keypad(club.ann)
        await club.wait(9)
        await club.tap(club.ann, keypad, *keys_for(hand, likeliest(tuple(sorted(hand)), 24))[:5])
        right = await photograph(club, club.ann, height=_READMES_HEIGHT)
    phones = Image.open(BytesIO(left)), Image.open(BytesIO(right))
    (width, height), gap = phones[0].size, 24
    both = Image.new("RGBA", (2 * width + gap, height))
    for place, phone in enumerate(phones):
        both.paste(phone, (place * (width + gap), 0))
    both.save(picture, optimize=True)


async def take_the_guides(picture):
    """My progress, for a player who has become quicker."""
    async with scene() as club:
        rng, hands = Random(1), [hand for hand in every_hand(4, 13)[0] if solve(hand)]
        for number, hand in enumerate(rng.sample(hands, 140)):
            await store_hands(club, [(3 - number / 70) * difficulty(hand) * rng.lognormvariate(0.4, 0.5)], hand)
        await club.say(club.ann, "!stats")
        shown = await club.ann.click(club.last, label="My progress")
        club.env.backend.delete_message(club.channel.id, shown.followups[-1].message.id)
        await photograph(club, club.ann, picture, height=420)


if __name__ == "__main__":
    asyncio.run(take_the_readmes(Path(sys.argv[1], "game.png")))
    asyncio.run(take_the_guides(Path(sys.argv[1], "progress.png")))

"""Take the README's picture: `python -m tests.screenshot docs/game.png`.

Needs `pip install 'simcord[screenshot]==3.2.1'`, and Chromium on the PATH.
"""

import asyncio
import shutil
import sys
import tempfile
from functools import partialmethod
from pathlib import Path

import simcord
from playwright.async_api import BrowserType

from bot.config import Config
from bot.storage import open_store
from game.solving.techniques import likeliest
from tests.chat.conftest import Club, new_client


async def take(folder, picture):
    config = Config(database=folder / "twentyfour.db", toplist=folder / "TopList.txt")
    async with open_store(config) as store, simcord.run(new_client(store, seed=8)) as env:
        env.backend.bot_user.name = "twentyfour"
        club = Club(env, store, config)
        await env.settle()
        await club.say(club.ann, "!play")
        await club.wait(5)
        await club.say(club.ann, "hint")
        await club.wait(4.4)
        await club.say(club.ann, likeliest(tuple(sorted(club.hand())), 24).text.replace("*", "x") + " = 24")
        options = {"layout": "channel", "width": 760, "height": 1160}
        async with env.preview(club.channel, viewers=[club.ann], **options) as preview:
            await preview.screenshot(picture, mode="viewport")


BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(take(Path(scratch), sys.argv[1]))

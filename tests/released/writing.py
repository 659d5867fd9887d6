"""What the write_format scripts share. Like them, it runs only in a checkout of a release."""

import asyncio
import hashlib
import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import simcord
from bot.chat.topics import COMMANDS

from bot.config import Config
from bot.storage import open_store

try:
    from tests.support.club import Club, new_client
except ImportError:  # before 8eb4489
    from tests.chat.conftest import Club, new_client


def write(number, play, every_hand):
    """Run `play(club)`, which gives the messages whose buttons to note, and write the two files of a format."""
    with tempfile.TemporaryDirectory() as scratch:
        config = Config(database=Path(scratch, "twentyfour.db"), toplist=Path(scratch, "TopList.txt"))
        messages = asyncio.run(_run(config, play))
        with closing(sqlite3.connect(config.database)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # so that the one file holds everything
        shutil.copy(config.database, Path(sys.argv[1], f"format_{number}.sqlite3"))
        toplist = config.toplist.read_text("utf-8").splitlines()
    offered = {
        "buttons": sorted(
            {key.custom_id for message in messages for row in message.components for key in row.children}
        ),
        "hand_orders": {
            f"{size} {highest}": hashlib.sha256(repr(every_hand(size, highest)[0]).encode()).hexdigest()
            for size in (4, 5)
            for highest in (9, 10, 13)
        },
        "toplist": toplist,
        "commands": [command.payload() for command in COMMANDS.values()],
    }
    text = json.dumps(offered, ensure_ascii=False, indent=1) + "\n"
    Path(sys.argv[1], f"format_{number}.json").write_text(text, "utf-8")


async def _run(config, play):
    async with open_store(config) as store, simcord.run(new_client(store)) as env:
        club = Club(env, store, config)
        await env.settle()
        messages = await play(club)
        await env.bot.host.close()
    return messages

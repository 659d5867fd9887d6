"""`twentyfour demo`: the real client on a simulated Discord, which simcord's preview shows in a browser."""

import asyncio
import threading
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.client import Client
from bot.config import Config
from bot.demo.simulator import channel_page, real_time_discord
from bot.storage import open_store
from bot.transport.base_client import quieten_library
from bot.words import Translator

_FOLLOW_SECONDS = 0.25


async def run_demo(tr: Translator) -> None:
    """Run the demo until it is cancelled, and then delete what it stored."""
    quieten_library()
    with TemporaryDirectory() as folder:
        config = Config(database=Path(folder, "twentyfour.db"), toplist=Path(folder, "TopList.txt"))
        async with open_store(config) as store, real_time_discord(Client(store, shard_count=1)) as env:
            channel, members = _create_guild(env, tr)
            async with channel_page(env, channel, members, locale=tr("demo.locale")) as page:
                print(tr("demo.running", address=page.url))
                print(tr("demo.files", database=config.database, toplist=config.toplist), flush=True)
                # Opening a browser may not return until the browser is closed.
                threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
                await _print_new_lines(config.toplist, tr)


def _create_guild(env: simcord.Env, tr: Translator) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    """Make a guild that the bot has just joined, with two pupils who share a role and a teacher who manages it."""
    guild = env.create_guild("twentyfour", preferred_locale=tr("demo.locale"))
    channel = guild.create_text_channel(tr("demo.channel"))
    pupils = guild.create_role(tr("demo.class"), mentionable=True)
    managers = guild.create_role(tr("demo.managers"), permissions=discord.Permissions(manage_guild=True))
    members = [
        guild.add_member(env.create_user(tr("demo.first_pupil")), roles=[pupils]),
        guild.add_member(env.create_user(tr("demo.second_pupil")), roles=[pupils]),
        guild.add_member(env.create_user(tr("demo.teacher")), roles=[managers]),
    ]
    # simcord reports a new guild as one that the bot was in already.
    env.bot.dispatch("guild_join", env.bot.get_guild(guild.id))
    return channel, members


async def _print_new_lines(toplist: Path, tr: Translator) -> None:
    """Print each line that TopList.txt gains, until cancelled. The file is read whole, as `!forgetme` rewrites it."""
    printed: set[bytes] = set()
    while True:
        await asyncio.sleep(_FOLLOW_SECONDS)
        for line in await asyncio.to_thread(_whole_lines, toplist):
            if line not in printed:
                printed.add(line)
                print(tr("demo.result", line=line.decode(errors="replace")), flush=True)


def _whole_lines(path: Path) -> list[bytes]:
    """A file's lines, less one that is still being written."""
    try:
        return path.read_bytes().split(b"\n")[:-1]
    except OSError:  # there is no result yet, or a spreadsheet has locked the file
        return []

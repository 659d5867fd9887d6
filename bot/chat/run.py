"""Running the bot: logging in, waiting out Discord's outages, and explaining what a person must fix."""

import asyncio
import gc
import logging
import sys
import time

import discord

from bot.chat.client import Client
from bot.chat.post import NETWORK_ERRORS
from bot.chat.topics.settings import zones
from bot.config import Config
from bot.display.pictures import draw_deck
from bot.storage import Store, open_store
from bot.storage.database import claim
from game.play.dealer import rate_usual_hands
from game.refusal import RefusalError

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    read_message_history=True,
    add_reactions=True,
)
# Discord resets the token of a bot that logs in more often than once in 86 seconds all day.
_LONGEST_PAUSE = 120
_TOKEN_REFUSED = 4004
# How long a thread that is solving a big puzzle may keep the event loop waiting. The default is 0.005.
_SWITCH_SECONDS = 0.0002
_COLLECT_AFTER = 10_000  # new objects. The default, 700, is fewer than a busy moment has in flight.


async def serve(config: Config) -> None:
    """Runs until it is cancelled. Raises RefusalError for what only a person can mend."""
    _quieten_library()
    sys.setswitchinterval(_SWITCH_SECONDS)
    lock = claim(config.database, "bot")
    if lock is None:
        raise RefusalError("running", path=config.database)
    try:
        async with open_store(config) as store:
            log.info("Results go to %s and %s", config.database.resolve(), config.toplist.resolve())
            watcher = asyncio.create_task(store.toplist.watch())
            try:
                await asyncio.to_thread(_warm_up, config)
                await _stay_connected(store, config)
            finally:
                watcher.cancel()
    finally:
        lock.release()


def _warm_up(config: Config) -> None:
    """Do now what the first players would otherwise wait for."""
    zones()
    rate_usual_hands()
    if config.pictures:
        draw_deck()
    gc.freeze()  # all that exists by now lives for good, so collections need not walk it
    gc.set_threshold(_COLLECT_AFTER)


async def _stay_connected(store: Store, config: Config) -> None:
    reads_text, invited, pause = True, False, 0
    while True:
        began = time.monotonic()
        try:
            async with Client(store, reads_text=reads_text, requests_per_second=config.requests_per_second) as client:
                await client.login(config.token)
                if not invited:
                    invited = True
                    link = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
                    log.info("Invite the bot to a server: %s", link)
                await client.connect()
            raise ConnectionError("Discord closed the connection")
        except discord.LoginFailure:
            raise RefusalError("token_refused") from None
        except (discord.DiscordException, *NETWORK_ERRORS) as error:
            if isinstance(error, discord.ConnectionClosed) and error.code == _TOKEN_REFUSED:
                raise RefusalError("token_refused") from None
            if isinstance(error, discord.PrivilegedIntentsRequired) and reads_text:
                reads_text = False
                log.warning(
                    "The Message Content intent is off, so only slash commands, buttons and mentions will work. "
                    "To turn it on: Developer Portal > your application > Bot > Message Content Intent, then restart."
                )
                continue
            if not pause or time.monotonic() - began > 5 * _LONGEST_PAUSE:
                pause = 0
                log.warning("Cannot reach Discord (%s). Check the network; I will keep trying.", error or "timed out")
        pause = min(2 * pause or 1, _LONGEST_PAUSE)
        await asyncio.sleep(pause)


def _quieten_library() -> None:
    """discord.py logs a traceback for each lost connection, and warns about voice, which is not used."""

    def without_traceback(record: logging.LogRecord) -> bool:
        record.exc_info = None
        return not record.getMessage().startswith("Failed to connect")

    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").addFilter(without_traceback)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

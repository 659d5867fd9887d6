"""Running the bot: logging in, waiting out Discord's outages, and explaining what a person must fix."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import aiohttp
import discord

from bot import __version__
from bot.client import Client
from bot.config import Config, TokenError
from bot.proxy import choose_proxy
from bot.settings import zones
from bot.storage import Store, open_store
from bot.storage.backups import keep_daily_copies
from bot.storage.database import CLAIM_SECONDS, Database, StorageError, claim, upgrade
from bot.storage.status import RENEW_SECONDS, note_connected, note_started
from bot.transport.base_client import quieten_library
from bot.transport.errors import NETWORK_ERRORS, outage_advice
from bot.words import Translator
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
_LONGEST_PAUSE = 10  # seconds between tries. A try that reaches the gateway may also wait for `Logins`.
_STEADY_SECONDS = 300  # if a connection lasted this long, its end counts as a new outage
_ANSWER_SECONDS = 15  # for Discord to say whether it accepts the token
_PROXY_PASSWORD_REFUSED = 407
_TOKEN_REFUSED = 4004
# How long a thread that is solving a big puzzle may keep the event loop waiting. The default is 0.005.
_SWITCH_SECONDS = 0.0002
# The default first threshold, 700 new objects, is far fewer than a busy moment has in flight. The older generations
# follow soon after, or finished games would pile up in them.
_GC_THRESHOLDS = 50_000, 1, 1


async def serve(config: Config, on_accepted: Callable[[], None] = lambda: None) -> None:
    """Run the bot until it is cancelled. Raises RefusalError for what only a person can mend.

    `on_accepted` is called once, when Discord has accepted the token.
    """
    log.info("twentyfour %s is starting. Typed commands begin with %s", __version__, config.prefix)
    quieten_library()
    sys.setswitchinterval(_SWITCH_SECONDS)
    options = {"requests_per_second": config.requests_per_second, **_proxy_options(config)}
    await asyncio.to_thread(upgrade, config.database)
    lock = claim(config.database, "bot", CLAIM_SECONDS)
    if lock is None:
        raise RefusalError("running", path=config.database)
    try:
        if config.pictures:
            config = replace(config, pictures=await asyncio.to_thread(_prepare_pictures))
        async with open_store(config) as store:
            await note_started(store.database)  # this write also finds out at once if the file is read-only
            log.info("Results go to %s and %s", config.database.resolve(), config.toplist.resolve())
            watcher = asyncio.create_task(store.toplist.watch())
            copier = asyncio.create_task(keep_daily_copies(config))
            try:
                await asyncio.to_thread(_warm_up)
                await _stay_connected(store, config.token, options, on_accepted)
            finally:
                watcher.cancel()
                copier.cancel()
    finally:
        lock.release()
        log.info("Stopped. Any open games go on at the next start.")


def _proxy_options(config: Config) -> dict[str, Any]:
    """Return the client's arguments for a proxy. The credentials go apart from the URL, which errors quote."""
    proxy = choose_proxy(config.https_proxy, config.no_proxy)
    if proxy is None:
        return {}
    log.info("Reaching Discord through the proxy %s", proxy.url)
    if proxy.user or proxy.password:
        return {"proxy": proxy.url, "proxy_auth": aiohttp.BasicAuth(proxy.user, proxy.password)}
    return {"proxy": proxy.url}


def _prepare_pictures() -> bool:
    """Draw the deck, and say whether that worked. Pillow needs system libraries that a Raspberry Pi may lack."""
    try:
        from bot.views.pictures import draw_deck

        draw_deck()
    except ImportError as error:
        cure = Translator()("refusal.no_pillow", reason=error, python=sys.executable)
        log.warning("Playing without pictures. %s PICTURES=off stops this warning.", cure)
        return False
    return True


def _warm_up() -> None:
    """Fill the caches that the first players would otherwise wait for, and tune the garbage collector."""
    zones()
    rate_usual_hands()
    gc.freeze()  # all that exists by now lives for good, so collections need not walk it
    gc.set_threshold(*_GC_THRESHOLDS)


class _ImpatientClient(Client):
    """A client that does not wait minutes for a Discord that never answers."""

    async def login(self, token: str) -> None:
        async with asyncio.timeout(_ANSWER_SECONDS) as self._login_timeout:
            await super().login(token)

    async def setup_hook(self) -> None:
        self._login_timeout.reschedule(None)  # Discord has answered, and loading the games may take its time
        await super().setup_hook()


async def _stay_connected(store: Store, token: str, options: dict[str, Any], on_accepted: Callable[[], None]) -> None:
    reads_text, accepted, pause = True, False, 1
    told: set[str] = set()  # what has been logged of this outage
    while True:
        began = time.monotonic()
        try:
            async with _ImpatientClient(store, reads_text=reads_text, **options) as client:
                await client.login(token)
                if not accepted:
                    accepted = True
                    on_accepted()
                    _log_invite(client)
                client.engine.tasks.spawn(_keep_noting_connection(client, store.database))
                await client.connect()
            raise ConnectionError("Discord closed the connection")
        except (discord.DiscordException, *NETWORK_ERRORS) as error:
            if _is_token_refused(error):
                raise TokenError("token_refused") from None
            if isinstance(error, discord.PrivilegedIntentsRequired) and reads_text:
                reads_text = False
                log.warning(
                    "The Message Content intent is off, so only slash commands, buttons and mentions will work. "
                    "To turn it on: Developer Portal > your application > Bot > Message Content Intent, then restart."
                )
                continue
            fault = _set_up_fault(error)
            if fault and not accepted:  # a set-up that has worked may well work again
                raise fault from None
            trouble = Translator().refusal(fault) if fault else outage_advice(error)
        if time.monotonic() - began > _STEADY_SECONDS:
            pause = 1
            told.clear()
        if trouble not in told:
            told.add(trouble)
            log.warning("%s I will keep trying.", trouble)
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _log_invite(client: Client) -> None:
    link = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
    log.info("Invite the bot to a server: %s", link)
    if client.application and client.application.bot_require_code_grant:
        log.warning(
            "That link will fail, because the application requires an OAuth2 code grant. "
            "To turn that off: Developer Portal > your application > Bot > Requires OAuth2 Code Grant."
        )


async def _keep_noting_connection(client: Client, database: Database) -> None:
    """Renew the note that `twentyfour status` reads, for as long as every shard answers a heartbeat."""
    await client.wait_until_ready()
    while True:
        if all(await asyncio.gather(*map(client.answers_heartbeat, client.shards))):
            try:
                await note_connected(database, len(client.guilds), time.time())
            except StorageError as error:
                client.engine.log.cannot_save(error)
        await asyncio.sleep(RENEW_SECONDS)


def _is_token_refused(error: Exception) -> bool:
    if isinstance(error, discord.ConnectionClosed):
        return error.code == _TOKEN_REFUSED
    return isinstance(error, discord.LoginFailure)


def _set_up_fault(error: Exception) -> RefusalError | None:
    """Return a refusal for a certificate or a proxy password that is wrong, which waiting is unlikely to mend."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        return RefusalError("certificate", host=error.host, reason=why)
    if getattr(error, "status", None) == _PROXY_PASSWORD_REFUSED:
        return RefusalError("proxy_password")
    return None

"""Running the bot: logging in, waiting out Discord's outages, and explaining what a person must fix."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable
from typing import Any

import aiohttp
import discord

from bot.chat.client import Client
from bot.chat.wire.faults import NETWORK_ERRORS, reason
from bot.chat.wire.library import quieten_library
from bot.config import Config, TokenError
from bot.display.pictures import draw_deck
from bot.proxy import choose_proxy
from bot.settings import zones
from bot.storage import Store, open_store
from bot.storage.backups import keep_daily_copies
from bot.storage.database import claim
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
_COLLECT_AFTER = 10_000  # new objects. The default, 700, is fewer than a busy moment has in flight.


async def serve(config: Config, on_accepted: Callable[[], None] = lambda: None) -> None:
    """Runs until it is cancelled. Raises RefusalError for what only a person can mend.

    `on_accepted` is called once, when Discord has accepted the token.
    """
    quieten_library()
    sys.setswitchinterval(_SWITCH_SECONDS)
    options = {"requests_per_second": config.requests_per_second, **_proxy_options(config)}
    lock = claim(config.database, "bot")
    if lock is None:
        raise RefusalError("running", path=config.database)
    try:
        async with open_store(config) as store:
            await store.database.check_writable()
            log.info("Results go to %s and %s", config.database.resolve(), config.toplist.resolve())
            watcher = asyncio.create_task(store.toplist.watch())
            copier = asyncio.create_task(keep_daily_copies(config.database, config.daily_backups))
            try:
                await asyncio.to_thread(_warm_up, config)
                await _stay_connected(store, config.token, options, on_accepted)
            finally:
                watcher.cancel()
                copier.cancel()
    finally:
        lock.release()


def _proxy_options(config: Config) -> dict[str, Any]:
    """discord.py does not read the environment. The credentials go apart from the URL, which errors quote."""
    proxy = choose_proxy(config.https_proxy, config.no_proxy)
    if proxy is None:
        return {}
    log.info("Reaching Discord through the proxy %s", proxy.url)
    if proxy.user or proxy.password:
        return {"proxy": proxy.url, "proxy_auth": aiohttp.BasicAuth(proxy.user, proxy.password)}
    return {"proxy": proxy.url}


def _warm_up(config: Config) -> None:
    """Do now what the first players would otherwise wait for."""
    zones()
    rate_usual_hands()
    if config.pictures:
        draw_deck()
    gc.freeze()  # all that exists by now lives for good, so collections need not walk it
    gc.set_threshold(_COLLECT_AFTER)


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
                    link = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
                    log.info("Invite the bot to a server: %s", link)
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
            trouble = Translator().refusal(fault) if fault else _outage(error)
        if time.monotonic() - began > _STEADY_SECONDS:
            pause = 1
            told.clear()
        if trouble not in told:
            told.add(trouble)
            log.warning("%s I will keep trying.", trouble)
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _is_token_refused(error: Exception) -> bool:
    if isinstance(error, discord.ConnectionClosed):
        return error.code == _TOKEN_REFUSED
    return isinstance(error, discord.LoginFailure)


def _set_up_fault(error: Exception) -> RefusalError | None:
    """The cause, if it lies on this machine and waiting is unlikely to mend it."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        return RefusalError("certificate", host=error.host, reason=why)
    if getattr(error, "status", None) == _PROXY_PASSWORD_REFUSED:
        return RefusalError("proxy_password")
    return None


def _outage(error: Exception) -> str:
    # Never an error's repr: aiohttp's holds the request's headers, with the token and the proxy's password.
    why = reason(error)
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return f"Cannot reach Discord through the proxy ({why}). Check the proxy and HTTPS_PROXY."
    if isinstance(error, discord.HTTPException):
        why = f"HTTP {error.status}"  # its text may be a whole web page
    return f"Cannot reach Discord ({why}). Check the network, and set HTTPS_PROXY if it needs a proxy."

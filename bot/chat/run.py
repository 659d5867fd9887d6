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
from bot.chat.post import NETWORK_ERRORS
from bot.chat.topics.settings import zones
from bot.config import Config, TokenError
from bot.display.pictures import draw_deck
from bot.proxy import choose_proxy
from bot.storage import Store, open_store
from bot.storage.backups import keep_daily_copies
from bot.storage.database import claim
from bot.words import Voice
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
_LONGEST_PAUSE = 10  # between tries that cost no login
_ANSWER_SECONDS = 15  # for Discord to say whether it accepts the token
# Discord resets the token of a bot that logs in more often than once in 86 seconds all day.
_SECONDS_A_LOGIN = 100
_LOGINS_AT_ONCE = 5
_PROXY_PASSWORD_REFUSED = 407
_TOKEN_REFUSED = 4004
# How long a thread that is solving a big puzzle may keep the event loop waiting. The default is 0.005.
_SWITCH_SECONDS = 0.0002
_COLLECT_AFTER = 10_000  # new objects. The default, 700, is fewer than a busy moment has in flight.


async def serve(config: Config, on_accepted: Callable[[], None] = lambda: None) -> None:
    """Runs until it is cancelled. Raises RefusalError for what only a person can mend.

    `on_accepted` is called once, when Discord has accepted the token.
    """
    _quieten_library()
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


class _Retries:
    """How long to wait before trying again: a little, unless the day's logins are being spent too fast."""

    def __init__(self) -> None:
        self.told: set[str] = set()  # the troubles logged since the last login
        self._pause = 1
        self._paid_at = time.monotonic()  # when the logins so far will all have been earned

    def note_login(self) -> None:
        self._paid_at = max(self._paid_at, time.monotonic()) + _SECONDS_A_LOGIN
        self._pause = 1
        self.told.clear()

    async def wait(self) -> None:
        owed = self._paid_at - time.monotonic() - (_LOGINS_AT_ONCE - 1) * _SECONDS_A_LOGIN
        await asyncio.sleep(max(self._pause, owed))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)


class _Attempt(Client):
    """A client that counts its logins, and does not wait minutes for a Discord that never answers."""

    def __init__(self, store: Store, retries: _Retries, **options: Any) -> None:
        super().__init__(store, **options)
        self._retries = retries

    async def login(self, token: str) -> None:
        async with asyncio.timeout(_ANSWER_SECONDS) as self._login_timeout:
            await super().login(token)

    async def setup_hook(self) -> None:
        self._login_timeout.reschedule(None)  # Discord has answered, and loading the games may take its time
        await super().setup_hook()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await super().before_identify_hook(shard_id, initial=initial)
        self._retries.note_login()


async def _stay_connected(store: Store, token: str, options: dict[str, Any], on_accepted: Callable[[], None]) -> None:
    reads_text, accepted, retries = True, False, _Retries()
    while True:
        try:
            async with _Attempt(store, retries, reads_text=reads_text, **options) as client:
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
            trouble = Voice().refusal(fault) if fault else _outage(error)
            if trouble not in retries.told:
                retries.told.add(trouble)
                log.warning("%s I will keep trying.", trouble)
        await retries.wait()


def _is_token_refused(error: Exception) -> bool:
    if isinstance(error, discord.ConnectionClosed):
        return error.code == _TOKEN_REFUSED
    return isinstance(error, discord.LoginFailure)


def _set_up_fault(error: Exception) -> RefusalError | None:
    """The cause, if it lies on this machine and waiting is unlikely to mend it."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", error.certificate_error)
        return RefusalError("certificate", host=error.host, reason=reason)
    if getattr(error, "status", None) == _PROXY_PASSWORD_REFUSED:
        return RefusalError("proxy_password")
    return None


def _outage(error: Exception) -> str:
    # Never an error's repr: aiohttp's holds the request's headers, with the token and the proxy's password.
    reason = str(error) or type(error).__name__
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return f"Cannot reach Discord through the proxy ({reason}). Check the proxy and HTTPS_PROXY."
    if isinstance(error, TimeoutError):
        reason = "timed out"
    elif isinstance(error, discord.HTTPException):
        reason = f"HTTP {error.status}"  # its text may be a whole web page
    return f"Cannot reach Discord ({reason}). Check the network, and set HTTPS_PROXY if it needs a proxy."


def _quieten_library() -> None:
    """discord.py logs a traceback for each lost connection, and warns about voice, which is not used."""

    def without_traceback(record: logging.LogRecord) -> bool:
        record.exc_info = None
        return not record.getMessage().startswith("Failed to connect")

    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").addFilter(without_traceback)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

"""The ways in which Discord fails, and what the log tells the bot's operator to do about each.

Each cause is logged once a day for each place, so that one bad channel cannot bury the rest. No line holds the text
of a message, or an interaction's token.
"""

import logging
import math

import aiohttp
import discord

from bot.engine.active_game import OutageError
from bot.engine.log import DeduplicatingLog
from bot.text import one_line

log = logging.getLogger(__name__)

NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.DiscordServerError)
# Discord's error codes.
UNKNOWN_MESSAGE = 10008
UNKNOWN_INTERACTION = 10062
ALREADY_ACKNOWLEDGED = 40060

_SURELY_IN_TIME = 2  # seconds, of the three that Discord allows; the third is a margin for the bot's clock
PERMIT = "Ask a manager of that server to give the bot View Channel and Send Messages (in Threads) there."
_TOO_SLOW = "Discord allows 3 s. If this is frequent, check this machine's load and network."
_DELETED = "It has been deleted, so there is nothing to do, unless it is the channel of the daily post."
_BLOCKED = "That server's AutoMod blocked the message. Ask a manager there to exempt the bot's role."
# By Discord's error code. Some of these come with the status 400, and are no bug.
_ADVICE = {
    10003: _DELETED,
    UNKNOWN_MESSAGE: "The message has been deleted. There is nothing to do.",
    10015: "The first response to it never reached Discord. If this is frequent, check this machine's network.",
    UNKNOWN_INTERACTION: _TOO_SLOW,
    40005: "The file is larger than that server allows. A backup holds the same data as an export.",
    50001: f"{PERMIT} If the bot has just left that server, there is nothing to do.",
    50007: "That person accepts no DMs from the bot. They can play in a server.",
    50013: PERMIT,
    50027: "The reply came after the 15 minutes that Discord allows. There is nothing to do.",
    50083: "The thread is archived. Ask a manager of that server to open it again.",
    50240: "This application has an Activity. Turn Activities off in the Developer Portal, or use a new application.",
    50278: "That person is in no server with the bot, so it cannot send them a DM. There is nothing to do.",
    160005: "The thread is locked. Ask a manager of that server to unlock it.",
    200000: _BLOCKED,
    200001: _BLOCKED,
    240000: "Discord took something in the message, such as a name or a title, for a harmful link. Have it changed.",
    400001: "Discord has limited uploads in that server. Until that ends, it gets no pictures or files.",
}


class GatewayError(ConnectionError):
    """The first connection to the gateway failed, for a cause other than the network."""


class ErrorLog(DeduplicatingLog):
    """Logs why the bot could not answer. Players would meet a silent bot that nobody knew how to mend."""

    def __init__(self) -> None:
        super().__init__()
        self._disconnected: set[int] = set()  # shards

    def cannot_connect(self, shard: int, error: Exception) -> None:
        """Explain an outage when it begins, and not at each try to reconnect."""
        if not self._disconnected:
            log.warning("%s I will keep trying.", outage_advice(error))
        self._disconnected.add(shard)

    def connected(self, shard: int) -> None:
        if self._disconnected == {shard}:
            log.info("Connected to Discord again.")
        self._disconnected.discard(shard)

    def may_not_post(self, guild_id: int, channel_id: int) -> None:
        """Log that a post was not attempted, for want of a permission."""
        line = "Cannot post in channel %s of server %s, for want of a permission. %s"
        self.once(logging.WARNING, line, channel_id, guild_id, PERMIT)

    def failed(self, action: str, channel_id: int | None, error: Exception, *, age: float = math.inf) -> None:
        """Log a request that was given up. `action` completes "Cannot … in channel". `age` is its interaction's."""
        level, advice = _level_and_advice(error, age)
        self.once(level, "Cannot %s in channel %s (%s). %s", action, channel_id, one_line(reason(error)), advice)

    def commands_not_updated(self, error: Exception) -> None:
        level, advice = _level_and_advice(OutageError("") if is_transient(error) else error)
        why = f"HTTP {error.status}" if isinstance(error, discord.DiscordServerError) else one_line(reason(error))
        self.once(level, "Cannot update the slash commands (%s). %s", why, advice)

    def duplicate_bot(self) -> None:
        self.once(
            logging.ERROR,
            "Another program is answering with this bot's token, so hands are dealt twice and players lose lives. "
            "Stop the other one. If you cannot find it, reset the token: Developer Portal > your application > Bot.",
        )


def is_transient(error: Exception) -> bool:
    """Whether the same request may succeed if it is made again."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    if isinstance(error, OSError) and error.filename:
        return False  # the fault is in a file of ours
    return isinstance(error, NETWORK_ERRORS)


def reason(error: BaseException) -> str:
    """What went wrong, for a line of the log. Never empty."""
    if str(error):
        return str(error)
    if isinstance(error, TimeoutError):
        return "timed out"
    return type(error).__name__


def outage_advice(error: Exception) -> str:
    """Say why the bot cannot connect, and what to check."""
    # Never an error's repr: aiohttp's holds the request's headers, with the token and the proxy's password.
    why = reason(error)
    if isinstance(error, GatewayError):
        return f"Discord's gateway was reached, but connecting failed ({why}). If this goes on, please report it."
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return f"Cannot reach Discord through the proxy ({why}). Check the proxy and HTTPS_PROXY."
    if isinstance(error, discord.HTTPException | aiohttp.ClientResponseError):
        why = f"HTTP {error.status}"  # its text may be a whole web page
    return f"Cannot reach Discord ({why}). Check the network, and set HTTPS_PROXY if it needs a proxy."


def is_already_answered(error: discord.HTTPException, age: float) -> bool:
    """Whether Discord refused a first response because it had one. `age` is the interaction's, in seconds.

    Discord may then call the interaction unknown, as it does one that has expired.
    """
    return error.code == ALREADY_ACKNOWLEDGED or (error.code == UNKNOWN_INTERACTION and age < _SURELY_IN_TIME)


def _level_and_advice(error: Exception, age: float = math.inf) -> tuple[int, str]:
    if isinstance(error, OutageError):
        return logging.WARNING, "If this goes on, check the network and discordstatus.com."
    if not isinstance(error, discord.HTTPException):
        return logging.WARNING, _TOO_SLOW
    if is_already_answered(error, age):
        return logging.WARNING, "Discord already has a response to it."
    if error.code in _ADVICE:
        return logging.WARNING, _ADVICE[error.code]
    if error.status == 400:
        return logging.ERROR, "This is a bug in twentyfour: please report this line."
    return logging.WARNING, "Check the bot's permissions there, and that its token has not been reset."

"""The ways in which a request fails."""

import aiohttp
import discord

NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.DiscordServerError)
# Discord's error codes.
UNKNOWN_MESSAGE = 10008
UNKNOWN_INTERACTION = 10062
ALREADY_ACKNOWLEDGED = 40060


def is_passing(error: Exception) -> bool:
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

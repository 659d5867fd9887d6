"""Where a match is played."""

from dataclasses import dataclass
from datetime import date

TERMINAL = 0  # the scope_id of games played in a terminal
_HIDDEN = "___hidden___"  # Discord's name for any channel that the bot may not view


@dataclass(frozen=True, slots=True)
class Place:
    scope_id: int  # a server's id, a person's id for their DMs, or TERMINAL
    channel: int
    label: str
    language: str
    in_guild: bool = False
    challenge: str | None = None  # the id of the challenge or daily that this match is an attempt at


def place_label(guild_name: str, channel_name: str, channel_id: int) -> str:
    """How results name a server's channel. Its id stands in for a name that Discord hides."""
    return f"{guild_name} #{channel_id if channel_name == _HIDDEN else channel_name}"


def daily_id(scope_id: int, day: object) -> str:
    """The id of the challenge that is a server's daily puzzle."""
    return f"{scope_id}/{day}"


def day_of(key: str) -> date:
    """The day in a daily puzzle's id."""
    return date.fromisoformat(key.partition("/")[2])

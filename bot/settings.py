"""A server's settings: for each, its default, how it is read and how it is shown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from bot.config import is_prefix, switch
from bot.words import LANGUAGES, Voice, keyword, language_for, normal
from game.cards import label
from game.play.dealer import Deck
from game.play.options import is_whole
from game.play.rules import LIVES, SECONDS, Mode, Rules, rules_for

_MOST_CHANNELS = 25


@dataclass(frozen=True)
class Setting:
    read: Callable[[str], Any]  # None for text that gives no value. It also checks `str()` of a stored value.
    show: Callable[[Any, Voice], str]
    suggestions: Callable[[], Sequence[str]]
    fixed: bool = False  # the suggestions are its only values, so it is chosen by a button
    reset_word: str = "reset"
    names_channels: bool = False


@cache
def zones() -> dict[str, str]:
    """Each time zone, by its name and by its city, in lower case."""
    names = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {name.rpartition("/")[2].lower(): name for name in names if not name.startswith("Etc/")}
    return cities | {name.lower(): name for name in names}


def _read_zone(text: str) -> str | None:
    word = keyword(text)
    if offset := re.fullmatch(r"(?:utc|gmt)? ?([+-]) ?0?(\d{1,2})(?::?00)?", word):
        word = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"  # these names count westwards
    return zones().get(word.replace(" ", "_"))


def _show_zone(zone: str, _: Voice) -> str:
    if offset := re.fullmatch(r"Etc/GMT([+-])(\d+)", zone):
        return f"`UTC{-int(offset[1] + offset[2]):+}`"
    return f"`{zone}`"


def _read_prefix(text: str) -> str | None:
    return normal(text) if is_prefix(normal(text)) else None


def _read_number(allowed: range, text: str) -> int | None:
    return int(text) if is_whole(text, allowed) else None


def _read_channels(text: str) -> tuple[int, ...] | None:
    ids = tuple(sorted({int(number) for number in re.findall(r"\d{1,20}", text)}))
    return ids if 0 < len(ids) <= _MOST_CHANNELS else None


def _read_channel(text: str) -> int | None:
    ids = _read_channels(text)
    return ids[0] if ids and len(ids) == 1 else None


def _show_channels(ids: tuple[int, ...], say: Voice) -> str:
    return " ".join(f"<#{channel}>" for channel in ids) or say("settings.everywhere")


def _show_channel(channel: int | None, say: Voice) -> str:
    return f"<#{channel}>" if channel else say("settings.off")


def _show_language(language: str | None, say: Voice) -> str:
    return Voice(language)("language.name") if language else say("settings.automatic")


def _number(allowed: range, *suggestions: str) -> Setting:
    return Setting(partial(_read_number, allowed), lambda number, _: str(number), lambda: suggestions)


_SWITCH = Setting(
    lambda text: switch(keyword(text)),
    lambda on, say: say("settings.on" if on else "settings.off"),
    lambda: ["on", "off"],
    fixed=True,
)


@dataclass(frozen=True)
class Settings:
    """A field's name is what people type and what is stored, so it never changes."""

    prefix: Annotated[str, Setting(_read_prefix, lambda prefix, _: f"`{prefix}`", lambda: ["!", "?", "24!"])]
    lives: Annotated[int, _number(LIVES, "1", "3", "5")]
    seconds: Annotated[int, _number(SECONDS, "30", "60", "120")]
    timezone: Annotated[str, Setting(_read_zone, _show_zone, lambda: sorted(set(zones().values())))] = "UTC"
    language: Annotated[
        str | None, Setting(language_for, _show_language, lambda: ["auto", *LANGUAGES], fixed=True, reset_word="auto")
    ] = None
    channels: Annotated[
        tuple[int, ...], Setting(_read_channels, _show_channels, lambda: ["all"], reset_word="all", names_channels=True)
    ] = ()
    daily: Annotated[
        int | None, Setting(_read_channel, _show_channel, lambda: ["off"], reset_word="off", names_channels=True)
    ] = None
    highest: Annotated[
        int,
        Setting(
            lambda text: {"9": 9, "10": 10, "k": 13, "13": 13}.get(keyword(text)),
            lambda rank, _: label(rank),
            lambda: ["9", "10", "K"],
            fixed=True,
        ),
    ] = 13
    fractions: Annotated[bool, _SWITCH] = True
    pictures: Annotated[bool, _SWITCH] = True
    season: int = 1  # changed by its own command

    def rules(self, mode: Mode) -> Rules:
        return rules_for(mode, Deck(highest=self.highest, fractions=self.fractions), self.lives, self.seconds)

    def day(self, now: float) -> date:
        return datetime.fromtimestamp(now, ZoneInfo(self.timezone)).date()

    def midnight(self, day: date) -> float:
        """When a day begins."""
        return datetime.combine(day, time(), ZoneInfo(self.timezone)).timestamp()

    def week_began(self, now: float) -> float:
        today = self.day(now)
        return self.midnight(today - timedelta(today.weekday()))

    def period(self, name: str, now: float) -> str:
        """The key of this "week" or "month", or "all"."""
        return self.day(now).strftime({"week": "%G-W%V", "month": "%Y-%m", "all": "all"}[name])


SETTINGS: dict[str, Setting] = {
    name: hint.__metadata__[0] for name, hint in Settings.__annotations__.items() if hasattr(hint, "__metadata__")
}

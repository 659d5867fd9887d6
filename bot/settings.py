"""A server's settings: for each, its default, how it is read and how it is shown."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, partial
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from bot.config import is_prefix, switch
from bot.words import LANGUAGES, Translator, keyword, language_for, normal
from game.cards import label
from game.play.dealer import Deck
from game.play.options import is_whole
from game.play.rules import LIVES, SECONDS, Mode, Rules, rules_for

MOST_CHANNELS = 25
# Someone who types EST means New York's clocks, which follow summer time. The zone named EST does not.
_ABBREVIATIONS = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "America/Anchorage": "akst akdt",
    "America/Halifax": "ast adt",
    "Europe/London": "bst",
    "Europe/Paris": "cest",
    "Europe/Athens": "eest",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}


@dataclass(frozen=True)
class Setting:
    read: Callable[[str], Any]  # gives None for invalid text. It is also given `str()` of a stored value, to check it.
    show: Callable[[Any, Translator], str]
    suggestions: Callable[[], Sequence[str]]
    fixed: bool = False  # the suggestions are its only values, so it is chosen by a button
    reset_word: str = "reset"
    names_channels: bool = False


@cache
def zones() -> dict[str, str]:
    """Each time zone, by the `_zone_key` of its name, of its city, and of any abbreviation."""
    names = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {_zone_key(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc/")}
    abbreviations = {word: name for name, words in _ABBREVIATIONS.items() for word in words.split()}
    return cities | {_zone_key(name): name for name in names} | abbreviations


def _zone_key(text: str) -> str:
    """The text without case, accents, spaces or punctuation, so that São Paulo finds Sao_Paulo."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return re.sub(r"[\s_.'’\u0300-\u036f]|-(?!\d)", "", letters)


def _read_zone(text: str) -> str | None:
    word = keyword(text).replace("−", "-")
    offset = re.fullmatch(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?:[:.]?(00|30|45))?", word)
    if offset is None:
        return zones().get(_zone_key(word))
    sign, hours, minutes = offset[1], int(offset[2]), offset[3]
    whole_hours = zones().get(f"etc/gmt{'-' if sign == '+' else '+'}{hours}")  # Etc/GMT names have the opposite sign
    if whole_hours is None or minutes in (None, "00"):
        return whole_hours
    return f"UTC{sign}{hours}:{minutes}"


def _tzinfo(zone: str) -> tzinfo:
    """Look up a zone. An offset with minutes has no name in the database, and is stored as, say, UTC+5:30."""
    if offset := re.fullmatch(r"UTC([+-])(\d+):(\d+)", zone):
        east = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(east if offset[1] == "+" else -east)
    return ZoneInfo(zone)


def _show_zone(zone: str, _: Translator) -> str:
    if offset := re.fullmatch(r"Etc/GMT([+-])(\d+)", zone):
        return f"`UTC{-int(offset[1] + offset[2]):+}`"
    return f"`{zone}`"


def _read_prefix(text: str) -> str | None:
    return normal(text) if is_prefix(normal(text)) else None


def _read_number(allowed: range, text: str) -> int | None:
    return int(text) if is_whole(text, allowed) else None


def _read_channels(text: str) -> tuple[int, ...] | None:
    ids = tuple(sorted({int(number) for number in re.findall(r"\d{1,20}", text)}))
    return ids if 0 < len(ids) <= MOST_CHANNELS else None


def _read_channel(text: str) -> int | None:
    ids = _read_channels(text)
    return ids[0] if ids and len(ids) == 1 else None


def _show_channels(ids: tuple[int, ...], tr: Translator) -> str:
    return " ".join(f"<#{channel}>" for channel in ids) or tr("settings.everywhere")


def _show_channel(channel: int | None, tr: Translator) -> str:
    return f"<#{channel}>" if channel else tr("settings.off")


def _show_language(language: str | None, tr: Translator) -> str:
    return Translator(language)("language.name") if language else tr("settings.automatic")


def _number(allowed: range, *suggestions: str) -> Setting:
    return Setting(partial(_read_number, allowed), lambda number, _: str(number), lambda: suggestions)


_SWITCH = Setting(
    lambda text: switch(keyword(text)),
    lambda on, tr: tr("settings.on" if on else "settings.off"),
    lambda: ["on", "off"],
    fixed=True,
)


@dataclass(frozen=True)
class Settings:
    """One server's settings. A field's name is what people type and what is stored, so it never changes."""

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
    # `!settings` does not show these.
    season: int = 1
    latest_day: int = 1  # the ordinal of the date when the time zone was last changed

    def rules(self, mode: Mode) -> Rules:
        return rules_for(mode, Deck(highest=self.highest, fractions=self.fractions), self.lives, self.seconds)

    @property
    def zone(self) -> tzinfo:
        return _tzinfo(self.timezone)

    def day(self, now: float) -> date:
        return datetime.fromtimestamp(now, self.zone).date()

    def midnight(self, day: date) -> float:
        """When a day begins in the server's time zone, in seconds since 1970."""
        return datetime.combine(day, time(), self.zone).timestamp()

    def today(self, now: float) -> date:
        """Return the day that games count in. A change of time zone never takes it back."""
        return max(self.day(now), date.fromordinal(self.latest_day))


SETTINGS: dict[str, Setting] = {
    name: hint.__metadata__[0] for name, hint in Settings.__annotations__.items() if hasattr(hint, "__metadata__")
}


def read_stored(name: str, stored: object) -> Any:
    """The value of a setting as it was stored. None if it is no such value, or no such setting."""
    if name in ("season", "latest_day"):
        return stored if isinstance(stored, int) and 0 < stored <= date.max.toordinal() else None
    return SETTINGS[name].read(str(stored)) if name in SETTINGS else None

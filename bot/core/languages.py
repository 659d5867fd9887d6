"""The language that each person reads, for private messages and for replies to their commands."""

from typing import NamedTuple

from cachetools import LRUCache

from bot.words import ENGLISH

_MOST_PEOPLE = 50_000


class _Known(NamedTuple):
    locale: str | None = None  # of their Discord, which only an interaction tells
    command: str | None = None  # of the latest that they typed


class Languages:
    """Remembers each person's language, in memory only. After a restart, their next command or press tells it again."""

    def __init__(self) -> None:
        self._known: LRUCache[int, _Known] = LRUCache(_MOST_PEOPLE)

    def of(self, person: int) -> str | None:
        """Return a person's language, or None if nothing is known. English is the default, so any other beats it."""
        locale, command = self._known.get(person, _Known())
        return command if command and locale in (None, ENGLISH) else locale

    def note_locale(self, person: int, language: str | None) -> None:
        self._known[person] = self._known.get(person, _Known())._replace(locale=language)

    def note_command(self, person: int, language: str | None) -> None:
        self._known[person] = self._known.get(person, _Known())._replace(command=language)

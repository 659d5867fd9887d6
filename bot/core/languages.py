"""The language that each person reads, for private messages and for replies to their commands."""

from collections import OrderedDict
from typing import NamedTuple

from bot.words import ENGLISH

_MOST_PEOPLE = 50_000


class _Known(NamedTuple):
    locale: str | None = None  # of their Discord, which only an interaction tells
    command: str | None = None  # of the latest that they typed


class Languages:
    """Remembers each person's language, in memory only. After a restart, their next command or press tells it again."""

    def __init__(self) -> None:
        self._known: OrderedDict[int, _Known] = OrderedDict()  # the least recently seen first

    def of(self, person: int) -> str | None:
        """Return a person's language, or None if nothing is known. English is the default, so any other beats it."""
        locale, command = self._known.get(person, _Known())
        return command if command and locale in (None, ENGLISH) else locale

    def note_locale(self, person: int, language: str | None) -> None:
        self._known[person] = self._take(person)._replace(locale=language)

    def note_command(self, person: int, language: str | None) -> None:
        self._known[person] = self._take(person)._replace(command=language)

    def _take(self, person: int) -> _Known:
        if len(self._known) > _MOST_PEOPLE:
            self._known.popitem(last=False)
        return self._known.pop(person, _Known())

"""A command's one definition, which serves both its typed form and its slash form.

A handler takes each option that was given as a keyword argument. Discord names a slash command's options, and the
command's `read` finds the same ones in typed words.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot.words import ENGLISH, LANGUAGES, sentence
from game.refusal import MistypedError

OptionType = discord.AppCommandOptionType

# Installed in servers, and used there and in the bot's own DMs: the places where it can also post.
_WHERE = {"type": 1, "integration_types": [0], "contexts": [0, 1]}
_LOCALES = [name for name in LANGUAGES if name in {locale.value for locale in discord.Locale}]


@dataclass(frozen=True)
class Option:
    name: str
    type: OptionType = OptionType.string
    choices: Sequence[str] = ()
    labels: str = "choice"  # the section of the catalogues that names the choices
    limits: range | None = None
    required: bool = False
    suggest: Callable[[Mapping[str, Any]], Iterable[str]] | None = None  # given the options filled in so far

    def payload(self) -> dict[str, Any]:
        payload: dict[str, Any] = {"name": self.name, "type": self.type.value, "required": self.required}
        payload |= _localised("description", f"option.{self.name}")
        if self.choices:
            payload["choices"] = [
                {"value": value, **_localised("name", f"{self.labels}.{value}")} for value in self.choices
            ]
        if self.limits:
            payload |= {"min_value": self.limits[0], "max_value": self.limits[-1]}
        return payload | ({"autocomplete": True} if self.suggest else {})


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[..., Awaitable[bool | None]]  # takes a Call and the options. False says that it had no effect.
    options: Sequence[Option] = ()
    read: Callable[[str], Mapping[str, Any]] | None = None  # without it, all that is typed is the first option
    cost: int = 1  # against its caller's allowance. A move costs nothing, so that play is never slowed down.
    aliases: Sequence[str] = ()  # the same in every language. Translated aliases are in the catalogues.

    def payload(self) -> dict[str, Any]:
        options = [option.payload() for option in self.options]
        return {"name": self.name, "options": options, **_WHERE, **_localised("description", f"command.{self.name}")}

    def typed_options(self, text: str) -> Mapping[str, Any]:
        """The options in the words after the command's name. Raises MistypedError."""
        if not text:
            return {}
        if self.read:
            return self.read(text)
        if not self.options:
            raise MistypedError("bad_word", text=text)
        return {self.options[0].name: text}

    def suggestions(self, focused: str, values: Mapping[str, Any]) -> list[str]:
        """What completes the option that is being typed."""
        begun = values[focused].lower().replace(" ", "_")
        offers = (option.suggest(values) for option in self.options if option.name == focused and option.suggest)
        return [value for offer in offers for value in offer if begun in value.lower()]


def _localised(field: str, key: str) -> dict[str, Any]:
    translations = {locale: sentence(locale, key) for locale in _LOCALES}
    return {field: sentence(ENGLISH, key), f"{field}_localizations": translations}

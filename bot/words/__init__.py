"""The catalogues. A language is one folder of TOML files in `languages/`, named after its Discord locale."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bot.text import one_line, without_markdown
from game.refusal import RefusalError

ENGLISH = "en"
_FOLDER = Path(__file__).with_name("languages")
LANGUAGES = sorted(path.name for path in _FOLDER.iterdir() if path.is_dir())
_MARKUP = re.compile(r"(?m)\*\*|`|^(?:#+|-#) ")
_QUOTED_LENGTH = 40


@cache
def catalogue(language: str) -> dict[str, Any]:
    """A language's entries by `section.name`."""
    return {
        f"{section}.{name}": entry
        for path in (_FOLDER / language).glob("*.toml")
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for name, entry in entries.items()
    }


def language_for(locale: str) -> str | None:
    """The catalogue that best serves a locale such as `zh-CN`, `zh_TW.UTF-8` or `Chinese (Simplified)_China`."""
    locale = locale.lower().replace("_", "-")
    family = re.split(r"[^a-z]", locale)[0]
    exact = (name for name in LANGUAGES if locale.partition(".")[0] == name.lower())
    near = (name for name in LANGUAGES if family == name.partition("-")[0])
    named = (name for name in LANGUAGES if {locale, family} & set(catalogue(name)["language.names"]))
    return next(exact, None) or next(near, None) or next(named, None)


@cache
def _aliases() -> dict[str, tuple[str, str]]:
    return {
        alias: (key.removeprefix("aliases."), language)
        for language in LANGUAGES
        for key, aliases in catalogue(language).items()
        if key.startswith("aliases.")
        for alias in aliases
    }


def keyword(word: str) -> tuple[str, str | None]:
    """The English command or option that a typed word stands for, and the language of the alias if it is one."""
    word = unicodedata.normalize("NFKC", word).lower()
    return _aliases().get(word, (word, None))


def keywords(text: str) -> list[str]:
    return [keyword(word)[0] for word in text.split()]


@dataclass(frozen=True, slots=True)
class Voice:
    """How to speak to someone: their language, their prefix, and whether they see markdown."""

    language: str = ENGLISH
    prefix: str = ""
    markdown: bool = False

    def __call__(self, key: str, **values: object) -> str:
        entry = catalogue(self.language)[key]
        if isinstance(entry, dict):
            entry = entry["one" if values["count"] == 1 else "other"]
        template: str = entry if self.markdown else _MARKUP.sub("", entry)
        return template.format(p=self.prefix, **values)

    def name(self, name: str) -> str:
        return without_markdown(name) if self.markdown else one_line(name)

    def listed(self, items: Iterable[object]) -> str:
        return self("language.comma").join(map(str, items))

    def refusal(self, error: RefusalError) -> str:
        """Why something cannot be done. What was typed is cut short, and cannot leave its code span."""
        details = {name: one_line(str(value)) for name, value in error.details.items()}
        if "text" in details:
            text = details["text"].replace("`", "'")
            details["text"] = text[:_QUOTED_LENGTH] + "…" * (len(text) > _QUOTED_LENGTH) or " "
        return self(f"refusal.{error.cause}", **details)

"""The catalogues. A language is one folder of TOML files in `languages/`, named after its Discord locale."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from bot.text import one_line, quotable, shortened, without_markdown
from game.expression import Expression
from game.play.state import NOBODY
from game.refusal import RefusalError

ENGLISH = "en"
_FOLDER = Path(__file__).with_name("languages")
LANGUAGES = sorted(path.name for path in _FOLDER.iterdir() if path.is_dir())
_MARKUP = re.compile(r"(?m)\*\*|`|^(?:#+|-#) ")
_TYPESET = str.maketrans("-*/", "−×÷")
_SIGN_BETWEEN = re.compile(r"(?<=[\d)])[-+*/]")  # any other minus negates, and has no space after it
_QUOTED_LENGTH = 40
_NORMALISED_AT_ONCE = 100  # characters
_ASCII = "".join(map(chr, range(128)))
_BEFORE_CHINESE = re.compile(r"[!-~！-～]+(?=[\u4e00-\u9fff])")
_CHINESE_DIGITS = dict(zip("一二两三四五六七八九", (1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_CHINESE_NUMBER = re.compile("(?P<tens>[二三四五六七八九])?十(?P<ones>[一二三四五六七八九])?|[一二两兩三四五六七八九]")


@cache
def catalogue(language: str) -> dict[str, Any]:
    """Read a language's entries, by `section.name`. One whose folder has gone has none, and so reads as English."""
    return {
        f"{section}.{name}": entry
        for path in (_FOLDER / language).glob("*.toml")
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for name, entry in entries.items()
    }


def sentence(language: str, key: str) -> Any:
    """A language's entry, or the English one where its translation is unfinished."""
    entries = catalogue(language)
    return entries[key] if key in entries else catalogue(ENGLISH)[key]


@lru_cache(maxsize=64)  # every message and every tap asks
def language_for(locale: str) -> str | None:
    """The catalogue that best serves a locale such as `zh-CN`, `zh_TW.UTF-8` or `Chinese (Simplified)_China`."""
    locale = as_in_catalogues(locale).replace("_", "-")
    family = re.split(r"[^a-z]", locale)[0]
    exact = (name for name in LANGUAGES if locale.partition(".")[0] == name.lower())
    near = (name for name in LANGUAGES if family == name.partition("-")[0])
    named = (name for name in LANGUAGES if {locale, family} & set(catalogue(name)["language.names"]))
    return next(exact, None) or next(near, None) or next(named, None)


class _Alias(NamedTuple):
    keyword: str
    language: str


@cache
def _aliases() -> dict[str, _Alias]:
    return {
        alias: _Alias(key.removeprefix("aliases."), language)
        for language in (*LANGUAGES, ENGLISH)  # a word that another language shares with English is English
        for key, aliases in catalogue(language).items()
        if key.startswith("aliases.")
        for alias in aliases
    }


@cache
def _openings() -> set[str]:
    """Every way in which an alias that is not English can begin, the whole of it included."""
    return {alias[:end] for alias in _aliases() if alias_language(alias) for end in range(1, len(alias) + 1)}


def normal(text: str) -> str:
    """The text with full-width characters turned into ASCII.

    It is done a piece at a time, since Python sorts a run of accents in quadratic time.
    """
    pieces = (text[at : at + _NORMALISED_AT_ONCE] for at in range(0, len(text), _NORMALISED_AT_ONCE))
    return "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)


def as_in_catalogues(text: str) -> str:
    """The text as the catalogues would spell it: in lower case, and with Traditional characters as Simplified."""
    return normal(text).lower().translate(_variants())


@cache
def _variants() -> dict[int, str]:
    lines = (line for language in LANGUAGES for line in catalogue(language).get("language.variants", ()))
    return {ord(pair[0]): pair[1] for line in lines for pair in line.split()}


def keyword(typed: str) -> str:
    """The English command or option that a typed word stands for, or a Chinese number's digits."""
    word = as_in_catalogues(typed)
    if word in _aliases():
        return _aliases()[word].keyword
    number = _CHINESE_NUMBER.fullmatch(word)
    if number is None:
        return normal(typed).lower()
    if word in _CHINESE_DIGITS:
        return str(_CHINESE_DIGITS[word])
    return str(10 * _CHINESE_DIGITS.get(number["tens"], 1) + _CHINESE_DIGITS.get(number["ones"], 0))


def alias_language(word: str) -> str | None:
    """The language of a word for a command, if that is not English."""
    alias = _aliases().get(as_in_catalogues(word))
    return alias.language if alias and alias.language != ENGLISH else None


def first_word(text: str) -> tuple[str, str]:
    """The first word as it was typed, and the rest."""
    word = next(_words(text), "")
    return word, text.lstrip()[len(word) :].strip()


def _words(text: str) -> Iterator[str]:
    """The words as they were typed. The rest of the text is never copied, so the time is linear in its length."""
    for run in text.split():
        start, ascii_from = 0, len(run.rstrip(_ASCII))
        while start < len(run):
            word = _unspaced_word(run, start) if start < ascii_from else run[start:]
            yield word
            start += len(word)


def _unspaced_word(run: str, start: int) -> str:
    """Take the next word of Chinese, which has no spaces: the longest known one, a number, or all that is left."""
    reach = start
    while reach < len(run) and as_in_catalogues(run[start : reach + 1]) in _openings():
        reach += 1
    for end in range(reach, start, -1):
        if alias_language(run[start:end]):
            return run[start:end]
    number = _BEFORE_CHINESE.match(run, start) or _CHINESE_NUMBER.match(run, start)  # as in 5题 and 十题
    return number[0] if number else run[start:]


def keywords(text: str) -> list[str]:
    return [keyword(word) for word in _words(text)]


def as_typed(meant: str, text: str) -> str:
    """The word in a text that stands for a keyword."""
    return next((word for word in _words(text) if keyword(word) == meant), meant)


def written_in(text: str) -> str | None:
    """The language that a text's letters give away, if any."""
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in text}
    return next((name for name in LANGUAGES if scripts & set(catalogue(name)["language.scripts"])), None)


@dataclass(frozen=True, slots=True)
class Translator:
    """Writes the catalogues' sentences for a reader: in their language, with their prefix, with or without markdown."""

    language: str = ENGLISH
    prefix: str = ""
    markdown: bool = False

    def __call__(self, key: str, **values: object) -> str:
        entry = sentence(self.language, key)
        if isinstance(entry, dict):
            entry = entry["one" if values["count"] == 1 else "other"]
        template: str = entry if self.markdown else _MARKUP.sub("", entry)
        return template.format(p=self.prefix, **values)

    def name(self, name: str, most: int | None = None) -> str:
        if name == NOBODY.name:
            return self("language.nobody")
        name = shortened(name, most) if most else name
        return without_markdown(name) if self.markdown else one_line(name)

    def sum(self, expression: Expression | str) -> str:
        """Write a sum: on Discord as `3 × 8 × (13 − 12)`, which can be pasted back, and else as `3*8*(13-12)`."""
        if not self.markdown:
            return str(expression)
        return _SIGN_BETWEEN.sub(r" \g<0> ", str(expression)).translate(_TYPESET)

    def command(self, name: str) -> str:
        """What a command is called in this language."""
        if self.language == ENGLISH:
            return name
        aliases: list[str] = catalogue(self.language).get(f"aliases.{name}", [name])
        return aliases[0]

    def code(self, value: object) -> str:
        return f"`{value}`" if self.markdown else str(value)

    def listed(self, items: Iterable[object]) -> str:
        return self("language.comma").join(map(str, items))

    def seconds(self, seconds: float | None) -> str:
        return "–" if seconds is None else self("language.seconds", seconds=f"{seconds:.1f}")

    def refusal(self, error: RefusalError) -> str:
        """Why something cannot be done. What was typed is cut short, and cannot leave its code span."""
        details = {name: one_line(str(value)) for name, value in error.details.items()}
        if "text" in details:
            details["text"] = quotable(details["text"], _QUOTED_LENGTH)
        return self(f"refusal.{error.cause}", **details)

"""Keeping what people type from being anything but text, and text within a phone's line."""

import re
from collections.abc import Sequence
from unicodedata import bidirectional, east_asian_width, normalize

LINE, SMALL_LINE = 33, 42  # how many letters fit across a phone, in ordinary and in small print

# Control characters, line breaks of every kind, lone surrogates, and marks that turn text around.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_MARKDOWN = re.compile(r"[\\*_~|`<>#\[\]:-]")
_BEFORE_FORMULA = re.compile(r'(?:^|[;,] *)(?="*[-=+@＝＋－＠])|(?:^|[;,])(?=")')  # or before an opening quote
_RIGHT_TO_LEFT = {"R", "AL", "AN"}  # Unicode's bidirectional classes that can reorder their neighbours


def one_line(text: str) -> str:
    return _UNSAFE.sub(" ", text).strip()


def name_key(name: str) -> str:
    """Spell a name so that it matches whatever its case, width or kind of apostrophe. Turkish has two letters i."""
    return normalize("NFKC", re.sub("[’‘ʼ´`＇]", "'", name)).casefold().replace("ı", "i").replace("i̇", "i")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def width(text: str) -> int:
    """Measure text in letters. A Chinese character is as wide as two, and bold's asterisks do not show."""
    if text.isascii():
        return len(text.replace("**", ""))
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text.replace("**", ""))


def fitting(parts: Sequence[str], room: int) -> str:
    """Join the first part, and as many more as fit in this width, with dots."""
    line = " · ".join(parts)
    return line if len(parts) <= 1 or width(line) <= room else fitting(parts[:-1], room)


def quotable(text: str, most: int) -> str:
    """Make text fit for a code span: short, on one line, never empty, and unable to close the span."""
    return shortened(one_line(text).replace("`", "'"), most) or " "


def cell(text: str) -> str:
    """Escape a field so that no spreadsheet finds a formula or an open quote, even splitting on ; or ,."""
    return _BEFORE_FORMULA.sub(r"\g<0>'", one_line(text))


def without_markdown(text: str) -> str:
    """Escape text for Discord, so that it has no formatting, link, emoji or mention, and no effect on its line."""
    return _isolated(_MARKDOWN.sub(r"\\\g<0>", one_line(text)).replace("@", "@\u200b"), text)


def mention(user: int, name: str) -> str:
    """Mention someone, so that a right-to-left name does not reorder the line."""
    return _isolated(f"<@{user}>", name)


def relative(moment: float) -> str:
    """Return Discord's markup for a time such as "in 2 hours"."""
    return f"<t:{moment:.0f}:R>"


def _isolated(markup: str, shown: str) -> str:
    """Put right-to-left text in a Unicode isolate, or a number after it would be drawn before it."""
    return markup if _RIGHT_TO_LEFT.isdisjoint(map(bidirectional, shown)) else f"\u2068{markup}\u2069"

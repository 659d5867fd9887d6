"""Reading what is typed after `!challenge`: its title, who it is for, how long it lasts, and the rest."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import Any

from bot.words import keywords, normal
from game.play.options import read_options
from game.refusal import MistypedError, RefusalError

_MINUTES = {"minutes": 1, "hours": 60, "days": 24 * 60, "weeks": 7 * 24 * 60, "week": 7 * 24 * 60}
_OTHER_UNITS = ("s", "sec", "secs", "seconds", "month", "months")
MOST_MINUTES = 14 * _MINUTES["days"]

_ACTIONS = {"report": "report", "close": "close", "stop": "close", "off": "close"}  # 结束 is "stop", and 关闭 is "off"
_QUOTE = "[\"'＂＇`“”„‘’‚«»‹›「」『』《》]"
_TITLE = re.compile(f"(?s){_QUOTE}(.*){_QUOTE}")  # from the first quote to the last, so it may hold an apostrophe
_PERSON = re.compile(r"<@!?(\d{1,19})>")
_ROLE = re.compile(r"<@&(\d{1,19})>")
_MENTION = re.compile(r"<@[!&]?\d{1,19}>|[@＠][^\s<]*")
_SEPARATORS = re.compile(r"(?i)[,，、]|\band\b|和")
_DIGITS_MEET_LETTERS = re.compile(r"(?i)(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)")  # as in 1h30m
_MINUTES_WITH_NO_UNIT = re.compile(r"(?i)\d(?:h|hrs?|小时)\d\d?(?!\S|\s+(?:m\b|min|分))")  # as in 1h30
_NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,9})?")
# Beside other options these could each be one duration, or a duration and a number of hands.
# A Chinese comma is never a decimal one.
_DECIMAL_COMMA = re.compile(
    r"(?i)(?<!\d)(\d{1,9}),(\d{1,9} ?(?:[hdw]|hrs?|hours?|days?|weeks?)\b|\d{1,9}(?:个?小时|天|周))"
)
_SPACED_MINUTES = re.compile(r"(?i)(?<!\d)(\d{1,9} ?(?:h|hrs?|hours?|小时))(?:[ ,]|and)+([0-5]\d)(?![^\s,])")


def read_challenge(text: str) -> dict[str, Any]:
    """Read the options of `/challenge` in typed words, in any order. Raises MistypedError."""
    if action := _ACTIONS.get(" ".join(keywords(text))):
        return {"action": action}
    if keywords(text)[0] in ("close", "report"):
        raise RefusalError("use_manage")
    options: dict[str, Any] = {}
    if title := _TITLE.search(text):
        options["title"] = title[1]
        text = text.replace(title[0], " ")
    elif re.search(_QUOTE, text):
        raise MistypedError("open_title")
    if mentions := _MENTION.findall(text):
        options["people"] = " ".join(mentions)
    text = _MENTION.sub(" ", text)
    if doubt := _DECIMAL_COMMA.search(text) or _spaced_minutes(text):
        raise MistypedError("unclear_duration", text=doubt[0])
    minutes, words = _split_duration(text)
    if minutes is not None or "duration" in words:
        options["duration"] = f"{minutes or 0}m"
    if "choose" in words:
        options["choose"] = True
    return options | read_options((word for word in words if word not in ("choose", "duration")), has_length=True)


def read_minutes(duration: str) -> int:
    """Read a duration such as `20m`, `1h30`, `1.5h` or `半小时`. Raises MistypedError."""
    duration = _DECIMAL_COMMA.sub(r"\1.\2", duration)
    minutes, other_words = _split_duration(duration + "m" if _spaced_minutes(duration) else duration)
    if other_words or not minutes or minutes > MOST_MINUTES:
        raise MistypedError("duration")
    return minutes


def read_mentions(people: str) -> tuple[list[int], list[int]]:
    """Read the ids of the users and of the roles that are mentioned. Raises MistypedError for a name in plain text."""
    rest = _SEPARATORS.sub(" ", _ROLE.sub(" ", _PERSON.sub(" ", people)))
    if names := [word for word in rest.split() if word not in ("@everyone", "@here")]:
        raise MistypedError("plain_mention", text=names[0])
    return list(map(int, _PERSON.findall(people))), list(map(int, _ROLE.findall(people)))


def _spaced_minutes(text: str) -> re.Match[str] | None:
    """Find hours that are followed by a number which could be minutes, with no word to say what it is."""
    found = _SPACED_MINUTES.search(text)
    is_explained = found and keywords(text[found.end() :])[:1] in (["minutes"], ["hands"])
    return None if is_explained else found


def _split_duration(text: str) -> tuple[int | None, list[str]]:
    """Return the minutes that a text names, if any, and its other keywords."""
    text = _SEPARATORS.sub(" ", normal(text)).replace("个半小时", "小时半小时")  # 1个半小时 is an hour and a half
    text = _DIGITS_MEET_LETTERS.sub(" ", _MINUTES_WITH_NO_UNIT.sub(r"\g<0>m", text))
    words: list[str] = []
    spans = []
    for before, word in pairwise(["", *keywords(text)]):
        if word in _MINUTES and _NUMBER.fullmatch(before):
            spans.append(round(Fraction(words.pop()) * _MINUTES[word]))
        elif word in _MINUTES and before == "half":
            words.pop()
            spans.append(_MINUTES[word] // 2)
        elif word in _OTHER_UNITS:
            raise MistypedError("duration")
        else:
            words.append(word)
    return sum(spans) if spans else None, words

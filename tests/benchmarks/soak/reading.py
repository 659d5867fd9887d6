"""Reading the bot's messages as a player does, in any language."""

import re
from functools import cache
from string import Formatter
from typing import NamedTuple

from bot.words import LANGUAGES, catalogue
from game import solve
from tests.support.playing import hand_in

_VALUES = dict.fromkeys(("score", "points", "rank", "target", "lives", "hands", "count"), r"\d+") | {"answer": "[^`]+"}


@cache
def _patterns(key):
    entries = [catalogue(language)[key] for language in LANGUAGES]
    templates = {form for entry in entries for form in (entry.values() if isinstance(entry, dict) else [entry])}
    return [re.compile("".join(map(_piece, Formatter().parse(template)))) for template in sorted(templates)]


def _piece(parsed):
    literal, name, _, _ = parsed
    value = _VALUES.get(name, ".+?")
    either_break = "(?:\n| · )"  # in a post that several games share, a status is on one line
    return either_break.join(map(re.escape, literal.split("\n"))) + (f"(?P<{name}>{value})" if name else "")


def sentences(key, text):
    """The details of each place where a text has this sentence of the catalogues."""
    return [found.groupdict() for pattern in _patterns(key) for found in pattern.finditer(text)]


def says(key, text):
    return bool(sentences(key, text))


def named_in(text):
    """The id of the first person whom a text names. Every nickname holds its owner's username."""
    found = re.search(r"user(\d{4})", text)
    return int(found[1]) if found else None


def owner_of(part):
    """Whose game a part of a public post is about: it opens with their mention, or else names them."""
    mention = re.match(r"<@(\d+)>", part)
    return int(mention[1]) if mention else named_in(part)


def parts_for(user, text):
    """What a public post says of one player. A post that several games share has a paragraph for each."""
    return [part for part in text.split("\n\n") if owner_of(part) == user]


def buttons(message):
    return [button for row in message.body.get("components") or () for button in row["components"]]


def kind_of(custom_id):
    return custom_id.partition(":")[0]


class Hand(NamedTuple):
    ranks: tuple[int, ...]
    target: int
    deadline: int | None

    @property
    def solutions(self):
        return _solve(self.ranks, self.target)


_solve = cache(solve)


def hand_shown(text):
    """The last hand that a text shows, or None."""
    if not (ranks := hand_in(text)):
        return None
    status = text[max(map(text.rfind, "♠♥♦♣")) :]
    target, deadline = re.search(r"\*\*(\d+)\*\*", status), re.search(r"<t:(\d+):R>", status)
    return Hand(ranks, int(target[1]) if target else 24, deadline and int(deadline[1]))

"""Reading the bot's messages as a player does, in any language."""

import re
from functools import cache
from string import Formatter
from typing import NamedTuple

from bot.words import LANGUAGES, catalogue
from game import solve
from tests.support.playing import hand_in, parts_of

_VALUES = dict.fromkeys(("score", "points", "rank", "target", "hands", "count"), r"\d+") | {"answer": ".+"}


@cache
def _patterns(key):
    entries = [catalogue(language)[key] for language in LANGUAGES]
    templates = {form for entry in entries for form in (entry.values() if isinstance(entry, dict) else [entry])}
    return [re.compile("".join(map(_piece, Formatter().parse(template)))) for template in sorted(templates)]


def _piece(parsed):
    literal, name, _, _ = parsed
    value = _VALUES.get(name, ".+?")
    either_break = "(?:\n## | · )"  # in a post that several games share, an ending has no heading
    return either_break.join(map(re.escape, literal.split("\n## "))) + (f"(?P<{name}>{value})" if name else "")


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
    return [part for part in parts_of(text) if owner_of(part) == user]


def buttons(message):
    """Those that can be pressed."""
    rows = message.body.get("components") or ()
    return [button for row in rows for button in row["components"] if not button.get("disabled")]


def kind_of(custom_id):
    return custom_id.partition(":")[0]


class Hand(NamedTuple):
    ranks: tuple[int, ...]
    target: int
    deadline: int | None  # a warning takes its place

    @property
    def solutions(self):
        return _solve(self.ranks, self.target)


_solve = cache(solve)


def hand_shown(text):
    """The last hand that a text shows, or None."""
    if not (ranks := hand_in(text)):
        return None
    goals, deadlines = sentences("status.goal", text), re.findall(r"<t:(\d+):R>", text)
    return Hand(ranks, int(goals[-1]["target"]) if goals else 24, int(deadlines[-1]) if deadlines else None)

"""The first layer of reading: take Discord's markup and a keyboard's quirks out of a message."""

import re
from functools import cache

from game.cards import plain

Rules = tuple[tuple[str, str], ...]

# Before NFKC, which would turn 2³ into 23, 2½ into 21⁄2 and ①9 into 19.
_BEFORE_NFKC: Rules = (
    (r"[⁰¹²³⁴-⁹]+", "^2"),
    (r"[¼-¾⅐-⅞]", r"(\g<0>)"),
    (r"[①-⒛]", "\n"),
)

_MARKUP: Rules = (
    (r"\\(?=[^\w\s(])", ""),  # an escaped sign
    (r"<a?:\w+:\d+>|<[@#][!&]?\d+>|<t:-?\d+(?::\w)?>|</[\w -]+:\d+>", ";"),  # emoji, mentions, times
    (r"(?:https?://|www\.)\S+|:[a-z_]{2}\w*:|(?<!\S):[+-]?\d+:(?!\S)|@\w+", ";"),
    (r"(?<!\S)(?:[:;=]-?[()dpo/]|[:<]3(?= *$)|\^_*\^|-_+-)(?!\S)(?! *[-+*/=\d])", ";"),  # smileys
    (r"```[a-z]+\n", "\n"),
    (r"~~[^~]+~~(?=.*\d)", ";"),  # struck out, and then put right
    (r"`+|\|\||~~|(?<![\d)])_+|_+(?![\d(])|[♠-♧]", ""),
    (r"(?m)^ *(?:>+ |#+ |-# |• ?|[\da-c][.)] (?= *[\w(]))", ""),  # quotes, headings, numbered lines
    (r"(?:step|步骤) ?\d(?: ?[:.)]| (?=[\w(]))", ";"),
    (r"(?<![a-z\d)])(\*+)((?:[a-z]{2}|[\u4e00-\u9fff])[^\d*]*)\1", r"\2"),  # emphasis on words
    (r"(?s)(?<![a-z\d)*])(?<![\d)] )(\*{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?!\*| ?[\d(]|[ajqkt]\b)", r"\2"),
)

# One spelling for each sign. Arrows only lead the eye from one step to the next.
_SIGNS: Rules = (
    (r"[-=]+>|[→⇒➡]", ";"),
    (r"[—―]+|[‐-–−➖ー]|(?<=[\d)])一(?=[\d(])", "-"),
    (r"[×✕✖✗⨯⨉·•∙⋅・∗✱❌х]|\\times|\\cdot", "*"),
    (r"[÷➗∕⁄∶]|\\div", "/"),
    (r"[➕✚]", "+"),
    (r"[=🟰]+", "="),
    (r"[\[{【〔〖「『]", "("),
    (r"[\]}】〕〗」』]", ")"),
    (r"’", "'"),
)


def clean(text: str) -> str:
    """Lower-case text in which signs and brackets have their ASCII forms, and `;` stands for markup."""
    if not text.isascii():
        text = plain(_apply(_BEFORE_NFKC, text))
    text = _apply(_SIGNS, _apply(_MARKUP, text.lower()))
    return _without_list_marks(text) if "\n" in text else text


def _apply(rules: Rules, text: str) -> str:
    for pattern, replacement in _compiled(rules):
        text = pattern.sub(replacement, text)
    return text


@cache  # on first use, so that a program that only solves does not wait for it
def _compiled(rules: Rules) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


def _without_list_marks(text: str) -> str:
    """It is a list if every line of working has a bullet, or the next number. A running total's first has neither."""
    lines = text.split("\n")
    working = [at for at, line in enumerate(lines) if re.search(r"\d", line)]
    marks = [re.match(rf" *(?:[-*] |\(?{n}[.)]|{n} (?= *[\w(]))", lines[at]) for n, at in enumerate(working, 1)]
    if len(marks) > 1 and all(marks):
        for at, mark in zip(working, filter(None, marks), strict=True):
            lines[at] = lines[at][mark.end() :]
    return "\n".join(lines)

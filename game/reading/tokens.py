"""The second layer of reading: cleaned text becomes numbers, signs, breaks and words."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from game.cards import FACES
from game.expression import Number

NUMBER, WORD, BREAK, BANG, FORBIDDEN = "number", "word", ";", "!", "forbidden"
SIGNS = ("+", "-", "*", "/")


class Token(NamedTuple):
    kind: str  # one of the kinds above, a sign, a bracket or "="
    text: str
    spaced: bool = False  # white space came before it
    value: Number = 0


def _numerals() -> dict[str, int]:
    """The faces, and 1 to 99 in English and in Chinese."""
    small = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    english, chinese = ["", *f"{small} seventeen eighteen nineteen".split()], ["", *"一二三四五六七八九"]
    decades = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    names = {face.lower(): rank for face, rank in FACES.items()} | {"ace": 1, "jack": 11, "queen": 12, "king": 13}
    for value in range(1, 100):
        tens, units = divmod(value, 10)
        names[chinese[tens] * (tens > 1) + "十" * (tens > 0) + chinese[units]] = value
        for gap in " -":
            names[english[value] if tens < 2 else (decades[tens - 2] + gap + english[units]).rstrip(gap)] = value
    return names


_NUMERALS = _numerals()
_NAMES = {
    "+": "plus|add|加上|加",
    "-": "minus|subtract|take away|减去|减|減|负",
    "*": "x|times|multiplied by|multiply by|multiply that by|乘以|乘上|乘",
    "/": "divided by|divide by|divide that by|over|除以|除",
    "=": "is equal to|equal to|equals|equal|is|makes|gives|等于|等於|得到|得|是|为",
    "(": "左括号",
    ")": "右括号",
    BREAK: "and|then|so|再|然后|最后",
    FORBIDDEN: "sqrt|squared|cubed|factorial|mod|pow|log|平方|立方|次方|根号|阶乘",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split("|")}
_EDGE = Token(BREAK, "")


@cache
def _pattern() -> re.Pattern[str]:
    names = sorted([*_NUMERALS, *_KINDS], key=len, reverse=True)
    return re.compile(
        rf"""([^\S\n]*)(?:
            (?P<number>[0-9]+(?:\.[0-9]+)?)
          | (?P<forbidden>\*\*+|//+|[\^%√\\]|(?<=[\d)])[&\#$_~](?=[\d(]))
          | (?P<sign>[-+*/=()!]|(?<=[\w)]):(?=[\w(])|(?<=\ ):(?=\ )|(?<=[\s,;]):(?=[\dajqkt]))
          | (?P<product>x?[ajqkt](?:x[ajqkt])*x?(?![a-z']))
          | (?P<name>{"|".join(re.escape(name) + "(?![a-z'])" * name.isascii() for name in names)})
          | (?P<word>[a-z][a-z']*|[^\W0-9])
          | (?P<other>\S|\n)
        )""",
        re.VERBOSE,
    )


def tokenise(text: str) -> list[Token]:
    """The tokens of cleaned text. What might be talk is arithmetic only where it joins a sum."""
    tokens = []
    for found in _pattern().finditer(text):
        group, spaced = found.lastgroup or "", bool(found[1])
        piece = found[group]
        if group == "number":
            tokens.append(Token(NUMBER, piece, spaced, Fraction(piece) if "." in piece else int(piece)))
        elif group == "sign":
            tokens.append(Token("/" if piece == ":" else piece, piece, spaced))
        elif group in ("name", "product"):
            for at, name in enumerate(piece if group == "product" else [piece]):  # "kxq" is three tokens
                tokens.append(Token(_KINDS.get(name, NUMBER), name, spaced and not at, _NUMERALS.get(name, 0)))
        else:
            tokens.append(Token(BREAK if group == "other" else group, piece, spaced))
    if any(token.text[0].isalpha() or token.kind == "=" for token in tokens):
        tokens = _without_asides(_revised(_revised(tokens, _numeral_in_talk), _sign_in_talk))
    return tokens


def loosened(tokens: list[Token]) -> list[Token]:
    """A second reading, in which what only stands next to a sum is talk: `24: ...`, `- ...`, `... plus a bit`."""
    wordy = any(token.kind == WORD for token in tokens)

    def beside(before: Token, token: Token, after: Token) -> str | None:
        opens, closes = before.kind in (WORD, BREAK), after.kind in (WORD, BREAK, BANG)
        if _NUMERALS.get(token.text) == 1 and before.text in _KINDS and after.kind == WORD:
            return WORD
        if token.kind == NUMBER and (wordy or token.value > max(FACES.values())):
            label = opens and (after.text == ":" or (after.spaced and after.kind in (NUMBER, "(")))
            return WORD if label or (closes and token.spaced and before.kind in (NUMBER, ")")) else None
        return BREAK if before is _EDGE and token.text in ("-", "*") and after.spaced else None

    return _revised(_revised(tokens, beside), _sign_in_talk)


def _revised(tokens: list[Token], rule: Callable[[Token, Token, Token], str | None]) -> list[Token]:
    """The tokens, each with the kind that the rule gives it between its neighbours, if any."""
    tokens = [_EDGE, *tokens, _EDGE]
    for at in range(1, len(tokens) - 1):
        if kind := rule(*tokens[at - 1 : at + 2]):
            tokens[at] = tokens[at]._replace(kind=kind)
    return tokens[1:-1]


def _numeral_in_talk(before: Token, token: Token, after: Token) -> str | None:
    """As in `it's a ...` and `this one is ...`."""
    if token.text not in _NUMERALS:
        return None
    named = before.kind == WORD and token.text.upper() not in FACES
    leads = after.kind in (*SIGNS, "=", FORBIDDEN) or (after.kind == "(" and not after.spaced)
    if leads and not (named and (after.kind in ("=", "(") or after.text == ":")):
        return None
    follows = before.kind in SIGNS or (before.kind == ")" and not token.spaced)
    stated = before.kind in ("=", "(") and after.kind not in (WORD, "(")
    return None if follows or stated else WORD


def _sign_in_talk(before: Token, token: Token, after: Token) -> str | None:
    """As in `answer:6`, `easy - ...`, `game over` and `3 times`."""
    if token.text == ":":
        return BREAK if before.kind == WORD else None
    if token.text == "-" and after.spaced and WORD in (before.kind, after.kind):
        return BREAK
    if token.text == "over" and before.kind == WORD:
        return WORD
    if token.text in _KINDS and token.kind in (*SIGNS, "=") and after.kind not in (NUMBER, "(", ")", *SIGNS):
        return None if token.text == "x" and before.kind == NUMBER else WORD
    return None


def _without_asides(tokens: list[Token]) -> list[Token]:
    """Brackets that hold a word, or open with `=`, belong to the sentence."""
    opened: list[int] = []
    asides = set()
    for at, token in enumerate(tokens):
        if token.kind == "(":
            opened.append(at)
        elif opened and token.kind == ")":
            if opened.pop() in asides:
                asides.add(at)
        elif opened and (token.kind == WORD or (token.kind == "=" and opened[-1] == at - 1)):
            asides.add(opened[-1])
    return [token._replace(kind=BREAK) if at in asides else token for at, token in enumerate(tokens)]

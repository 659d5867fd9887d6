"""The second layer of reading: cleaned text becomes numbers, signs, breaks and words."""

import re
from fractions import Fraction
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


_ENGLISH = "one two three four five six seven eight nine ten eleven twelve thirteen"
_CHINESE = "一 二 三 四 五 六 七 八 九 十 十一 十二 十三"
_NUMERALS = {
    **{face.lower(): rank for face, rank in FACES.items()},
    **{name: at for names in (_ENGLISH, _CHINESE) for at, name in enumerate(names.split(), 1)},
    "ace": 1,
    "jack": 11,
    "queen": 12,
    "king": 13,
    "twenty four": 24,
    "twenty-four": 24,
    "二十四": 24,
}
_NAMES = {
    "+": "plus|add|加上|加",
    "-": "minus|subtract|take away|减去|减|減",
    "*": "x|times|multiplied by|multiply by|乘以|乘上|乘",
    "/": "divided by|divide by|over|除以|除",
    "=": "is equal to|equal to|equals|equal|is|makes|gives|等于|等於|得到|得|是|为",
    "(": "左括号",
    ")": "右括号",
    BREAK: "and|then|so|再|然后|最后",
    FORBIDDEN: "sqrt|squared|cubed|factorial|mod|pow|log|平方|立方|次方|根号|阶乘",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split("|")}
_KNOWN = sorted([*_NUMERALS, *_KINDS], key=len, reverse=True)

_TOKEN = re.compile(
    rf"""([^\S\n]*)(?:
        (?P<number>[0-9]+(?:\.[0-9]+)?)
      | (?P<forbidden>\*\*+|//+|[\^%√\\])
      | (?P<sign>[-+*/=()!]|(?<=[\w)]):(?=[\w(])|(?<=\ ):(?=\ ))
      | (?P<product>x?[ajqkt](?:x[ajqkt])*x?(?![a-z']))
      | (?P<name>{"|".join(re.escape(name) + "(?![a-z'])" * name.isascii() for name in _KNOWN)})
      | (?P<word>[a-z][a-z']*|[^\W0-9])
      | (?P<other>\S|\n)
    )""",
    re.VERBOSE,
)


def tokenise(text: str) -> list[Token]:
    """The tokens of cleaned text. What might be talk is arithmetic only where it joins a sum."""
    tokens = []
    for found in _TOKEN.finditer(text):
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
    edge = Token(BREAK, "")
    tokens = [edge, *tokens, edge]
    for at in range(1, len(tokens) - 1):
        if kind := _in_talk(*tokens[at - 1 : at + 2]):
            tokens[at] = tokens[at]._replace(kind=kind)
    return tokens[1:-1]


def _in_talk(before: Token, token: Token, after: Token) -> str | None:
    """The kind that a token has when its neighbours show that it is part of a sentence."""
    if token.kind == NUMBER and token.text in _NUMERALS:  # "a", "k", "one"
        joined = before.kind in SIGNS or after.kind in (*SIGNS, "=", FORBIDDEN)
        implied = (after.kind == "(" and not after.spaced) or (before.kind == ")" and not token.spaced)
        bracketed = before.kind == "(" and after.kind == ")"
        return None if joined or implied or bracketed or (before.kind == "=" and after.kind != WORD) else WORD
    if token.text == ":":  # divides in 6:2, but not in "answer:6"
        return None if before.kind in (NUMBER, ")") else BREAK
    if token.text == "-" and after.spaced and WORD in (before.kind, after.kind):
        return BREAK
    if token.kind == "(" and after.kind == WORD:
        return BREAK
    if token.text in _KINDS and token.kind != BREAK and after.kind not in (NUMBER, "(", ")", *SIGNS):
        return None if token.kind == FORBIDDEN or (token.text == "x" and before.kind == NUMBER) else WORD
    return None

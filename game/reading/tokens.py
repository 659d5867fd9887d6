"""The second layer of reading: cleaned text becomes numbers, signs, breaks and words."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from game.cards import FACES
from game.expression import Number
from game.reading.vocabulary import LANGUAGES, LETTERS, any_of, merged, words

NUMBER, WORD, BREAK, BANG, FORBIDDEN = "number", "word", ";", "!", "forbidden"
SIGNS = ("+", "-", "*", "/")
_OTHER_SIGNS = {":": "/", "✘": "*"}
HIGHEST_CARD = max(FACES.values())


class Token(NamedTuple):
    kind: str  # one of the kinds above, a sign, a bracket or "="
    text: str
    spaced: bool = False  # white space came before it
    value: Number = 0  # of a number, or of a numeral that is only talk


EDGE = Token(BREAK, "")  # what lies before the first token and after the last

DENIALS = words(lambda language: language.denials)
_REJECTING_WORDS = words(lambda language: language.rejections) | DENIALS
REJECTIONS = _REJECTING_WORDS | set("≠≈<>👎✘")


def _named_kinds() -> dict[str, str]:
    """The kind of token for each word that is a piece of arithmetic, but no number."""
    kinds = {"x": "*"}
    kinds |= dict.fromkeys(words(lambda language: language.next_step), BREAK)
    kinds |= dict.fromkeys(words(lambda language: language.forbidden), FORBIDDEN)
    for language in LANGUAGES.values():
        for sign, names in language.signs.items():
            kinds |= dict.fromkeys(names.split("|"), sign)
    return kinds


_KINDS = _named_kinds()
_NUMERALS = {face.lower(): rank for face, rank in FACES.items()}
_NUMERALS |= merged(lambda language: language.faces) | merged(lambda language: language.numerals)
_DOUBTFUL_SIGNS = words(lambda language: language.doubtful_signs)
_IN_MIXED_NUMBERS = words(lambda language: language.in_mixed_numbers)


@cache
def _pattern() -> re.Pattern[str]:
    names = {*_NUMERALS, *_KINDS, *_REJECTING_WORDS, *words(lambda language: language.not_rejections)}
    word_ends = rf"(?!(?<=[{LETTERS}])[{LETTERS}'])"
    return re.compile(
        rf"""([^\S\n]*)(?:
            (?P<number>[0-9]+(?:\.[0-9]+)?)
          | (?P<forbidden>\*\*+|//+|[\^%√\\]|(?<=[\d)])[&\#$_~](?=[\d(]))
          | (?P<sign>[-+*/=()!✘]|(?<=[\w)]):(?=[\w(])|(?<=\ ):(?=\ )|(?<![^\s,;]):(?=[\dajqkt]))
          | (?P<faces>x?[ajqkt](?:x[ajqkt])*x?{word_ends})
          | (?P<name>{any_of(names)}{word_ends})
          | (?P<word>[{LETTERS}][{LETTERS}']*|[^\W0-9])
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
            tokens.append(Token(_OTHER_SIGNS.get(piece, piece), piece, spaced))
        elif group == "faces":  # "kxq" is three tokens
            tokens.append(_named(piece[0], spaced))
            tokens.extend(_named(letter, spaced=False) for letter in piece[1:])
        elif group == "name":
            tokens.append(_named(piece, spaced))
        elif group == "other":
            tokens.append(Token(BREAK, piece, spaced))
        else:
            tokens.append(Token(group, piece, spaced))
    if any(token.text[0].isalpha() or token.kind == "=" for token in tokens):
        tokens = _revised(tokens, _numeral_in_talk)
        tokens = _revised(tokens, _sign_in_talk)
        tokens = _with_brackets_as_talk(tokens)
    return tokens


def loosened(tokens: list[Token]) -> list[Token]:
    """Read as talk what only stands next to a sum, as in `24: ...`, `- ...` and `... plus a bit`."""
    wordy = count_words(tokens) > 0

    def beside(before: Token, token: Token, after: Token) -> str | None:
        if _NUMERALS.get(token.text) == 1 and before.text in _KINDS and after.kind == WORD:
            return WORD
        if token.kind == NUMBER and (wordy or token.value > HIGHEST_CARD) and _stands_apart(before, token, after):
            return WORD
        if before is EDGE and token.text in ("-", "*") and after.spaced:
            return BREAK
        if token.text == "✘":  # it rejects the try before it, and does not multiply
            return BREAK
        return None

    return _revised(_revised(tokens, beside), _sign_in_talk)


def with_mixed_numbers(tokens: list[Token]) -> list[Token]:
    """Another reading, in which `4 4/5`, `4⅘` and `4 and 4/5` are each one number, as `4.8` is."""
    outline = "".join(map(_in_outline, tokens))
    mixed = list(tokens)
    for found in reversed(list(re.finditer(r"(?<!n)n&?(?:n/n|\(n/n\))(?!n)", outline))):
        pieces = tokens[found.start() : found.end()]
        whole, above, below = numbers = [piece for piece in pieces if piece.kind == NUMBER]
        if all(number.text.isdigit() for number in numbers) and 0 < above.value < below.value:
            value = whole.value + Fraction(above.value, below.value)
            mixed[found.start() : found.end()] = [whole._replace(value=value)]
    return mixed


def with_whole_divisors(tokens: list[Token]) -> list[Token]:
    """Another reading, in which a product with no sign is one divisor: `8/2(2)` as `8/(2(2))`."""
    grouped: list[Token] = []
    depth = 0
    divisors: list[int] = []  # the depth of brackets at which each unfinished divisor began
    for token, after in pairwise([*tokens, EDGE]):
        grouped.append(token)
        depth += (token.kind == "(") - (token.kind == ")")
        if token.kind == "/" and after.kind in (NUMBER, "("):
            grouped.append(Token("(", "("))
            divisors.append(depth)
        elif divisors[-1:] == [depth] and after.kind not in (NUMBER, "("):
            grouped.append(Token(")", ")"))
            divisors.pop()
    return grouped


def _in_outline(token: Token) -> str:
    """Return one character for a token, so that a pattern can find the pieces of a mixed number."""
    if token.kind == NUMBER:
        return "n"
    if token.text in _IN_MIXED_NUMBERS:
        return "&"
    return token.text if token.text in ("/", "(", ")") else " "


def count_words(tokens: Iterable[Token]) -> int:
    return sum(token.kind == WORD for token in tokens)


def _named(name: str, spaced: bool) -> Token:
    if name in _NUMERALS:
        return Token(NUMBER, name, spaced, _NUMERALS[name])
    return Token(_KINDS.get(name, WORD), name, spaced)


def _revised(tokens: list[Token], rule: Callable[[Token, Token, Token], str | None]) -> list[Token]:
    """The tokens, each with the kind that the rule gives it between its neighbours, if any."""
    tokens = [EDGE, *tokens, EDGE]
    for at in range(1, len(tokens) - 1):
        if kind := rule(*tokens[at - 1 : at + 2]):
            tokens[at] = tokens[at]._replace(kind=kind)
    return tokens[1:-1]


def _stands_apart(before: Token, number: Token, after: Token) -> bool:
    """Whether a number labels the sum after it, or trails the sum before it."""
    if before.kind in (WORD, BREAK):
        return after.text == ":" or (after.spaced and after.kind in (NUMBER, "("))
    return before.kind in (NUMBER, ")") and number.spaced and after.kind in (WORD, BREAK, BANG)


def _numeral_in_talk(before: Token, token: Token, after: Token) -> str | None:
    """Return WORD for a number word that joins no sum, as in `it's a ...` and `this one is ...`."""
    if token.text not in _NUMERALS:
        return None
    leads_a_sum = after.kind in (*SIGNS, "=", FORBIDDEN) or (after.kind == "(" and not after.spaced)
    in_a_sentence = before.kind == WORD and token.text.upper() not in FACES
    introduces = in_a_sentence and (after.kind in ("=", "(") or after.text == ":")
    follows_a_sum = before.kind in SIGNS or (before.kind == ")" and not token.spaced)
    is_stated = before.kind in ("=", "(") and after.kind not in (WORD, "(")
    if (leads_a_sum and not introduces) or follows_a_sum or is_stated:
        return None
    return WORD


def _sign_in_talk(before: Token, token: Token, after: Token) -> str | None:
    """Return BREAK or WORD for a sign in a sentence, as in `answer:6`, `easy - ...`, `game over` and `3 times`."""
    if token.text == ":" and before.kind == WORD:
        return BREAK
    if token.text == "-" and after.spaced and WORD in (before.kind, after.kind):
        return BREAK
    if token.text in _DOUBTFUL_SIGNS and before.kind == WORD:
        return WORD
    if token.text == "x" and before.kind == NUMBER:
        return None
    if token.text in _KINDS and token.kind in (*SIGNS, "=") and after.kind not in (NUMBER, "(", ")", *SIGNS):
        return WORD
    return None


def _with_brackets_as_talk(tokens: list[Token]) -> list[Token]:
    """Treat brackets as part of the sentence if they hold a word, or open with `=`."""
    opened: list[int] = []
    in_talk = set()
    for at, token in enumerate(tokens):
        if token.kind == "(":
            opened.append(at)
        elif opened and token.kind == ")":
            if opened.pop() in in_talk:
                in_talk.add(at)
        elif opened and (token.kind == WORD or (token.kind == "=" and opened[-1] == at - 1)):
            in_talk.add(opened[-1])
    return [token._replace(kind=BREAK) if at in in_talk else token for at, token in enumerate(tokens)]

"""The first layer of reading: take Discord's markup and a keyboard's quirks out of a message."""

import re
from functools import cache

from game.cards import plain
from game.reading.vocabulary import LETTERS, any_of, merged, words

Rewrites = tuple[tuple[str, str], ...]  # each a pattern and its replacement, applied in order

# Most answers are a bare sum, perhaps as code or a spoiler, which needs almost no rewriting.
_TERM = r"\(*(?:[0-9]+|[ajqk])\)*"
_BARE_SUM = rf"(?!.\)){_TERM}(?: ?[-+*/x×÷=] ?{_TERM})+"

_MENTION = r"<@[!&]?\d+>|[@＠]\w"

# Before NFKC, which would turn 2³ into 23, 2½ into 21⁄2 and ①9 into 19.
_BEFORE_NFKC: Rewrites = (
    (r"[⁰¹²³⁴-⁹]+", "^2"),
    (r"[¼-¾⅐-⅞]", r"(\g<0>)"),
    (r"[①-⒛]", "\n"),
    (r"[\ufdfa\ufdfb]", ";"),  # each would become a whole phrase, and slow to read
)

_LATEX: Rewrites = (
    (r"\\(?:left|right|bigg?[lr]?|boxed|displaystyle)(?![a-z])|\\[,;!]", ""),
    (r"\\\((.+?)\\\)|\\\[(.+?)\\\](?!\S)", r"\1\2"),
    (r"\\[dtc]?frac ?(\d)(\d)", r"(\1/\2)"),
    (r"\\[dtc]?frac *\{(\d+)\} *\{(\d+)\}", r"(\1/\2)"),
    (r"\\times|\\cdot|\\ast", "*"),
    (r"\\div", "/"),
    (r"\\neq?(?![a-z])", "≠"),
)
_INNERMOST_FRACTION = r"\\[dtc]?frac *\{([^{}]*)\} *\{([^{}]*)\}"

_MARKUP: Rewrites = (
    (r"\\(?=[^\w\s(])", ""),  # an escaped sign
    (r"<a?:\w+:\d+>|<[@#][!&]?\d+>|<t:-?\d+(?::\w)?>|</[\w -]+:\d+>", ";"),  # emoji, mentions, times
    (r"(?:https?://|www\.)\S+|:[a-z_]{2}\w*:|(?<!\S):[+-]?\d+:(?!\S)|@\w+", ";"),  # links, emoji by name, names
    (r"(?<!\S)(?:[:;=]-?[()dpo/]|[:<]3(?= *$)|\^[_0]*\^|-_+-|[0qt]\^[0qt])(?!\S)(?! *[-+*/=\d])", ";"),  # smileys
    (r"```[a-z]+\n", "\n"),  # the language of a block of code
    (r"~~[^~]+~~(?=.*\d)", ";"),  # struck out, and then put right
    (r"~~([^~]+)~~", r"\1 👎"),  # struck out, and so taken back
    (r"`+|\|\||~~|(?<![\d)])_+|_+(?![\d(])|[♠-♧]", ""),  # code, spoilers, underlining, suits
    (r"(?m)^ *(?:>+ |#+ |-# |• ?|[\da-c][.)] (?= *[\w(]))", ""),  # quotes, headings, numbered lines
    (any_of(words(lambda language: language.step_labels)) + r" ?\d(?: ?[:.)]| (?=[\w(]))", ";"),
    (rf"\( *{any_of(words(lambda language: language.left_labels))}[^()=]*\)", ";"),
    (r"(?<![a-z\d)])(\*+)((?:[a-z]{2}|[^\W\x00-\x7f])[^\d*]*)\1", r"\2"),  # emphasis on words
    (r"(?s)(?<![a-z\d)*])(?<![\d)] )(\*{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?!\*| ?[\d(]|[ajqkt]\b)", r"\2"),  # on sums
)

# One spelling for each sign. Arrows only lead the eye from one step to the next.
_SIGNS: Rewrites = (
    (r"[-=]+>|[→⇒➡]", ";"),
    (r"=/=| !=", "≠"),
    (rf"[—―]+|[‐-–−➖ー]|(?<=[\d)]){any_of(words(lambda language: language.minus_look_alikes))}(?=[\d(])", "-"),
    (r"(?m)[✗❌]+(?= *(?:$|[,;.。]))|[❎🚫⛔🙅]", "👎"),  # a cross that multiplies nothing rejects a try
    (r"(?<![\d)ajqk])(?<![\d)ajqk] )✘|✘(?! ?(?:[\d(]|[ajqk]\b))", "👎"),  # between numbers, ✘ may do either
    (r"[×✕✖✗⨯⨉·•∙⋅・∗✱❌]|(?<![а-я])х(?![а-я])", "*"),
    (r"[÷➗∕⁄∶]", "/"),
    (r"[➕✚]", "+"),
    (r"[=🟰]+", "="),
    (r"[\[{【〔〖「『]", "("),
    (r"[\]}】〕〗」』]", ")"),
    (r"’", "'"),
    (r"\.(?<=[-+*/=(]\.)(?=\d)", "0."),
)

# Marks that separate steps on one line, though they look like arithmetic: `9-5=4 / 2*3=6` and `(1) 9-5=4 (2) 2*3=6`.
_RESULT = r"(= *-?\w+(?:[./]\d+)?)"
_PARTINGS: Rewrites = (
    (rf"{_RESULT} +(?://?|\\) +(?=[-(]*[\w.]+\)? *[-+*/x])", r"\1;"),
    (rf"{_RESULT} - (?=[-(]*[\w.]+\)?[-+*/x])", r"\1;"),
    (r"(?<![\w(+*/-])\(?[1a]\)(?= *[-\w(][^=]*=[^=]*[\s(][2b]\))", ";"),
    (rf"{_RESULT}(?:[\s,;.。]*\([2-5b-e]\)|[\s,;]+[2-5b-e](?:\)|\. ))(?= *[-\w(])", r"\1;"),
)
_LESS_LIKELY: Rewrites = (
    (r"(=\d+)[/.](?=\d+[-+*/x]\d)", r"\1;"),  # steps parted by a slash or a full stop, with no spaces
    (r"(?<=\d),(?=\d)", "."),  # a decimal comma
)

_PHRASES = merged(lambda language: language.phrases)
_TIMES_TABLE = merged(lambda language: language.times_table)
_OPENS_A_WORDED_STEP = any_of({phrase.partition("{")[0] for phrase in _PHRASES} | {line[0] for line in _TIMES_TABLE})


def clean(text: str) -> str:
    """Lower-case text in which signs and brackets have their ASCII forms, and `;` stands for markup."""
    if not text.isascii():
        text = plain(_apply(_BEFORE_NFKC, text))
    text = text.lower()
    if bare := re.fullmatch(_BARE_SUM, text.strip("`|")):
        return bare[0].replace("×", "*").replace("÷", "/")
    if "\\" in text:
        text = _without_latex(text)
    text = _apply(_SIGNS, _apply(_MARKUP, text))
    if re.search(_OPENS_A_WORDED_STEP, text):
        text = _with_signs_between(text)
    if "\n" in text:
        text = _without_list_marks(text)
    return text


def interpretations(cleaned: str) -> list[str]:
    """What cleaned text may mean, the likeliest first: some marks part steps, or else belong to a sum."""
    if "," not in cleaned and cleaned.count("=") < 2:
        return [cleaned]
    texts = [_apply(_PARTINGS, cleaned), cleaned]
    if (less_likely := _apply(_LESS_LIKELY, cleaned)) != cleaned:
        texts.append(_apply(_PARTINGS, less_likely))
    return list(dict.fromkeys(texts))


def with_fractions_bracketed(text: str) -> str:
    """Another reading of text not yet cleaned, in which a fraction is one divisor: `6÷1/4` as `6÷(1/4)`."""
    return re.sub(r"(?i)([÷➗] ?| / )((?:\d+|[ajqk])/(?:\d+|[ajqk]))", r"\1(\2)", text)


def mentions_someone(text: str) -> bool:
    return re.search(_MENTION, text) is not None


def _apply(rewrites: Rewrites, text: str) -> str:
    for pattern, replacement in _compiled(rewrites):
        text = pattern.sub(replacement, text)
    return text


@cache  # on first use, so that a program that only solves does not wait for it
def _compiled(rewrites: Rewrites) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rewrites]


def _without_latex(text: str) -> str:
    text = _apply(_LATEX, text)
    while re.search(_INNERMOST_FRACTION, text):
        text = re.sub(_INNERMOST_FRACTION, r"((\1)/(\2))", text)
    return text


def _with_signs_between(text: str) -> str:
    """Rewrite with signs the steps that a language words its own way, such as `subtract 5 from 9` or 三八二十四."""

    def product(found: re.Match[str]) -> str:
        left, right = _TIMES_TABLE[found[0]]
        return f" {left}*{right}={left * right}"

    return _recited().sub(product, _apply(_phrases(), text))


@cache
def _recited() -> re.Pattern[str]:
    """Return the pattern for a line of a times table that is not the start of a longer number."""
    line, numeral = any_of(_TIMES_TABLE), any_of(merged(lambda language: language.numerals))
    return re.compile(f"{line}(?:(?={line})|(?!{numeral}))")


@cache
def _phrases() -> Rewrites:
    """Rewrites for phrases such as `add 3 and 6`. None applies after a result, where it may add both to that."""
    operand = r"\d+(?:\.\d+)?|[ajqk]"
    rewrites = []
    for phrase, step in _PHRASES.items():
        pattern = phrase.format(a=f"(?P<a>{operand})", b=f"(?P<b>{operand})")
        whole = rf"(?<![{LETTERS}])(?<![\d)] ){pattern}(?![{LETTERS}\d]| ?[-+*/(])"
        rewrites.append((whole, step.format(a=r"\g<a>", b=r"\g<b>")))
    return tuple(rewrites)


def _without_list_marks(text: str) -> str:
    """Remove bullets and line numbers, but only if every line of working has one: `- 3` may be a subtraction."""
    lines = text.split("\n")
    working = [at for at, line in enumerate(lines) if re.search(r"\d", line)]
    if len(working) < 2:
        return text
    for count, at in enumerate(working, 1):
        mark = re.match(rf" *(?:[-*] |\(?{count}[.)]|{count} (?= *[\w(]))", lines[at])
        if mark is None:
            return text
        lines[at] = lines[at][mark.end() :]
    return "\n".join(lines)

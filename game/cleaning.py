"""The first layer of reading: take Discord's markup and a keyboard's quirks out of a message."""

import re
import unicodedata

# Before NFKC, which would turn 2³ into 23, 2½ into 21⁄2 and ①9 into 19.
_BEFORE_NFKC = [
    (r"[⁰¹²³⁴-⁹]+", "^2"),
    (r"[¼-¾⅐-⅞]", " √ "),  # like a root, a form that the game does not allow
    (r"[①-⒛]", "\n"),
    (r"🔟", "10"),
]

_MARKUP = [
    (r"\\(?=[^\w\s(])", ""),  # an escaped sign
    (r"<a?:\w+:\d+>|<[@#][!&]?\d+>|<t:-?\d+(?::\w)?>|</[\w -]+:\d+>", ";"),  # emoji, mentions, times
    (r"(?:https?://|www\.)\S+|(?<!\S):[a-z_]{2}\w*:|@\w+", ";"),
    (r"(?<!\S)(?:[:;=]-?[()dpo/]|[:<]3(?= *$)|\^_*\^|-_+-)(?!\S)(?! *[-+*/=\d])", ";"),  # smileys
    (r"```[a-z]+\n", "\n"),
    (r"`+|\|\||~~|_+|[♠-♧]", ""),
    (r"(?m)^ *(?:>+ |#+ |-# |• ?|\d[.)] (?= *[\w(]))", ""),  # quotes, headings, numbered lines
    (r"(?:step|步骤) ?\d ?[:.)]", ";"),
    (r"(?<![a-z\d)*])(?<![\d)] )(\*{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?!\*| ?[\d(]|[ajqkt]\b)", r"\2"),  # emphasis
]

# One spelling for each sign. Arrows only lead the eye from one step to the next.
_SIGNS = [
    (r"[-=]+>|[→⇒➡]", ";"),
    (r"[—―]+|[‐-–−➖ー]", "-"),
    (r"[×✕✖✗⨯⨉·•∙⋅・∗✱❌]", "*"),
    (r"[÷➗∕⁄∶]", "/"),
    (r"[➕✚]", "+"),
    (r"[=🟰]+", "="),
    (r"[\[{【〔〖「『]", "("),
    (r"[\]}】〕〗」』]", ")"),
    (r"’", "'"),
]

_BULLET = re.compile(r"(?m)^ *[-*] +")


def _compiled(rules: list[tuple[str, str]]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


_EARLY, _LATE = _compiled(_BEFORE_NFKC), _compiled(_MARKUP + _SIGNS)


def clean(text: str) -> str:
    """Lower-case text in which signs and brackets have their ASCII forms, and `;` stands for markup."""
    if not text.isascii():
        for pattern, replacement in _EARLY:
            text = pattern.sub(replacement, text)
        text = unicodedata.normalize("NFKC", text)
        # Zero-width marks, emoji variation selectors and keycap frames.
        text = "".join(c for c in text if unicodedata.category(c) not in ("Cf", "Mn", "Me"))
    text = text.lower()
    for pattern, replacement in _LATE:
        text = pattern.sub(replacement, text)
    # In a list every line of working has a bullet; in a running total the first has no sign.
    first = next((line for line in text.splitlines() if re.search(r"\d", line)), "")
    return _BULLET.sub("", text) if "\n" in text and _BULLET.match(first) else text

"""What is tried wherever text can be given."""

from bot.core.cog import LONGEST_TEXT
from bot.words import normal
from game.reading.judge import MAX_LENGTH

LONGEST_MESSAGE, LONGEST_OPTION = 4000, 6000  # Discord's own limits

_PIECES = (
    "ﷺ",  # normalising makes 18 characters of it
    "\u0f73",  # and two accents of this, which it sorts in quadratic time
    "1", "1 ", "1、", "a", "hard ", "困难", "十", "1h", "1*1=", "1*1,", "(", '"', "<@1>", "@", " ", "\n",
)  # fmt: skip
_ACCENTS = "\u0345\u0301\u0316\u0334"  # in the reverse of the order into which they are sorted
_COSTLY = (  # these make sense somewhere, and ask for much work there
    "\n".join(f"{1 + at % 7} {2 + at // 7} J Q K" for at in range(50)),
    "7 9 J Q K = 997", "8 9 10 J Q", "2 3 5 7 11 13", "3 8 Q K", "five hard 997", "50 five hard", "user2000", "1h",
)  # fmt: skip


def worst_texts(longest):
    """Each piece repeated as far as Discord allows, and to just within each of the bot's own limits."""
    texts = []
    for piece in _PIECES:
        lengths = longest, LONGEST_TEXT * len(piece) // len(normal(piece)) - 2, MAX_LENGTH, MAX_LENGTH // 5
        # Discord trims the ends of a text, so spaces need something on each side.
        texts += [f"1{(piece * length)[: min(length, longest) - 2]}1" for length in lengths]
    for length in (longest, LONGEST_TEXT, MAX_LENGTH):
        texts.append("".join(accent * (min(length, longest) // len(_ACCENTS)) for accent in _ACCENTS))
    return list(dict.fromkeys([*texts, *(text for text in _COSTLY if len(text) <= longest)]))

"""Part the answers of a list that is typed on one line, where the grammar reads them as one long sum or equation."""

import re
from collections.abc import Iterator

from game.reading.grammar import Chain, Side, numbers_of
from game.reading.tokens import NUMBER

_ITEM_NUMBER = r"(?m)(?:^|(?<=[\w)])[\s,;.。]+)\(?\d\d?[.)、](?= *[\w(])"


def without_item_numbers(cleaned: str) -> str:
    """Rewrite `1) 3*8*1 2) 8*3/1` as `; 3*8*1; 8*3/1`. This is only one reading, since it also cuts decimals."""
    return re.sub(_ITEM_NUMBER, ";", cleaned)


def parted(working: list[Chain], hand_size: int) -> Iterator[Chain]:
    """The working, with a chain for each sum of a whole hand where only a space or `=` parts it from the next."""
    for chain in working:
        sums = [one for side in chain.sides for one in _sums_in(side, hand_size)]
        whole = [one for one in sums if len(numbers_of(one)) >= hand_size]
        if len(whole) > 1:
            yield from (Chain((one,)) for one in whole)
        else:
            yield chain


def _sums_in(side: Side, hand_size: int) -> list[Side]:
    """A side, cut at the space or the spaced `/` or `-` that follows each sum of a whole hand."""
    for at, token in enumerate(side):
        may_part = token.spaced and token.kind in (NUMBER, "(", "/", "-")
        if may_part and len(numbers_of(side[:at])) == hand_size and side[at - 1].kind in (NUMBER, ")"):
            rest = side[at + 1 :] if token.kind in ("/", "-") else side[at:]
            if token.kind == NUMBER or len(numbers_of(rest)) >= hand_size:
                return [side[:at], *_sums_in(rest, hand_size)]
    return [side]

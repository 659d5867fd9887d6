"""A double tap is one tap. Its second half may land on the redrawn message, so buttons are compared by what they do.

Any button that is not listed here can be pressed twice with no harm.
"""

from collections import OrderedDict
from typing import NamedTuple

_REMEMBERED_SECONDS = 60  # since one server's events may arrive well after another's
# For each button's name or key: the seconds within which a second press is a slip. People do undo several steps fast.
_SECONDS = dict.fromkeys(("hint", "skip", "skip!", "stop", "stop!", "sure", "none"), 0.8) | {"u": 0.35}
_UNDER_AN_ENDING = ("again", "review")  # these appear under the finger that has ended a game


class _Tap(NamedTuple):
    button: str
    at: float


class DoubleTaps:
    def __init__(self) -> None:
        self._latest: OrderedDict[int, _Tap] = OrderedDict()  # by player, the oldest first

    def is_second_half(self, player: int, custom_id: str, at: float) -> bool:
        """Note a press, and say whether to ignore it."""
        parts = custom_id.split(":")
        button, first = parts[-1] if parts[0] == "key" else parts[0], self._latest.get(player)
        if first and abs(at - first.at) < _SECONDS[first.button] and button in (first.button, *_UNDER_AN_ENDING):
            return True
        self._latest.pop(player, None)
        while self._latest and next(iter(self._latest.values())).at < at - _REMEMBERED_SECONDS:
            self._latest.popitem(last=False)
        if button in _SECONDS:
            self._latest[player] = _Tap(button, at)
        return False

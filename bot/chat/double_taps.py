"""A double tap is one tap.

Its second half lands on whatever the first has put under the finger: the same button, or any button of a new message.
So a press that costs something is ignored if it follows another too soon. The rest can be pressed with no harm.
"""

from collections import OrderedDict
from typing import NamedTuple

from game.play.keypad import SIGNS, UNDO

_SECONDS = 0.8
_UNDO_SECONDS = 0.35  # people do take back several steps fast
_REMEMBERED_SECONDS = 60  # since one server's events may arrive well after another's
_COSTLY = {  # by a button's name, or a keypad's key
    *("hint", "skip", "skip!", "stop", "stop!", "sure", "none", "again", "review", UNDO),
    *("decline", "resign", "close_now", "rematch", "post_podium", "season", "unrank", "forget"),
}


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
        if first and button in _COSTLY and abs(at - first.at) < (_UNDO_SECONDS if first.button == UNDO else _SECONDS):
            return True
        self._latest.pop(player, None)
        while self._latest and next(iter(self._latest.values())).at < at - _REMEMBERED_SECONDS:
            self._latest.popitem(last=False)
        if not (button.isdigit() or button in SIGNS):  # a sum is tapped fast, and its keys stay where they are
            self._latest[player] = _Tap(button, at)
        return False

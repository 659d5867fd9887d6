"""Ignores the second press of a double tap.

That press lands on whatever the first has put under the finger: the same button, or any button of a new message.
So a press is ignored if it follows another too soon, unless its `ButtonSpec` says that it needs no guard.
"""

from typing import NamedTuple

from cachetools import LRUCache

from bot.views.buttons import Guard, Press

_MOST_PLAYERS = 10_000


class _Tap(NamedTuple):
    press: Press
    at: float

    def seconds_guarded(self, second: Press) -> float:
        """Return how long after this press the second one is ignored. A key may follow another key sooner."""
        if second.guard is Guard.NONE:
            return 0
        return self.press.guard if second.spec is self.press.spec else Guard.FULL


class DoubleTaps:
    def __init__(self) -> None:
        self._latest: LRUCache[int, _Tap] = LRUCache(_MOST_PLAYERS)  # by player

    def is_second_half(self, player: int, press: Press, at: float) -> bool:
        """Note a press, and say whether to ignore it."""
        first = self._latest.get(player)
        if first and abs(at - first.at) < first.seconds_guarded(press):
            return True
        self._latest[player] = _Tap(press, at)
        return False

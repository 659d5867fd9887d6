"""Slows down one person's commands, so that they cannot hold up anyone else."""

from collections import OrderedDict
from math import ceil

from game.refusal import RefusalError

BURST = 20
SECONDS_EACH = 2


class SlowDownError(RefusalError):
    def __init__(self, seconds: int, *, repeated: bool) -> None:
        super().__init__("slow_down", seconds=seconds)
        self.repeated = repeated


class Cooldowns:
    def __init__(self) -> None:
        # For each person: when their commands will have been paid off, and when they were last told to wait.
        self._debts: OrderedDict[int, tuple[float, float]] = OrderedDict()

    def charge(self, user: int, now: float, cost: int = 1) -> None:
        """Count a command against a user's allowance. If they must wait, count nothing and raise SlowDownError."""
        while self._debts and next(iter(self._debts.values()))[0] < now:
            self._debts.popitem(last=False)
        allowance = BURST * SECONDS_EACH
        paid, told = self._debts.pop(user, (now, now - allowance))
        # The upper bound keeps a clock that was put back from locking anyone out.
        paid = min(max(paid, now), now + allowance)
        wait = paid + cost * SECONDS_EACH - now - allowance
        if wait <= 0:
            self._debts[user] = paid + cost * SECONDS_EACH, told
            return
        repeated = now < told + allowance
        self._debts[user] = paid, told if repeated else now
        raise SlowDownError(ceil(wait), repeated=repeated)

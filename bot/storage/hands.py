"""A player's skill, pace and review list, from the records of their finished hands."""

from collections.abc import Collection, Iterable
from contextlib import closing
from functools import lru_cache, reduce
from pathlib import Path
from typing import NamedTuple

from bot.storage.database import Database, connect, explained
from game.cards import Ranks
from game.play.options import as_puzzle
from game.play.pace import RECENT_HANDS, Timing
from game.play.records import Played, Result, learn
from game.play.rules import HANDS, Puzzle
from game.play.skill import Skill
from game.play.state import Player

_SKILL_HANDS = 100
_BEGINNERS_HANDS = 20
_DAY = 24 * 3600
# A player's latest hands. Only so many are searched, however long they have played.
_LATEST = "(SELECT * FROM hands WHERE player = ?1 ORDER BY time DESC, id DESC LIMIT ?2)"
_TIMING = "cards, seconds, result = 'solved' AND NOT hints"
# A hand that they chose or were reviewing proves nothing, and nor does the time of one that was interrupted.
_IS_TIMING = """alone AND solvable AND target = 24 AND NOT known AND cards NOT LIKE '% % % % %'
    AND result != 'stopped' AND (timed OR hints OR result != 'solved')"""
# A hand is private if a daily, a challenge, a duel or a game in a DM put it on the list.
_REVIEWS = """FROM reviews r LEFT JOIN hands h ON h.id = r.since
    WHERE r.player = ?1 AND (?2 OR (h.challenge ISNULL AND h.board IS NOT ?1))"""


class Due(NamedTuple):
    """How many hands a player has to review."""

    now: int = 0
    later: int = 0
    next_at: float = 0  # of the first of those


class Hands:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_newcomer(self, player: int) -> bool:
        """Return whether a player has yet to finish a hand, anywhere."""
        return not await self._database.read("SELECT 1 FROM hands WHERE player = ? LIMIT 1", player)

    async def is_beginner(self, player: int) -> bool:
        """Return whether a player has finished so few hands that they may not yet have met every face card."""
        sql = "SELECT 1 FROM hands WHERE player = ? LIMIT 1 OFFSET ?"
        return not await self._database.read(sql, player, _BEGINNERS_HANDS - 1)

    async def skill(self, player: int) -> Skill:
        """Compute a player's skill from their latest hands, so that there is no stored value to update or erase."""
        rows = await self._database.read(
            f"SELECT number, cards, target, result, seconds, hints, timed FROM {_LATEST} WHERE alone LIMIT ?3",
            *(player, 10 * _SKILL_HANDS, _SKILL_HANDS),
        )
        played = (
            Played(Player(player, ""), number, read_ranks(cards), target, Result(result), seconds, hints, timed)
            for number, cards, target, result, seconds, hints, timed in reversed(rows)
        )
        return reduce(learn, played, Skill())

    async def of_game(self, player: int, match: str, most: int) -> list[tuple[Result, int]]:
        """Return the result and the hints of a game's last finished hands, oldest first. It must have just ended."""
        sql = f"SELECT result, hints FROM {_LATEST} WHERE match = ?3 AND result != 'stopped' LIMIT ?4"
        rows = await self._database.read(sql, player, RECENT_HANDS, match, most)
        return [(Result(result), hints) for result, hints in reversed(rows)]

    async def public_timings(self, player: int, scope_id: int, match: str) -> tuple[list[Timing], list[Timing]]:
        """Return a player's latest hands from games that a guild could see: the earlier ones, and one game's."""
        sql = f"SELECT match = ?4, {_TIMING} FROM {_LATEST} WHERE board = ?3 AND challenge ISNULL AND {_IS_TIMING}"
        timings: tuple[list[Timing], list[Timing]] = [], []
        for in_match, cards, *rest in reversed(
            await self._database.read(sql, player, 2 * RECENT_HANDS, scope_id, match)
        ):
            timings[in_match].append(Timing(read_ranks(cards), *rest))
        return timings

    async def review_tomorrow(self, player: int, match: str, hands: Iterable[Ranks], now: float) -> None:
        """Put some of a game's hands on a player's review list, for one try on a later day."""
        sql = """INSERT OR IGNORE INTO reviews (player, cards, target, since, due)
                 SELECT player, cards, target, id, ? FROM hands WHERE player = ? AND match = ? AND cards = ?"""
        for hand in hands:
            await self._database.write(sql, now + _DAY, player, match, " ".join(map(str, hand)))

    async def to_review(
        self, player: int, now: float, secret: Collection[Ranks] = (), *, with_private: bool = True
    ) -> tuple[Puzzle, ...]:
        """Return the hands that are due for review, oldest first, leaving out the `secret` ones."""
        sql = f"SELECT r.cards, r.target {_REVIEWS} AND due <= ?3 ORDER BY since LIMIT ?4"
        rows = await self._database.read(sql, player, with_private, now, HANDS[-1] + len(secret))
        hands = ((read_ranks(cards), target) for cards, target in rows)
        return tuple(as_puzzle(ranks, target) for ranks, target in hands if ranks not in secret)[: HANDS[-1]]

    async def due(self, player: int, now: float, *, with_private: bool) -> Due:
        """Count a player's hands to review. A count that others can see must leave out the private ones."""
        sql = f"SELECT total(due <= ?3), total(due > ?3), min(CASE WHEN due > ?3 THEN due END) {_REVIEWS}"
        ((at_once, later, next_at),) = await self._database.read(sql, player, with_private, now)
        return Due(int(at_once), int(later), next_at or 0)


def read_timings(database: Path, player: int) -> list[Timing]:
    """Read all the hands that a player's pace goes by, from every guild, oldest first. It can be slow: use a thread."""
    with explained(database), closing(connect(database)) as connection:
        sql = f"SELECT {_TIMING} FROM hands WHERE player = ? AND {_IS_TIMING} ORDER BY time, id"
        return [Timing(read_ranks(cards), *rest) for cards, *rest in connection.execute(sql, (player,))]


@lru_cache(maxsize=4096)
def read_ranks(stored: str) -> Ranks:
    return tuple(map(int, stored.split()))

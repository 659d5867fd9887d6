"""A player's skill, techniques and review list, from the records of their finished hands."""

import asyncio
from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

from bot.storage.database import Database
from game.cards import Ranks
from game.play.options import as_puzzle
from game.play.records import Played, Result, learn
from game.play.rules import HANDS, Puzzle
from game.play.skill import Skill
from game.play.state import Player
from game.solving.techniques import Technique, likeliest, technique

_SKILL_HANDS = 100
_TECHNIQUE_HANDS = 200
_BEGINNERS_HANDS = 20
_REVIEWS = "FROM reviews r LEFT JOIN hands h ON h.id = r.since WHERE r.player = ? AND h.challenge"


class Strength(NamedTuple):
    """How many hands of one technique a player solved with no hint, of those that they met."""

    solved: int
    met: int


class Hands:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_newcomer(self, player: int) -> bool:
        """Return whether a player has yet to finish a hand, anywhere."""
        return not await self._database.read("SELECT 1 FROM hands WHERE player = ? LIMIT 1", player)

    async def is_beginner(self, player: int) -> bool:
        """Whether a player has finished so few hands that they may not yet have met every face card."""
        sql = "SELECT 1 FROM hands WHERE player = ? LIMIT 1 OFFSET ?"
        return not await self._database.read(sql, player, _BEGINNERS_HANDS - 1)

    async def skill(self, player: int) -> Skill:
        """Skill is recomputed from the latest hands, so there is no stored value to update or to erase."""
        return reduce(learn, await self._played_alone(player, _SKILL_HANDS), Skill())

    async def strengths(self, player: int) -> dict[Technique, Strength]:
        """How a player has lately done, by the technique of each hand's likeliest solution.

        A hand that they chose or were reviewing proves nothing, since they may have seen its solution.
        """
        strengths = dict.fromkeys(Technique, Strength(0, 0))
        for record in await self._played_alone(player, _TECHNIQUE_HANDS):
            usual = len(record.ranks) <= 4 and record.target == 24  # other hands are too slow to analyse here
            is_evidence = not record.known and record.result is not Result.STOPPED
            if usual and is_evidence and (solution := likeliest(record.ranks, 24)):
                solved, met = strengths[used := technique(solution)]
                strengths[used] = Strength(solved + (record.result is Result.SOLVED and not record.hints), met + 1)
                await asyncio.sleep(0)  # solving them all in one go would hold up every game
        return strengths

    async def to_review(self, player: int, secret: Collection[Ranks] = ()) -> tuple[Puzzle, ...]:
        """The hands that a player has yet to solve unaided, oldest first, leaving out the `secret` ones."""
        rows = await self._database.read(
            "SELECT cards, target FROM reviews WHERE player = ? ORDER BY since LIMIT ?", player, HANDS[-1] + len(secret)
        )
        hands = ((read_ranks(cards), target) for cards, target in rows)
        return tuple(as_puzzle(ranks, target) for ranks, target in hands if ranks not in secret)[: HANDS[-1]]

    async def missed_in_private(self, player: int) -> set[Ranks]:
        """The hands that a daily, a challenge or a duel put on a player's review list."""
        rows = await self._database.read(f"SELECT r.cards {_REVIEWS} NOTNULL", player)
        return {read_ranks(cards) for (cards,) in rows}

    async def count_to_review(self, player: int, *, with_private: bool = False) -> int:
        """A count that others can see must leave out the hands that were missed in private."""
        ((count,),) = await self._database.read(f"SELECT count(*) {_REVIEWS} ISNULL", player)
        return int(count) + (len(await self.missed_in_private(player)) if with_private else 0)

    async def _played_alone(self, player: int, most: int) -> list[Played]:
        """A player's latest hands outside races and hunts, oldest first. At most 10 × `most` rows are searched."""
        rows = await self._database.read(
            """SELECT name, number, cards, target, result, known, seconds, hints, timed
               FROM (SELECT * FROM hands WHERE player = ?1 ORDER BY time DESC, id DESC LIMIT 10 * ?2)
               WHERE alone LIMIT ?2""",
            player,
            most,
        )
        played = []
        for name, number, cards, target, result, known, seconds, hints, timed in reversed(rows):
            who, ranks = Player(player, name), read_ranks(cards)
            played.append(Played(who, number, ranks, target, Result(result), seconds, hints, timed, known=known))
        return played


def read_ranks(stored: str) -> Ranks:
    return tuple(map(int, stored.split()))

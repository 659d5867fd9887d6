"""Which hands must not be shown or solved yet, and for whom."""

from collections.abc import Hashable
from functools import partial

from bot.challenges.attempts import Attempts
from bot.challenges.dailies import Dailies
from bot.challenges.open_challenges import OpenChallenges
from bot.challenges.report import Solutions
from bot.challenges.terms import Challenge
from bot.engine.tasks import Workers
from game.cards import Ranks, ranks
from game.play.rules import USUAL_HANDS, Puzzle
from game.solving.techniques import likeliest


class SecretHands:
    """Knows the hands of open challenges and of today's daily, whose solutions must not get out yet."""

    def __init__(self, challenges: OpenChallenges, attempts: Attempts, dailies: Dailies, workers: Workers) -> None:
        self._challenges = challenges
        self._attempts = attempts
        self._dailies = dailies
        self._workers = workers

    async def for_player(self, scope_id: int, player: int) -> set[Ranks]:
        """Return the hands that must not be solved for this player here."""
        return await self._dailies.seen_by(scope_id, player) | await self.in_challenges(scope_id, player)

    async def in_challenges(self, scope_id: int, player: int) -> set[Ranks]:
        """Return the hands of this guild's open challenges, and of any open one elsewhere that the player has begun."""
        begun = await self._attempts.begun_by(player)
        return self._challenges.held_hands(scope_id) | {hand for challenge in begun for hand in challenge.hands}

    async def could_help(self, challenge: Challenge, player: int) -> bool:
        """Return whether seeing a challenge's hands could still improve a player's mark."""
        if challenge.closed or not challenge.competes(player):
            return False
        return not await self._attempts.has_finished(challenge, player)

    async def solutions(self, challenge: Challenge, asker: Hashable) -> Solutions:
        """Solve each hand that no other open challenge holds. Slow solving is queued as a job of `asker`."""
        solve = partial(_solve_all, challenge.series)
        is_quick = challenge.deck.usual and len(challenge.series) <= USUAL_HANDS
        found = solve() if is_quick else await self._workers.run(asker, solve)
        held = self._challenges.held_hands(challenge.place.scope_id, besides=challenge.id)
        return {number: found[number] for number in found if ranks(challenge.series[number - 1].cards) not in held}


def _solve_all(series: tuple[Puzzle, ...]) -> Solutions:
    return {number: likeliest(ranks(puzzle.cards), puzzle.target) for number, puzzle in enumerate(series, 1)}

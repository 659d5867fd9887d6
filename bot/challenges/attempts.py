"""A player's one attempt at a challenge or a daily puzzle."""

from dataclasses import replace

from bot.challenges.open_challenges import OpenChallenges
from bot.challenges.report import Report, report
from bot.challenges.terms import Challenge, Daily
from bot.engine.active_game import Announce
from bot.engine.engine import Engine
from bot.place import Place
from bot.storage import Store
from bot.storage.challenges import Mark
from game.play.events import Action, Verb
from game.play.records import Result
from game.play.state import Hand, Match, Player, Tally
from game.play.turns import start
from game.refusal import RefusalError

_STOPPED_AT_ONCE = 50  # attempts, since ending thousands together would hold up every other game


class Attempts:
    def __init__(self, store: Store, engine: Engine, challenges: OpenChallenges) -> None:
        self._store = store
        self._engine = engine
        self._challenges = challenges

    async def play(self, hands: Challenge | Daily, place: Place, player: Player, announce: Announce) -> bool:
        """Begin a player's attempt, or go on with it. Return False if they have finished. Raises RefusalError."""
        engine, earlier = self._engine, []
        if not engine.registry.attempt(hands.id, player.id) and await self._store.challenges.has_played(
            hands.id, player.id
        ):
            earlier = await self._marks_if_cut_off(hands.id, player.id)
            if not earlier:
                return False
        if isinstance(hands, Challenge) and not self._challenges.has_time(hands.id, player.id, place, engine.now()):
            raise RefusalError("challenge_over")
        if game := engine.registry.attempt(hands.id, player.id):  # again, since another press may have begun one
            game.touched = engine.now()
            await engine.act(game, Action(Verb.SHOW, player, game.touched), announce)
        else:
            match = start(hands.rules, player, engine.rng.getrandbits(64), engine.now())
            await engine.register(_resumed(match, earlier), replace(place, challenge=hands.id), announce)
        return True

    async def end_overdue(self, key: str, ended_at: float) -> None:
        """End the attempts at a challenge whose players have no time left. Raises StorageError."""
        games = self._engine.registry.attempts_at(key)
        for at in range(0, len(games), _STOPPED_AT_ONCE):
            overdue = [
                game
                for game in games[at : at + _STOPPED_AT_ONCE]
                if not self._challenges.has_time(key, game.match.owner.id, game.place, ended_at)
            ]
            await self._engine.stop(overdue, ended_at)

    async def report(self, challenge: Challenge, marks_of: int | None = None) -> Report:
        """Return the standings, open attempts included, with the marks of one player or, given None, of everyone."""
        unfinished = [game.match for game in self._engine.registry.attempts_at(challenge.id)]
        return await report(self._store, challenge, unfinished, marks_of)

    async def begun_by(self, player: int) -> list[Challenge]:
        """Return the open challenges, in any guild, that a player has begun or finished."""
        played = await self._store.challenges.finished_by(player) if any(self._challenges) else set()
        return [
            each for each in self._challenges if each.id in played or self._engine.registry.attempt(each.id, player)
        ]

    async def count_homework(self, player: int) -> int:
        """Count the open homework, in any guild, that a player has set, is named in, or has begun."""
        begun = await self.begun_by(player)
        return sum(each.is_homework and (each.names(player) or each in begun) for each in self._challenges)

    async def has_begun(self, challenge: Challenge | Daily, player: int) -> bool:
        is_open = self._engine.registry.attempt(challenge.id, player) is not None
        return is_open or await self._store.challenges.has_played(challenge.id, player)

    async def has_finished(self, challenge: Challenge, player: int) -> bool:
        """Return whether a player's attempt is over, and more time would not let them go on."""
        if self._engine.registry.attempt(challenge.id, player):
            return False
        has_result = await self._store.challenges.has_played(challenge.id, player)
        return has_result and not await self._marks_if_cut_off(challenge.id, player)

    async def _marks_if_cut_off(self, key: str, player: int) -> list[Mark]:
        """Return a player's marks, ending with the hand that was open, if a deadline cut them off. Otherwise none."""
        by_number = (await self._store.challenges.marks(key, [player])).get(player, {})
        marks = [by_number[number] for number in sorted(by_number)]
        return marks if marks and marks[-1].result is Result.STOPPED else []


def _resumed(match: Match, earlier: list[Mark]) -> Match:
    """Give a new match the score, hints and time of an earlier one, as if its last hand had stayed open.

    When it ends, the trigger `replace_cut_off_result` puts its result in the place of the earlier one's.
    """
    if not earlier:
        return match
    *finished, stopped = earlier
    cards, target = match.rules.series[len(finished)]
    began = match.hand.dealt_at - stopped.seconds
    hand = Hand(len(earlier), cards, target, began, shown_at=began, timed=False, hints=stopped.hints)
    tally = Tally(
        match.owner,
        score=sum(mark.result is Result.SOLVED for mark in finished),
        hints=sum(mark.hints for mark in earlier),
        spent=sum(mark.seconds for mark in finished),
    )
    return replace(match, hand=hand, tallies=(tally,))

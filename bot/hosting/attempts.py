"""A player's one attempt at some hands, which goes with them to wherever those hands are set again."""

from dataclasses import replace

from bot.hosting.host import BusyError, Host
from bot.hosting.table import Announce, Table
from bot.storage import Store
from bot.storage.challenges import Mark
from bot.storage.place import Place
from bot.storage.terms import Challenge, Daily, original_of
from game.play.events import Action, Verb
from game.play.records import Result
from game.play.state import Hand, Match, Player, Tally
from game.play.turns import start


class Attempts:
    def __init__(self, store: Store, host: Host) -> None:
        self._store = store
        self._host = host

    def find(self, original: str, scope_id: int, player: int) -> Table | None:
        """A player's open attempt at some hands, wherever they were set."""
        attempts = self._host.seats.attempts(scope_id, player)
        return next((table for table in attempts if original_of(table.place.challenge or "") == original), None)

    async def has_begun(self, challenge: Challenge, player: int) -> bool:
        is_open = self.find(challenge.original, challenge.place.scope_id, player) is not None
        return is_open or await self._store.challenges.has_played(challenge.id, player)

    async def has_finished(self, challenge: Challenge, player: int) -> bool:
        """Whether a player's attempt is over, and could not be taken up again at this challenge."""
        if self.find(challenge.original, challenge.place.scope_id, player):
            return False
        has_result = await self._store.challenges.has_played(challenge.id, player)
        return has_result and not await self.marks_to_resume(challenge, player)

    async def marks_to_resume(self, challenge: Challenge, player: int) -> list[Mark]:
        """If another copy's close cut a player off, their marks, ending with the hand that was open. Otherwise none."""
        by_number = (await self._store.challenges.marks(challenge.id, [player])).get(player, {})
        marks = [by_number[number] for number in sorted(by_number)]
        if not marks or marks[-1].result is not Result.STOPPED:
            return []
        played = await self._store.challenges.copies_played(challenge, player)
        return marks if all(copy.id != challenge.id and challenge.may_take_over(copy) for copy in played) else []

    async def begin(
        self, hands: Challenge | Daily, place: Place, player: Player, earlier: list[Mark], announce: Announce
    ) -> None:
        """Open an attempt at its first hand or, given the marks of one that was cut off, at the hand that was open."""
        match = start(hands.rules, player, self._host.rng.getrandbits(64), self._host.now())
        try:
            await self._host.seat(_resumed(match, earlier), replace(place, challenge=hands.id), announce)
        except BusyError as busy:
            await self.show(busy.table, player, announce)

    async def show(self, table: Table, player: Player, announce: Announce) -> None:
        table.touched = self._host.now()
        await self._host.act(table, Action(Verb.SHOW, player, table.touched), announce)

    async def move(self, table: Table, copy: Challenge) -> None:
        """Move an open attempt to a copy of its challenge, so that it lasts as long as that. Raises StorageError."""
        if table.match.over:
            return
        self._host.seats.remove(table)
        table.place = replace(table.place, challenge=copy.id)
        self._host.seats.add(table)
        async with table.saving:
            if not table.match.over:
                await self._store.matches.save(table.id, table.place, table.match, (), table.touched)


def _resumed(match: Match, earlier: list[Mark]) -> Match:
    """A new match with the score, hints and time of an earlier one, as if its last hand had stayed open."""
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

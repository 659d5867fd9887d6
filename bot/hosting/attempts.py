"""A player's one attempt at some hands, which goes with them to wherever those hands are set again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.challenges.kinds import HOMEWORK
from bot.challenges.terms import Challenge, Daily, original_of
from bot.hosting.host import BusyError, Host
from bot.hosting.open_challenges import OpenChallenges
from bot.hosting.report import Report, report
from bot.hosting.table import Announce, Table
from bot.place import Place
from bot.storage import Store
from bot.storage.challenges import Mark
from game.play.events import Action, Verb
from game.play.records import Result
from game.play.state import Hand, Match, Player, Tally
from game.play.turns import start

_STOPPED_AT_ONCE = 50  # attempts, since ending thousands together would hold up every other game


class Attempts:
    def __init__(self, store: Store, host: Host, challenges: OpenChallenges) -> None:
        self._store = store
        self._host = host
        self._challenges = challenges

    async def play(self, challenge: Challenge | Daily, place: Place, player: Player, announce: Announce) -> bool:
        """Begin a player's attempt, or go on with it. False if they have had it. Raises RefusalError."""
        find_table = partial(self.find, challenge.original, place.scope_id, player.id)
        earlier = []
        if find_table() is None and await self._store.challenges.has_played(challenge.id, player.id):
            if still_open := self._challenges.get(challenge.id):
                earlier = await self._marks_to_resume(still_open, player.id)
            if not earlier:
                return False
        if isinstance(challenge, Challenge):
            self._challenges.require_open(challenge.id, self._host.now())
        if table := find_table():  # again, since another press may have begun one meanwhile
            await self._prolong(table, challenge.id)
            await self._show(table, player, announce)
        else:
            await self._begin(challenge, place, player, earlier, announce)
        return True

    async def own_copy(self, pressed: Challenge, player: int, roles: Sequence[int]) -> Challenge | None:
        """Whichever post a player presses, the copy where they can begin or go on, or else that has their result."""
        meant = self._challenges.meant_for(pressed, player, roles)
        here = [copy for copy in meant if copy.id == pressed.id]
        current = await self._last_played(pressed, player)
        if current is None:
            return next(iter(here or meant), None)
        for copy in meant if current.closed else here:
            outlasts = current.closed or copy.ends > current.ends
            if outlasts and copy.may_take_over(current) and not await self.has_finished(copy, player):
                return copy
        return current

    async def end_all(self, key: str) -> None:
        """End the attempts at a closed challenge, but move one whose player has an open copy. Raises StorageError."""
        challenge, now = await self._store.challenges.get(key), self._host.now()
        ended_at = min(now, challenge.ends) if challenge else now  # a late closing adds to nobody's time
        unfinished = self._host.seats.attempts_at(key)
        for at in range(0, len(unfinished), _STOPPED_AT_ONCE):
            tables = unfinished[at : at + _STOPPED_AT_ONCE]
            for table in tables:
                if challenge and (copy := self._challenges.successor(challenge, table.match.owner.id)):
                    await self._move(table, copy)
            await self._host.stop((table for table in tables if table.place.challenge == key), ended_at)

    async def report(self, challenge: Challenge, marks_of: int | None = None) -> Report:
        """One copy's standings, open attempts included, with the marks of one player or, given None, of everyone."""
        return await report(self._store, challenge, [challenge], self._unfinished([challenge]), marks_of)

    async def whole_report(self, challenge: Challenge, may_read: Callable[[Challenge], bool]) -> Report:
        """One report over every copy of a challenge that its reader may read."""
        copies = await self._store.challenges.copies_of(challenge)
        readable, hidden = [*filter(may_read, copies)], [copy.id for copy in copies if not may_read(copy)]
        return await report(self._store, challenge, readable, self._unfinished(readable), None, hidden)

    async def begun_by(self, player: int) -> list[Challenge]:
        """The open challenges, in any guild, whose hands a player has begun or finished."""
        seats = self._host.seats
        played = await self._store.challenges.finished_by(player) if any(self._challenges) else set()
        return [each for each in self._challenges if each.original in played or seats.attempt(each.id, player)]

    async def count_homework(self, player: int) -> int:
        """How many pieces of open homework, in any guild, a player has set, is named in, or has begun."""
        begun = await self.begun_by(player)
        named_in = [each for each in self._challenges if each.names(player)]
        return len({each.original for each in (*begun, *named_in) if each.kind is HOMEWORK})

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
        return has_result and not await self._marks_to_resume(challenge, player)

    def _unfinished(self, copies: Sequence[Challenge]) -> dict[str, list[Match]]:
        return {copy.id: [table.match for table in self._host.seats.attempts_at(copy.id)] for copy in copies}

    async def _last_played(self, challenge: Challenge, player: int) -> Challenge | None:
        """The copy that has a player's open attempt, or else their latest result."""
        if table := self.find(challenge.original, challenge.place.scope_id, player):
            return await self._store.challenges.get(table.place.challenge or "")
        played = await self._store.challenges.copies_played(challenge, player)
        return played[-1] if played else None

    async def _marks_to_resume(self, challenge: Challenge, player: int) -> list[Mark]:
        """If another copy's close cut a player off, their marks, ending with the hand that was open. Otherwise none."""
        by_number = (await self._store.challenges.marks(challenge.id, [player])).get(player, {})
        marks = [by_number[number] for number in sorted(by_number)]
        if not marks or marks[-1].result is not Result.STOPPED:
            return []
        played = await self._store.challenges.copies_played(challenge, player)
        return marks if all(copy.id != challenge.id and challenge.may_take_over(copy) for copy in played) else []

    async def _begin(
        self, hands: Challenge | Daily, place: Place, player: Player, earlier: list[Mark], announce: Announce
    ) -> None:
        """Open an attempt at its first hand or, given the marks of one that was cut off, at the hand that was open."""
        match = start(hands.rules, player, self._host.rng.getrandbits(64), self._host.now())
        try:
            await self._host.seat(_resumed(match, earlier), replace(place, challenge=hands.id), announce)
        except BusyError as busy:
            await self._show(busy.table, player, announce)

    async def _show(self, table: Table, player: Player, announce: Announce) -> None:
        table.touched = self._host.now()
        await self._host.act(table, Action(Verb.SHOW, player, table.touched), announce)

    async def _prolong(self, table: Table, key: str) -> None:
        """Move an attempt to the copy whose button its player has pressed, if that stays open longer than its own."""
        own, pressed = self._challenges.get(table.place.challenge), self._challenges.get(key)
        if own and pressed and own.ends < pressed.ends and pressed.may_take_over(own):
            await self._move(table, pressed)

    async def _move(self, table: Table, copy: Challenge) -> None:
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

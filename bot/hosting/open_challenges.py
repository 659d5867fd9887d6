"""The challenges that are open, in memory. Each change of terms is stored first, and none overwrites another."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.challenges.kinds import ChallengeKind
from bot.challenges.terms import Challenge, Closing, Plan
from bot.hosting.table import UnreachableError
from bot.storage import Store
from bot.storage.database import StorageError
from game.cards import Ranks
from game.play.state import Player
from game.refusal import RefusalError


class DuelOpenError(RefusalError):
    """These two have a duel open already."""

    def __init__(self, duel: Challenge) -> None:
        super().__init__("duel_open")
        self.duel = duel


class OpenChallenges:
    def __init__(self, store: Store) -> None:
        self.plans: OrderedDict[int, Plan] = OrderedDict()  # by the snowflake of the command, oldest first
        self._stored = store.challenges
        self._open: dict[str, Challenge] = {}
        self._amending = asyncio.Lock()  # every guild shares it, so it is never held for a post

    async def load(self) -> list[Challenge]:
        """Read the open ones, and give all whose results are yet to be posted, which may have closed."""
        running = await self._stored.running()
        self._open = {challenge.id: challenge for challenge in running if not challenge.closed}
        return running

    def __iter__(self) -> Iterator[Challenge]:
        return iter(self._open.values())

    def get(self, key: str | None) -> Challenge | None:
        return self._open.get(key or "")

    def in_guild(self, scope_id: int) -> list[Challenge]:
        """The newest first."""
        return [challenge for challenge in reversed(self._open.values()) if challenge.place.scope_id == scope_id]

    def copies_of(self, challenge: Challenge) -> list[Challenge]:
        """Those that set the same hands, itself included if it is open, the oldest first."""
        return [each for each in self if each.original == challenge.original]

    def successor(self, closed: Challenge, player: int, roles: Sequence[int]) -> Challenge | None:
        """The longest-lasting open copy that is meant for a player, and at which their attempt may go on."""
        copies = [copy for copy in self.copies_of(closed) if copy.may_take_over(closed)]
        meant = (copy for copy in copies if copy.is_meant_for(player, roles, closed.place.channel))
        return max(meant, key=lambda copy: copy.ends, default=None)

    def held_hands(self, scope_id: int) -> set[Ranks]:
        """The hands of a guild's open challenges, whose solutions no post may give."""
        return {hand for challenge in self.in_guild(scope_id) for hand in challenge.hands}

    def require_open(self, key: str, now: float) -> None:
        """Refuse a challenge that is past its end by Discord's clock: timers ring late after the machine has slept."""
        if key not in self._open or now >= self._open[key].ends:
            raise RefusalError("challenge_over")

    def check_room(self, kind: ChallengeKind, scope_id: int, starter: int, invited: Iterable[Player] = ()) -> None:
        """Raise RefusalError if the pair, the starter or the guild has as many of this kind open as are allowed."""
        others = [other for other in self.in_guild(scope_id) if other.kind is kind]
        players = {starter, *(player.id for player in invited)}
        for other in others:
            if kind.is_between_equals and other.awaited == players:
                raise DuelOpenError(other)
        if sum(other.starter.id == starter for other in others) >= kind.most_from_a_starter:
            raise RefusalError(f"own_{kind.name}_limit", most=kind.most_from_a_starter)
        if len(others) >= kind.most_in_a_server:
            raise RefusalError(f"server_{kind.name}_limit", most=kind.most_in_a_server)

    async def add(self, challenge: Challenge, offer: Callable[[], Awaitable[int]]) -> None:
        """Store a challenge and call `offer`, which posts it and gives the message's id; or else leave none.

        Raises RefusalError, or UnreachableError.
        """
        key = challenge.id
        self.check_room(challenge.kind, challenge.place.scope_id, challenge.starter.id, challenge.invited)
        self._open[key] = challenge
        try:
            await self._stored.add(challenge)
            post = await offer()
        except (StorageError, UnreachableError):
            self._open.pop(key, None)
            await self._stored.remove(key)
            raise
        async with self._amending:
            if key in self._open:
                self._open[key] = replace(self._open[key], post=post)
                with suppress(StorageError):  # it is posted and can be played, and the next change stores this too
                    await self._stored.amend(self._open[key])

    async def extend(self, key: str, ends: float, now: float) -> Challenge:
        """Move the end of an open challenge, and give its new terms. Raises RefusalError."""
        async with self._amending:
            self.require_open(key, now)
            await self._amend(replace(self._open[key], ends=ends))
            return self._open[key]

    async def note_spoiled(self, challenge: Challenge, player: int) -> None:
        """A player has seen the hands. An attempt that they finish later stays out of the standings."""
        async with self._amending:
            for each in self.copies_of(challenge):
                await self._amend(replace(each, spoiled=(*each.spoiled, player)))

    async def close(self, key: str, closing: Closing) -> bool:
        """False if it was closed already. Raises StorageError."""
        async with self._amending:
            if key not in self._open:
                return False
            await self._stored.amend(replace(self._open[key], closed=True, closing=closing))
            del self._open[key]
            return True

    async def forget(self, player: int, erase: Callable[[int], Awaitable[None]]) -> list[str]:
        """Call `erase`, which takes a player out of the store, and follow it. Gives the ids that awaited them."""
        async with self._amending:
            await erase(player)
            awaiting = [challenge.id for challenge in self if player in challenge.awaited]
            self._open = {challenge.id: challenge.without(player) for challenge in self}
        return awaiting

    async def _amend(self, challenge: Challenge) -> None:
        await self._stored.amend(challenge)
        self._open[challenge.id] = challenge

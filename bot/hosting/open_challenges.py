"""The challenges that are open, in memory. Each change of terms is stored first, and none overwrites another."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.challenges.kinds import ChallengeKind
from bot.challenges.terms import Challenge, Closing, Plan
from bot.hosting.table import Table, UnreachableError
from bot.storage import Store
from bot.storage.database import StorageError
from game.cards import Ranks
from game.play.events import Action, Verb
from game.play.rules import Mode
from game.play.state import Player
from game.refusal import RefusalError

_PLANS_KEPT = 1000
_PLAYERS_MOVES = (Verb.ANSWER, Verb.HINT, Verb.UNDO, Verb.SKIP)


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
        self._unposted: set[str] = set()  # the ids of open ones that will be removed if their posts fail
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

    def posted_copies_of(self, challenge: Challenge) -> list[Challenge]:
        return [copy for copy in self.copies_of(challenge) if copy.id not in self._unposted]

    def meant_for(self, challenge: Challenge, player: int, roles: Sequence[int]) -> list[Challenge]:
        """The posted copies that are meant for a player who is at this one's post, the longest-lasting first."""
        copies = sorted(self.posted_copies_of(challenge), key=lambda copy: -copy.ends)
        return [copy for copy in copies if copy.is_meant_for(player, roles, challenge.place.channel)]

    def successor(self, challenge: Challenge, player: int) -> Challenge | None:
        """The copy at which a player's attempt goes on when this one closes.

        A copy for a role is none, since a player's roles are known only from their presses.
        """
        others = (copy for copy in self.meant_for(challenge, player, ()) if copy.id != challenge.id)
        return next((copy for copy in others if copy.may_take_over(challenge)), None)

    def held_hands(self, scope_id: int) -> set[Ranks]:
        """The hands of a guild's open challenges, whose solutions no post may give."""
        return {hand for challenge in self.in_guild(scope_id) for hand in challenge.hands}

    def require_open(self, key: str, now: float) -> None:
        """Refuse a challenge that is past its end by Discord's clock: timers ring late after the machine has slept."""
        if key not in self._open or now >= self._open[key].ends:
            raise RefusalError("challenge_over")

    def check_move(self, table: Table, action: Action) -> None:
        """Refuse a move that was made after its challenge's end, even if the closing has yet to be saved."""
        if table.place.challenge and table.match.rules.mode is Mode.CHALLENGE and action.verb in _PLAYERS_MOVES:
            self.require_open(table.place.challenge, action.at)

    def keep_plan(self, key: int, plan: Plan) -> None:
        """Hold a plan while its hands are dealt or chosen, so that `forget` reaches it."""
        self.plans[key] = plan
        if len(self.plans) > _PLANS_KEPT:
            self.plans.popitem(last=False)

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
        self._unposted.add(key)
        try:
            async with self._amending:  # after any `forget` that is under way, which may change it
                await self._stored.add(self._open.get(key, challenge))
            post = await offer()
        except (StorageError, UnreachableError):
            if key not in self._unposted:  # its button has been pressed, so the post only seemed to fail
                return
            self._open.pop(key, None)
            await self._stored.remove(key)
            raise
        finally:
            self._unposted.discard(key)
        async with self._amending:
            if key in self._open:
                self._open[key] = replace(self._open[key], post=post)
                with suppress(StorageError):  # it is posted and can be played, and the next change stores this too
                    await self._stored.amend(self._open[key])

    def note_pressed(self, key: str) -> None:
        """A press proves that a post has appeared, which can be seconds before its `send` returns."""
        self._unposted.discard(key)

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
            for key, plan in list(self.plans.items()):
                if plan.starter.id == player:
                    del self.plans[key]
                else:
                    self.plans[key] = plan.without(player)
        return awaiting

    async def _amend(self, challenge: Challenge) -> None:
        await self._stored.amend(challenge)
        self._open[challenge.id] = challenge

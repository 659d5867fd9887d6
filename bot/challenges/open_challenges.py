"""The challenges that are open, in memory. Each change of terms is stored first, and none overwrites another."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from cachetools import LRUCache

from bot.challenges.kinds import ChallengeKind
from bot.challenges.terms import Challenge, Closing, Deadline, Plan
from bot.engine.active_game import ActiveGame, UnreachableError
from bot.place import Place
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
        # By their commands' ids. They are here while their hands are dealt or chosen, so that `forget` reaches them.
        self.plans: LRUCache[int, Plan] = LRUCache(_PLANS_KEPT)
        self._stored = store.challenges
        self._open: dict[str, Challenge] = {}
        self._unposted: set[str] = set()  # the ids of open ones that will be removed if their posts fail
        self._amending = asyncio.Lock()  # every guild shares it, so it is never held for a post

    async def load(self) -> list[Challenge]:
        """Read the open challenges, and return them with the closed ones whose closing post is yet to be made."""
        running = await self._stored.running()
        self._open = {challenge.id: challenge for challenge in running if not challenge.closed}
        return running

    def __iter__(self) -> Iterator[Challenge]:
        return iter(self._open.values())

    def get(self, key: str | None) -> Challenge | None:
        return self._open.get(key or "")

    def in_guild(self, scope_id: int) -> list[Challenge]:
        """Return a guild's open challenges, the newest first."""
        return [challenge for challenge in reversed(self._open.values()) if challenge.place.scope_id == scope_id]

    def held_hands(self, scope_id: int, besides: str = "") -> set[Ranks]:
        """Return the hands of a guild's open challenges, whose solutions no post may give."""
        return {hand for each in self.in_guild(scope_id) if each.id != besides for hand in each.hands}

    def has_time(self, key: str, player: int, place: Place, now: float) -> bool:
        """Return whether a player's attempt may go on, by Discord's clock: timers fire late after a sleep."""
        deadline = key in self._open and self._open[key].deadline_for(player, place.channel, (), has_begun=True)
        return bool(deadline and not deadline.closed and now < deadline.ends)

    def check_move(self, game: ActiveGame, action: Action) -> None:
        """Refuse a move that was made after its player's deadline, even if the closing has yet to be saved."""
        is_limited = game.match.rules.mode is Mode.CHALLENGE and action.verb in _PLAYERS_MOVES
        if is_limited and not self.has_time(game.place.challenge or "", action.player.id, game.place, action.at):
            raise RefusalError("challenge_over")

    def check_room(self, kind: ChallengeKind, scope_id: int, starter: int, invited: Iterable[Player] = ()) -> None:
        """Raise RefusalError if the pair, the starter or the guild has as many of this kind open as are allowed."""
        others = [other for other in self.in_guild(scope_id) if other.kind is kind]
        players = {starter, *(player.id for player in invited)}
        for other in others:
            if other.is_duel and {each.id for each in other.duellists} == players:
                raise DuelOpenError(other)
        if sum(other.starter.id == starter for other in others) >= kind.most_from_a_starter:
            raise RefusalError(f"own_{kind.name}_limit", most=kind.most_from_a_starter)
        if len(others) >= kind.most_in_a_server:
            raise RefusalError(f"server_{kind.name}_limit", most=kind.most_in_a_server)

    async def add(self, challenge: Challenge, offer: Callable[[], Awaitable[int]]) -> None:
        """Store a challenge and call `offer`, which posts it and returns the message's id. If that fails, remove it.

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
        await self.note_post(key, 0, post)

    def note_pressed(self, key: str) -> None:
        """Count a challenge as posted. A press proves that, and can come seconds before its `send` returns."""
        self._unposted.discard(key)

    async def note_post(self, key: str, number: int, post: int) -> None:
        """Remember a message that offers a deadline, so that it can be edited when that changes."""
        with suppress(StorageError):  # it can be played even so
            async with self._amending:
                if post and (challenge := self._open.get(key)):
                    deadline = challenge.deadlines[number]
                    await self._amend(challenge.with_deadlines(replace(deadline, posts=(*deadline.posts, post))))

    async def join_latest(self, key: str, player: int, channel: int, roles: Collection[int]) -> None:
        """Remember that a later deadline applies to a player, since only their own presses show their roles."""
        deadline = key in self._open and self._open[key].deadline_for(player, channel, roles, has_begun=True)
        if deadline and deadline.number > 0 and not deadline.lists(player):
            async with self._amending:
                if challenge := self._open.get(key):
                    deadline = challenge.deadlines[deadline.number]
                    await self._amend(challenge.with_deadlines(replace(deadline, joined=(*deadline.joined, player))))

    async def extend(self, key: str, seconds: float, now: float) -> Challenge:
        """Move every end that has yet to pass, and return the new terms. Raises RefusalError."""
        async with self._amending:
            challenge = self._open.get(key)
            if challenge is None or now >= challenge.ends:
                raise RefusalError("challenge_over")
            moved = (replace(each, ends=each.ends + seconds) for each in challenge.open_deadlines if now < each.ends)
            return await self._amend(challenge.with_deadlines(*moved))

    async def add_deadline(self, key: str, deadline: Deadline, setter: int) -> Challenge:
        """Add a last deadline, which opens a closed challenge again, and return the new terms. Raises RefusalError."""
        async with self._amending:
            challenge = await self._stored.get(key)
            if challenge is None:
                raise RefusalError("used_button")
            if challenge.closed:
                self.check_room(challenge.kind, challenge.place.scope_id, setter)
            challenge = challenge.with_deadlines(replace(deadline, number=len(challenge.deadlines)))
            if not await self._stored.has_played(key, setter):  # a mark that they have earned stays
                challenge = replace(challenge, excluded=tuple({*challenge.excluded, setter}))
            return await self._amend(challenge)

    async def exclude(self, key: str, player: int) -> None:
        """Leave a player who has seen the hands out of a challenge's marks."""
        async with self._amending:
            if challenge := self._open.get(key):
                await self._amend(replace(challenge, excluded=(*challenge.excluded, player)))

    async def close(self, key: str, numbers: Collection[int], closing: Closing) -> list[Deadline]:
        """Close some deadlines, and return those that were still open. Raises StorageError."""
        async with self._amending:
            if key not in self._open:
                return []
            closed = [replace(each, closed=True) for each in self._open[key].open_deadlines if each.number in numbers]
            await self._amend(replace(self._open[key].with_deadlines(*closed), closing=closing))
            return closed

    async def mark_announced(self, key: str, numbers: Iterable[int]) -> None:
        async with self._amending:
            if challenge := await self._stored.get(key):
                announced = (replace(challenge.deadlines[number], announced=True) for number in numbers)
                await self._amend(challenge.with_deadlines(*announced))

    async def forget(self, player: int, erase: Callable[[int], Awaitable[None]]) -> list[str]:
        """Call `erase` to take a player out of the store, do the same here, and return the ids that named them."""
        async with self._amending:
            await erase(player)
            named_in = [challenge.id for challenge in self if challenge.names(player)]
            self._open = {challenge.id: challenge.without(player) for challenge in self}
            for key, plan in list(self.plans.items()):
                if plan.starter.id == player:
                    del self.plans[key]
                else:
                    self.plans[key] = plan.without(player)
        return named_in

    async def _amend(self, challenge: Challenge) -> Challenge:
        await self._stored.amend(challenge)
        if challenge.closed:
            self._open.pop(challenge.id, None)
        else:
            self._open[challenge.id] = challenge
        return challenge

"""Running challenges and daily puzzles, in which everyone plays the same hands. Each attempt is an ordinary match.

A challenge is closed in the database first, and only then are its attempts ended and its results posted.
"""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from bot.hosting.attempts import Attempts
from bot.hosting.host import Host
from bot.hosting.report import Report, Solutions, report, wins_of_pair
from bot.hosting.table import Announce, OutageError, Table, UnreachableError
from bot.storage import Store
from bot.storage.database import StorageError
from bot.storage.kinds import HOMEWORK, Kind
from bot.storage.place import Place, daily_id
from bot.storage.terms import Challenge, Closing, Daily
from game.cards import Ranks, ranks
from game.play.dealer import deal
from game.play.rules import USUAL_HANDS, Mode, Puzzle, Rules
from game.play.state import Player
from game.refusal import RefusalError
from game.solving.difficulty import Level
from game.solving.techniques import likeliest

log = logging.getLogger(__name__)

_RETRY_SECONDS = 60
_STOPPED_AT_ONCE = 50  # attempts, since ending thousands together would hold up every other game


@dataclass(frozen=True)
class Plan:
    """A challenge that has been asked for, and has no hands yet."""

    kind: Kind
    rules: Rules
    seconds: float
    title: str = ""
    invited: tuple[Player, ...] = ()
    roles: tuple[int, ...] = ()
    typed_hands: str = ""  # what was last sent in the modal for chosen hands


class DuelOpenError(RefusalError):
    """These two have a duel open already."""

    def __init__(self, duel: Challenge) -> None:
        super().__init__("duel_open")
        self.duel = duel


class Organiser:
    """Opens and closes challenges. The host plays their attempts."""

    def __init__(self, store: Store, host: Host, post_results: Callable[[Report, Solutions], Awaitable[None]]) -> None:
        self.awaiting_hands: OrderedDict[int, Plan] = OrderedDict()  # by the snowflake of the command, oldest first
        self.attempts = Attempts(store, host)
        self._store = store
        self._stored = store.challenges
        self._host = host
        self._post_results = post_results
        self._open: dict[str, Challenge] = {}
        self._timers: dict[str, asyncio.Task[None]] = {}  # one for each open challenge
        # So that no change to stored terms overwrites another. Every guild shares it, so it is never held for a post.
        self._amending = asyncio.Lock()

    async def load(self) -> None:
        for challenge in await self._stored.running():
            if challenge.closed:
                self._host.tasks.spawn(self._wind_up(challenge.id))
            else:
                self._open[challenge.id] = challenge
                self._watch(challenge.id)

    def open_on(self, scope_id: int) -> list[Challenge]:
        """A guild's open challenges, the newest first."""
        return [challenge for challenge in reversed(self._open.values()) if challenge.place.scope_id == scope_id]

    def check_room(self, kind: Kind, scope_id: int, starter: int, invited: Iterable[Player] = ()) -> None:
        """Raise RefusalError if the pair, the starter or the guild has as many of this kind open as are allowed."""
        others = [other for other in self.open_on(scope_id) if other.kind is kind]
        players = {starter, *(player.id for player in invited)}
        for other in others:
            if kind.is_between_equals and other.awaited == players:
                raise DuelOpenError(other)
        if sum(other.starter.id == starter for other in others) >= kind.most_from_a_starter:
            raise RefusalError(f"own_{kind.name}_limit", most=kind.most_from_a_starter)
        if len(others) >= kind.most_in_a_server:
            raise RefusalError(f"server_{kind.name}_limit", most=kind.most_in_a_server)

    async def create(self, challenge: Challenge, offer: Callable[[], Awaitable[int]]) -> None:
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
        self._watch(key)

    async def daily(self, scope_id: int, day: date) -> Daily:
        """A day's puzzle, which is drawn when it is first needed."""
        deck = self._store.servers[scope_id].rules(Mode.DAILY).deck
        while (daily := await self._stored.daily(scope_id, day)) is None:
            cards, _ = deal(replace(deck, level=Level.MEDIUM), 0, None, self._host.rng)
            await self._stored.add_daily(scope_id, Daily(daily_id(scope_id, day), deck, (Puzzle(cards),), day))
        return daily

    async def play(self, challenge: Challenge | Daily, place: Place, player: Player, announce: Announce) -> bool:
        """Begin a player's attempt, or go on with it. False if they have had it. Raises RefusalError."""
        find_table = partial(self.attempts.find, challenge.original, place.scope_id, player.id)
        earlier = []
        if find_table() is None and await self._stored.has_played(challenge.id, player.id):
            if challenge.id in self._open:
                earlier = await self.attempts.marks_to_resume(self._open[challenge.id], player.id)
            if not earlier:
                return False
        if isinstance(challenge, Challenge):
            self._require_open(challenge.id)
        if table := find_table():  # again, since another press may have begun one meanwhile
            await self._prolong(table, challenge.id)
            await self.attempts.show(table, player, announce)
        else:
            await self.attempts.begin(challenge, place, player, earlier, announce)
        return True

    async def where_to_play(self, challenge: Challenge, player: int, roles: Sequence[int]) -> Challenge:
        """The challenge itself or, for someone who was part-way when it closed, an open copy that is meant for them."""
        copy = self._copy_for(challenge, player, roles) if challenge.closed else None
        if copy and await self.attempts.has_begun(copy, player) and not await self.attempts.has_finished(copy, player):
            return copy
        return challenge

    async def homework_of(self, player: int) -> int:
        """How many pieces of open homework, in any guild, a player has set, is named in, or has begun."""
        begun = await self._begun_by(player)
        named_in = [each for each in self._open.values() if each.names(player)]
        return len({each.original for each in (*begun, *named_in) if each.kind is HOMEWORK})

    async def note_finished(self, key: str) -> None:
        """An attempt is over. Close its challenge if nobody else is awaited, or if its time is up."""
        try:
            challenge = self._open.get(key)
            if challenge and (self._host.now() >= challenge.ends or await self._have_all_finished(challenge)):
                await self.close(challenge)
        except StorageError as error:
            self._host.log.cannot_save(error)

    async def may_yet_compete(self, challenge: Challenge, player: int) -> bool:
        """Whether seeing its hands could still help a player, here or wherever else they are set."""
        competes = any(each.competes(player) for each in self._open_with_hands_of(challenge))
        return competes and not await self.attempts.has_finished(challenge, player)

    async def note_spoiled(self, challenge: Challenge, player: int) -> None:
        """A player has asked to see the hands. An attempt that they finish later stays out of the standings."""
        if not await self.may_yet_compete(challenge, player):
            return
        async with self._amending:
            for each in self._open_with_hands_of(challenge):
                await self._amend(replace(each, spoiled=(*each.spoiled, player)))

    async def extend(self, challenge: Challenge, ends: float) -> Challenge:
        """Move the end of an open challenge, and give its new terms. Raises RefusalError."""
        async with self._amending:
            self._require_open(challenge.id)
            await self._amend(replace(self._open[challenge.id], ends=ends))
            return self._open[challenge.id]

    async def close(self, challenge: Challenge, closing: Closing = Closing.BY_ITSELF) -> None:
        """Take no more players, and go on to end every attempt and post the results. Raises StorageError."""
        async with self._amending:
            if challenge.id in self._open:
                await self._stored.amend(replace(self._open[challenge.id], closed=True, closing=closing))
                del self._open[challenge.id]
                self._host.tasks.spawn(self._wind_up(challenge.id))
                if timer := self._timers.pop(challenge.id, None):
                    timer.cancel()

    async def report(
        self, challenge: Challenge, copies: Sequence[Challenge] = (), marks_of: int | None = None
    ) -> Report:
        """The standings, open attempts included, with the marks of one player or, given None, of everyone.

        It covers the challenge alone, or else these copies of it.
        """
        copies, seats = copies or [challenge], self._host.seats
        unfinished = {copy.id: [table.match for table in seats.attempts_at(copy.id)] for copy in copies}
        return await report(self._store, challenge, copies, unfinished, marks_of)

    async def solutions(self, challenge: Challenge, asker: Hashable) -> Solutions:
        """A solution to each hand that no open challenge holds. Slow solving is queued as a job of `asker`."""
        solve = partial(_solve_all, challenge.series)
        is_quick = challenge.deck.usual and len(challenge.series) <= USUAL_HANDS
        found = solve() if is_quick else await self._host.workers.run(asker, solve)
        held = self.held_hands(challenge.place.scope_id)
        return {number: found[number] for number in found if ranks(challenge.series[number - 1].cards) not in held}

    def held_hands(self, scope_id: int) -> set[Ranks]:
        """The hands of a guild's open challenges, whose solutions no post may give."""
        return {hand for challenge in self.open_on(scope_id) for hand in challenge.hands}

    async def secret_hands(self, scope_id: int, player: int) -> set[Ranks]:
        """The hands that must not be solved for this player here."""
        return await self.seen_dailies(scope_id, player) | await self.open_hands(scope_id, player)

    async def open_hands(self, scope_id: int, player: int) -> set[Ranks]:
        """The hands of this guild's open challenges, and of any open one elsewhere that the player has begun."""
        begun = await self._begun_by(player)
        return self.held_hands(scope_id) | {hand for challenge in begun for hand in challenge.hands}

    async def seen_dailies(self, scope_id: int, player: int) -> set[Ranks]:
        """Today's hand on each server where the player's attempt at it is over.

        It is secret only from those who have seen it: to decline it to anyone else would let them fish for it.
        """
        now = self._host.now()
        hands: set[Ranks] = set()
        lately = self._store.servers[scope_id].day(now) - timedelta(2)  # zones differ by two dates at most
        for guild_id in {scope_id, *await self._stored.scopes_of_dailies(player, lately)}:
            daily = await self._stored.daily(guild_id, await self._stored.today(guild_id, now))
            if daily and await self._stored.has_played(daily.id, player):
                hands |= daily.hands
        return hands

    async def forget(self, player: int) -> None:
        """Remove a player from the store and from memory. After a StorageError, nothing has changed."""
        async with self._amending:
            await self._host.forget(player)
            awaiting = [key for key, challenge in self._open.items() if player in challenge.awaited]
            self._open = {key: challenge.without(player) for key, challenge in self._open.items()}
        await self._store.scrub()
        for key in awaiting:
            await self.note_finished(key)

    def _require_open(self, key: str) -> None:
        """Refuse a challenge that is past its end by Discord's clock: timers ring late after the machine has slept."""
        if key not in self._open or self._host.now() >= self._open[key].ends:
            raise RefusalError("challenge_over")

    async def _prolong(self, table: Table, key: str) -> None:
        """Move an attempt to the copy whose button its player has pressed, if that stays open longer than its own."""
        own, pressed = self._open.get(table.place.challenge or ""), self._open.get(key)
        if own and pressed and own.ends < pressed.ends and pressed.may_take_over(own):
            await self.attempts.move(table, pressed)

    def _copy_for(self, closed: Challenge, player: int, roles: Sequence[int]) -> Challenge | None:
        """The longest-lasting open copy that is meant for a player, and at which their attempt may go on."""
        copies = [copy for copy in self._open_with_hands_of(closed) if copy.may_take_over(closed)]
        meant = (copy for copy in copies if copy.is_meant_for(player, roles, closed.place.channel))
        return max(meant, key=lambda copy: copy.ends, default=None)

    async def _begun_by(self, player: int) -> list[Challenge]:
        """The open challenges, in any guild, whose hands a player has begun or finished."""
        seats = self._host.seats
        played = await self._stored.finished_by(player) if self._open else set()
        return [each for each in self._open.values() if each.original in played or seats.attempt(each.id, player)]

    def _open_with_hands_of(self, challenge: Challenge) -> list[Challenge]:
        return [each for each in self._open.values() if each.original == challenge.original]

    async def _amend(self, challenge: Challenge) -> None:
        await self._stored.amend(challenge)
        self._open[challenge.id] = challenge

    async def _have_all_finished(self, challenge: Challenge) -> bool:
        if not challenge.awaited:
            return False
        return challenge.awaited <= {entry.player.id for entry in await self._stored.entries(challenge.id)}

    def _watch(self, key: str) -> None:
        if key in self._open:
            self._timers[key] = asyncio.create_task(self._close_when_due(key))
            self._host.tasks.adopt(self._timers[key])

    async def _close_when_due(self, key: str) -> None:
        """Close a challenge at its end. Wait again if the end has moved, or if closing could not be saved."""
        await self.note_finished(key)
        while challenge := self._open.get(key):
            now = self._host.now()
            await self._host.sleep_until(challenge.ends if now < challenge.ends else now + _RETRY_SECONDS)
            await self.note_finished(key)

    async def _wind_up(self, key: str) -> None:
        """End every attempt and post the results. Each part can be repeated, so the next start makes good a crash."""
        while True:
            try:
                await self._end_attempts(key)
                await self._post(key)
                await self._stored.mark_posted(key)
                return
            except StorageError as error:
                self._host.log.cannot_save(error)
            except OutageError:
                self._host.log.once(logging.WARNING, "A challenge's results are waiting: Discord cannot be reached.")
            await asyncio.sleep(_RETRY_SECONDS)

    async def _end_attempts(self, key: str) -> None:
        """An attempt goes on if an open copy is meant for its player. Their roles are known only from their presses."""
        challenge = await self._stored.get(key)
        unfinished = self._host.seats.attempts_at(key)
        for at in range(0, len(unfinished), _STOPPED_AT_ONCE):
            tables = unfinished[at : at + _STOPPED_AT_ONCE]
            for table in tables:
                if challenge and (copy := self._copy_for(challenge, table.match.owner.id, ())):
                    await self.attempts.move(table, copy)
            await self._host.stop(table for table in tables if table.place.challenge == key)

    async def _post(self, key: str) -> None:
        """If Discord refuses the post, it is given up: the report has all that it would say."""
        challenge = await self._stored.get(key)
        if challenge is None:
            return
        final = await self.report(challenge)
        if challenge.kind.is_between_equals:
            final = replace(final, wins=await wins_of_pair(self._store, challenge))
        try:
            await self._post_results(final, await self.solutions(challenge, key))
        except OutageError:
            raise
        except UnreachableError as error:
            log.info("A challenge's results could not be posted (%s).", error)


def _solve_all(series: tuple[Puzzle, ...]) -> Solutions:
    return {number: likeliest(ranks(puzzle.cards), puzzle.target) for number, puzzle in enumerate(series, 1)}

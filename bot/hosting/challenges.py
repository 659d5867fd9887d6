"""Challenges: the same hands for everyone. Each attempt is an ordinary match, and the daily is one of one hand."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from bot.hosting.host import BusyError, Host
from bot.hosting.summary import Report, report
from bot.hosting.table import Announce, UnreachableError
from bot.storage import Store
from bot.storage.database import StorageError
from bot.storage.place import Place, daily_id
from bot.storage.terms import Challenge, Daily
from game.cards import Ranks
from game.play.dealer import deal
from game.play.events import Action, Verb
from game.play.rules import Mode, Puzzle
from game.play.state import Player
from game.refusal import RefusalError
from game.solving.difficulty import Level

log = logging.getLogger(__name__)

MOST_IN_A_SERVER = 20
MOST_FROM_A_STARTER = 5  # in one server
_RETRY_SECONDS = 60


class Organiser:
    """Opens and closes challenges. The host plays their attempts."""

    def __init__(self, store: Store, host: Host, post_results: Callable[[Report], Awaitable[None]]) -> None:
        self._store = store
        self._stored = store.challenges
        self._host = host
        self._post_results = post_results
        self._open: dict[str, Challenge] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        # Being forgotten earns no second attempt. This is held in memory alone, so that no file has it.
        self._spent: dict[int, set[str]] = {}

    async def load(self) -> None:
        for challenge in await self._stored.running():
            if challenge.closed:
                self._host.tasks.spawn(self._wind_up(challenge))
            else:
                self._open[challenge.id] = challenge
                await self._watch(challenge.id)

    def stop_timers(self) -> None:
        for timer in self._timers.values():
            timer.cancel()

    def open_on(self, board: int) -> list[Challenge]:
        """The newest first."""
        return [challenge for challenge in reversed(self._open.values()) if challenge.place.board == board]

    def check_room(self, board: int, starter: int) -> None:
        others = self.open_on(board)
        if sum(other.starter.id == starter for other in others) >= MOST_FROM_A_STARTER:
            raise RefusalError("own_challenges", most=MOST_FROM_A_STARTER)
        if len(others) >= MOST_IN_A_SERVER:
            raise RefusalError("server_challenges", most=MOST_IN_A_SERVER)

    async def create(self, challenge: Challenge, offer: Callable[[], Awaitable[object]]) -> None:
        """Store it, and have `offer` post it. Raises RefusalError, or UnreachableError."""
        self.check_room(challenge.place.board, challenge.starter.id)
        self._open[challenge.id] = challenge
        try:
            await self._stored.add(challenge)
            await offer()
        except (StorageError, UnreachableError):
            self._open.pop(challenge.id, None)
            await self._stored.remove(challenge.id)
            raise
        await self._watch(challenge.id)

    async def daily(self, board: int, day: date) -> Daily:
        """A day's puzzle, which is drawn when it is first needed."""
        deck = self._store.servers[board].rules(Mode.DAILY).deck
        while (daily := await self._stored.daily(board, day)) is None:
            cards, _ = deal(replace(deck, level=Level.MEDIUM), 0, None, self._host.rng)
            await self._stored.add_daily(board, Daily(daily_id(board, day), deck, (Puzzle(cards),), day))
        return daily

    async def has_played(self, key: str, player: int) -> bool:
        return key in self._spent.get(player, ()) or await self._stored.has_finished(key, player)

    async def play(self, challenge: Challenge | Daily, place: Place, player: Player, announce: Announce) -> bool:
        """Begin a player's attempt, or show them its hand again. False if they have had it. Raises RefusalError."""
        table = self._host.seats.attempt(challenge.id, player.id)
        if table is None:
            if await self.has_played(challenge.id, player.id):
                return False
            if isinstance(challenge, Challenge) and challenge.id not in self._open:
                raise RefusalError("challenge_over")
            try:
                await self._host.open(challenge.rules, replace(place, challenge=challenge.id), player, announce)
                return True
            except BusyError as busy:  # they pressed twice
                table = busy.table
        table.touched = self._host.now()
        await self._host.act(table, Action(Verb.SHOW, player, table.touched), announce)
        return True

    async def note_finished(self, key: str) -> None:
        """An attempt is over, and with it perhaps a duel."""
        challenge = self._open.get(key)
        if challenge and await self._is_decided(challenge):
            await self._expire(challenge)

    async def note_spoiled(self, challenge: Challenge, player: int) -> None:
        """They have seen its hands without playing, so any attempt of theirs stays out of the standings."""
        if challenge.id in self._open and challenge.competes(player):
            current = self._open[challenge.id]
            self._open[challenge.id] = replace(current, spoiled=(*current.spoiled, player))
            await self._stored.amend(self._open[challenge.id])

    async def close(self, challenge: Challenge) -> None:
        """Take no more players, and go on to end every attempt and post the results. Raises StorageError."""
        await self._stored.mark_closed(challenge.id)
        if latest := self._open.pop(challenge.id, None):
            self._cancel_timer(challenge.id)
            self._host.tasks.spawn(self._wind_up(replace(latest, closed=True)))

    async def report(self, challenge: Challenge, marks_of: int | None = None) -> Report:
        """With everyone's marks, or with one player's."""
        unfinished = [table.match for table in self._host.seats.attempts_at(challenge.id)]
        return await report(self._store, challenge, unfinished, marks_of)

    def held_hands(self, board: int) -> set[Ranks]:
        """The hands of a guild's open challenges, whose solutions no post may give."""
        return {hand for challenge in self.open_on(board) for hand in challenge.hands}

    async def secret_hands(self, board: int, player: int) -> set[Ranks]:
        """The hands that must not be solved for this player here."""
        return await self.seen_dailies(board, player) | await self.open_hands(board, player)

    async def open_hands(self, board: int, player: int) -> set[Ranks]:
        """Those of this server's open challenges, and of any other that the player has played."""
        secret: set[Ranks] = set()
        played = await self._stored.finished_by(player) if self._open else set()
        for key, challenge in self._open.items():
            if challenge.place.board == board or key in played or self._host.seats.attempt(key, player):
                secret |= challenge.hands
        return secret

    async def seen_dailies(self, board: int, player: int) -> set[Ranks]:
        """Today's hand on each server where the player's attempt at it is over.

        It is secret only from those who have seen it: to decline it to anyone else would let them fish for it.
        """
        now = self._host.now()
        hands: set[Ranks] = set()
        lately = self._store.servers[board].day(now) - timedelta(2)  # zones differ by two dates at most
        for server in {board, *await self._stored.boards_of_dailies(player, lately)}:
            daily = await self._stored.daily(server, await self._stored.today(server, now))
            if daily and await self.has_played(daily.id, player):
                hands |= daily.hands
        return hands

    async def forget(self, player: int) -> None:
        """As `Host.forget`, but their attempts stay used up."""
        begun = {table.place.challenge for table in self._host.seats if table.match.owner.id == player}
        self._spent.setdefault(player, set()).update(filter(None, begun), await self._stored.finished_by(player))
        await self._host.forget(player)
        for key, challenge in list(self._open.items()):
            if player in (challenge.starter.id, *challenge.invited, *challenge.spoiled):
                changed = await self._stored.get(key)
                if changed and key in self._open:
                    self._open[key] = changed
                    await self.note_finished(key)

    async def _is_decided(self, challenge: Challenge) -> bool:
        if not challenge.duellists:
            return False
        return challenge.duellists <= {entry.player.id for entry in await self._stored.entries(challenge.id)}

    async def _watch(self, key: str) -> None:
        """Have an open challenge close at its time, or now if it is a duel that is already decided."""
        await self.note_finished(key)
        if challenge := self._open.get(key):
            self._expire_in(challenge, challenge.ends - self._host.now())

    def _expire_in(self, challenge: Challenge, seconds: float) -> None:
        self._cancel_timer(challenge.id)
        self._timers[challenge.id] = asyncio.get_running_loop().call_later(
            seconds, lambda: self._host.tasks.spawn(self._expire(challenge))
        )

    def _cancel_timer(self, key: str) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()

    async def _expire(self, challenge: Challenge) -> None:
        try:
            await self.close(challenge)
        except StorageError as error:
            _log_waiting(error)
            self._expire_in(challenge, _RETRY_SECONDS)

    async def _wind_up(self, challenge: Challenge) -> None:
        """Each part can be repeated, so a crash at any point is made good at the next start."""
        while True:
            try:
                await self._host.stop(self._host.seats.attempts_at(challenge.id))
                with suppress(UnreachableError):  # its report has all that the post would
                    await self._post_results(await self.report(challenge))
                await self._stored.mark_posted(challenge.id)
                return
            except StorageError as error:
                _log_waiting(error)
                await asyncio.sleep(_RETRY_SECONDS)


def _log_waiting(error: StorageError) -> None:
    log.error("A challenge is waiting to close, because it cannot be saved: %s", error.details["reason"])

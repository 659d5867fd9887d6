"""A challenge's life: opening it, closing it when it is due, and winding it up.

A challenge is closed in the database first, and only then are its attempts ended and its results posted.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.challenges.terms import Challenge, Closing
from bot.hosting.attempts import Attempts
from bot.hosting.host import Host
from bot.hosting.open_challenges import OpenChallenges
from bot.hosting.report import Report, Solutions, wins_of_pair
from bot.hosting.secret_hands import SecretHands
from bot.hosting.table import OutageError, UnreachableError
from bot.storage import Store
from bot.storage.database import StorageError

log = logging.getLogger(__name__)

_RETRY_SECONDS = 60


class Organiser:
    def __init__(
        self,
        store: Store,
        host: Host,
        challenges: OpenChallenges,
        attempts: Attempts,
        secrets: SecretHands,
        post_results: Callable[[Report, Solutions], Awaitable[None]],
    ) -> None:
        self._store = store
        self._host = host
        self._challenges = challenges
        self._attempts = attempts
        self._secrets = secrets
        self._post_results = post_results
        self._timers: dict[str, asyncio.Task[None]] = {}  # one for each open challenge

    async def load(self) -> None:
        for challenge in await self._challenges.load():
            if challenge.closed:
                self._host.tasks.spawn(self._wind_up(challenge.id))
            else:
                self._watch(challenge.id)

    async def create(self, challenge: Challenge, offer: Callable[[], Awaitable[int]]) -> None:
        """Open a challenge, as `OpenChallenges.add` does, and close it when it is due."""
        await self._challenges.add(challenge, offer)
        self._watch(challenge.id)

    async def note_finished(self, key: str) -> None:
        """An attempt is over, which may be all that any copy of its challenge was waiting for."""
        if challenge := self._challenges.get(key):
            for copy in self._challenges.posted_copies_of(challenge):
                await self._close_if_done(copy.id)

    async def close(self, challenge: Challenge, closing: Closing = Closing.BY_ITSELF) -> None:
        """Take no more players, and go on to end every attempt and post the results. Raises StorageError."""
        if await self._challenges.close(challenge.id, closing):
            self._host.tasks.spawn(self._wind_up(challenge.id))
            if timer := self._timers.pop(challenge.id, None):
                timer.cancel()

    async def forget(self, player: int) -> None:
        """Remove a player, and close what awaited only them. After a StorageError, nothing has changed."""
        awaiting = await self._challenges.forget(player, self._host.forget)
        await self._store.scrub()
        for key in awaiting:
            await self._close_if_done(key)

    async def _close_if_done(self, key: str) -> None:
        """Close a challenge if nobody else is awaited, or if its time is up."""
        try:
            challenge = self._challenges.get(key)
            if challenge and (self._host.now() >= challenge.ends or await self._have_all_finished(challenge)):
                await self.close(challenge)
        except StorageError as error:
            self._host.log.cannot_save(error)

    async def _have_all_finished(self, challenge: Challenge) -> bool:
        """A player may have finished at another copy, and gets no second attempt."""
        for player in challenge.awaited:
            if not await self._attempts.has_finished(challenge, player):
                return False
        return bool(challenge.awaited)

    def _watch(self, key: str) -> None:
        if self._challenges.get(key):
            self._timers[key] = asyncio.create_task(self._close_when_due(key))
            self._host.tasks.adopt(self._timers[key])

    async def _close_when_due(self, key: str) -> None:
        """Close a challenge at its end. Wait again if the end has moved, or if closing could not be saved."""
        await self._close_if_done(key)
        while challenge := self._challenges.get(key):
            now = self._host.now()
            await self._host.sleep_until(challenge.ends if now < challenge.ends else now + _RETRY_SECONDS)
            await self._close_if_done(key)

    async def _wind_up(self, key: str) -> None:
        """End every attempt and post the results. Each part can be repeated, so the next start makes good a crash."""
        while True:
            try:
                await self._attempts.end_all(key)
                await self._post(key)
                await self._store.challenges.mark_posted(key)
                return
            except StorageError as error:
                self._host.log.cannot_save(error)
            except OutageError:
                self._host.log.once(logging.WARNING, "A challenge's results are waiting: Discord cannot be reached.")
            await asyncio.sleep(_RETRY_SECONDS)

    async def _post(self, key: str) -> None:
        """If Discord refuses the post, it is given up: the report has all that it would say."""
        challenge = await self._store.challenges.get(key)
        if challenge is None:
            return
        beside = [
            copy
            for copy in self._challenges.posted_copies_of(challenge)
            if copy.place.channel == challenge.place.channel
        ]
        final = replace(await self._attempts.report(challenge), still_open=beside)
        if challenge.kind.is_between_equals:
            final = replace(final, wins=await wins_of_pair(self._store, challenge))
        try:
            await self._post_results(final, await self._secrets.free_solutions(challenge, key))
        except OutageError:
            raise
        except UnreachableError as error:
            log.info("A challenge's results could not be posted (%s).", error)

"""Opening challenges, and closing each of their deadlines when it is due.

A deadline is closed in the database first, and only then are its attempts ended and its closing post made.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from bot.challenges.attempts import Attempts
from bot.challenges.open_challenges import OpenChallenges
from bot.challenges.terms import Challenge, Closing, Deadline
from bot.engine.active_game import OutageError, UnreachableError
from bot.engine.engine import Engine
from bot.storage import Store
from bot.storage.database import StorageError

log = logging.getLogger(__name__)

_CHECK_SECONDS = 60  # no deadline is shorter, so a new one is noticed in time
_REFUSED_SECONDS = 3600  # before a refused post is tried again, since Discord bans a bot for too many refusals
_GIVE_UP_SECONDS = 7 * 24 * 3600  # by then the channel is taken to be gone. The report has all that the post would say.

# Makes the closing post for some deadlines in one channel, and returns False if the bot may not post there.
PostResults = Callable[[Challenge, Sequence[Deadline]], Awaitable[bool]]


class ChallengeService:
    def __init__(self, store: Store, engine: Engine, challenges: OpenChallenges, attempts: Attempts) -> None:
        self._store = store
        self._engine = engine
        self._challenges = challenges
        self._attempts = attempts
        self._watched: set[str] = set()  # the ids of the challenges that have a timer

    async def load(self, post_results: PostResults) -> None:
        """Start a timer for each open challenge, and finish any closing that a stop interrupted."""
        self._post_results = post_results
        for challenge in await self._challenges.load():
            self._finish(challenge.id, [each for each in challenge.deadlines if each.closed and not each.announced])
            self.watch(challenge.id)

    async def create(self, challenge: Challenge, offer: Callable[[], Awaitable[int]]) -> None:
        """Open a challenge, as `OpenChallenges.add` does, and close it when it is due."""
        await self._challenges.add(challenge, offer)
        self.watch(challenge.id)

    def watch(self, key: str) -> None:
        """Start a challenge's timer, unless it has one."""
        if key not in self._watched:
            self._watched.add(key)
            self._engine.tasks.spawn(self._close_when_due(key))

    async def close(self, key: str, deadlines: Sequence[Deadline], closing: Closing = Closing.BY_ITSELF) -> None:
        """Close some deadlines, and go on to end their attempts and post the results. Raises StorageError."""
        self._finish(key, await self._challenges.close(key, {each.number for each in deadlines}, closing))

    async def close_if_done(self, key: str) -> None:
        """Close the deadlines that have passed, and the others too if all whom they wait for have finished."""
        challenge = self._challenges.get(key)
        if challenge is None:
            return
        deadlines, now = challenge.open_deadlines, self._engine.now()
        try:
            if await self.have_all_finished(challenge, [each for each in deadlines if now < each.ends]):
                await self.close(key, deadlines)
            elif passed := [each for each in deadlines if now >= each.ends]:
                await self.close(key, passed)
        except StorageError as error:
            self._engine.log.cannot_save(error)

    async def forget(self, player: int) -> bool:
        """Remove a player, close what waited only for them, and return whether TopList.txt could be written.

        After a StorageError, nothing has changed.
        """
        named_in = await self._challenges.forget(player, self._engine.forget)
        is_written = await self._store.scrub()
        for key in named_in:
            await self.close_if_done(key)
        return is_written

    async def have_all_finished(self, challenge: Challenge, deadlines: Sequence[Deadline]) -> bool:
        """Return whether these deadlines are only for named people, who have all finished."""
        if any(each.roles or each.is_for_everyone for each in deadlines):
            return False
        awaited = challenge.competitors(deadlines)
        for player in awaited:
            if not await self._attempts.has_finished(challenge, player):
                return False
        return bool(deadlines and awaited)

    async def _close_when_due(self, key: str) -> None:
        """Close each deadline at its end. It looks every minute, as ends move, and timers stop when a laptop sleeps."""
        await self.close_if_done(key)
        while challenge := self._challenges.get(key):
            ends = min(each.ends for each in challenge.open_deadlines)
            left = ends - self._engine.now()
            await asyncio.sleep(left if 0 < left < _CHECK_SECONDS else _CHECK_SECONDS)
            if self._engine.now() >= ends:
                await self.close_if_done(key)
        self._watched.discard(key)

    def _finish(self, key: str, closed: Sequence[Deadline]) -> None:
        """Start finishing some closed deadlines, with one closing post for each channel."""
        for channel in dict.fromkeys(each.channel for each in closed):
            self._engine.tasks.spawn(self._finish_in_channel(key, [each for each in closed if each.channel == channel]))

    async def _finish_in_channel(self, key: str, closed: Sequence[Deadline]) -> None:
        """End the attempts and make the closing post. Each part can be repeated, so a restart makes good a crash."""
        ended_at = min(self._engine.now(), max(each.ends for each in closed))  # a late closing adds to nobody's time
        numbers = [each.number for each in closed]
        while True:
            try:
                await self._attempts.end_overdue(key, ended_at)
                wait = await self._try_to_post(key, numbers)
                if not wait or self._engine.now() > ended_at + _GIVE_UP_SECONDS:
                    await self._challenges.mark_announced(key, numbers)
                    return
            except StorageError as error:
                self._engine.log.cannot_save(error)
                wait = _CHECK_SECONDS
            await asyncio.sleep(wait)

    async def _try_to_post(self, key: str, numbers: Sequence[int]) -> int:
        """Make a closing post, and return 0, or else how many seconds to wait before trying again."""
        challenge = await self._store.challenges.get(key)  # afresh, since someone may have been forgotten
        try:
            if challenge is None or await self._post_results(challenge, [challenge.deadlines[n] for n in numbers]):
                return 0
        except OutageError:
            self._engine.log.once(logging.WARNING, "A challenge's results are waiting: Discord cannot be reached.")
        except UnreachableError as error:
            log.info("A challenge's results could not be posted (%s).", error)
            return _REFUSED_SECONDS
        return _CHECK_SECONDS

"""Background work, which must not outlive the engine: tasks, and jobs in threads."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from game.play.dealer import Deck
from game.refusal import RefusalError

T = TypeVar("T")

_THREADS = 8  # more would leave the event loop too little of the processor. Further jobs wait, in order.


class Tasks:
    def __init__(self) -> None:
        self.closed = False
        self._running: set[asyncio.Task[object]] = set()

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        if self.closed:
            work.close()
        else:
            self.adopt(asyncio.create_task(work))

    def adopt(self, task: asyncio.Task[object] | None) -> None:
        """Have a task cancelled on closing, so that it cannot touch a match afterwards."""
        assert task
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def close(self) -> None:
        self.closed = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)


class Workers:
    """Runs what would hold up the event loop: big puzzles, unusual deals, exports and charts.

    Each asker has one job at a time, so nobody can fill the queue. Jobs run side by side in threads, which share the
    processor evenly, so a short job never waits for the end of a long one.
    """

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS)  # not the loop's own, which TopList.txt and backups need
        self._busy: set[Hashable] = set()

    async def run(self, asker: Hashable, job: Callable[[], T]) -> T:
        """Run a job in a thread for a player's id, or for a game. Raises RefusalError if that has one already."""
        if asker in self._busy:
            raise RefusalError("one_job")
        self._busy.add(asker)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, job)
        finally:
            self._busy.remove(asker)

    async def deal(self, asker: Hashable, deck: Deck, job: Callable[[], T]) -> T:
        """Run a job that deals from a deck. The usual one needs no thread, unless it is searched for a technique."""
        return job() if deck.usual and not deck.technique else await self.run(asker, job)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

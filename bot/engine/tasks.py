"""Work that goes on by itself, and that must not outlive the engine."""

import asyncio
from collections.abc import Coroutine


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

"""The bot, with a task that asks for a turn every 2 ms, and writes to waits.txt how many seconds it waited."""

import asyncio
import os
import runpy
import time
from operator import sub
from pathlib import Path

from bot.client import Client
from bot.core import cooldown as throttle
from bot.core.double_taps import DoubleTaps

_TICK = 0.002


def clocks():
    """Real time less that in which this thread was queued for a processor; and the processor time of all threads."""
    queued = int(os.pread(schedule.fileno(), 100, 0).split()[1]) / 1e9
    return time.perf_counter() - queued, time.process_time()


async def watch():
    before = clocks()
    while True:
        await asyncio.sleep(_TICK)
        now = clocks()
        # The lesser of the two leaves out time in which other programs had the processor.
        print(min(map(sub, now, before)), file=waits)
        before = now


async def setup_hook(client, set_up=Client.setup_hook):
    await set_up(client)
    client.engine.tasks.spawn(watch())


Client.setup_hook = setup_hook
# One person tries everything as fast as they are answered, and nothing must be turned away for haste.
throttle.BURST = 1_000_000
DoubleTaps.is_second_half = lambda *_: False
with Path("waits.txt").open("a", buffering=1) as waits, Path("/proc/thread-self/schedstat").open() as schedule:
    runpy.run_module("bot", run_name="__main__")

"""The bot, with a task that writes each stall of its event loop to stalls.txt, in seconds."""

import asyncio
import runpy
import time
from pathlib import Path

from bot.chat.client import Client

_TICK = 0.001


async def watch(stalls):
    while True:
        wall, cpu = time.perf_counter(), time.process_time()
        await asyncio.sleep(_TICK)
        # The lesser of the two leaves out time in which other programs had the processor.
        stall = min(time.perf_counter() - wall - _TICK, time.process_time() - cpu)
        if stall > _TICK:
            print(stall, file=stalls)


async def setup_hook(client, set_up=Client.setup_hook):
    await set_up(client)
    client.host.tasks.spawn(watch(stalls))


Client.setup_hook = setup_hook
with Path("stalls.txt").open("a", buffering=1) as stalls:
    runpy.run_module("bot", run_name="__main__")

"""The demo, played in Chromium in real time."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from statistics import median

from game import solve
from tests.support.harness import Session
from tests.support.playing import hand_in, keys_for, right
from tests.support.visitor import visiting

SECONDS = 300
BETWEEN_TAPS = 0.1  # seconds from a redraw to the next tap
CHATTER = 3  # messages before each game
PAIRS = 5  # of games, one in the old demo and one in a new one. They alternate, since a machine's speed drifts.


async def demo(folder):
    """Five minutes of one short game after another in the demo, while a challenge is open"""
    async with classroom(folder) as ann:
        taps, seen, until = [], set(), time.monotonic() + SECONDS
        while time.monotonic() < until:
            taps += await play_a_game(ann)
            seen.update(await ann.messages.evaluate_all("(all) => all.map((each) => each.dataset.messageId)"))
        print(f"  {len(taps)} taps and {len(seen)} messages, at a load average of {os.getloadavg()[1]:.1f}")
        print(f"  a tap: median {median(taps):.3f} s, slowest {max(taps):.2f} s")
        first, late = [], []
        for _ in range(PAIRS):
            late += await play_a_game(ann)
            async with classroom(folder) as newcomer:
                first += await play_a_game(newcomer)
    first, late = median(first), median(late)
    print(f"  median after that {late:.3f} s, and in a new demo's first game {first:.3f} s: {late / first:.2f}")


@asynccontextmanager
async def classroom(folder):
    """A pupil in a new demo, whose teacher has set homework."""
    with Session(folder, "demo", BROWSER="true", TMPDIR=str(folder)) as process:
        async with visiting(process.expect("Viewing as")) as visitor:
            await visitor.becomes("Teacher")
            await visitor.types("!challenge 10 1h @Class")
            await visitor.sees("@Class")
            await visitor.becomes("Ann")
            yield visitor


async def play_a_game(ann):
    """Chat, type one answer, tap out another, and stop. Gives the seconds that each tap took."""
    for number in range(CHATTER):
        await ann.types(f"hello {number}")
        await ann.sees(f"hello {number}")
    await ann.types("!play")
    await ann.types(right(hand_in(await ann.sees("Score 0"))))
    hand = hand_in(await ann.sees("Score 1"))
    await ann.presses("Keypad")
    await ann.sees("Undo")
    waits = []
    for key in keys_for(hand, solve(hand)[0]):
        await asyncio.sleep(BETWEEN_TAPS)
        waits.append(await ann.taps(key))
    await ann.sees("Score 2")
    await ann.types("!stop")
    await ann.sees("Game over")
    return waits

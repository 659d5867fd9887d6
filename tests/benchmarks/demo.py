"""The demo, played in Chromium in real time."""

import asyncio
import os
import time
from statistics import median

from game import solve
from tests.playing import hand_in, keys_for, right
from tests.process.harness import Session
from tests.process.visitor import visiting

SECONDS = 300
BETWEEN_TAPS = 0.1  # seconds from a redraw to the next tap
CHATTER = 3  # messages before each game
FIRST_TAPS = 7  # about one hand, tapped before the page is full


async def demo(folder):
    """Five minutes of one short game after another in the demo, while a challenge is open"""
    with Session(folder, "demo", BROWSER="true", TMPDIR=str(folder)) as process:
        async with visiting(process.expect("Viewing as")) as ann:
            await ann.becomes("Teacher")
            await ann.types("!challenge 10 1h @Class")
            await ann.sees("@Class")
            await ann.becomes("Ann")
            taps, seen, until = [], set(), time.monotonic() + SECONDS
            while time.monotonic() < until:
                waits = await play_a_game(ann)
                taps += [(len(seen), wait) for wait in waits]
                seen.update(await ann.messages.evaluate_all("(all) => all.map((each) => each.dataset.messageId)"))
    first = median(wait for _, wait in taps[:FIRST_TAPS])
    late = median(wait for messages, wait in taps if messages > 200)
    print(f"  {len(taps)} taps and {len(seen)} messages, at a load average of {os.getloadavg()[1]:.1f}")
    print(f"  the slowest tap: {max(wait for _, wait in taps):.2f} s")
    print(f"  median of the first {FIRST_TAPS}: {first:.3f} s; after 200 messages: {late:.3f} s: {late / first:.2f}")


async def play_a_game(ann):
    """Chat, type one answer, tap out another, and stop. Gives the seconds that each tap took."""
    for number in range(CHATTER):
        await ann.types(f"hello {number}")
        await ann.sees(f"hello {number}")
    await ann.types("!play")
    await ann.types(right(hand_in(await ann.sees("Score: 0"))))
    hand = hand_in(await ann.sees("Score: 1"))
    await ann.presses("Keypad")
    await ann.sees("Undo")
    waits = []
    for key in keys_for(hand, solve(hand)[0]):
        await asyncio.sleep(BETWEEN_TAPS)
        waits.append(await ann.taps(key))
    await ann.sees("Score: 2")
    await ann.types("!stop")
    await ann.sees("Final score: 2")
    return waits

"""A seeded random walk of the whole bot, in virtual time, against the loopback Discord.

`python -m tests.benchmarks.soak [SEED ...]` replays seeds, and `--transcript` prints all that was done and shown.
"""

import asyncio
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.words import LANGUAGES
from tests.benchmarks.soak.walk import walk
from tests.support.commands import BUTTONS, COMMANDS

SEEDS = range(1, 101)
_KEYS = ("0", "1", "2", "3", "4", "+", "-", "*", "/", "u", "hint", "skip", "none", "type", "stop", "next")


async def soak(folder):
    """100 random walks of the whole bot: every command, button and key, with restarts and Discord's faults"""
    if not await asyncio.to_thread(run, SEEDS, folder):  # each walk has an event loop of its own
        raise SystemExit("The soak found problems.")


def run(seeds, folder=None, *, transcript=False):
    """Print each problem, and then the figures. True if there was no problem."""
    began, counts, failed = time.perf_counter(), Counter(), []
    for seed in seeds:
        with TemporaryDirectory(dir=folder) as own:
            walked = walk(seed, Path(own))
        counts += walked.counts
        failed += [seed] * bool(walked.problems)
        for at, text in walked.transcript * transcript:
            print(f"{_clock(at)} {text}")
        for at, text in walked.problems:
            print(f"  seed {seed}, {_clock(at)}: {text}")
    faults = _of(counts, "fault")
    print(f"  {len(seeds)} seeds in {time.perf_counter() - began:.0f} s; with problems: {failed or 'none'}")
    print(f"  {counts['actions']:,} actions; {faults.total():,} faults, {counts['overlaps']:,} of them during another")
    print(f"  faults: {_listed(faults)}")
    print(f"  checked: {_listed(_of(counts, 'checked'))}")
    print(f"  never tried: {', '.join(untried(counts)) or 'nothing'}")
    return not failed


def untried(counts):
    """The commands, buttons, forms and keys that no walk came upon."""
    forms = [
        f"{name} {style} {language}" for name in COMMANDS for style in ("typed", "slash") for language in LANGUAGES
    ]
    everything = {"command": forms, "button": BUTTONS, "key": _KEYS}
    return [f"{kind} {name}" for kind, names in everything.items() for name in names if not counts[kind, name]]


def _of(counts, kind):
    return Counter({key[1]: count for key, count in counts.items() if key[0] == kind})


def _listed(counts):
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in sorted(counts.items()))


def _clock(moment):
    return datetime.fromtimestamp(moment, UTC).strftime("%d %H:%M:%S.%f")[:-3]

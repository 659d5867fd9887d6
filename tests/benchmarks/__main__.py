"""Every benchmark, or those named: `python -m tests.benchmarks [NAME ...]`. Linux only, for /proc."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import (
    crowd,
    demo,
    first_games,
    load,
    long_games,
    practice,
    progress,
    records,
    soak,
    solver,
    stalls,
    taps,
)

EVERYTHING = (
    solver.solver, solver.small_things, load.throughput, taps.taps, load.latency, load.open_games,
    load.endurance, crowd.crowd, taps.tapping, records.million, load.kills, practice.practice,
    progress.pace, progress.long_history,
    first_games.first_games, long_games.long_games, stalls.stalls, soak.soak, demo.demo,
)  # fmt: skip
BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (*EVERYTHING, *crowd.ROWS)}  # a row can run by itself

names = sys.argv[1:] or [benchmark.__name__ for benchmark in EVERYTHING]
if not set(names) <= set(BENCHMARKS):
    sys.exit(f"Choose from: {' '.join(BENCHMARKS)}")
sys.stdout.reconfigure(line_buffering=True)
for number, name in enumerate(names, 1):
    print(f"\n[{number}/{len(names)}] {name}: {BENCHMARKS[name].__doc__}")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(BENCHMARKS[name](Path(folder)))

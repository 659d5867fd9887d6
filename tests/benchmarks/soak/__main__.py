import argparse
import sys

from tests.benchmarks.soak import SEEDS, run

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.soak", description="Replay random walks of the bot.")
parser.add_argument("seeds", nargs="*", type=int, default=SEEDS, metavar="SEED", help="1 to 100 by default")
parser.add_argument("--transcript", action="store_true", help="print all that was done and shown")
arguments = parser.parse_args()
sys.stdout.reconfigure(line_buffering=True)
sys.exit(not run(arguments.seeds, transcript=arguments.transcript))

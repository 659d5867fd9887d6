"""The solver, the judge, the pictures and the command line."""

import subprocess
import sys
import time
from itertools import combinations_with_replacement
from random import Random
from statistics import median
from timeit import timeit

from bot.views.pictures import draw_deck, picture
from game import judge
from game.play.dealer import Deck, deal
from game.reading.judge import MAX_LENGTH
from tests.support.brute_force import every_solution
from tests.support.harness import command, environment

COLD = """
import io, time
from itertools import combinations_with_replacement
from game import solve
out, began = io.StringIO(), time.perf_counter()
for hand in {hands}:
    for solution in solve(hand):
        print(solution, file=out)
print(time.perf_counter() - began)
"""
HARD_DEAL = """
import time
from random import Random
from game.play.dealer import Deck
from game.play.rules import Mode, Rules
from game.play.turns import deal_series
from game.solving.difficulty import Level
began = time.process_time()
deal_series(Rules(Mode.CHALLENGE, Deck(size=5, level=Level.HARD), seconds=60, hands=50), Random({seed}))
print(time.process_time() - began)
"""
SIX_CARDS = [
    (1, 2, 3, 4, 5, 6),
    (2, 3, 5, 7, 11, 13),
    (3, 4, 6, 8, 10, 12),
    (1, 2, 3, 4, 6, 12),
    (8, 9, 10, 11, 12, 13),
]


def in_a_new_process(program):
    """The seconds that it prints."""
    return float(subprocess.check_output([sys.executable, "-c", program], env=environment()))


def cold(hands):
    """The median of five new processes."""
    return median(in_a_new_process(COLD.format(hands=hands)) for _ in range(5))


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


async def solver(folder):
    """all 1,820 hands from cold, against the textbook search"""
    ours = cold("combinations_with_replacement(range(1, 14), 4)")
    print(f"  solver: {ours:.3f} s")
    textbook = seconds(lambda: [every_solution(hand) for hand in combinations_with_replacement(range(1, 14), 4)])
    print(f"  textbook: {textbook:.1f} s, which is {textbook / ours:.0f} times as long")
    for hand in SIX_CARDS:
        print(f"  {hand}: {cold([hand]):.3f} s")
    deals = [in_a_new_process(HARD_DEAL.format(seed=seed)) for seed in range(5)]
    print(f"  dealing 50 hard five-card hands: {median(deals):.1f} s of CPU, at most {max(deals):.1f} s in five seeds")


async def small_things(folder):
    """the command line, a picture, and the judge at its worst"""
    whole = median(seconds(lambda: command(folder, "solve", "3", "8", "Q", "K")) for _ in range(21))
    print(f"  twentyfour solve 3 8 Q K: {whole:.3f} s")
    draw_deck()
    hands = [deal(Deck(), 0, None, Random(seed))[0] for seed in range(200)]
    each = seconds(lambda: list(map(picture, hands))) / len(hands)
    print(f"  picture: {each * 1000:.1f} ms, at most {max(len(picture(hand)) for hand in hands) / 1000:.1f} KB")
    pieces = ("1*1=", "1+", "1*1,", "*1", "1/1=1 ", "1=1*", "ﷺ", "* ")
    texts = [(piece * repeats)[:MAX_LENGTH] for piece in pieces for repeats in (16, 25, 50, MAX_LENGTH)]
    judge("① 1+1", (1, 1))  # the first message compiles the patterns
    hand, earlier = (1, 1, 1, 1, 2), ()
    for step in ("1*1=1", "1/1=1", "1+1=2", "2-1=1", "2*1=2", "2+1=3", "1-1=0", "2*2=4", "2/2=1", "3*1=3", "3+2=5"):
        earlier = judge(step, hand, earlier=earlier).kept or earlier
    worst = max(timeit(lambda text=text: judge(text, hand, earlier=earlier), number=3) / 3 for text in texts)
    print(f"  judge, slowest of {len(texts)} hostile messages, after {len(earlier)} steps: {worst * 1000:.1f} ms")

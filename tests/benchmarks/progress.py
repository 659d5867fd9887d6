"""What simulated players are told of their progress. Their times come from people's, and not from our models.

A player's time for a hand is that of `human-times.csv`, times their own slowness and their luck, plus their typing.
Practice deals their hands, and a hand of four cards that the file lacks is dealt again. The file has no hand of three
cards, so one of those takes a share of the time of the quickest hand there that holds its cards.
"""

import csv
import sys
import time
from functools import cache
from random import Random
from statistics import mean, median

import simcord

from bot.config import Config
from bot.storage import open_store
from game import Skill, solve
from game.cards import ranks
from game.play.adaptive import deal_for
from game.play.dealer import Deck, every_hand, rate_usual_hands
from game.play.pace import Timing, comparable, compare_sitting, progress, strengths
from tests.support.club import Club, new_client
from tests.support.public_data import SHARED_DATA

SLOWNESS = {"practised": 1, "regular": 2, "casual": 4, "beginner": 8, "slow beginner": 16}
_HAND = """INSERT INTO hands (time, player, cards, seconds, match, board, mode, alone, name, number, target, solvable,
    result, timed, hints) VALUES (?, ?, ?, ?, '', 1, 'solo', 1, 'Ann', 1, 24, 1, 'solved', 1, 0)"""
PLAYERS = 100  # of each kind
PATIENCE = 180  # seconds, after which they skip


@cache
def human_times():
    with (SHARED_DATA / "human-times.csv").open(encoding="utf-8") as file:
        return {tuple(map(int, row["hand"].split())): float(row["seconds"]) for row in csv.DictReader(file)}


@cache
def human_seconds(hand):
    """None for a hand that has no time."""
    if len(hand) == 4:
        return human_times().get(hand)
    return min(filter(None, (human_times().get(tuple(sorted((*hand, card)))) for card in range(1, 14))), default=None)


def play(slowness, gains, rng):
    """The hands of one player. `gains` says for each how many times as quick as at first they then are."""
    noise, typing, three_cards = rng.uniform(0.4, 0.8), rng.uniform(2, 8), rng.uniform(0.1, 0.4)
    slowness *= rng.lognormvariate(0, 0.3)
    skill, seen, timings = Skill(), 0, []
    for gain in gains:
        hand = ()
        while not (hand and human_seconds(hand)):
            cards, seen = deal_for(skill, Deck(), seen, rng)
            hand = ranks(cards)
        thinking = (
            slowness * human_seconds(hand) * (three_cards if len(hand) == 3 else 1) * rng.lognormvariate(0, noise)
        )
        seconds = (thinking + typing) / gain
        solved = seconds <= PATIENCE and rng.random() > 0.03  # anyone takes a hint now and then
        skill = skill.after(hand, solved=solved, seconds=min(seconds, PATIENCE) if solved else 60)
        timings.append(Timing(hand, min(seconds, PATIENCE), solved))
    return timings


def told(timings):
    """How many times as quick they are told that they are. 1 if they are told of no change."""
    found = progress(comparable(timings))
    return (found and found.change) or 1


def good_ending(timings):
    return compare_sitting(timings[-10:], timings[:-10]) is not None


async def pace(folder):
    """what players who do not change, and who become twice or four times as quick, are told"""
    if not (SHARED_DATA / "human-times.csv").exists():
        sys.exit("  This needs human-times.csv.")
    rate_usual_hands()
    rng, totals = Random(24), {}
    for kind, slowness in SLOWNESS.items():
        steady = [play(slowness, [1] * 100, rng) for _ in range(PLAYERS)]
        doubled = [told(play(slowness, [1] * 50 + [2] * 50, rng)) for _ in range(PLAYERS)]
        fourfold = [told(play(slowness, [1] * 50 + [2] * 20 + [4] * 50, rng)) for _ in range(PLAYERS // 4)]
        shares = {
            "steady, told of a gain at 100 hands": mean(told(each) > 1 for each in steady),
            "at 30": mean(told(each[:30]) > 1 for each in steady),
            "at a game's end": mean(map(good_ending, steady)),
            "told of a weak technique": mean(
                any(strength.lag for strength in strengths(comparable(each)).values()) for each in steady
            ),
            "twice as quick, told 1.4 to 2.8": mean(1.4 <= factor <= 2.8 for factor in doubled),
        }
        print(f"  {kind}: {as_text(shares)}; four times as quick, told {median(fourfold):.1f}")
        totals = {name: totals.get(name, 0) + share / len(SLOWNESS) for name, share in shares.items()}
    print(f"  all: {as_text(totals)}")


def as_text(shares):
    return "; ".join(f"{name} {share:.0%}" for name, share in shares.items())


async def long_history(folder):
    """`/stats` for a player with 100,000 hands"""
    config = Config(database=folder / "db", toplist=folder / "top")
    async with open_store(config) as store, simcord.run(new_client(store)) as env:
        club, rng = Club(env, store, None), Random(24)
        await env.settle()
        hands = [" ".join(map(str, hand)) for hand in every_hand(4, 13)[0] if solve(hand)]
        rows = [(at, club.ann.id, rng.choice(hands), rng.uniform(5, 40)) for at in range(100_000)]
        async with store.database.transaction() as connection:
            await connection.executemany(_HAND, rows)
        for attempt in ("first", "second"):
            began = time.perf_counter()
            shown = await club.ann.slash(club.channel, "stats")
            print(f"  the {attempt} time: {time.perf_counter() - began:.2f} s")
            assert "100000 hands" in shown.response.message.attachments[0].description

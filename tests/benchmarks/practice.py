"""Adaptive practice, played by simulated people whose model is not Skill's.

A simulated player reads the cards, and then searches without memory: each distinct solution turns
up at a steady rate of its own, so times are exponential where Skill's are log-logistic. Each player
has their own strong and weak techniques, their own gain from having only three cards, and luck with
each hand, and gets a little quicker with every hand. Skill is told none of this.
"""

import time
from math import exp
from random import Random
from statistics import mean, median

from game import Skill, difficulty, solve
from game.cards import ranks
from game.play.adaptive import deal_for
from game.play.dealer import Deck, every_hand, rate_usual_hands
from game.solving.difficulty import FLOOR_SECONDS, Level, level
from game.solving.techniques import Technique, technique

# How many times as long as a practised player each kind searches. The typical beginner is set to
# solve about as many easy, medium and hard hands in a minute as real ones: 58, 25 and 14%.
SLOWNESS = {
    "weakest beginner": 400,
    "weak beginner": 130,
    "typical beginner": 48,
    "strong beginner": 18,
    "casual": 7,
    "regular": 2.5,
    "practised": 1,
    "expert": 0.3,
}
PLAYERS = 50  # of each kind
HANDS = 50
SETTLING = 10
PATIENCE = 180


class Player:
    def __init__(self, slowness, rng):
        self.rng = rng
        self.slowness = slowness * rng.lognormvariate(0, 0.3)
        self.knack = {name: rng.lognormvariate(0, 0.5) for name in Technique}
        self.three_card_gain = rng.uniform(4, 20)
        self.learning = rng.uniform(0, 0.01)

    def seconds(self, hand):
        """How long the hand would take, given all the time in the world."""
        search = self.slowness * (difficulty(hand) - FLOOR_SECONDS + 0.5) * self.rng.lognormvariate(0, 0.5)
        search /= mean(self.knack[technique(solution)] for solution in solve(hand))
        if len(hand) == 3:
            search /= self.three_card_gain
        self.slowness *= exp(-self.learning)
        return len(hand) + self.rng.expovariate(1 / search)


def play(player, rng):
    """The hands after the settling ones, and the share of them solved within a minute."""
    skill, seen, hands, successes = Skill(), 0, [], []
    for _ in range(HANDS):
        cards, seen = deal_for(skill, Deck(), seen, rng)
        hand = ranks(cards)
        seconds = player.seconds(hand)
        skill = skill.after(hand, solved=seconds <= PATIENCE, seconds=min(seconds, PATIENCE))
        hands.append(hand)
        successes.append(seconds <= 60)
    return hands[SETTLING:], mean(successes[SETTLING:])


def solvable(size):
    """Easiest first."""
    return sorted(filter(solve, every_hand(size, 13)[0]), key=difficulty)


def at_an_end(hands, share, easiest, hardest):
    """Whether most of the hands came from the end of the deck that this share calls for."""
    if share > 0.9:
        return mean(hand in hardest for hand in hands) > 0.5
    return share < 0.65 and mean(hand in easiest for hand in hands) > 0.5


async def practice(folder):
    """simulated players, from the weakest beginner to an expert, on hands 11 to 50"""
    rate_usual_hands()
    rng = Random(24)
    threes, fours = solvable(3), solvable(4)
    easiest, hardest = set(threes[: len(threes) // 2]), set(fours[-len(fours) // 10 :])
    for name in Level:
        hands = [hand for hand in fours if level(difficulty(hand)) is name]
        share = mean(Player(SLOWNESS["typical beginner"], rng).seconds(hand) <= 60 for hand in hands * 3)
        print(f"  a typical beginner solves {share:.0%} of {name} hands in a minute")

    fitted, ended = [], []
    for kind, slowness in SLOWNESS.items():
        games = [play(Player(slowness, rng), rng) for _ in range(PLAYERS)]
        fitted += [0.65 <= share <= 0.9 for _, share in games]
        ended += [at_an_end(hands, share, easiest, hardest) for hands, share in games]
        three_cards = mean(len(hand) == 3 for hands, _ in games for hand in hands)
        print(
            f"  {kind}: median success {median(share for _, share in games):.0%}, {three_cards:.0%} three-card hands; "
            f"{mean(fitted[-PLAYERS:]):.0%} within 65 to 90%, {mean(ended[-PLAYERS:]):.0%} at an end"
        )
    print(f"  all {len(fitted)}: {mean(fitted):.0%} within 65 to 90%, and {mean(ended):.0%} more at an end of the deck")

    began = time.perf_counter()
    for hand in fours[:100]:
        Skill().after(hand, solved=True, seconds=20)
    replayed = time.perf_counter()
    for _ in range(100):
        deal_for(Skill(), Deck(), 0, rng)
    dealt = time.perf_counter()
    print(f"  learning from 100 hands: {(replayed - began) * 1000:.1f} ms; a deal: {(dealt - replayed) * 10:.1f} ms")

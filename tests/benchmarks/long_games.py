"""How long `!play` lasts for strong players, at each rate of shortening the clock.

The players are those of the `practice` benchmark. They take no hints, and never give a wrong answer.
"""

from dataclasses import replace
from random import Random
from statistics import mean, median

from game import solve
from game.play.dealer import Deck, rate_usual_hands
from game.play.events import Action, Verb
from game.play.rules import Mode, rules_for
from game.play.state import Player
from game.play.step import step
from game.play.turns import start
from tests.benchmarks import practice

SLOWNESS = {kind: practice.SLOWNESS[kind] for kind in ("regular", "practised", "expert")} | {"champion": 0.15}
SHORTENINGS = (0, 2, 3, 5)
GAMES = 150  # for each kind of player, at each rate
LONG = 100
GIVE_UP = 130  # hands, after which a game is not played out
OWNER = Player(1, "Ann")


def play(rules, player, seed):
    """A game, played until it is over or has reached GIVE_UP hands."""
    match = start(rules, OWNER, seed, 0)
    while not match.over and match.hand.number < GIVE_UP:
        if player.seconds(match.ranks) <= rules.seconds_at(match.score):
            action = Action(Verb.ANSWER, OWNER, 0, text=str(solve(match.ranks)[0]))
        else:
            action = Action(Verb.TIMEOUT, OWNER, 0)
        match = step(match, action).match
    return match


async def long_games(folder):
    """strong simulated players, with three lives and 60 seconds"""
    rate_usual_hands()
    usual = rules_for(Mode.SOLO, Deck())
    for shortening in SHORTENINGS:
        print(f"  {shortening}% a point{' (the rule)' if shortening == usual.shortening else ''}")
        rules, weaker = replace(usual, shortening=shortening), None
        for kind, slowness in SLOWNESS.items():
            rng = Random(kind)
            games = [play(rules, practice.Player(slowness, rng), rng.getrandbits(32)) for _ in range(GAMES)]
            scores = [game.score for game in games]
            ended = mean(game.hand.number <= LONG for game in games)
            line = f"    {kind}: median score {median(scores):.0f}, {ended:.0%} end within {LONG} hands"
            if weaker:
                wins = mean(own > other for own in scores for other in weaker)
                line += f", outscores the kind above in {wins:.0%} of pairs"
            print(line)
            weaker = scores

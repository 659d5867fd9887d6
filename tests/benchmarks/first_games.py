"""How many first games of `!play` end at 0, by our models of a newcomer, and how real people did on such hands.

A modelled newcomer takes no hint, and loses a life only to the clock.
"""

import csv
from dataclasses import replace
from random import Random
from statistics import mean

from game import Skill
from game.cards import read_puzzle
from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.rules import Mode, rules_for
from game.play.state import Player
from game.play.step import step
from game.play.turns import start
from tests.benchmarks import practice
from tests.support.public_data import SHARED_DATA

GAMES = 5000
OWNER = Player(1, "Ann")


def scoreless_game(rules, seed):
    """The hands that are dealt to a player who solves none."""
    match, hands = start(rules, OWNER, seed, 0), []
    while not match.over:
        hands.append(match.ranks)
        match = step(match, Action(Verb.TIMEOUT, OWNER, 0)).match
    return hands


def chance_of_no_score(hands, seconds=60):
    """By `Skill`. Each miss makes the next likelier, as it shows a weaker player."""
    skill, chance = Skill(), 1.0
    for hand in hands:
        chance *= 1 - skill.chance(hand, seconds)
        skill = skill.after(hand, solved=False, seconds=seconds)
    return chance


def simulated_share_at_zero(games):
    """By the beginners of the `practice` benchmark, whose model is not the one that chose the openers.

    They are practised players slowed down, so an ace or a hand that adds up is no special help to them.
    """
    rng = Random(24)
    kinds = [practice.SLOWNESS[f"{kind} beginner"] for kind in ("weak", "typical", "strong")]
    players = [practice.Player(rng.choice(kinds), rng) for _ in games]
    return mean(all(player.seconds(hand) > 60 for hand in hands) for player, hands in zip(players, games, strict=True))


def rows_about(dealt, name):
    """The rows of a data set that are about these hands, each with its hand."""
    rows = csv.DictReader((SHARED_DATA / name).read_text("utf-8-sig").splitlines())
    hands_and_rows = [(tuple(sorted(read_puzzle(row["hand"])[0])), row) for row in rows]
    return [(hand, row) for hand, row in hands_and_rows if hand in dealt]


def real_beginners(dealt):
    """How real beginners did on those of these hands that they were given. `Skill` was fitted to these people."""
    trials = rows_about(dealt, "novice-trials.csv")
    solved = sum(row["solved"] == "1" and float(row["seconds"]) <= 60 for _, row in trials)
    expected = mean(Skill().chance(hand, 60) for hand, _ in trials)
    return (
        f"real beginners, on {len({hand for hand, _ in trials})} of these hands: {solved} of {len(trials)} tries "
        f"solved in a minute ({solved / len(trials):.0%}), where Skill expects {expected:.0%}"
    )


def real_practised_players(dealt):
    rows = [row for _, row in rows_about(dealt, "human-times.csv")]
    solved, seconds = (mean(float(row[column]) for row in rows) for column in ("solved_percent", "seconds"))
    return f"real practised players, on {len(rows)} of these hands: {solved:.0f}% solved, in {seconds:.1f} s"


async def first_games(folder):
    """newcomers with three lives and 60 seconds, without the openers and with them"""
    if not SHARED_DATA.exists():
        print(f"  There is no {SHARED_DATA}, so nothing is checked against real people.")
    for highest in (13, 10, 9):
        for openers in (False, True):
            rules = replace(rules_for(Mode.SOLO, Deck(highest=highest)), openers=openers)
            games = [scoreless_game(rules, seed * rules.lives) for seed in range(GAMES)]
            first_hands = [hands[0] for hands in games]
            print(f"  cards up to {highest}, {'with' if openers else 'without'} openers")
            print(f"    {len(set(first_hands))} different first hands")
            print(
                f"    Skill: {mean(Skill().chance(hand, 60) for hand in first_hands):.0%} solve the first hand, "
                f"and {mean(map(chance_of_no_score, games)):.1%} of games end at 0"
            )
            print(f"    simulated beginners: {simulated_share_at_zero(games):.1%} of games end at 0")
            if highest == 13 and SHARED_DATA.exists():
                print(f"    {real_beginners(set(first_hands))}")
                print(f"    {real_practised_players(set(first_hands))}")

"""Fit the weights in game/play/skill.py, and measure them on people whom they were not fitted on.

    python -m tests.benchmarks.fit_skill novice-trials.csv

The file has the columns `person`, `hand` ("3 8 12 13"), `solved` (0 or 1) and `seconds`, with each
person's hands in the order played. Needs the `fit` extra.
"""

import argparse
import csv
from math import log
from statistics import mean
from unittest.mock import patch

from scipy.optimize import minimize

from game.play.skill import WEIGHTS, Skill

FOLDS = 10
START = {"base": 4, "difficulty": 1, "adds_up": 0, "has_ace": 0, "uncertainty": 0.7, "spread": 0.7}


def time_loss(skill, cards, solved, seconds):
    """How unlikely that very second was or, for a lost hand, any later one. It says more than yes or no."""
    if solved:
        return -log(skill.chance(cards, seconds + 0.5) - skill.chance(cards, seconds - 0.5) + 1e-12)
    return -log(1 - skill.chance(cards, seconds) + 1e-12)


def minute_loss(skill, cards, solved, seconds):
    chance = skill.chance(cards, 60)
    if solved and seconds <= 60:
        return -log(chance)
    return -log(1 - chance)


def losses(loss, weights, people):
    """The loss on each hand, as predicted from that person's earlier ones."""
    found = []
    with patch.dict(WEIGHTS, weights):
        for trials in people:
            skill = Skill(uncertainty=weights["uncertainty"], spread=weights["spread"])
            for trial in trials:
                found.append(loss(skill, *trial))
                skill = skill.after(*trial)
    return found


def fit(people):
    def named(values):
        return dict(zip(START, map(float, values), strict=True))

    best = minimize(lambda values: mean(losses(time_loss, named(values), people)), list(START.values()))
    return named(best.x)


def main():
    parser = argparse.ArgumentParser(description="Fit the skill model.")
    parser.add_argument("trials", type=argparse.FileType(encoding="utf-8-sig"))
    by_person = {}
    for row in csv.DictReader(parser.parse_args().trials):
        trial = list(map(int, row["hand"].split())), row["solved"] == "1", float(row["seconds"])
        by_person.setdefault(row["person"], []).append(trial)
    people = list(by_person.values())

    held_out = []
    for fold in range(FOLDS):
        others = [trials for at, trials in enumerate(people) if at % FOLDS != fold]
        held_out += losses(minute_loss, fit(others), people[fold::FOLDS])
    print(f"# Log loss on held-out people, {FOLDS} folds of {len(people)}: {mean(held_out):.3f}")

    print("WEIGHTS = {")
    for name, weight in fit(people).items():
        print(f'    "{name}": {weight:.2f},')
    print("}")


if __name__ == "__main__":
    main()

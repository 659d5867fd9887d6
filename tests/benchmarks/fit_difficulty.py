"""Fit the weights in game/difficulty.py, and measure them on hands that they were not fitted on.

    python -m tests.benchmarks.fit_difficulty human-times.csv

The file has the columns `hand` ("3 8 12 13") and `seconds`. Needs the `fit` extra.
"""

import argparse
import csv
from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.stats import spearmanr

from game.solving.difficulty import hand_features, step_features
from game.solving.search import routes

FOLDS = 10
RIDGE = 0.1
# Most hands take 5 to 12 seconds. Errors are taken on log(log(seconds) - OFFSET), which spreads
# those out, so that the few very slow hands do not decide the fit.
OFFSET = 1.2


def features(route, hand):
    total = Counter(hand_features(hand))
    for step in route.steps():
        left, right = step.operands
        joined = bool(left.sign) + bool(right.sign)
        total.update(step_features(left.value, step.sign, right.value, step.value, joined, step is route))
    return total


class Model:
    """Its parameters are the log of the floor, the steepness, and then the weights."""

    def __init__(self, hands, seconds):
        rows = [(at, features(route, hand)) for at, hand in enumerate(hands) for route in routes(hand, 24)]
        self.names = list(dict.fromkeys(name for _, row in rows for name in row))
        self.table = np.array([[float(row[name]) for name in self.names] for _, row in rows])
        self.hand = np.array([at for at, _ in rows])
        self.goal = np.log(np.log(seconds) - OFFSET)

    def predict(self, parameters):
        ease = np.bincount(self.hand, np.exp(-np.clip(self.table @ parameters[2:], -50, 50)))
        return np.exp(parameters[0]) + ease ** -parameters[1]

    def fit(self, chosen):
        def loss(parameters):
            error = (np.log(np.log(self.predict(parameters)) - OFFSET) - self.goal)[chosen]
            return np.sqrt(error**2 + 0.04).sum() + RIDGE * parameters[2:] @ parameters[2:]

        free = [(None, None)] * len(self.names)
        start = np.r_[1.5, 0.7, np.zeros(len(free))]
        return minimize(loss, start, method="L-BFGS-B", bounds=[(1.25, 2), (0.2, 2), *free]).x


def main():
    parser = argparse.ArgumentParser(description="Fit the difficulty model.")
    parser.add_argument("times", type=argparse.FileType(encoding="utf-8-sig"))
    rows = list(csv.DictReader(parser.parse_args().times))
    hands = [tuple(sorted(map(int, row["hand"].split()))) for row in rows]
    seconds = np.array([float(row["seconds"]) for row in rows])
    model = Model(hands, seconds)

    fold = np.random.default_rng(24).permutation(len(hands)) % FOLDS
    held_out = np.zeros(len(hands))
    for number in range(FOLDS):
        held_out[fold == number] = model.predict(model.fit(fold != number))[fold == number]
    print(f"# Spearman on held-out hands, {FOLDS} folds of {len(hands)}: {spearmanr(held_out, seconds)[0]:.3f}")

    floor, steepness, *weights = model.fit(fold >= 0)
    print(f"FLOOR_SECONDS = {np.exp(floor):.2f}\nSTEEPNESS = {steepness:.3f}\nWEIGHTS = {{")
    for name, weight in zip(model.names, weights, strict=True):
        print(f'    "{name}": {weight:.3f},')
    print("}")


if __name__ == "__main__":
    main()

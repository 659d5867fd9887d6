import csv
from math import inf
from statistics import correlation

from game import difficulty
from game.solving.difficulty import WEIGHTS


def test_famous_hands_are_in_order():
    hands = (1, 1, 4, 6), (3, 8, 12, 13), (1, 4, 7, 11), (3, 3, 8, 8), (1, 1, 1, 1)
    seconds = [difficulty(hand) for hand in hands]
    assert 4 < seconds[0] < seconds[1] < seconds[2] < 60 < seconds[3] < seconds[4] == inf
    assert difficulty([8, 3, 8, 3]) == seconds[3]


def test_the_committed_weights_rank_hands_as_people_do(public_data):
    rows = list(csv.DictReader(public_data("human-times.csv")))

    def ranked(values):
        return [sorted(values).index(value) for value in values]

    estimates = [difficulty(list(map(int, row["hand"].split()))) for row in rows]
    assert correlation(ranked(estimates), ranked([float(row["seconds"]) for row in rows])) > 0.9
    assert len(WEIGHTS) <= 22

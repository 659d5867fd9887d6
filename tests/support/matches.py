"""Playing a match with no host."""

from dataclasses import replace

from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.options import as_puzzle
from game.play.rules import Mode, rules_for
from game.play.state import Player
from game.play.step import step
from game.play.turns import start

ANN, BOB, CY = Player(1, "Ann"), Player(2, "Bob"), Player(3, "Cy")


def begin(mode=Mode.SOLO, hand=(), seed=7, skill=None, **deck):
    rules = rules_for(mode, Deck(**deck))
    match = start(replace(rules, series=(as_puzzle(hand, 24),)) if hand else rules, ANN, seed, 0, skill)
    return replace(match, hand=replace(match.hand, timed=True)).shown(0)


def say(match, text, player=ANN, at=30, **more):
    return step(match, Action(Verb.ANSWER, player, at, text=text, **more))


def do(match, verb, at=30):
    return step(match, Action(verb, ANN, at))

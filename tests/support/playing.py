"""What a player does with a hand that they see, and finished games to fill a store with."""

import re
import secrets
from dataclasses import replace

from bot.place import Place
from game import solve
from game.cards import read_puzzle
from game.play.dealer import Deck
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import start

NOON = 1_800_014_400  # Friday 15 January 2027, in UTC
_CARD = r"(?:10|[2-9AJQK])[♠♥♦♣]"


def hand_in(text):
    """The ranks of the last hand that some text shows, as cards or in small print; empty if it shows none."""
    hands = re.findall(rf"(?m)(?:{_CARD} ){{2,4}}{_CARD}|(?<= · )(?:\d+(?:, |，)){{2,4}}\d+$", text)
    return read_puzzle(hands[-1])[0] if hands else ()


def parts_of(text):
    """What a post says of each game. A blank line parts them, but also stands between a verdict and its next hand."""
    return re.split(r"\n\n(?!## `|\*\*(?:Make|算出) \d+\*\*)", text)


def right(hand, target=24):
    return str(solve(hand, target)[0])


def keys_for(hand, solution):
    """The keys to tap for a solution, on a keypad that shows the hand in this order."""
    row, selected, keys = [str(rank) for rank in hand], None, []
    for step in solution.steps():
        left, right = (operand.text for operand in step.operands)
        first = selected if selected is not None and row[selected] == left else row.index(left)
        second = next(at for at, text in enumerate(row) if text == right and at != first)
        keys += [step.sign, str(second)] if first == selected else [str(first), step.sign, str(second)]
        row[second] = step.text
        del row[first]
        selected = second - (first < second)
    return keys


def wrong(hand):
    """Every card once, but not 24."""
    return "*".join(map(str, hand)) if sum(hand) == 24 else "+".join(map(str, hand))


async def record(store, name, score, *, player=None, scope_id=1, mode=Mode.SOLO, now=NOON, seconds=5.0, **deck):
    who = Player(player or int.from_bytes(name.encode()[:6]), name)
    match = start(rules_for(mode, Deck(**deck), 3, 60), who, 1, now)
    tallies = [Tally(who, score, 1, (seconds,) * bool(score), seconds if score else None)]
    if match.rules.shared:
        tallies.append(Tally(Player(1, "Rival")))
    place = Place(scope_id, 9, "Club #games", "en", True)
    await store.matches.save(secrets.token_hex(8), place, replace(match, tallies=tuple(tallies), over=True), (), now)
    return who.id

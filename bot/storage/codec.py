"""Matches as JSON.

The keys here are the stored format, whatever the Python fields are called. To change them, add a migration.
"""

import json
from typing import Any

from bot.place import Place
from bot.words import ENGLISH, LANGUAGES
from game.cards import SUITS, Card, check_puzzle, ranks
from game.expression import Expression, join, negate, number
from game.play.dealer import Deck
from game.play.rules import Clock, Mode, Puzzle, Rules
from game.play.skill import Skill
from game.play.state import NOBODY, Find, Hand, Match, Player, Tally, Working
from game.solving.difficulty import Level
from game.solving.techniques import Technique

Json = dict[str, Any]

# What damaged JSON raises.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_CLOCKS = {Clock.DEADLINE: True, Clock.SILENCE: False, Clock.CAP: "cap"}

dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def encode_place(place: Place) -> Json:
    return {
        "board": place.scope_id,
        "channel": place.channel,
        "label": place.label,
        "language": place.language,
        "server": place.in_guild,
        "challenge": place.challenge,
    }


def decode_place(stored: Json) -> Place:
    scope_id, channel = int(stored["board"]), int(stored["channel"])
    language = stored["language"] if stored["language"] in LANGUAGES else ENGLISH  # its catalogue may have gone
    return Place(scope_id, channel, stored["label"], language, stored["server"], stored["challenge"])


def encode_match(match: Match) -> Json:
    return {
        "rules": _encode_rules(match.rules),
        "owner": encode_player(match.owner),
        "seed": match.seed,
        "hand": _encode_hand(match.hand),
        "tallies": [_encode_tally(tally) for tally in match.tallies],
        "lives": match.lives,
        "hints": match.hints,
        "seen": match.seen,
        "previous_hand": _encode_hand(match.previous) if match.previous else None,
        "timed_out": match.timed_out,
        "untried": match.untried,
        "skill": _encode_skill(match.skill) if match.skill else None,
        "over": match.over,
        "asked_at": match.asked_at,
        "first_warm_up": match.first_warm_up,
        "beginner": match.is_beginners,
        "on_keypad": match.on_keypad,
        "waiting": match.is_waiting,
        "forgotten": match.forgotten,
    }


def decode_match(stored: Json) -> Match:
    """Read a match. Raises one of UNREADABLE."""
    return Match(
        rules=_decode_rules(stored["rules"]),
        owner=decode_player(stored["owner"]),
        seed=int(stored["seed"]),
        hand=_decode_hand(stored["hand"]),
        tallies=tuple(map(_decode_tally, stored["tallies"])),
        lives=_count(stored["lives"]),
        hints=_count(stored["hints"]),
        seen=int(stored["seen"]),
        previous=_decode_hand(stored["previous_hand"]) if stored["previous_hand"] else None,
        timed_out=stored["timed_out"],
        untried=int(stored["untried"]),
        skill=_decode_skill(stored["skill"]) if stored["skill"] else None,
        over=stored["over"],
        asked_at=float(stored["asked_at"]),
        first_warm_up=int(stored["first_warm_up"]),
        is_beginners=stored["beginner"],
        on_keypad=stored["on_keypad"],
        is_waiting=stored["waiting"],
        forgotten=int(stored["forgotten"]),
    )


def _count(stored: Any) -> int | None:
    return None if stored is None else int(stored)


def encode_player(player: Player) -> Json:
    return {"id": player.id, "name": player.name}


def decode_player(stored: Json) -> Player:
    return NOBODY if stored["id"] == NOBODY.id else Player(int(stored["id"]), str(stored["name"]))


def encode_deck(deck: Deck) -> Json:
    return {
        "size": deck.size,
        "target": deck.target,
        "level": deck.level,
        "classic": deck.classic,
        "highest": deck.highest,
        "fractions": deck.fractions,
        "solutions": deck.solutions,
        "technique": deck.technique,
    }


def decode_deck(stored: Json) -> Deck:
    return Deck(
        size=int(stored["size"]),
        target=int(stored["target"]),
        level=Level(stored["level"]) if stored["level"] else None,
        classic=stored["classic"],
        highest=int(stored["highest"]),
        fractions=stored["fractions"],
        solutions=int(stored["solutions"]),
        technique=Technique(stored["technique"]) if stored["technique"] else None,
    )


def encode_series(series: tuple[Puzzle, ...]) -> list[Json]:
    return [{"cards": puzzle.cards, "target": puzzle.target} for puzzle in series]


def decode_series(stored: list[Json]) -> tuple[Puzzle, ...]:
    return tuple(_decode_puzzle(puzzle["cards"], puzzle["target"]) for puzzle in stored)


def _decode_puzzle(stored: list[list[Any]], target: int) -> Puzzle:
    cards = tuple(Card(rank, SUITS[SUITS.index(suit)]) for rank, suit in stored)
    check_puzzle(ranks(cards), target)
    return Puzzle(cards, target)


def _encode_rules(rules: Rules) -> Json:
    return {
        "mode": rules.mode,
        "deck": encode_deck(rules.deck),
        "seconds": rules.seconds,
        "clock": _CLOCKS[rules.clock],
        "lives": rules.lives,
        "hands": rules.hands,
        "hints": rules.hints,
        "skips": rules.skips,
        "shared": rules.shared,
        "private": rules.private,
        "discreet": rules.is_private_review,
        "series": encode_series(rules.series),
        "openers": rules.openers,
        "duel": rules.is_duel,
        "shortening": rules.shortening,
    }


def _decode_rules(stored: Json) -> Rules:
    return Rules(
        mode=Mode(stored["mode"]),
        deck=decode_deck(stored["deck"]),
        seconds=int(stored["seconds"]),
        clock={value: clock for clock, value in _CLOCKS.items()}[stored["clock"]],
        lives=_count(stored["lives"]),
        hands=_count(stored["hands"]),
        hints=_count(stored["hints"]),
        skips=stored["skips"],
        shared=stored["shared"],
        private=stored["private"],
        is_private_review=stored["discreet"],
        series=decode_series(stored["series"]),
        openers=stored["openers"],
        is_duel=stored["duel"],
        shortening=int(stored["shortening"]),
    )


def _encode_hand(hand: Hand) -> Json:
    return {
        "number": hand.number,
        "cards": hand.cards,
        "target": hand.target,
        "dealt_at": hand.dealt_at,
        "shown_at": hand.shown_at,
        "timed": hand.timed,
        "unheard": hand.unheard,
        "hints": hand.hints,
        "hinted_from": list(map(_encode_tree, hand.hinted_from)),
        "players": hand.players,
        "told": hand.told,
        "finds": [
            {"player": encode_player(find.player), "tree": _encode_tree(find.expression), "seconds": find.seconds}
            for find in hand.finds
        ],
        "working": [{"player": each.player, "steps": list(map(_encode_tree, each.steps))} for each in hand.working],
    }


def _decode_hand(stored: Json) -> Hand:
    puzzle = _decode_puzzle(stored["cards"], stored["target"])
    return Hand(
        number=int(stored["number"]),
        cards=puzzle.cards,
        target=puzzle.target,
        dealt_at=float(stored["dealt_at"]),
        shown_at=None if stored["shown_at"] is None else float(stored["shown_at"]),
        timed=stored["timed"],
        unheard=float(stored["unheard"]),
        hints=int(stored["hints"]),
        hinted_from=tuple(map(_decode_tree, stored["hinted_from"])),
        players=tuple(stored["players"]),
        told=tuple(stored["told"]),
        finds=tuple(map(_decode_find, stored["finds"])),
        working=tuple(Working(w["player"], tuple(map(_decode_tree, w["steps"]))) for w in stored["working"]),
    )


def _decode_find(stored: Json) -> Find:
    return Find(decode_player(stored["player"]), _decode_tree(stored["tree"]), stored["seconds"])


def _encode_tree(expression: Expression) -> object:
    """A card's rank, `[left, sign, right]`, or `[negated]`."""
    if not expression.sign:
        return int(expression.value)
    left, right = expression.operands
    if not left.text:
        return [_encode_tree(right)]
    return [_encode_tree(left), expression.sign, _encode_tree(right)]


def _decode_tree(stored: Any) -> Expression:
    if isinstance(stored, int):
        return number(stored)
    if len(stored) == 1:
        return negate(_decode_tree(stored[0]))
    left, sign, right = stored
    return join(_decode_tree(left), sign, _decode_tree(right))


def _encode_tally(tally: Tally) -> Json:
    return {
        "player": encode_player(tally.player),
        "score": tally.score,
        "misses": tally.misses,
        "times": tally.times,
        "fastest": tally.fastest,
        "hardest": tally.hardest,
        "hardest_seconds": tally.hardest_seconds,
        "hints": tally.hints,
        "spent": tally.spent,
        "tried": tally.tried,
    }


def _decode_tally(stored: Json) -> Tally:
    return Tally(
        player=decode_player(stored["player"]),
        score=int(stored["score"]),
        misses=int(stored["misses"]),
        times=tuple(map(float, stored["times"])),
        fastest=stored["fastest"],
        hardest=tuple(stored["hardest"]),
        hardest_seconds=float(stored["hardest_seconds"]),
        hints=stored["hints"],
        spent=stored["spent"],
        tried=stored["tried"],
    )


def _encode_skill(skill: Skill) -> Json:
    return {"ability": skill.ability, "uncertainty": skill.uncertainty, "spread": skill.spread, "hands": skill.hands}


def _decode_skill(stored: Json) -> Skill:
    return Skill(float(stored["ability"]), float(stored["uncertainty"]), float(stored["spread"]), int(stored["hands"]))

"""From one hand to the next: dealing it, recording it, and ending the match."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from game.cards import Ranks
from game.play.adaptive import deal_for, deal_opener
from game.play.dealer import as_seen, deal, deal_rising
from game.play.events import Ending, Event, Outcome, Phase
from game.play.records import Played, Result, learn, played
from game.play.rules import IDLE_HANDS, Puzzle, Rules
from game.play.skill import Skill
from game.play.state import Hand, Match, Player, Tally


def start(rules: Rules, owner: Player, seed: int, now: float, skill: Skill | None = None) -> Match:
    """A match at its first hand, dealt to fit `skill` if that is given. Raises RefusalError if no hand fits."""
    if not rules.series:
        _check_classic(rules)
    tally = Tally(owner, tried=not rules.shared)
    undealt = Hand(0, (), rules.deck.target, now)
    return _dealt(Match(rules, owner, seed, undealt, (tally,), rules.lives, rules.hints, skill=skill), now)


def deal_series(rules: Rules, rng: Random, avoiding: Collection[Ranks] = ()) -> tuple[Puzzle, ...]:
    """All the hands of a match, the easy ones first. Raises RefusalError if no hand fits.

    A hand in `avoiding` is dealt only if the deck has no other left.
    """
    _check_classic(rules)
    series, seen, count = [], as_seen(rules.deck, avoiding), rules.hands or 1
    for number in range(count):
        cards, seen = deal_rising(rules.deck, seen, number, count, rng)
        series.append(Puzzle(cards, rules.deck.target))
    return tuple(series)


def _check_classic(rules: Rules) -> None:
    """Refuse a classic deck in which no hand makes the target, as every answer would be "none"."""
    if rules.deck.classic:
        deal(replace(rules.deck, classic=False), 0, None, Random(0))


def records(match: Match, result: Result, now: float, winner: Played | None = None) -> tuple[Played, ...]:
    """The open hand's record for each player who took part. `result` is how it ended for those with no answer."""
    rules, hand = match.rules, match.hand
    solved = {}
    for find in reversed(hand.finds):
        record = played(rules, hand, find.player, Result.SOLVED, now, find.expression)
        solved[find.player.id] = replace(record, seconds=find.seconds)
    if winner:
        solved.setdefault(winner.player.id, winner)
    players = [tally.player for tally in match.tallies if not rules.shared or tally.player.id in hand.players]
    return tuple(solved.get(player.id) or played(rules, hand, player, result, now) for player in players)


def move_on(
    match: Match, event: Event, finished: tuple[Played, ...], now: float, *, timed_out: bool = False
) -> Outcome:
    """Finish the open hand, and deal the next, wait to be asked for it, or end the match."""
    rules, hand = match.rules, match.hand
    match = _with_time_and_skill(match, finished)
    untried = match.untried + 1 if rules.shared and not hand.players else 0
    # A lone player's last step may arrive just too late, and is known for that by the steps before it.
    # A crowd's steps are too many to keep.
    previous = replace(hand, told=(), working=() if rules.shared else hand.working)
    match = replace(match, previous=previous, timed_out=timed_out)
    if match.lives == 0 or hand.number == rules.hands:
        return end(match, Ending.FINISHED, event, finished)
    if untried == IDLE_HANDS:
        return end(match, Ending.IDLE, event, finished)
    if timed_out and match.on_keypad:
        return Outcome(replace(match, is_waiting=True), event, Phase.WAITING, finished)
    match = _dealt(replace(match, untried=untried), now)
    return Outcome(match, event, Phase.NEW_HAND, finished)


def deal_awaited(match: Match, event: Event | None, now: float) -> Outcome:
    """Deal the hand that a match has been waiting to be asked for."""
    return Outcome(_dealt(replace(match, is_waiting=False, timed_out=False), now), event, Phase.NEW_HAND)


def stop(match: Match, how: Ending, now: float, event: Event | None = None) -> Outcome:
    """End the match with its hand still open."""
    finished = records(match, Result.STOPPED, now)
    if match.hand.players and not (match.rules.shared or match.rules.private):
        # They gave up after a wrong answer, so it is one to review. When they gave up says nothing of their speed.
        finished = tuple(replace(record, result=Result.WRONG, timed=False) for record in finished)
    return end(_with_time_and_skill(match, finished), how, event, finished)


def _with_time_and_skill(match: Match, finished: tuple[Played, ...]) -> Match:
    """Add a finished hand to a lone player's total time and skill."""
    if match.rules.shared:
        return match
    (record,) = finished
    tally = match.tally(match.owner)
    match = match.with_tally(replace(tally, spent=round(tally.spent + record.seconds, 2)))
    return replace(match, skill=learn(match.skill, record)) if match.skill else match


def end(match: Match, how: Ending, event: Event | None = None, finished: tuple[Played, ...] = ()) -> Outcome:
    return Outcome(replace(match, over=True), event, Phase.OVER, finished, how)


def _dealt(match: Match, now: float) -> Match:
    rules, done = match.rules, match.hand.number
    if done < len(rules.series):
        cards, target = rules.series[done]
        # Only a private series is new to its player. Any other is chosen, or being reviewed.
        return replace(match, hand=Hand(done + 1, cards, target, now, timed=rules.private))
    rng = Random(match.seed + done)
    if match.skill:
        cards, seen = deal_for(match.skill, rules.deck, match.seen, rng)
        if len(cards) == 3 and not match.first_warm_up:
            match = replace(match, first_warm_up=done + 1)
    elif rules.openers and match.score == 0:
        cards, seen = deal_opener(rules.deck, match.seen, rng)
    elif rules.hands is None:
        cards, seen = deal(rules.deck, match.seen, match.score, rng)
    elif rules.hands == 1:  # a lone hand may be of any difficulty
        cards, seen = deal(rules.deck, match.seen, None, rng)
    else:
        cards, seen = deal_rising(rules.deck, match.seen, done, rules.hands, rng)
    return replace(match, hand=Hand(done + 1, cards, rules.deck.target, now), seen=seen)

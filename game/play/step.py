"""What each action does to a match.

Invariants:
- `step` is pure: its time comes in with the action, and its randomness from the match's seed.
- A move belongs to the hand that its player could see when they made it. One that is meant for
  another hand, or for a finished match, changes no score and no life.
- Scores never fall, and only a verdict that `costs_life`, a skip or a timeout takes a life.
- Nothing here asks which mode it is, only what its `Rules` say.
"""

from collections import Counter
from dataclasses import replace
from itertools import islice

from game.expression import Expression
from game.play.coaching import last_advice
from game.play.events import (
    Action,
    Ending,
    Event,
    Hinted,
    Late,
    Missed,
    Mistaken,
    Outcome,
    Phase,
    Rejected,
    Repeated,
    Several,
    Solved,
    Stepped,
    Tapped,
    Undone,
    Verb,
)
from game.play.keypad import after_tap, with_keypad
from game.play.records import Result, played, scored
from game.play.rules import Clock
from game.play.state import Find, Hand, Match, Player
from game.play.turns import deal_awaited, end, move_on, records, stop
from game.reading.judge import numbers_in, says_none
from game.reading.verdict import Cause, Kind, Verdict, fault
from game.refusal import RefusalError
from game.solving.sameness import Shapes, likeness
from game.working import Steps, numbers_left

_LATE_NONE_SECONDS = 10  # "none" names no cards, so only its time can show that it was for the hand before
_LATE_MOVE_SECONDS = 2  # a hint or a skip this soon after a timeout was meant for the hand before
_REMARKS = 3  # unasked remarks on one hand, one at most to each player
_NEIGHBOURS_JUDGED = 3
_HINTS = 2  # the most that count on one hand


def step(match: Match, action: Action) -> Outcome:
    """The next match, and what happened. Raises RefusalError for a move that the rules do not allow."""
    if match.over or action.hand not in (None, match.hand.number):
        return _stale(match, action)
    outcome = _while_waiting(match, action) if match.is_waiting else _on_open_hand(match, action)
    if action.on_keypad == match.on_keypad or match.rules.shared or not _is_move(action, outcome):
        return outcome
    return replace(outcome, match=replace(outcome.match, on_keypad=action.on_keypad))


def _is_move(action: Action, outcome: Outcome) -> bool:
    """Return whether an action was a player's move, and not talk or something that happened to them."""
    if action.verb is not Verb.ANSWER:
        return action.verb not in (Verb.TIMEOUT, Verb.RESUME, Verb.CLOSE)
    is_talk = outcome.event is None or (isinstance(outcome.event, Rejected) and outcome.event.verdict.cause is None)
    return outcome.phase is Phase.NEW_HAND or not is_talk


def _while_waiting(match: Match, action: Action) -> Outcome:
    """End the match, or deal its next hand if that is asked for. A key that was meant for the old hand does neither."""
    endings = {Verb.STOP: Ending.STOPPED, Verb.TIMEOUT: Ending.IDLE, Verb.CLOSE: Ending.CLOSED}
    if action.verb in endings:
        return end(match, endings[action.verb])
    if action.verb is Verb.RESUME:
        return Outcome(match, phase=Phase.WAITING)
    if action.to_others or (action.on_keypad and action.verb is not Verb.SHOW):
        return Outcome(match)
    if action.verb is Verb.ANSWER:
        verdict = _verdict(match, match.hand, action)
        if verdict.kind is Kind.CHATTER and not verdict.left:
            return Outcome(match)
    # Someone who asks in the channel may not have seen their keypad.
    return deal_awaited(match, None if action.on_keypad else Missed(match.hand, Result.TIMEOUT), action.at)


def _on_open_hand(match: Match, action: Action) -> Outcome:
    if action.in_modal or (action.text and action.verb not in (Verb.ANSWER, Verb.TAP)):
        match = _with_working(match, action)
    match action.verb:
        case Verb.ANSWER:
            return _answer(match, action)
        case Verb.TAP:
            return _tap(match, action)
        case Verb.HINT | Verb.SKIP if match.hand.is_early(action.at - _LATE_MOVE_SECONDS * match.timed_out):
            raise RefusalError("stale")
        case Verb.HINT:
            return _hint(match, action.player)
        case Verb.UNDO:
            return _undo(match, action.player)
        case Verb.SKIP if not match.rules.skips:
            raise RefusalError("no_skips")
        case Verb.SKIP:
            return _miss(match, Result.SKIPPED, action.at)
        case Verb.TIMEOUT if match.rules.clock is Clock.SILENCE:
            return stop(match, Ending.IDLE, action.at)
        case Verb.TIMEOUT:
            return _miss(match, Result.TIMEOUT, action.at)
        case Verb.SHOW:
            return Outcome(match, phase=Phase.SHOWN_AGAIN)
        case Verb.RESUME:
            return Outcome(match.interrupted(), phase=Phase.SHOWN_AGAIN)
        case Verb.STOP:
            return stop(match, Ending.STOPPED, action.at, Missed(match.hand, Result.STOPPED))
        case Verb.CLOSE:
            return _close(match, action.at)


def _with_working(match: Match, action: Action) -> Match:
    """Make the steps that were written before a move's name. A modal holds all of its player's steps."""
    player = action.player.id
    steps = () if action.verb is Verb.ANSWER else _verdict(match, match.hand, action).kept
    if not action.in_modal:
        return _remember(match, action.player, steps)
    return match if steps == match.hand.steps_of(player) else match.with_steps(player, steps)


def _stale(match: Match, action: Action) -> Outcome:
    if action.verb in (Verb.TIMEOUT, Verb.RESUME, Verb.CLOSE):
        return Outcome(match)
    if action.verb is not Verb.ANSWER:
        raise RefusalError("stale")
    if _verdict(match, match.previous or match.hand, action).kind is Kind.CHATTER:
        return Outcome(match)
    if match.over and (match.previous is None or match.previous.number != match.hand.number):  # it was stopped
        return Outcome(match, Late(action.player, quiet=True))
    return _late(match, action)


def _verdict(match: Match, hand: Hand, action: Action) -> Verdict:
    if match.rules.deck.classic and says_none(action.text):
        return fault(Cause.SOLVABLE) if hand.solutions() else Verdict(Kind.CORRECT)
    return hand.read(action.text, action.player.id, in_modal=action.in_modal)


def _answer(match: Match, action: Action) -> Outcome:
    player, hand = action.player, match.hand
    verdict = _verdict(match, hand, action)
    if match.rules.collects:
        if answers := hand.read_all(action.text, player.id):
            return _collect(match, action, answers)
    elif verdict.kind is Kind.CORRECT:
        return _right(match, action, verdict.expression)
    if action.to_others:
        return Outcome(match)
    if hand.is_early(action.at):
        return _stale(match, action)
    if action.in_modal and not action.text.strip():  # every step has been deleted
        return Outcome(match, Stepped(player, hand.ranks))
    if verdict.left:
        match = match.tried_by(player) if match.rules.shared else match
        return Outcome(_remember(match, player, verdict.kept), Stepped(player, verdict.left))
    if _is_late(match, action, verdict):
        return _late(match, action)
    if verdict.kind is Kind.WRONG_CARDS and _is_for_a_neighbour(action):
        return Outcome(match, Mistaken(), Phase.SHOWN_AGAIN)
    if verdict.costs_life and match.lives is not None:
        return _miss(match, Result.WRONG, action.at, verdict)
    return _reject(match, player, verdict)


def _is_late(match: Match, action: Action, verdict: Verdict) -> bool:
    """Whether an answer that is wrong for the open hand was meant for the one before."""
    if match.previous is None:
        return False
    if verdict.cause is Cause.SOLVABLE:
        was_taken_away = match.timed_out or match.rules.shared
        return was_taken_away and action.at < match.hand.began + _LATE_NONE_SECONDS
    has_wrong_cards = verdict.cause is not None and verdict.cause.kind is Kind.WRONG_CARDS
    return has_wrong_cards and _verdict(match, match.previous, action).fits


def _is_for_a_neighbour(action: Action) -> bool:
    if not action.neighbours:
        return False
    numbers = Counter(numbers_in(action.text))
    likely = (hand for hand in action.neighbours if Counter(hand.ranks) <= numbers)
    return any(hand.read(action.text, action.player.id).fits for hand in islice(likely, _NEIGHBOURS_JUDGED))


def _late(match: Match, action: Action) -> Outcome:
    player, previous = action.player, match.previous
    if previous is None:  # it was sent before there was any hand
        return Outcome(match)
    if not match.rules.shared:
        return Outcome(match, Late(player))
    match, quiet = _remark(match, player)
    verdict = _verdict(match, previous, action)
    if player.id in previous.players or verdict.kind not in (Kind.CORRECT, Kind.WRONG_VALUE):
        return Outcome(match, Late(player, quiet))
    # They did take part in that hand, and this is the first that is known of it.
    ranks_it = match.over and match.score > 0 and match.rivals == 1 and not match.rules.collects
    match = replace(match, previous=replace(previous, players=(*previous.players, player.id)), untried=0)
    match = match.with_tally(replace(match.tally(player), tried=True))
    result = Result.TIMEOUT if match.timed_out else Result.BEATEN
    answer = verdict.expression if verdict.kind is Kind.CORRECT else None
    late = Late(player, quiet, ranks_it and match.rivals == 2 and not match.rules.options)
    return Outcome(match, late, played=(played(match.rules, previous, player, result, action.at, answer),))


def _reject(match: Match, player: Player, verdict: Verdict) -> Outcome:
    shared = match.rules.shared
    match = _remember(match, player, verdict.kept)  # the true steps before its fault
    if shared and verdict.kind is Kind.CHATTER:
        return Outcome(match, Rejected(player, verdict, quiet=True))
    if verdict.costs_life or verdict.kind is Kind.WRONG_VALUE or (shared and verdict.kind is Kind.UNREADABLE):
        match = match.tried_by(player)
    if verdict.costs_life:
        tally = match.tally(player)
        match = match.with_tally(replace(tally, misses=tally.misses + 1))
    quiet = False
    if shared or verdict.cause is None:
        match, quiet = _remark(match, player)
    return Outcome(match, Rejected(player, verdict, quiet))


def _remark(match: Match, player: Player) -> tuple[Match, bool]:
    """Use up the player's one reply on this hand. The flag says to stay quiet, as none was left."""
    told = match.hand.told
    if player.id in told or len(told) >= _REMARKS:
        return match, True
    return replace(match, hand=replace(match.hand, told=(*told, player.id))), False


def _remember(match: Match, player: Player, steps: Steps) -> Match:
    return match.with_steps(player.id, steps) if steps else match


def _tap(match: Match, action: Action) -> Outcome:
    keypad = after_tap(match.hand, action.player.id, action.drawn, action.text)
    if keypad.result and keypad.result.value == match.hand.target:
        return Outcome(match, Tapped(keypad.result))
    return Outcome(with_keypad(match, action.player, keypad), Tapped(keypad.result))


def _undo(match: Match, player: Player) -> Outcome:
    steps = match.hand.standing_steps(player.id)
    if not steps:
        raise RefusalError("nothing_to_undo")
    return Outcome(match.with_steps(player.id, steps[:-1]), Undone(steps[-1], numbers_left(steps[:-1], match.ranks)))


def _right(match: Match, action: Action, expression: Expression | None) -> Outcome:
    rules, player = match.rules, action.player
    match = match.tried_by(player) if rules.shared else match
    if match.hand.steps_of(player.id):  # if spent steps stayed, `4*6` on the next hand would look like a late answer
        match = match.with_steps(player.id, ())
    record = played(rules, match.hand, player, Result.SOLVED, action.at, expression)
    match = match.with_tally(scored(rules, match.tally(player), record))
    event = Solved(player, record.seconds, expression)
    return move_on(match, event, records(match, Result.BEATEN, action.at, record), action.at)


def _collect(match: Match, action: Action, answers: list[Expression]) -> Outcome:
    """Score each of a message's right answers that nobody has found yet."""
    player, shapes = action.player, Shapes()
    # The next find begins from the cards, with none of them selected.
    match = match.tried_by(player).with_steps(player.id, ()).with_taps(player.id, "")
    found = {shapes.of(find.expression): find for find in match.hand.finds}
    answers = list({shapes.of(answer): answer for answer in answers}.values())  # steps and their recap are one
    new, repeated = [], []
    for answer in answers:
        if shapes.of(answer) in found:
            repeated.append(answer)
            continue
        record = played(match.rules, match.hand, player, Result.SOLVED, action.at, answer)
        match = match.with_tally(scored(match.rules, match.tally(player), record))
        found[shapes.of(answer)] = Find(player, answer, record.seconds)
        new.append(answer)
    event: Event = Several(player, tuple(new), tuple(repeated))
    if len(answers) == 1:
        (answer,) = answers
        find = found[shapes.of(answer)]
        if repeated:
            return Outcome(
                match, Repeated(player, find.player, find.expression.text, likeness(find.expression, answer))
            )
        event = Solved(player, find.seconds, answer)
    match = replace(match, hand=replace(match.hand, finds=tuple(found.values())))
    if len(found) < len(match.hand.solutions()):
        return Outcome(match, event)
    return move_on(match, event, records(match, Result.BEATEN, action.at), action.at)


def _miss(match: Match, result: Result, now: float, verdict: Verdict | None = None) -> Outcome:
    if not match.rules.shared:
        tally = match.tally(match.owner)
        match = match.with_tally(replace(tally, misses=tally.misses + 1))
    if match.lives is not None:
        match = replace(match, lives=match.lives - 1)
    event = Missed(match.hand, result, verdict)
    return move_on(match, event, records(match, result, now), now, timed_out=result is Result.TIMEOUT)


def _close(match: Match, now: float) -> Outcome:
    if match.rules.private:  # a player's one attempt, which our own fault must not use up
        return end(replace(match, tallies=()), Ending.CLOSED)
    if match.timed_out and match.hand.shown_at is None and not match.rules.shared:
        # That timeout could not even be announced, so its player was most likely cut off before it.
        tally = match.tally(match.owner)
        match = match.with_tally(replace(tally, misses=tally.misses - 1))
    found = tuple(record for record in records(match, Result.STOPPED, now) if record.result is Result.SOLVED)
    return end(match, Ending.CLOSED, None, found)


def _hint(match: Match, player: Player) -> Outcome:
    """Give a hint: the goal, and then the next step. A repeat is free, and so are all after the second."""
    if match.rules.hints == 0:
        raise RefusalError("no_hints")
    before, steps = match.hand, match.hand.standing_steps(player.id)
    hand = replace(before, hints=min(before.hints + 1, _HINTS), hinted_from=steps)
    advice = last_advice(hand)
    if before.hints and advice == last_advice(before):
        return Outcome(replace(match, hand=replace(before, hinted_from=steps)), Hinted(advice))
    if hand.hints > before.hints:
        match = _spend_hint(match)
    if before.hints and advice.next_step and advice.goal == last_advice(before).goal:  # the goal has been told
        advice = advice._replace(goal=None)
    return Outcome(replace(match, hand=hand), Hinted(advice))


def _spend_hint(match: Match) -> Match:
    if match.hints == 0:
        raise RefusalError("hints_spent")
    if match.hints is not None:
        match = replace(match, hints=match.hints - 1)
    tally = match.tally(match.owner)
    return match.with_tally(replace(tally, hints=tally.hints + 1))

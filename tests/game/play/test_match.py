import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.storage.codec import decode_match, encode
from game.cards import Card
from game.play.dealer import Deck
from game.play.events import Action, Dealt, Ended, Ending, Hinted, Late, Missed, Player, Refused, Solved, Verb
from game.play.match import LATE_SECONDS, shown, start, step
from game.play.rules import Mode, rules_for, with_options
from game.refusal import RefusalError
from tests.playing import right, wrong

ANN, BOB = Player(1, "Ann"), Player(2, "Bob")


def begin(mode=Mode.SOLO, hand=(), **deck):
    return start(rules_for(mode, Deck(**deck), 3, 60), ANN, 7, 0, tuple(Card(rank, "♠") for rank in hand))


def say(match, text, player=ANN, now=30, hand=None):
    return step(match, Action(Verb.ANSWER, player, hand, text), now)


def kinds(events):
    return [type(event) for event in events]


@pytest.mark.parametrize("order", [(Verb.ANSWER, Verb.TIMEOUT), (Verb.TIMEOUT, Verb.ANSWER)])
def test_an_answer_and_a_timeout_give_one_verdict(order):
    match, events = begin(), []
    answer = right(match.ranks)
    for verb in order:
        match, more = step(match, Action(verb, ANN, 1, answer), 60)
        events += more
    assert sum(isinstance(event, Solved | Missed) for event in events) == 1
    assert (match.score, match.lives) == ((1, 3) if order[0] is Verb.ANSWER else (0, 2))


def test_an_answer_to_the_hand_before_is_forgiven_only_for_a_moment():
    match = begin()
    answer = right(match.ranks)
    match, _ = step(match, Action(Verb.TIMEOUT, ANN), 60)
    assert say(match, answer, now=61) == (match, [Late(ANN)])
    assert say(match, answer, now=61 + LATE_SECONDS)[0].lives == 1


@pytest.mark.parametrize(("hand", "score", "lives"), [((1, 1, 1, 1), 1, 3), ((1, 2, 3, 4), 0, 2)])
def test_none_is_right_only_for_a_hand_with_no_solution(hand, score, lives):
    match, _ = say(begin(hand=hand, classic=True), "无解")
    assert (match.score, match.lives) == (score, lives)


def test_none_is_talk_outside_a_classic_game():
    assert say(begin(), "none")[0].lives == 3


def test_hints_give_the_last_step_then_the_first_and_run_out():
    match, told = begin(hand=(4, 5, 5, 6)), []
    for verb in (Verb.HINT, Verb.HINT, Verb.HINT, Verb.SKIP, Verb.HINT, Verb.HINT):
        match, events = step(match, Action(verb, ANN), 1)
        told.append(events[0])
    assert [[part.value for part in hint.step.operands] for hint in told[:3]] == [[24, 0], [6, 4], [6, 4]]
    assert isinstance(told[4], Hinted)
    assert told[5] == Refused("hints_spent")


def test_a_race_ends_after_three_hands_in_a_row_that_nobody_tried():
    match = begin(Mode.RACE)
    for number in range(1, 7):
        if number == 3:
            match, _ = say(match, wrong(match.ranks), BOB, now=1000)
        match, events = step(match, Action(Verb.TIMEOUT, ANN), number)
        assert events[-1] == (Ended(Ending.IDLE) if number == 6 else Dealt())


def test_a_tie_in_a_race_goes_to_whoever_got_there_first():
    match = begin(Mode.RACE)
    for player in (BOB, ANN):
        match, _ = say(match, right(match.ranks), player)
    assert [tally.player for tally in match.results] == [BOB, ANN]


@pytest.mark.parametrize(
    ("mode", "typed", "options", "hands"),
    [
        (Mode.SOLO, "", (), None),
        (Mode.SOLO, "24", (), None),
        (Mode.SOLO, "HARD 36", ("hard", "=36"), None),
        (Mode.SOLO, "5 cards target=10 classic", ("classic", "five", "=10"), None),
        (Mode.RACE, "5", (), 5),
        (Mode.RACE, "easy = 36 20", ("easy", "=36"), 20),
    ],
)
def test_options(mode, typed, options, hands):
    rules = with_options(rules_for(mode, Deck(), 3, 60), typed.split())
    assert (rules.options, rules.hands, rules.ranked) == (options, hands, not options)


@pytest.mark.parametrize("typed", ["banana", "easy hard", "classic easy", "0", "=1000", "= x", "36 48", "target"])
def test_bad_options_are_refused(typed):
    with pytest.raises(RefusalError):
        with_options(rules_for(Mode.SOLO, Deck(), 3, 60), typed.split())


MOVES = st.tuples(st.sampled_from(["right", "right", "wrong", "hello", "(1+", *Verb]), st.booleans(), st.booleans())


@given(st.sampled_from(Mode), st.lists(MOVES, max_size=20))
def test_invariants_hold_and_every_state_survives_storage(mode, moves):
    match = begin(mode)
    for now, (move, stale, other) in enumerate(moves):
        text = {"right": right(match.ranks), "wrong": wrong(match.ranks)}.get(move, move)
        verb = move if isinstance(move, Verb) else Verb.ANSWER
        action = Action(verb, BOB if other and match.rules.shared else ANN, match.hand.number - stale, text)
        after, events = step(match, action, now * 20)
        gained = sum(t.score for t in after.tallies) - sum(t.score for t in match.tallies)
        assert gained == kinds(events).count(Solved) <= 1
        if match.lives is not None and verb is not Verb.STOP:
            assert match.lives - after.lives == kinds(events).count(Missed)
        if stale or match.over:
            assert (after.tallies, after.lives, after.ranks) == (match.tallies, match.lives, match.ranks)
        assert decode_match(encode(after)) == after
        match = after


def test_a_hand_seen_before_its_delivery_was_confirmed_is_timed_from_the_deal():
    match = shown(begin(), 8)
    assert [say(match, right(match.ranks), now=now)[1][0].seconds for now in (5, 11)] == [5, 3]

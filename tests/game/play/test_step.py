from dataclasses import replace
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.storage.codec import decode, encode
from game import Skill, difficulty
from game.play.dealer import Deck
from game.play.events import Action, Ending, Hinted, Late, Missed, Mistaken, Phase, Solved, Stepped, Verb
from game.play.options import as_puzzle
from game.play.records import Result, Unranked, why_unranked
from game.play.rules import Mode, rules_for
from game.play.state import WORKING_PLAYERS, Match, Player
from game.play.step import step
from game.play.turns import start
from game.refusal import RefusalError
from tests.support.matches import ANN, BOB, CY, begin, do, say
from tests.support.playing import right, wrong

HAND = (3, 8, 12, 13)


def solved(match, hands):
    """The hands that come when each is answered rightly."""
    for _ in range(hands):
        yield match.ranks
        match = say(match, right(match.ranks)).match


@pytest.mark.parametrize("order", [(Verb.ANSWER, Verb.TIMEOUT), (Verb.TIMEOUT, Verb.ANSWER)])
def test_an_answer_and_a_timeout_give_one_verdict(order):
    match, events = begin(), []
    answer = right(match.ranks)
    for verb in order:
        outcome = step(match, Action(verb, ANN, 60, 1, answer))
        match = outcome.match
        events.append(outcome.event)
    assert sum(isinstance(event, Solved | Missed) for event in events) == 1
    assert (match.score, match.lives) == ((1, 3) if order[0] is Verb.ANSWER else (0, 2))


def test_hands_get_harder_as_the_score_rises():
    games = [[difficulty(hand) for hand in solved(begin(seed=seed), 26)] for seed in range(0, 900, 100)]
    assert median(game[0] for game in games) < 7 and median(game[25] for game in games) > 15


def test_no_hand_comes_twice_in_a_match():
    assert len(set(solved(begin(highest=9), 120))) == 120


def test_each_hand_is_drawn_afresh():
    match = begin()
    nexts = {do(replace(match, hand=replace(match.hand, number=n)), Verb.SKIP).match.ranks for n in range(1, 9)}
    assert len(nexts) > 5


def test_an_answer_to_the_hand_before_is_forgiven_only_for_a_moment():
    match = begin()
    answer = right(match.ranks)
    match = do(match, Verb.TIMEOUT, 60).match
    late = say(match, answer, at=61)
    assert (late.match, late.event) == (match, Late(ANN))
    assert say(match, answer, at=119).match.lives == 2


def test_a_hint_asked_before_a_hand_appeared_is_not_spent_on_it():
    with pytest.raises(RefusalError, match="stale"):
        do(start(rules_for(Mode.SOLO, Deck()), ANN, 7, 0).shown(5), Verb.HINT, 4)


def test_giving_up_after_a_wrong_answer_is_no_evidence_of_speed():
    match = start(rules_for(Mode.PRACTICE, Deck()), ANN, 7, 0, Skill()).shown(0)
    stopped = do(say(match, wrong(match.ranks), at=5).match, Verb.STOP, 500)
    assert (stopped.played[0].result, stopped.match.skill) == (Result.WRONG, Skill())


def test_only_the_first_three_card_hand_is_marked_for_its_note():
    match = start(rules_for(Mode.PRACTICE, Deck()), ANN, 7, 0, Skill(ability=-3, hands=9)).shown(0)
    match = do(match, Verb.SKIP, 1).match
    assert (len(match.ranks), match.hand.number, match.first_warm_up) == (3, 2, 1)


def test_nothing_sent_before_the_first_hand_appeared_costs_a_life():
    match = start(rules_for(Mode.SOLO, Deck()), ANN, 7, 0).shown(5)
    assert say(match, wrong(match.ranks), at=4).match is match
    with pytest.raises(RefusalError, match="stale"):
        do(match, Verb.SKIP, 4)
    assert say(match, wrong(match.ranks), at=6).match.lives == 2


@pytest.mark.parametrize(("hand", "score", "lives"), [((1, 1, 1, 1), 1, 3), ((1, 2, 3, 4), 0, 2)])
def test_none_is_right_only_for_a_hand_with_no_solution(hand, score, lives):
    match = say(begin(hand=hand, classic=True), "无解").match
    assert (match.score, match.lives) == (score, lives)


@pytest.mark.parametrize(("ending", "at", "lives"), [(Verb.TIMEOUT, 61, 2), (Verb.TIMEOUT, 75, 1), (Verb.SKIP, 61, 1)])
def test_none_just_after_its_hand_timed_out_is_late(ending, at, lives):
    rules = replace(rules_for(Mode.SOLO, Deck(classic=True)), series=(as_puzzle((1, 1, 1, 1), 24), as_puzzle(HAND, 24)))
    match = do(start(rules, ANN, 7, 0), ending, 60).match
    assert say(match, "none", at=at).match.lives == lives


def test_none_is_talk_outside_a_classic_game():
    assert say(begin(), "none").match.lives == 3


def test_working_is_free_and_is_no_miss():
    match = begin(hand=HAND)
    for text in ("24/8=3", "8*3=24", "24-12=12", "1+1", "3*8*(13-122)"):
        match = say(match, text).match
    assert (match.lives, match.tallies[0].misses, match.hand.number) == (3, 0, 1)


@pytest.mark.parametrize("mode", Mode)
def test_steps_sent_one_to_a_message_score_in_every_mode(mode):
    match = begin(mode, HAND)
    for text, left in (("13-12=1", (1, 3, 8)), ("13+8=21", (3, 12, 21)), ("3*8=24", (1, 24))):
        outcome = say(match, text)
        assert outcome.event == Stepped(ANN, left)
        match = decode(Match, encode(outcome.match))
    assert say(match, "24*1=24").match.score == 1


def test_true_steps_before_a_fault_are_kept():
    match = say(begin(hand=HAND), "13-12=1, 3*8=25").match
    assert say(match, "3*8*1").match.score == 1


def test_each_player_has_their_own_steps_and_only_so_many_players_have_any():
    match = begin(Mode.RACE, HAND)
    for player, text in ((ANN, "13-12=1"), (BOB, "3*8=24")):
        match = say(match, text, player).match
    assert say(match, "24*1=24", BOB).match.score == 0
    for number in range(100, 100 + WORKING_PLAYERS):
        match = say(match, "3*8=24", Player(number, "")).match
    assert (len(match.hand.working), match.hand.steps_of(ANN.id)) == (WORKING_PLAYERS, ())


def test_a_sum_addressed_to_someone_else_costs_nothing_but_may_score():
    match = begin(hand=HAND)
    assert say(match, wrong(HAND), to_others=True).match is match
    assert say(match, right(HAND), to_others=True).match.score == 1


def test_an_answer_to_a_neighbours_hand_costs_nothing():
    match, neighbour = begin(hand=HAND), begin(hand=(2, 3, 5, 9)).hand
    outcome = say(match, "(9-5)*3*2", neighbours=(neighbour,))
    assert (outcome.match, outcome.event, outcome.phase) == (match, Mistaken(), Phase.SHOWN_AGAIN)
    assert say(match, "1*2*3*4", neighbours=(neighbour,)).match.lives == 2


def test_hints_give_the_goal_then_a_first_step_and_run_out():
    match, told = begin(hand=(4, 5, 5, 6)), []
    for verb in (Verb.HINT, Verb.HINT, Verb.HINT, Verb.SKIP, Verb.HINT):
        outcome = do(match, verb)
        match = outcome.match
        told.append(outcome.event)
    steps = [hint.advice.next_step or hint.advice.goal for hint in told[:3]]
    assert [sorted(part.value for part in step.operands) for step in steps] == [[4, 6], [5, 5], [5, 5]]
    assert isinstance(told[4], Hinted)
    with pytest.raises(RefusalError, match="hints_spent"):
        do(match, Verb.HINT)


def test_a_race_ends_after_three_hands_in_a_row_that_nobody_tried():
    match = begin(Mode.RACE)
    for number in range(1, 7):
        if number == 3:
            match = say(match, wrong(match.ranks), BOB, at=1000).match
        outcome = do(match, Verb.TIMEOUT, number)
        match = outcome.match
        assert (outcome.phase, outcome.ending) == ((Phase.OVER, Ending.IDLE) if number == 6 else (Phase.NEW_HAND, None))


def test_a_tie_in_a_race_goes_to_whoever_got_there_first():
    match = begin(Mode.RACE)
    for player in (BOB, ANN):
        match = say(match, right(match.ranks), player).match
    assert [tally.player for tally in match.results] == [BOB, ANN]


def test_everyone_who_tried_a_race_hand_has_one_record_of_it_even_if_late():
    match = say(begin(Mode.RACE, HAND), wrong(HAND), CY, at=3).match
    won = say(match, "3*8*(K-Q)", BOB, at=5)
    assert [(r.player, r.result, r.seconds, str(r.answer)) for r in won.played] == [
        (BOB, Result.SOLVED, 5, "3*8*(13-12)"),
        (CY, Result.BEATEN, 5, "None"),
    ]
    late = say(won.match, "3*8*(K-Q)", ANN, at=6)
    assert [(r.player, r.number, r.result, r.seconds) for r in late.played] == [(ANN, 1, Result.BEATEN, 6)]
    assert [say(late.match, "3*8*(K-Q)", player, at=7).played for player in (ANN, CY)] == [(), ()]
    assert [(tally.player, tally.score) for tally in late.match.results] == [(BOB, 1), (ANN, 0), (CY, 0)]


def test_a_bystanders_unrelated_sum_does_not_enter_them_in_a_race():
    assert say(begin(Mode.RACE, HAND), "2+2", BOB).match.results == []


def test_an_interrupted_time_is_recorded_whole_but_is_no_record():
    outcome = say(do(begin(hand=HAND), Verb.RESUME, 50).match.shown(50), right(HAND), at=51)
    assert outcome.played[0].seconds == 51
    assert not outcome.played[0].timed
    assert (outcome.match.score, outcome.match.tallies[0].fastest, outcome.match.tallies[0].times) == (1, None, ())


def test_a_challenge_hand_counts_five_minutes_at_most_and_is_never_named_in_statistics():
    tally = say(begin(Mode.CHALLENGE, HAND), right(HAND), at=90_000).match.tallies[0]
    assert (tally.score, tally.spent, tally.fastest, tally.hardest) == (1, 300, None, ())


def test_closing_adds_no_miss_even_for_a_timeout_that_could_not_be_announced():
    match = do(begin(), Verb.TIMEOUT, 60).match
    assert [do(m, Verb.CLOSE, 61).match.tallies[0].misses for m in (begin(), match, match.shown(60))] == [0, 0, 1]


def test_only_an_unaided_timed_hand_raises_a_skill():
    match = begin(Mode.PRACTICE, HAND, skill=Skill())
    starts = match, do(match, Verb.HINT).match, match.interrupted()
    unaided, hinted, interrupted = (say(each, right(HAND), at=4).match.skill.ability for each in starts)
    assert hinted < interrupted == 0 < unaided


def test_why_a_match_is_unranked():
    def why(match, **usual):
        return why_unranked(match, replace(rules_for(match.rules.mode, Deck()), **usual))

    def won(match, player=ANN):
        return say(match, right(match.ranks), player).match

    assert why(won(begin())) is why(won(begin(Mode.HUNT))) is why(won(won(begin(Mode.RACE)), BOB)) is None
    assert why(begin()) is Unranked.NO_SCORE
    assert why(won(begin(Mode.RACE), BOB)) is Unranked.ALONE
    assert why(won(begin(Mode.PRACTICE))) is Unranked.UNTIMED
    assert why(won(begin(size=5))) is Unranked.OPTIONS
    for change in ({"lives": 4}, {"seconds": 61}, {"deck": Deck(highest=9)}):
        assert why(won(begin()), **change) is Unranked.SETTINGS


TEXTS = ["right", "right", "wrong", "hello", "(1+", "step"]
MOVES = st.tuples(st.sampled_from([*TEXTS, *Verb]), st.booleans(), st.booleans())


@given(st.sampled_from(Mode), st.lists(MOVES, max_size=20))
def test_invariants_hold_and_every_state_survives_storage(mode, moves):
    match = begin(mode, skill=Skill() if mode is Mode.PRACTICE else None)
    for now, (move, stale, other) in enumerate(moves):
        a, b, *_ = match.ranks
        text = {"right": right(match.ranks), "wrong": wrong(match.ranks), "step": f"-{a}+{b}={b - a}"}.get(move, move)
        verb = move if isinstance(move, Verb) else Verb.ANSWER
        action = Action(verb, BOB if other and match.rules.shared else ANN, now * 20, match.hand.number - stale, text)
        try:
            outcome = step(match, action)
        except RefusalError:
            assert verb is not Verb.ANSWER
            continue
        after = outcome.match
        gained = sum(t.score for t in after.tallies) - sum(t.score for t in match.tallies)
        assert gained == isinstance(outcome.event, Solved) or (verb is Verb.CLOSE and match.rules.private)
        if match.lives is not None and verb is not Verb.STOP:
            assert match.lives - after.lives == isinstance(outcome.event, Missed)
        if stale or match.over:
            scores = [{t.player: (t.score, t.misses) for t in m.tallies if t.score or t.misses} for m in (match, after)]
            assert (scores[1], after.lives, after.ranks) == (scores[0], match.lives, match.ranks)
        if not match.rules.shared and outcome.phase is Phase.NEW_HAND:
            assert [record.ranks for record in outcome.played] == [match.ranks]
        assert decode(Match, encode(after)) == after
        match = after


def test_a_hand_seen_before_its_delivery_was_confirmed_is_timed_from_the_deal():
    match = start(rules_for(Mode.SOLO, Deck()), ANN, 7, 0).shown(8)
    assert [say(match, right(match.ranks), at=at).event.seconds for at in (5, 11)] == [5, 3]

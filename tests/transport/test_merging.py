"""Which posts share a message."""

from functools import partial

import pytest

from bot.transport.channel_queue import QueuedPost, choose, message_of
from bot.transport.post import Attachment, Button, OutgoingMessage, clipped, written
from bot.transport.requests import Priority


def queued(draft, priority=Priority.GAME, **options):
    return QueuedPost(draft, written(draft, 0), 0, priority, 900, **options)


def next_message(*waiting, at=0):
    return message_of(choose(waiting, at, oldest_first=False)).text.split("\n\n")


@pytest.mark.parametrize(("second", "parts"), [("b" * 998, 2), ("b" * 999, 1), ("🃏" * 499, 2), ("🃏" * 500, 1)])
def test_a_message_holds_two_thousand_units(second, parts):
    assert len(next_message(queued(OutgoingMessage("a" * 1000)), queued(OutgoingMessage(second)))) == parts


def test_clipping_splits_no_emoji():
    assert clipped("a" + "🃏" * 1000) == "a" + "🃏" * 999


def test_a_message_holds_twenty_five_buttons():
    posts = [
        OutgoingMessage("full", brief=partial(OutgoingMessage, "brief", [Button("Go", str(number))]))
        for number in range(30)
    ]
    assert next_message(*map(queued, posts)) == ["brief"] * 25


@pytest.mark.parametrize(
    "loner",
    [
        queued(OutgoingMessage("loner", [Button("Go", "go")])),
        queued(OutgoingMessage("loner", files=[Attachment("a", b"")])),
        queued(OutgoingMessage("loner"), alone=True),
    ],
)
def test_some_posts_stand_alone_and_keep_their_place(loner):
    assert next_message(loner, queued(OutgoingMessage("after"))) == ["loner"]
    assert next_message(queued(OutgoingMessage("before")), loner, queued(OutgoingMessage("after"))) == ["before"]


def test_a_hand_brings_along_its_players_hint_past_others_replies():
    spam = queued(OutgoingMessage("s" * 1995), Priority.REPLY)
    hint = queued(OutgoingMessage("hint", mentions=(7,)), Priority.REPLY)
    assert next_message(spam, hint, queued(OutgoingMessage("hand", mentions=(7,)))) == ["hint", "hand"]


def test_a_player_who_spams_holds_up_only_their_own_hand():
    spam = [queued(OutgoingMessage(letter * 900, mentions=(7,)), Priority.REPLY) for letter in "abc"]
    own, other = queued(OutgoingMessage("own", mentions=(7,))), queued(OutgoingMessage("o" * 900, mentions=(8,)))
    assert next_message(*spam, own, other) == ["a" * 900, "o" * 900]


def test_parts_are_written_as_they_leave_and_one_that_fails_goes_as_it_was(caplog):
    failing = queued(lambda at: OutgoingMessage(str(1 / (5 - at))))
    assert next_message(queued(lambda at: OutgoingMessage(str(at))), failing, at=5) == ["5", "0.2"]
    assert "ZeroDivisionError" in caplog.text


def test_a_post_that_has_waited_is_merged_as_it_reads_when_it_leaves():
    def draft(at):
        return OutgoingMessage("full", brief=partial(OutgoingMessage, f"due at {at + 60}"))

    waiting = queued(draft), queued(OutgoingMessage("other"))
    assert next_message(*waiting, at=0) == ["due at 60", "other"]
    assert next_message(*waiting, at=5) == ["due at 65", "other"]

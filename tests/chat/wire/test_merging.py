"""Which posts share a message."""

from functools import partial

import pytest

from bot.chat.wire.channel_queue import QueuedPost, choose, message_of
from bot.chat.wire.post import Attachment, Button, Post, clipped, written
from bot.chat.wire.requests import Priority


def queued(draft, priority=Priority.GAME, **options):
    return QueuedPost(draft, written(draft, 0), 0, priority, 900, **options)


def next_message(*waiting, at=0):
    return message_of(choose(waiting, at, oldest_first=False)).text.split("\n\n")


@pytest.mark.parametrize(("second", "parts"), [("b" * 998, 2), ("b" * 999, 1), ("🃏" * 499, 2), ("🃏" * 500, 1)])
def test_a_message_holds_two_thousand_units(second, parts):
    assert len(next_message(queued(Post("a" * 1000)), queued(Post(second)))) == parts


def test_clipping_splits_no_emoji():
    assert clipped("a" + "🃏" * 1000) == "a" + "🃏" * 999


def test_a_message_holds_twenty_five_buttons():
    posts = [Post("full", brief=partial(Post, "brief", [Button("Go", str(number))])) for number in range(30)]
    assert next_message(*map(queued, posts)) == ["brief"] * 25


@pytest.mark.parametrize(
    "loner",
    [
        queued(Post("loner", [Button("Go", "go")])),
        queued(Post("loner", files=[Attachment("a", b"")])),
        queued(Post("loner"), alone=True),
    ],
)
def test_some_posts_stand_alone_and_keep_their_place(loner):
    assert next_message(loner, queued(Post("after"))) == ["loner"]
    assert next_message(queued(Post("before")), loner, queued(Post("after"))) == ["before"]


def test_a_hand_brings_along_its_players_hint_past_others_replies():
    spam = queued(Post("s" * 1995), Priority.REPLY)
    hint = queued(Post("hint", mentions=(7,)), Priority.REPLY)
    assert next_message(spam, hint, queued(Post("hand", mentions=(7,)))) == ["hint", "hand"]


def test_a_player_who_spams_holds_up_only_their_own_hand():
    spam = [queued(Post(letter * 900, mentions=(7,)), Priority.REPLY) for letter in "abc"]
    own, other = queued(Post("own", mentions=(7,))), queued(Post("o" * 900, mentions=(8,)))
    assert next_message(*spam, own, other) == ["a" * 900, "o" * 900]


def test_parts_are_written_as_they_leave_and_one_that_fails_goes_as_it_was(caplog):
    failing = queued(lambda at: Post(str(1 / (5 - at))))
    assert next_message(queued(lambda at: Post(str(at))), failing, at=5) == ["5", "0.2"]
    assert "ZeroDivisionError" in caplog.text


def test_a_post_that_has_waited_is_merged_as_it_reads_when_it_leaves():
    def draft(at):
        return Post("full", brief=partial(Post, f"due at {at + 60}"))

    waiting = queued(draft), queued(Post("other"))
    assert next_message(*waiting, at=0) == ["due at 60", "other"]
    assert next_message(*waiting, at=5) == ["due at 65", "other"]

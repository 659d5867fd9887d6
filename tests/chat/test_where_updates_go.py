"""The newest thing that a player sees is their open hand, and a private miss stays private."""

import pytest

from tests.support.challenges import attempt, close, offer
from tests.support.club import labels, private
from tests.support.playing import hand_in, right


def hands_in_the_channel(club):
    return [hand for post in club.posts() if (hand := hand_in(club.now(post).content))]


async def test_each_post_that_a_keypad_leaves_behind_is_retired(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.tap_out(club.ann, keypad)
    await club.say(club.ann, right(hand_in(club.now(keypad).content)))
    assert hands_in_the_channel(club) == [hand_in(club.now(keypad).content)]
    await club.tap_out(club.ann, keypad)
    assert hands_in_the_channel(club) == []
    assert labels(club.last) == ["Keypad"]
    remark = await club.say(club.ann, "40+1=41")
    assert "There is no 40 to use" in remark
    assert hand_in(remark) == hand_in(club.now(keypad).content)
    assert hand_in(await club.say(club.ann, "(50+1")) == ()


async def test_a_game_that_ends_on_the_keypad_leaves_no_running_clock(club):
    await club.say(club.ann, "!play")
    await club.tap(club.ann, await club.keypad(club.ann), "stop")
    assert hands_in_the_channel(club) == []
    assert [labels(post) for post in club.posts()] == [[], []]


async def test_a_tap_in_a_race_is_refused_to_someone_who_has_a_game_of_their_own(club):
    await club.say(club.ann, "!race")
    keypad = await club.keypad(club.bob)
    await club.say(club.bob, "!play")
    assert "already have a game" in await club.tap(club.bob, keypad, 0, "+", 1)
    assert not club.env.bot.engine.registry.shared(club.channel.id).match.involves(club.bob.id)


@pytest.fixture
async def missed(club):
    """A hand of some homework that Bob skipped, and that has closed."""
    post = await offer(club, '1 "Week 1"')
    (hand,), _ = await attempt(club, club.bob, post, "s")
    await close(club.ann, post)
    return sorted(hand)


async def test_a_review_of_a_private_miss_tells_the_channel_no_hand_and_no_count(club, missed):
    before = len(club.posts())
    await club.say(club.bob, "!review")
    keypad = await club.keypad(club.bob)
    assert keypad.flags.ephemeral
    assert sorted(hand_in(keypad.content)) == missed
    await club.restart()
    await club.tap(club.bob, keypad, 0)
    assert "see its keypad" in await club.say(club.bob, "hint")
    assert "💡" in club.now(keypad).content
    await club.say(club.bob, right(missed))
    assert "1 hand is left to review" in club.now(keypad).content
    assert [post.content for post in club.posts()[before:] if any(map(str.isdigit, post.content))] == []


async def test_a_public_review_does_not_count_the_private_misses_that_it_leaves_out(club):
    await attempt(club, club.bob, await offer(club, '1 "Week 1"'), "s")
    nothing_yet = await club.say(club.bob, "!review")
    assert nothing_yet == await club.say(club.cy, "!review")
    await club.say(club.bob, "!practice K Q 8 3")
    await club.say(club.bob, "skip")
    await club.say(club.bob, "stop")
    assert "hand 1 of 1" in await club.say(club.bob, "!review")
    assert "left to review" not in await club.win(club.bob)


async def test_a_slash_review_of_a_private_miss_opens_on_the_keypad(club, missed):
    before = club.posts()
    assert sorted(hand_in(private(await club.bob.slash(club.channel, "review")))) == missed
    await club.wait(610)
    assert club.posts() == before

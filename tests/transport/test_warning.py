"""Time never runs out unannounced, though a phone's countdown may stand still."""

import asyncio

import pytest

from tests.support.loopback.fake_players import seated
from tests.support.loopback.games import ANN, begin, every_way
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import running, wait_until
from tests.support.playing import hand_in, right

WARNING = "Under 15 s left"


def warned(fake):
    return [sent for sent in fake.versions.values() if "s left" in sent.text]


@every_way
@in_virtual_time
async def test_the_post_and_the_keypad_are_edited_once_when_fifteen_seconds_are_left(config, way):
    async with running(config, pictures=True) as (fake, _):
        game = await begin(fake, way)
        deadline, posts = game.deadline, list(fake.posts)
        await wait_until(fake, deadline - 17)
        assert fake.edits == []
        await wait_until(fake, deadline - 13)
        assert len(warned(fake)) == (2 if way == "keypad" else 1)
        for sent in warned(fake):
            (before,) = (post for post in posts if post.id == sent.id)
            assert sent.text == before.text.replace(f"⏱️ <t:{deadline}:R>", f"⚠️ **{WARNING}!**")
            assert sent.buttons == before.buttons
        await wait_until(fake, deadline - 1)
        assert len(fake.edits) == len(warned(fake))
        assert fake.posts == posts


@in_virtual_time
async def test_a_keypad_keeps_the_warning_until_its_next_hand(config):
    async with running(config) as (fake, _):
        game = await begin(fake, "keypad")
        await wait_until(fake, game.deadline - 13)
        answer = await game.prepare()
        assert WARNING in game.shown.text
        await answer()
        await asyncio.sleep(2)
        assert warned(fake) == []


@in_virtual_time
async def test_a_hand_that_is_posted_again_keeps_the_warning_and_the_next_has_none(config):
    async with running(config) as (fake, _):
        game = await begin(fake, "typed")
        await wait_until(fake, game.deadline - 10)
        shown = await fake.ask(ANN, HERE, "!play")
        assert WARNING in shown
        assert WARNING not in await fake.ask(ANN, HERE, right(hand_in(shown)))


@in_virtual_time
async def test_a_hand_that_is_answered_before_its_warning_takes_one_request(config):
    async with running(config) as (fake, _):
        shown = await fake.ask(ANN, HERE, "!play")
        for _ in range(3):
            await asyncio.sleep(40)
            shown = await fake.ask(ANN, HERE, right(hand_in(shown)))
        assert len(fake.requests) == 4


@in_virtual_time
async def test_a_warning_that_waits_for_room_is_dropped_once_its_hand_is_over(config):
    async with running(config) as (fake, _):
        game = await begin(fake, "typed")
        answer = await game.prepare()
        await wait_until(fake, game.deadline - 18)
        for user in (1, 2):  # these leave the channel quiet, but with no room for an edit
            await fake.ask(user, HERE, "!help")
        await wait_until(fake, game.deadline - 14.5)
        await answer()
        await asyncio.sleep(10)
        assert fake.edits == []


@pytest.mark.parametrize(("games", "pause", "warnings"), [(3, 12, 3), (4, 12, 0), (3, 0, 1)])
@in_virtual_time
async def test_a_busy_channel_and_a_merged_post_go_without(config, games, pause, warnings):
    async with running(config) as (fake, _):
        for player in seated(fake, games, HERE):
            await player.say("!play")
            await asyncio.sleep(pause or 0.02)
        await asyncio.sleep(50 - pause)
        assert len(warned(fake)) == warnings

"""Keypads under slow and failing requests."""

import asyncio

import pytest

from tests.support.loopback.fake_limits import refuse
from tests.support.loopback.games import ANN, Game, begin
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running
from tests.support.playing import hand_in, right

BOB = 1001


def intercept(fake, handle):
    """`handle` sees each interaction request first, and may delay it or give its response."""
    route = fake._interaction_route

    async def intercepted(method, path, body):
        return await handle(method, path, body) or await route(method, path, body)

    fake._interaction_route = intercepted


@pytest.mark.parametrize("delay", [0.7, 8])
@in_virtual_time
async def test_a_late_rewrite_never_leaves_an_old_hand_and_holds_up_no_tap(config, delay):
    async with running(config) as (fake, bot):
        game = await begin(fake, "keypad")
        delays = [delay]

        async def slow_once(*_):
            await asyncio.sleep(delays.pop() if delays else 0)

        intercept(fake, slow_once)
        a, b, *_ = hand_in(game.shown.text)
        await fake.say(ANN, HERE, f"{a}+{b}={a + b}")
        await asyncio.sleep(0.3)
        skip = await fake.tap(ANN, game.keypad, "skip")
        await asyncio.wait_for(skip.responded.wait(), 2)
        await asyncio.sleep(10)
        (active,) = bot.client.engine.registry
        drawn = [hand_in(edit.text) for edit in fake.edits if edit.id == game.keypad.id]
        assert (active.match.hand.number, drawn[-1]) == (2, active.match.hand.order)
        assert len(drawn) == 2


@pytest.mark.parametrize("how", ["by age", "refused"])
@in_virtual_time
async def test_an_expired_token_is_never_used_again(config, how):
    async with running(config) as (fake, bot):
        await fake.ask(ANN, HERE, "!race 30")
        await reply_to(await fake.press(BOB, fake.posts[-1], "Keypad"))
        opened_at, used_at = fake.now(), []

        async def note(*_):
            used_at.append(fake.now() - opened_at)
            return refuse(401, 50027, "Invalid Webhook Token") if how == "refused" else None

        intercept(fake, note)
        (active,) = bot.client.engine.registry
        for _ in range(20):
            await asyncio.sleep(50)
            await fake.ask(ANN, HERE, right(active.match.ranks))
        assert len(used_at) == (1 if how == "refused" else 2 * 17)  # each hand, and its warning
        assert max(used_at) < 15 * 60


@in_virtual_time
async def test_a_daily_hand_never_reaches_the_public_post_after_a_failed_follow_up(config):
    async with running(config) as (fake, _):
        await fake.ask(ANN, HERE, "!daily")
        post, is_failing = fake.posts[-1], True
        assert hand_in((await reply_to(await fake.press(ANN, post, *post.buttons))).text)
        await asyncio.sleep(2)

        async def fail_messages(_method, _path, body):
            return refuse(500, 0, "oops") if is_failing and body.get("type") != 6 else None

        intercept(fake, fail_messages)
        pressed = await fake.press(ANN, post, *post.buttons)
        await asyncio.sleep(4)
        assert (pressed.response["type"], pressed.replies) == (6, [])
        is_failing = False
        await asyncio.sleep(60)
        assert fake.versions[post.id].text == post.text
        assert [(reply.private, bool(hand_in(reply.text))) for reply in pressed.replies] == [(True, True)]


@in_virtual_time
async def test_a_post_that_several_games_share_is_not_retired(config):
    async with running(config) as (fake, _):
        for player in range(ANN, ANN + 4):
            await fake.say(player, HERE, "!play")
        await asyncio.sleep(5)
        post = fake.posts[-1]
        assert post.text.count("3 lives") > 1
        assert post.text.count("costs a life") == 1
        keypad = await reply_to(await fake.press(ANN + 3, post, "Keypad"))
        await fake.tap(ANN + 3, keypad, "skip")
        await asyncio.sleep(5)
        assert "2 lives" in fake.versions[keypad.id].text
        assert fake.versions[post.id].text == post.text


@in_virtual_time
async def test_a_tap_does_not_show_a_races_next_hand_before_the_channel_sees_it(config):
    async with running(config) as (fake, _):
        first = hand_in(await fake.ask(ANN, HERE, "!race"))
        keypad = await reply_to(await fake.press(BOB, fake.posts[-1], "Keypad"))
        fake.faults.extend([500, 500])  # so the next post is late
        await fake.say(ANN, HERE, right(first))
        await asyncio.sleep(0.5)
        await fake.tap(BOB, keypad, "0")
        await asyncio.sleep(15)
        post, drawn = fake.posts[-1], fake.edits[0]
        assert hand_in(drawn.text) == hand_in(post.text)
        assert drawn.at >= post.at


@in_virtual_time
async def test_a_step_that_is_tapped_while_a_move_is_being_saved_is_kept(config, monkeypatch):
    async with running(config) as (fake, bot):
        game = await begin(fake, "keypad")
        save = bot.store.matches.save

        async def save_slowly(*arguments):
            await asyncio.sleep(1)
            return await save(*arguments)

        monkeypatch.setattr(bot.store.matches, "save", save_slowly)
        for key in ("hint", "0", "+", "1"):
            await game.tap(key)
            await asyncio.sleep(0.2)
        await asyncio.sleep(3)
        (active,) = bot.client.engine.registry
        assert (active.match.hand.hints, len(active.match.hand.standing_steps(ANN))) == (1, 1)


@in_virtual_time
async def test_a_races_winner_sees_the_next_hand_no_sooner_than_the_channel(config):
    async with running(config) as (fake, _):
        await fake.ask(ANN, HERE, "!race")
        game = Game(fake, "keypad", HERE)
        game.keypad = await reply_to(await fake.press(ANN, fake.posts[-1], "Keypad"))
        answer = await game.prepare()
        fake.faults.extend([503] * 3)
        await answer()
        await asyncio.sleep(10)
        post, keypad = fake.posts[-1], fake.versions[game.keypad.id]
        assert "hand 2" in post.text
        assert hand_in(keypad.text) == hand_in(post.text)
        assert min(edit.at for edit in fake.edits if "hand 2" in edit.text) >= post.at

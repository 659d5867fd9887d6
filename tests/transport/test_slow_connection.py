"""Whatever a player does, and however slow the connection, a keypad comes to rest on its latest state."""

import asyncio
import re
from random import Random

import pytest

from game import solve
from tests.support.loopback.fake_discord import GUILD
from tests.support.loopback.games import ANN, Game, begin
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running
from tests.support.playing import hand_in, right
from tests.transport.test_keypad_faults import BOB, intercept


def slow_down(fake, seconds):
    """Make each request about an interaction take `seconds()`, half on its way there and half on its way back."""
    route = fake._interaction_route

    async def slowly(*request):
        half = seconds() / 2
        await asyncio.sleep(half)
        response = await route(*request)
        await asyncio.sleep(half)
        return response

    fake._interaction_route = slowly


def progress(text):
    """A figure that never falls in one game: points made, and lives lost."""
    found = re.search(r"(\d+) li(?:ves|fe) · Score \*\*(\d+)", text)
    return int(found[2]) - int(found[1]) if found else 1000


async def do_something(fake, game, rng):
    keypad = fake.versions[game.keypad.id]
    keys = [each.rpartition(":")[2] for each in keypad.buttons.values() if each.startswith("key:")]
    ends_it = ("stop!", "skip", "stop" if "Score **0**" in keypad.text else "")
    keys = [key for key in keys if key not in ends_it and not key.endswith("blank")]
    hand, choice = hand_in(keypad.text), rng.random()
    if not hand:
        return
    if choice < 0.1:
        await fake.say(ANN, HERE, rng.choice([right(hand), f"{hand[0]}+{hand[1]}={hand[0] + hand[1]}", "undo"]))
    elif choice < 0.15:
        await asyncio.sleep(25)
    elif "next" in keys:
        await game.tap("next")
    elif (key := rng.choice(keys)) == "type":
        opened = await fake.tap(ANN, game.keypad, key)
        await asyncio.sleep(rng.choice([3, 20]))
        if opened.response and opened.response["type"] == 9:
            await fake.submit(ANN, opened, right(hand))
    else:
        await game.tap(key)


@pytest.mark.parametrize("seed", range(8))
@in_virtual_time
async def test_no_keypad_goes_back_edits_stop_and_no_hand_costs_two_lives(config, seed):
    rng = Random(seed)
    async with running(config) as (fake, bot):
        await bot.store.servers.change(GUILD, "seconds", 20)
        await bot.store.servers.change(GUILD, "lives", 50)
        game = await begin(fake, "keypad")
        slowest, stalls = 3 * seed / 7, 0.03
        slow_down(fake, lambda: 8 if rng.random() < stalls else rng.uniform(slowest / 2, slowest))
        for _ in range(120):
            await do_something(fake, game, rng)
            await asyncio.sleep(rng.choice([0.2, 0.2, 0.9, 3]))
        stalls = 0  # a tap that stalls for good has no token to draw with
        await asyncio.sleep(20)
        await game.tap("stop")
        await asyncio.sleep(5)
        await game.tap("keep")
        await asyncio.sleep(90)
        requests, (active,) = len(fake.requests), bot.client.registry
        drawn = [edit.text for edit in fake.edits if edit.id == game.keypad.id]
        await asyncio.sleep(300)

        assert active.match.is_waiting
        assert len(fake.requests) == requests
        assert list(map(progress, drawn)) == sorted(map(progress, drawn))
        assert progress(drawn[-1]) == active.match.score - active.match.lives
        assert hand_in(drawn[-1]) == active.match.hand.order
        results = await bot.query("SELECT result FROM hands")
        assert {result for (result,) in results} == {"solved", "timeout"}
        assert (len(results), 50 - active.match.lives) == (active.match.hand.number, results.count(("timeout",)))


@in_virtual_time
async def test_three_quick_taps_at_a_slow_round_trip_take_two_redraws(config):
    async with running(config) as (fake, _):
        game = await begin(fake, "keypad")
        a, b, *_ = hand_in(game.shown.text)
        slow_down(fake, lambda: 1.1)
        for key in "0+1":
            await game.tap(key)
            await asyncio.sleep(0.3)
        await asyncio.sleep(30)
        assert [f"{a} + {b} = {a + b}" in edit.text for edit in fake.edits] == [False, True]


@in_virtual_time
async def test_quick_finds_in_a_hunt_leave_a_keypad_at_rest(config):
    async with running(config) as (fake, _):
        *finds, _ = solve(hand_in(await fake.ask(ANN, HERE, "!hunt")))
        keypad = await reply_to(await fake.press(BOB, fake.posts[-1], "Keypad"))
        slow_down(fake, lambda: 0.4)
        for find in finds:
            await fake.say(ANN, HERE, str(find))
        await asyncio.sleep(60)
        assert len(fake.edits) <= len(finds)
        assert f"**{len(finds)}** of" in fake.versions[keypad.id].text


@in_virtual_time
async def test_a_slow_redraw_for_a_races_winner_holds_up_nobody(config):
    async with running(config) as (fake, _):
        await fake.ask(ANN, HERE, "!race")
        game = Game(fake, "keypad", HERE)
        game.keypad = await reply_to(await fake.press(ANN, fake.posts[-1], "Keypad"))
        answer = await game.prepare()
        intercept(fake, lambda *_: asyncio.sleep(10))
        await answer()
        await asyncio.sleep(1)
        await fake.say(BOB, HERE, right(hand_in(fake.posts[-1].text)))
        await asyncio.sleep(1)
        assert "hand 3" in fake.posts[-1].text

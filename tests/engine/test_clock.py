"""Whatever happens, and in whatever order, an open hand has a way to end."""

import asyncio
from contextlib import suppress
from unittest.mock import AsyncMock, patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.engine.clock import Uncapped
from bot.engine.summary import Summary
from bot.engine.timekeeper import ABANDONED_SECONDS
from bot.storage.database import StorageError
from game.play.events import Action, Verb
from game.play.rules import Clock, Mode
from tests.support.loopback.virtual import in_virtual_time
from tests.support.playing import right
from tests.support.world import ANN, EVENTS, FAULTS, BugError, World


@settings(max_examples=150)
@given(
    st.sampled_from(list(Mode)),
    st.sets(st.sampled_from(FAULTS), max_size=1),
    st.lists(st.tuples(st.sampled_from(EVENTS), st.sampled_from([0, 0.05, 1, 7, 59, 62, 305])), max_size=12),
)
def test_every_open_hand_has_a_way_to_end(mode, opening_faults, events):
    @in_virtual_time
    async def play():
        world = World()
        world.faults |= opening_faults
        with suppress(StorageError, BugError):
            await world.open(mode)
        active = world.engine.registry.find(9, ANN.id)
        assume(active)
        for event, seconds in events:
            world.happen(active, event)
            await asyncio.sleep(seconds)
        world.faults.clear()
        if any(event == "drop" for event, _ in events):
            world.happen(active, "reconnect")
        await asyncio.sleep(2 * ABANDONED_SECONDS)
        if active.match.rules.clock is Clock.CAP and not active.match.over:
            assert active.clock.state == Uncapped()
            await world.engine.stop([active], world.engine.now())
        assert active.match.over
        assert active.clock.replies_owed == 0
        assert list(world.engine.registry) == []
        await world.engine.close()

    with patch("bot.engine.engine.summarise", AsyncMock(return_value=Summary())):
        play()


@in_virtual_time
async def test_a_deadline_that_the_computer_slept_through_is_no_timeout_though_all_seems_heard():
    world = World()
    active = await world.open(Mode.SOLO)
    world.slept = 120
    await asyncio.sleep(70)
    assert active.match.lives == 3
    assert active.clock.deadline > world.now() + 55


@in_virtual_time
async def test_a_deadline_is_no_timeout_while_moves_may_be_unheard():
    world = World()
    active = await world.open(Mode.SOLO)
    world.faults.add("deaf")
    await asyncio.sleep(200)
    assert active.match.lives == 3


@in_virtual_time
async def test_each_unheard_second_is_taken_off_a_hand_once():
    world = World()
    active = await world.open(Mode.CHALLENGE)
    await asyncio.sleep(10)
    world.happen(active, "drop")
    for _ in range(2):
        await asyncio.sleep(20)
        await world.move(active, Verb.HINT)
    answer = Action(Verb.ANSWER, ANN, world.now(), text=right(active.match.ranks))
    (played,) = (await world.engine.act(active, answer)).played
    assert played.seconds == pytest.approx(10, abs=0.5)

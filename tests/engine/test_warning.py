"""Time never runs out unannounced: each run of a hand's clock has one warning."""

import asyncio
from dataclasses import replace

import pytest

from game.play.events import Verb
from game.play.rules import Mode
from tests.support.loopback.virtual import in_virtual_time
from tests.support.playing import right
from tests.support.world import World


@pytest.mark.parametrize(
    ("mode", "seconds", "warnings"),
    [
        (Mode.SOLO, 60, [15]),
        (Mode.SOLO, 40, [10]),
        (Mode.SOLO, 20, [5]),
        (Mode.SOLO, 19, []),
        (Mode.RACE, 120, [15]),
        (Mode.DAILY, 300, [15]),
        (Mode.PRACTICE, 600, []),
        (Mode.CHALLENGE, 300, []),
    ],
)
@in_virtual_time
async def test_a_deadline_is_warned_of_at_15_seconds_or_a_quarter_of_its_clock(mode, seconds, warnings):
    world = World()
    active = await world.open(mode, seconds)
    deadline = active.clock.deadline
    await asyncio.sleep(seconds)
    assert world.warnings == [(pytest.approx(deadline - left), left) for left in warnings]


@in_virtual_time
async def test_a_clock_that_the_score_has_shortened_is_warned_of_later():
    world = World()
    active = await world.open(Mode.SOLO)
    active.match = replace(active.match, tallies=(replace(active.match.tallies[0], score=40),))
    await world.move(active, Verb.ANSWER, right(active.match.ranks))
    await asyncio.sleep(29)
    assert active.match.rules.seconds_at(active.match.score) == 29
    assert active.clock.warned == 7


@in_virtual_time
async def test_a_hand_that_is_answered_in_time_has_no_warning():
    world = World()
    active = await world.open(Mode.SOLO)
    await asyncio.sleep(44)
    await world.move(active, Verb.ANSWER, right(active.match.ranks))
    await asyncio.sleep(44)
    assert world.warnings == []


@in_virtual_time
async def test_the_warning_follows_an_extended_deadline_and_is_not_repeated():
    world = World()
    active = await world.open(Mode.SOLO)
    deadline = active.clock.deadline
    active.clock.extend(deadline + 5)
    await asyncio.sleep(52)
    active.clock.extend(deadline + 10)
    await asyncio.sleep(15)
    assert world.warnings == [(pytest.approx(deadline - 10), 15)]
    assert active.clock.warned == 15


@pytest.mark.parametrize("event", ["answer", "doubt"])
@in_virtual_time
async def test_a_new_hand_or_a_fresh_clock_is_warned_of_afresh(event):
    world = World()
    active = await world.open(Mode.SOLO)
    await asyncio.sleep(50)
    world.happen(active, event)
    await asyncio.sleep(10)
    assert active.clock.warned is None
    await asyncio.sleep(45)
    assert [left for _, left in world.warnings] == [15, 15]


@pytest.mark.parametrize(("slept", "warnings"), [(10, [5]), (20, [])])
@in_virtual_time
async def test_a_late_warning_promises_no_more_time_than_is_left(slept, warnings):
    world = World()
    await world.open(Mode.SOLO)
    world.slept = slept
    await asyncio.sleep(50)
    assert [left for _, left in world.warnings] == warnings

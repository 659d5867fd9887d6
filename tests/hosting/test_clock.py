"""Whatever happens, and in whatever order, an open hand has a way to end."""

import asyncio
from contextlib import suppress
from unittest.mock import AsyncMock, patch

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.hosting.clock import Uncapped
from bot.hosting.summary import Summary
from bot.hosting.timekeeper import ABANDONED_SECONDS
from bot.storage.database import StorageError
from game.play.rules import Clock, Mode
from tests.support.loopback.virtual import in_virtual_time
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
        table = world.host.seats.find(9, ANN.id)
        assume(table)
        for event, seconds in events:
            world.happen(table, event)
            await asyncio.sleep(seconds)
        world.faults.clear()
        if any(event == "drop" for event, _ in events):
            world.happen(table, "reconnect")
        await asyncio.sleep(2 * ABANDONED_SECONDS)
        if table.match.rules.clock is Clock.CAP and not table.match.over:
            assert table.clock.state == Uncapped()
            await world.host.stop([table], world.host.now())
        assert table.match.over
        assert table.clock.replies_owed == 0
        assert list(world.host.seats) == []
        await world.host.close()

    with patch("bot.hosting.host.summarise", AsyncMock(return_value=Summary())):
        play()

"""Whatever happens, and in whatever order, an open hand has a way to end."""

import asyncio
from contextlib import suppress
from random import Random
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock, patch

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.hosting.clock import Uncapped
from bot.hosting.host import Host
from bot.hosting.seats import Seats
from bot.hosting.summary import Summary
from bot.hosting.timekeeper import ABANDONED_SECONDS
from bot.storage.database import StorageError
from bot.storage.place import Place
from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.rules import Clock, Mode, rules_for
from game.play.state import Player
from game.refusal import RefusalError
from tests.support.loopback.virtual import in_virtual_time
from tests.support.playing import right

ANN = Player(1, "Ann")
FAULTS = ["deaf", "slow posts", "posts raise", "catching up raises", "disk full", "saving raises", "out of reach"]
EVENTS = [*FAULTS, "answer", "hint", "late answer", "show", "tap", "failed tap", "drop", "reconnect", "doubt"]


class BugError(Exception):
    pass


class World:
    """A presenter and a store, either of which can be made to fail."""

    def __init__(self):
        self.faults, self.now = set(), asyncio.get_running_loop().time
        store = SimpleNamespace(
            matches=SimpleNamespace(save=self.save), toplist=Mock(), hands=AsyncMock(**{"skill.return_value": None})
        )
        self.host = Host(store, Seats(), self, self.now, Random(24))

    async def save(self, *_):
        await asyncio.sleep(0.01)
        if "disk full" in self.faults:
            raise StorageError("disk_full", path="", reason="full")
        if "saving raises" in self.faults:
            raise BugError

    async def announce(self, news):
        await asyncio.sleep(40 if "slow posts" in self.faults else 0.1)
        if "posts raise" in self.faults:
            raise BugError
        return None if news.match.rules.private and "out of reach" in self.faults else self.now()

    async def catch_up(self, table):
        await asyncio.sleep(0.5)
        if "catching up raises" in self.faults:
            raise BugError
        return "deaf" not in self.faults

    async def move(self, table, verb, text="", late_by=0):
        await asyncio.sleep(late_by)
        with suppress(RefusalError, BugError):
            await self.host.act(table, Action(verb, ANN, self.now(), text=text))

    def happen(self, table, event):
        keeper, spawn = self.host.timekeeper, self.host.tasks.spawn
        match event:
            case "answer":
                spawn(self.move(table, Verb.ANSWER, right(table.match.ranks)))
            case "late answer":
                late_by = (table.clock.cutoff or 0) + 0.1 - self.now()
                spawn(self.move(table, Verb.ANSWER, right(table.match.ranks), late_by))
            case "hint" | "show":
                spawn(self.move(table, Verb(event)))
            case "tap" | "failed tap":
                spawn(keeper.hold_timeouts([table], self.now(), asyncio.sleep(2, event == "tap")))
            case "drop":
                table.clock.pause(self.now())
            case "reconnect":
                spawn(keeper.resume([table]))
            case "doubt":
                table.clock.doubt()
            case fault:
                self.faults ^= {fault}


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
            await world.host.open(rules_for(mode, Deck()), Place(1, 9, "Club", "en", True), ANN)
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
            await world.host.stop([table])
        assert table.match.over
        assert table.clock.replies_owed == 0
        assert list(world.host.seats) == []
        await world.host.close()

    with patch("bot.hosting.host.summarise", AsyncMock(return_value=Summary())):
        play()

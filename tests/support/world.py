"""The host alone, in virtual time, with a presenter and a store that can be made to fail."""

import asyncio
from contextlib import suppress
from random import Random
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

from bot.engine.engine import Engine
from bot.engine.registry import GameRegistry
from bot.place import Place
from bot.storage.database import StorageError
from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.rules import rules_for
from game.play.state import Player
from game.refusal import RefusalError
from tests.support.playing import right

ANN = Player(1, "Ann")
FAULTS = ["deaf", "slow posts", "posts raise", "catching up raises", "disk full", "saving raises", "out of reach"]
EVENTS = [*FAULTS, "answer", "hint", "late answer", "show", "tap", "failed tap", "drop", "reconnect", "doubt"]


class BugError(Exception):
    pass


class World:
    def __init__(self):
        self.faults = set()
        self.slept = 0  # seconds that have passed on the players' clock, but not on the loop's
        self.warnings = []  # the moment of each, and the seconds that it said were left
        store = SimpleNamespace(
            matches=SimpleNamespace(save=self.save), toplist=Mock(), hands=AsyncMock(**{"skill.return_value": None})
        )
        self.engine = Engine(store, GameRegistry(), self, self.now, Random(24))

    def now(self):
        return asyncio.get_running_loop().time() + self.slept

    async def open(self, mode, seconds=60):
        return await self.engine.open(rules_for(mode, Deck(), seconds=seconds), Place(1, 9, "Club", "en", True), ANN)

    def warn(self, _table, seconds):
        self.warnings.append((self.now(), seconds))

    async def save(self, *_):
        await asyncio.sleep(0.01)
        if "disk full" in self.faults:
            raise StorageError("disk_full", path="", reason="full")
        if "saving raises" in self.faults:
            raise BugError

    async def announce(self, update):
        await asyncio.sleep(40 if "slow posts" in self.faults else 0.1)
        if "posts raise" in self.faults:
            raise BugError
        return None if update.match.rules.private and "out of reach" in self.faults else self.now()

    async def catch_up(self, active):
        await asyncio.sleep(0.5)
        if "catching up raises" in self.faults:
            raise BugError
        return "deaf" not in self.faults

    async def move(self, active, verb, text="", late_by=0):
        await asyncio.sleep(late_by)
        with suppress(RefusalError, BugError):
            await self.engine.act(active, Action(verb, ANN, self.now(), text=text))

    def happen(self, active, event):
        keeper, spawn = self.engine.timekeeper, self.engine.tasks.spawn
        match event:
            case "answer":
                spawn(self.move(active, Verb.ANSWER, right(active.match.ranks)))
            case "late answer":
                late_by = (active.clock.cutoff or 0) + 0.1 - self.now()
                spawn(self.move(active, Verb.ANSWER, right(active.match.ranks), late_by))
            case "hint" | "show":
                spawn(self.move(active, Verb(event)))
            case "tap" | "failed tap":
                spawn(keeper.hold_timeouts([active], self.now(), asyncio.sleep(2, event == "tap")))
            case "drop":
                keeper.pause([active], self.now())
            case "reconnect":
                spawn(keeper.resume([active]))
            case "doubt":
                active.clock.suspend()
            case fault:
                self.faults ^= {fault}

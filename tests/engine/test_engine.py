"""The host alone, on a fake stage and a fake clock."""

import asyncio
from random import Random
from types import SimpleNamespace

import pytest

from bot.engine.active_game import UnreachableError
from bot.engine.clock import ARRIVAL_SECONDS, GRACE_SECONDS, RETRY_SECONDS
from bot.engine.engine import BusyError, Engine
from bot.engine.registry import GameRegistry
from bot.engine.timekeeper import ABANDONED_SECONDS
from bot.place import Place
from bot.storage.database import StorageError
from game.play.dealer import Deck
from game.play.events import Action, Ending, Late, Phase, Verb
from game.play.rules import Mode, rules_for
from game.play.state import Player
from tests.support.playing import NOON, right, wrong

ANN, BOB, HERE = Player(1, "Ann"), Player(2, "Bob"), Place(1, 9, "Club #games", "en", True)


class Theatre:
    """A stage whose posts can be held up, and a clock that moves only when told."""

    def __init__(self, store, monkeypatch):
        self.store, self.time, self.told, self.timers = store, NOON, [], []
        self.posting, self.gateway = asyncio.Event(), asyncio.Event()
        self.posting.set()
        self.gateway.set()
        self.reachable = self.connected = True
        loop = SimpleNamespace(call_later=self.call_later)
        monkeypatch.setattr("bot.engine.clock.asyncio", SimpleNamespace(get_running_loop=lambda: loop))
        self.engine = self.new_host()

    def new_host(self):
        return Engine(self.store, GameRegistry(), self, lambda: self.time, Random(24))

    def call_later(self, seconds, ring, *arguments):
        timer = SimpleNamespace(due=self.time + seconds, ring=lambda: ring(*arguments))
        timer.cancel = lambda: setattr(timer, "due", float("inf"))
        self.timers.append(timer)
        return timer

    async def announce(self, update):
        stored = [saved.match.hand.number for saved in await self.store.matches.load(terminal=False)]
        assert update.match.over or update.match.hand.number <= max(stored), "announced before it was committed"
        await self.posting.wait()
        if not self.reachable:
            raise UnreachableError
        self.told.append(update.outcome)
        return self.time

    def warn(self, active, seconds):
        """Warnings have tests of their own."""

    async def catch_up(self, active):
        await self.gateway.wait()
        return self.connected

    async def wait(self, seconds):
        self.time += seconds
        for timer in [timer for timer in self.timers if timer.due <= self.time]:
            timer.cancel()
            timer.ring()
        await self.settle()

    async def settle(self):
        """Until everything that is not held up has happened."""
        for _ in range(8):
            async with self.store.database.transaction():
                await self.store.database.read("SELECT 1")

    async def open(self, mode=Mode.SOLO, player=ANN):
        return await self.engine.open(rules_for(mode, Deck()), HERE, player)

    def act(self, active, text="", verb=Verb.ANSWER, player=ANN):
        return asyncio.create_task(self.engine.act(active, Action(verb, player, self.time, text=text)))


@pytest.fixture
async def theatre(store, monkeypatch):
    theatre = Theatre(store, monkeypatch)
    yield theatre
    await theatre.engine.close()


async def test_the_clock_starts_when_the_hand_appears(theatre):
    active = await theatre.open()
    theatre.posting.clear()
    moved = theatre.act(active, right(active.match.ranks))
    await theatre.wait(100)
    theatre.posting.set()
    await moved
    await theatre.wait(60)
    assert (active.match.lives, active.clock.deadline) == (3, NOON + 160)
    await theatre.wait(GRACE_SECONDS + ARRIVAL_SECONDS)
    assert active.match.lives == 2


async def test_an_action_is_bound_to_the_hand_that_was_open_when_it_arrived(theatre):
    active = await theatre.open()
    answers = [theatre.act(active, wrong(active.match.ranks)), theatre.act(active, "13+13+13+12")]
    _, second = await asyncio.gather(*answers)
    assert (active.match.lives, second.event) == (2, Late(ANN))


async def test_a_timer_that_an_answer_overtook_does_nothing(theatre):
    active = await theatre.open()
    theatre.gateway.clear()
    await theatre.wait(62)
    await theatre.engine.act(active, Action(Verb.ANSWER, ANN, NOON + 61, text=right(active.match.ranks)))
    theatre.gateway.set()
    await theatre.settle()
    assert (active.match.score, active.match.lives, active.match.hand.number) == (1, 3, 2)


async def test_nobody_is_timed_out_while_they_cannot_be_heard(theatre):
    active = await theatre.open()
    theatre.connected = False
    for seconds in (62, RETRY_SECONDS):
        await theatre.wait(seconds)
    theatre.connected = True
    await theatre.wait(RETRY_SECONDS)
    assert (theatre.told[-1].phase, active.match.lives, active.clock.deadline) == (
        Phase.SHOWN_AGAIN,
        3,
        theatre.time + 60,
    )


@pytest.mark.parametrize(("text", "verb"), [("(1+", Verb.ANSWER), ("", Verb.HINT)])
async def test_the_clock_stops_while_a_remark_waits(theatre, text, verb):
    active = await theatre.open()
    await theatre.wait(50)
    theatre.posting.clear()
    remark = theatre.act(active, text, verb)
    await theatre.settle()
    await theatre.wait(30)
    theatre.posting.set()
    await remark
    assert (active.match.lives, active.clock.deadline) == (3, theatre.time + 10)


async def test_a_prompt_remark_leaves_the_clock_alone(theatre):
    active = await theatre.open()
    await theatre.wait(50)
    await theatre.act(active, "(1+")
    assert active.clock.deadline == NOON + 60


async def test_a_failed_commit_changes_nothing_and_stops_the_clock(theatre, monkeypatch):
    active = await theatre.open()

    async def fail(*_):
        raise StorageError("disk_full", path="", reason="full")

    monkeypatch.setattr(theatre.store.matches, "save", fail)
    with pytest.raises(StorageError):
        await theatre.act(active, wrong(active.match.ranks))
    assert (active.match.lives, active.clock.deadline, len(theatre.told)) == (3, None, 1)


@pytest.mark.parametrize(("sent_after", "moves_on", "deadline"), [(61, False, None), (61.1, False, 60), (1, True, 70)])
async def test_a_failed_response_stops_only_a_clock_that_it_was_in_time_for(theatre, sent_after, moves_on, deadline):
    async def fail():
        if moves_on:
            await theatre.wait(10)
            await theatre.act(active, right(active.match.ranks))
        return False

    active = await theatre.open()
    await theatre.engine.timekeeper.hold_timeouts([active], NOON + sent_after, fail())
    assert active.clock.deadline == (deadline and NOON + deadline)


async def test_the_time_after_a_failed_response_is_taken_off_a_challenges_hand(theatre):
    active = await theatre.open(Mode.CHALLENGE)
    await theatre.wait(10)
    await theatre.engine.timekeeper.hold_timeouts([active], theatre.time, asyncio.sleep(0, False))
    await theatre.wait(5)
    await theatre.act(active, right(active.match.ranks))
    assert active.match.tally(ANN).spent == 10


async def test_a_game_that_can_no_longer_be_shown_is_closed_with_no_miss(theatre):
    active = await theatre.open()
    await theatre.act(active, right(active.match.ranks))
    theatre.reachable = False
    await theatre.wait(62)
    await theatre.settle()
    assert await theatre.store.database.read("SELECT score, misses FROM results") == [(1, 0)]
    assert list(theatre.engine.registry) == []


@pytest.mark.parametrize("shown_again", [True, False])
async def test_a_restart_keeps_what_was_seen_and_its_time_is_no_record(theatre, shown_again):
    active = await theatre.open()
    await theatre.wait(9)
    await theatre.act(active, right(active.match.ranks))
    await theatre.wait(50)
    await theatre.store.uptime.note(theatre.time)
    await theatre.engine.close()
    await theatre.wait(500)
    theatre.engine = theatre.new_host()
    await theatre.engine.load()
    if shown_again:
        await theatre.engine.timekeeper.resume(theatre.engine.registry)
    (resumed,) = theatre.engine.registry
    assert resumed.match.seen.bit_count() == 2
    await theatre.wait(1)
    await theatre.act(resumed, right(resumed.match.ranks))
    assert resumed.match.tallies[0].times == (9,)
    assert await theatre.store.database.read("SELECT seconds, timed FROM hands") == [(9, 1), (50 + shown_again, 0)]


async def test_a_match_long_abandoned_is_closed_but_a_challenge_waits(theatre):
    await theatre.open()
    attempt = await theatre.open(Mode.CHALLENGE, BOB)
    for active in theatre.engine.registry:
        active.clock.pause(theatre.time)
    await theatre.wait(ABANDONED_SECONDS + 301)
    await theatre.engine.timekeeper.resume(theatre.engine.registry)
    assert (theatre.told[-1].ending, list(theatre.engine.registry)) == (Ending.CLOSED, [attempt])


async def test_a_seat_holds_one_game_and_a_shared_one_may_be_left(theatre):
    race = await theatre.open(Mode.RACE)
    own = await theatre.open()
    for mode, player, other in ((Mode.PRACTICE, ANN, own), (Mode.HUNT, BOB, race)):
        with pytest.raises(BusyError) as busy:
            await theatre.open(mode, player)
        assert busy.value.game is other
    assert [theatre.engine.registry.find(HERE.channel, player.id) for player in (ANN, BOB)] == [own, race]

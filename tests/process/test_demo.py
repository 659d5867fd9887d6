"""`twentyfour demo`, in a real browser, and the simulated Discord under it."""

import asyncio
import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest
import simcord
from playwright.async_api import expect

from bot.demo import simulator
from bot.transport.clock import time_of
from game import solve
from tests.support.club import Club, new_client
from tests.support.harness import ROOT, Session, command
from tests.support.playing import hand_in, keys_for, right
from tests.support.visitor import PATIENCE, visiting

OURS = Path(simulator.__file__).parent
SIMCORDS = Path(simcord.__file__).parent
# By how many pixels a message's keys move when it gains a line, before the next frame can put them back.
JUMP_ON_GROWING = """async (message) => {
    const height = () => message.querySelector(".component-button").getBoundingClientRect().y;
    const before = height();
    message.prepend("a new line");
    await Promise.resolve();
    return Math.abs(height() - before);
}"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no Chromium on the PATH")
async def test_a_visitor_plays_in_the_browser_and_nothing_is_left(tmp_path):
    folder, scratch = tmp_path / "working", tmp_path / "temporary"
    folder.mkdir()
    scratch.mkdir()
    with Session(folder, terminal=True, BROWSER="echo browsing %s now", TMPDIR=str(scratch)) as demo:
        demo.expect("type demo")
        demo.type("demo\n")
        printed = demo.expect(" now")
        database, toplist = map(Path, re.findall(rf"{re.escape(str(scratch))}\S+", printed))
        async with visiting(printed.partition("browsing")[2]) as ann:
            await ann.sees("Press Play")
            await ann.types("!play")
            await ann.types(right(hand_in(await ann.sees("Score 0"))))
            hand = hand_in(await ann.sees("Score 1"))
            countdown = ann.last.locator(".discord-timestamp")
            await expect(countdown).not_to_have_text(await countdown.inner_text(), timeout=PATIENCE)
            await ann.presses("Keypad")
            await ann.sees("Undo")
            await ann.has_one_slow_tap()
            for key in keys_for(hand, solve(hand)[0]):
                await ann.taps(key)
            await ann.sees("Score 2")
            assert await ann.last.evaluate(JUMP_ON_GROWING) <= 1
            await ann.types("!stop")
            await ann.sees("Score 2 🏆")
            added = demo.expect("\t1\r\n").partition("Added to TopList.txt: ")[2]
            assert added.splitlines() == toplist.read_text("utf-8").splitlines()
            assert "\tAnn\t2\t" in added
            assert database.exists()

            await ann.types("!challenge @bob")
            await ann.sees("@Bob")
            await ann.page.reload()
            await ann.sees("@Bob")
            await ann.becomes("Teacher")
            await ann.sees("@Bob")
            await ann.types("!challenge 3 @class")
            await ann.sees("@Class")
            await ann.types("!top")
            await ann.sees("2 · Ann")
            await ann.types("!settings seconds 1")
            await ann.sees("Seconds: 1")
            await ann.types("!play")
            await ann.sees("Time's up")
            assert await ann.messages.count() == simulator.MESSAGES_SHOWN
        demo.process.send_signal(signal.SIGINT)
        assert await asyncio.to_thread(demo.process.wait, 20) == 0
    assert [*folder.iterdir(), *scratch.iterdir()] == []


@pytest.fixture
async def club(store):
    async with simulator.real_time_discord(new_client(store)) as env:
        yield Club(env, store, None)


async def test_no_timer_or_wait_of_the_bots_delays_an_action(club):
    async def hold(lock):
        async with lock:
            await asyncio.sleep(4)

    async def wait_and_respond(interaction):
        lock = asyncio.Lock()
        nearly_due = asyncio.sleep(4), asyncio.wait_for(asyncio.Event().wait(), 4), hold(lock), hold(lock)
        waits.extend(map(asyncio.create_task, (*nearly_due, asyncio.Queue().get())))
        await respond(interaction)

    waits, respond = [], club.env.bot.on_interaction
    club.env.bot.on_interaction = wait_and_respond
    started = await club.ann.slash(club.channel, "play")
    tapped = await club.ann.click(started.response.message, label="Hint")
    await club.bob.send(club.channel, "hello")
    assert tapped.acknowledged
    assert [wait.done() for wait in waits] == [False] * 10
    for wait in waits:
        wait.cancel()


async def test_a_snowflake_holds_the_real_time(club):
    await asyncio.sleep(0.05)  # a clock that moved only when it was told to would now be behind
    before = time.time()
    sent = await club.ann.send(club.channel, "hello")
    assert before - 0.001 <= time_of(sent.id) <= time.time()


def test_simcord_still_has_each_private_name_that_the_demo_uses():
    theirs = "".join(path.read_text("utf-8") for path in SIMCORDS.rglob("*.py"))
    names = set(re.findall(r"\b_[a-zA-Z]\w+", (OURS / "simulator.py").read_text("utf-8")))
    assert "_settle_internal" in names
    assert names - set(re.findall(r"\w+", theirs)) == set()


def test_simcords_page_still_has_all_that_the_demo_changes():
    static = SIMCORDS / "preview" / "static"
    for route, (text, _) in simulator.REPLACED_TEXT.items():
        assert (static / route[1:]).read_text("utf-8").count(text) == 1, route
    theirs = "".join(path.read_text("utf-8") for path in static.glob("*.*"))
    for route, added in simulator.ADDED_FILES.items():
        selectors = re.findall(r"(?:[.#]|--)([a-z]+(?:-[a-z]+)+)", (OURS / added).read_text("utf-8"))
        assert selectors and (static / route[1:]).exists()
        assert [name for name in selectors if name not in theirs] == []


def test_without_its_extra_the_demo_says_what_to_install(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['linkify_it'] = None")
    done = command(tmp_path, "demo", PYTHONPATH=os.pathsep.join([str(ROOT), str(tmp_path)]))
    assert done.returncode == 1
    assert 'pip install -e ".[demo]"' in done.stderr

"""`twentyfour demo`, in a real browser."""

import asyncio
import os
import re
import shutil
import signal
import time

import pytest
from playwright.async_api import expect

from bot.chat.demo.simulator import real_time_discord
from bot.chat.wire.clock import time_of
from bot.display.solutions import SIGNS
from game import solve
from tests.chat.conftest import Club, new_client
from tests.playing import hand_in, keys_for, right
from tests.process.harness import ROOT, Session, command
from tests.screenshot import browsing

PATIENCE = 30_000  # milliseconds


class Visitor:
    def __init__(self, page):
        self.page = page
        self.last = page.locator(".channel-message").last

    async def sees(self, text):
        await expect(self.last).to_contain_text(text, timeout=PATIENCE)
        await self.page.wait_for_function("() => window.simcordPreview.ready")
        return await self.last.inner_text()

    async def types(self, text):
        await self.page.locator("#channel-composer-input").fill(text)
        await self.page.locator("#send-message").click()

    async def presses(self, label):
        await self.last.get_by_role("button", name=label, exact=True).click()

    async def taps(self, key):
        """A sign, or the place of a number in the keypad's first row."""
        before = await self.last.inner_text()
        if key in SIGNS:
            await self.presses(SIGNS[key])
        else:
            await self.last.get_by_role("button", name=re.compile(r"^-?[\d/]+$")).nth(int(key)).click()
        await expect(self.last).not_to_have_text(before, use_inner_text=True, timeout=PATIENCE)

    async def becomes(self, name):
        await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.page.wait_for_function("() => window.simcordPreview.ready")


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no Chromium on the PATH")
async def test_a_visitor_plays_in_the_browser_and_nothing_is_left(tmp_path):
    folder, scratch = tmp_path / "working", tmp_path / "temporary"
    folder.mkdir()
    scratch.mkdir()
    with Session(folder, terminal=True, BROWSER="echo browsing %s now", TMPDIR=str(scratch)) as demo:
        demo.expect("type demo")
        demo.type("demo\n")
        address = re.search(r"browsing (http://127\.0\.0\.1:\S+)", demo.expect(" now"))[1]
        async with browsing(address) as page:
            ann = Visitor(page)
            await ann.sees("Press Play")
            await ann.types("!play")
            await ann.types(right(hand_in(await ann.sees("Score: 0"))))
            hand = hand_in(await ann.sees("Score: 1"))
            await ann.presses("Keypad")
            await ann.sees("Undo")
            for key in keys_for(hand, solve(hand)[0]):
                await ann.taps(key)
            await ann.sees("Score: 2")
            await ann.types("!stop")
            await ann.sees("Final score: 2")
            await ann.types("!top")
            await ann.sees("Ann · 2")

            await ann.types("!challenge @bob")
            await ann.sees("@Bob")
            await ann.becomes("Teacher")
            await ann.types("!settings seconds 1")
            await ann.sees("Seconds: 1")
            await ann.types("!play")
            await ann.sees("Time's up")
        demo.process.send_signal(signal.SIGINT)
        assert await asyncio.to_thread(demo.process.wait, 20) == 0
    assert [*folder.iterdir(), *scratch.iterdir()] == []


@pytest.fixture
async def club(store):
    async with real_time_discord(new_client(store)) as env:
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


def test_without_its_extra_the_demo_says_what_to_install(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['linkify_it'] = None")
    done = command(tmp_path, "demo", PYTHONPATH=os.pathsep.join([str(ROOT), str(tmp_path)]))
    assert (done.returncode, 'pip install -e ".[demo]"' in done.stderr) == (1, True)

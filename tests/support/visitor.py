"""Someone who plays the demo in a real browser, at a phone's size."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

from playwright.async_api import expect

from bot.display.solutions import SIGNS
from tests.support.screenshot import PHONE, browsing

PATIENCE = 30_000  # milliseconds
# The newest message's text and its buttons' colours, less its timestamps, which change by themselves.
NEWEST = """(() => {
    const copy = document.querySelector(".channel-message:last-child").cloneNode(true);
    copy.querySelectorAll("time").forEach((time) => time.remove());
    return copy.textContent + [...copy.querySelectorAll(".component-button")].map((button) => button.className);
})()"""


@asynccontextmanager
async def visiting(printed):
    """Open the address that the demo printed."""
    async with browsing(re.search(r"http://127\.0\.0\.1:\S+", printed)[0], viewport=PHONE) as page:
        yield Visitor(page)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator(".channel-message")
        self.last = self.messages.last

    async def sees(self, text):
        """The text of the newest message, once it holds this and all of it is in view."""
        await expect(self.last).to_contain_text(text, timeout=PATIENCE)
        await self.page.wait_for_function("() => window.simcordPreview.ready")
        await expect(self.last).to_be_in_viewport(ratio=0.99, timeout=PATIENCE)
        return await self.last.inner_text()

    async def types(self, text):
        await self.page.locator("#channel-composer-input").fill(text)
        await self.page.locator("#send-message").click()
        await expect(self.page.locator("#channel-composer-input")).to_be_empty(timeout=PATIENCE)

    async def presses(self, label):
        await self.last.get_by_role("button", name=label, exact=True).click()

    async def taps(self, key):
        """Tap a sign, or a number by its place among those left. Gives the seconds until the page had redrawn it.

        Like a finger, it neither scrolls nor waits for the page, so a key that is out of view or dropped fails.
        """
        if key in SIGNS:
            button = self.last.get_by_role("button", name=SIGNS[key], exact=True)
        else:
            button = self.last.locator(".component-button:enabled").nth(int(key))
        before, box = await self.page.evaluate(NEWEST), await button.bounding_box()
        tapped = time.perf_counter()
        await self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await self.page.wait_for_function(f"(before) => {NEWEST} !== before", arg=before, timeout=PATIENCE)
        return time.perf_counter() - tapped

    async def has_one_slow_tap(self):
        """Hold back the answer to the next tap, for longer than the page waits between its looks for news."""

        async def hold_back(route):
            response = await route.fetch()
            await asyncio.sleep(0.5)
            await route.fulfill(response=response)

        await self.page.route("**/api/action", hold_back, times=1)

    async def becomes(self, name):
        await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.page.wait_for_function("() => window.simcordPreview.ready")

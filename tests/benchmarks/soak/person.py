"""What anyone can do with Discord's client: look, type, press, and fill in a form."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from random import Random

from bot.words import LANGUAGES
from tests.benchmarks.soak.reading import buttons, kind_of
from tests.support.playing import hand_in, keys_for

PATIENCE = 3.2  # seconds, after which Discord's client says "This interaction failed"


class Person:
    def __init__(self, world, seed, user, channel):
        self.world, self.fake, self.user, self.channel = world, world.fake, user, channel
        self.rng = Random(f"{seed} {user}")
        self.language = LANGUAGES[user % len(LANGUAGES)]
        self._read = 0

    @property
    def locale(self):
        return "en-US" if self.language == "en" else self.language

    def unread(self):
        """What has appeared since they last looked, but for other people's ephemeral messages."""
        shown = self.world.shown()
        news, self._read = shown[self._read :], len(shown)
        return [each for each in news if not each.message.private or each.reader == self.user]

    async def pause(self, least, most):
        """While Discord itself is down, nobody can do anything."""
        await asyncio.sleep(self.rng.uniform(least, most))
        while self.fake.gateway_down:  # noqa: ASYNC110
            await asyncio.sleep(10)

    async def say(self, text, times=1):
        self.world.did(self.user, self.channel, f"says {text!r}" + " (delivered twice)" * (times > 1))
        return await self.fake.say(self.user, self.channel, text, times)

    async def slash(self, name, /, **options):
        interaction = await self.fake.slash(self.user, self.channel, name, locale=self.locale, **options)
        return await self._wait(f"/{name} {options}", interaction)

    async def press(self, message, button, times=1):
        """Gives the last of these presses, once it has been answered or has failed."""
        self.world.counts["button", kind_of(button["custom_id"])] += 1
        if kind_of(button["custom_id"]) == "key":
            self.world.counts["key", button["custom_id"].rpartition(":")[2]] += 1
        alone = replace(message, body={"components": [{"components": [button]}]})  # two keys may have one label
        what = f"presses {button['custom_id']}"
        for _ in range(times - 1):
            self.world.note_asked(
                self.user, what, await self.fake.press(self.user, alone, button["label"], self.locale)
            )
            await asyncio.sleep(self.rng.uniform(0, 0.15))
        return await self._wait(what, await self.fake.press(self.user, alone, button["label"], self.locale))

    async def submit(self, opened, text, **menus):
        form = opened.response["data"]["custom_id"]
        self.world.counts["button", kind_of(form)] += 1
        interaction = await self.fake.submit(self.user, opened, text, self.locale, **menus)
        return await self._wait(f"submits {form} {text!r} {menus}", interaction)

    async def tap_in(self, keypad_id, hand, until):
        """Tap a solution on a fresh keypad. False if a tap fails, if the hand changes, or if `until` comes first."""
        for key in keys_for(hand.ranks, self.rng.choice(hand.solutions)):
            if not (keypad := self.fake.versions.get(keypad_id)):  # it was replaced by a new one
                return False
            button = next((each for each in buttons(keypad) if each["custom_id"].endswith(f":{key}")), None)
            if button is None or hand_in(keypad.text) != hand.ranks or self.fake.now() > until:
                return False
            if not (await self.press(keypad, button, 2 if self.rng.random() < 0.05 else 1)).response:
                return False
            await asyncio.sleep(self.rng.uniform(0.05, 0.2))
        return True

    async def _wait(self, what, interaction):
        self.world.note_asked(self.user, what, interaction)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                await interaction.responded.wait()
        return interaction


def opened_form(interaction):
    return bool(interaction.response) and interaction.response["type"] == 9

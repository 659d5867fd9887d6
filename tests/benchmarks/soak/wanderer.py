"""Someone who does anything at all, in any order."""

import re
from collections import defaultdict

from bot.words import LANGUAGES
from tests.benchmarks.soak.person import Person, opened_form
from tests.benchmarks.soak.phrases import Phrases
from tests.benchmarks.soak.reading import buttons, hand_shown, kind_of, named_in, parts_for
from tests.benchmarks.soak.world import SERVERS, dm_of
from tests.support.commands import COMMANDS, options_of
from tests.support.loopback.fake_gateway import BOT, MANAGERS

_OFTEN = {"play": 3, "race": 2, "challenge": 5, "duel": 2, "daily": 2, "settings": 3, "practice": 2, "unrank": 3}
_ON_SCREEN = 12  # messages


class Wanderer(Person):
    def __init__(self, world, seed, user, server, neighbours):
        super().__init__(world, seed, user, SERVERS[server][0])
        self._server, self._neighbours = server, neighbours
        self._phrases = Phrases(self.rng, neighbours)
        self._screens = defaultdict(list)  # by channel: the ids of the bot's messages, the latest to change last
        self._hands = {}  # by channel: the hand that they last saw there for themselves, and its message's id
        self._said = []  # the id and the text of each of their messages

    async def wander(self, steps):
        for _ in range(steps):
            await self.pause(0, self.rng.choice((1, 12, 30)))
            self._look()
            deeds = {self._command: 25, self._press: 30, self._edit: 4, self._pin: 2, self._move: 4}
            deeds[self._play] = 45 if self.channel in self._hands else 0
            await self.rng.choices(list(deeds), list(deeds.values()))[0]()

    def _look(self):
        for message, is_edit, _ in self.unread():
            if message.private or not is_edit:
                self._screens[message.channel].append(message.id)
            is_for_all = message.private or not (message.text.startswith("<@") or named_in(message.text))
            for part in [message.text] if is_for_all or self.rng.random() < 0.2 else parts_for(self.user, message.text):
                if hand := hand_shown(part):
                    self._hands[message.channel] = hand, message.id

    async def _type(self, text):
        self._said.append((await self.say(text, 2 if self.rng.random() < 0.08 else 1), text))

    async def _move(self):
        elsewhere = self.rng.choice(list(SERVERS.values()))[0]
        self.channel = self.rng.choice([*SERVERS[self._server] * 3, dm_of(self.user), elsewhere])

    async def _command(self):
        command = self.rng.choices(list(COMMANDS.values()), [_OFTEN.get(name, 1) for name in COMMANDS])[0]
        values = self._phrases.options(command, self.channel)
        if command.name in ("challenge", "duel"):
            self._invite(re.findall(r"\d+", str(values)))
        if self.rng.random() < 0.1:
            self.language = self.rng.choice(LANGUAGES)
        style = self.rng.choice(("typed", "slash"))
        self.world.counts["command", f"{command.name} {style} {self.language}"] += 1
        if style == "typed":
            await self._type(self._prefix() + self._phrases.typed(command, values, self.language))
            return
        for option in options_of(command):
            if option.autocomplete and option.name in values:
                await self.slash(command.name, focused=option.name, **values)
        await self._follow_up(await self.slash(command.name, **values))

    def _prefix(self):
        own = self.world.bot.store.servers[self.world.board_of(self.channel)].prefix
        return self.rng.choices([own, f"<@{BOT}> ", ""], [16, 3, 1])[0]

    def _invite(self, users):
        self.world.invited |= {
            (self.fake.server_of(self.channel), int(user)) for user in users if int(user) in self._neighbours
        }

    async def _play(self):
        hand, message_id = self._hands[self.channel]
        if self.rng.random() < 0.5:
            del self._hands[self.channel]
        message = self.fake.versions.get(message_id)
        if message is None:  # a keypad that a newer one has replaced
            return
        if not message.private:
            text = self._phrases.attempt(hand)
            if self.rng.random() < 0.2:
                await self.slash("answer", answer=text)
            else:
                await self._type(self._prefix() * (self.rng.random() < 0.1) + text)
        elif hand.solutions and self.rng.random() < 0.5:
            await self.tap_in(message_id, hand, self.fake.now() + 60)
        else:
            for _ in range(self.rng.randint(1, 5)):
                await self._press_any([message_id])

    async def _press(self):
        screen = self._screens[self.channel]
        scrolled = self.rng.randrange(len(screen) + 1) if self.rng.random() < 0.15 else len(screen)
        await self._press_any(screen[:scrolled][-_ON_SCREEN:])

    async def _press_any(self, message_ids, depth=0):
        """Kinds of button that the walk has seldom pressed are likelier."""
        messages = [self.fake.versions[each] for each in dict.fromkeys(message_ids) if each in self.fake.versions]
        offered = [(message, button) for message in messages for button in buttons(message)]
        if not offered:
            return
        weights = [1 / (1 + self.world.counts["button", kind_of(button["custom_id"])]) for _, button in offered]
        message, button = self.rng.choices(offered, weights)[0]
        await self._follow_up(await self.press(message, button, 2 if self.rng.random() < 0.1 else 1), depth + 1)

    async def _follow_up(self, interaction, depth=0):
        """Mostly fill in the form that an interaction has opened, and often press a button of its reply."""
        if opened_form(interaction) and self.rng.random() < 0.9:
            await self.pause(0, self.rng.choice((3, 3, 30)))
            interaction = await self._fill_in(interaction)
        if depth < 4 and interaction.message and self.rng.random() < 0.6:
            await self.pause(0.2, 2)
            await self._press_any([int(interaction.message["id"])], depth)

    async def _fill_in(self, opened):
        form, rng = opened.response["data"], self.rng
        field, *menus = (row["component"] for row in form["components"])
        hand = hand_shown(form["title"])
        text = self._phrases.attempt(hand) if hand else self._phrases.form_text(form["custom_id"], self.channel)
        channels = SERVERS.get(self.fake.server_of(self.channel), [self.channel])
        offers = {"user": self._neighbours, "role": [MANAGERS], "channel": channels}
        picks = {menu["custom_id"]: rng.sample(offers[menu["custom_id"]], rng.randint(0, 1)) for menu in menus}
        self._invite(picks.get("user", ()))
        return await self.submit(opened, text[: field.get("max_length", 4000)], **picks)

    async def _edit(self):
        if not self._said:
            return
        message_id, text = self.rng.choice(self._said[-2:] if self.rng.random() < 0.8 else self._said)
        if self.channel in self._hands and self.rng.random() < 0.7:
            text = self._phrases.attempt(self._hands[self.channel][0])
        else:
            text = self.rng.choice((text + " ", text.rpartition(" ")[0] or text, self._prefix() + "play"))
        self.world.did(self.user, self.channel, f"edits {message_id} to {text!r}")
        self.world.edited.append(message_id)
        await self.fake.edit(message_id, text)

    async def _pin(self):
        if self._said:
            message_id, text = self.rng.choice(self._said)
            self.world.did(self.user, self.channel, f"pins {message_id}, which began as {text[:40]!r}")
            await self.fake.pin(message_id)

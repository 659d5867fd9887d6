"""Someone who answers every hand rightly before the deadline that it shows, and so must never lose one."""

import asyncio
from functools import partial

from tests.benchmarks.soak.person import Person, opened_form
from tests.benchmarks.soak.reading import buttons, hand_shown, kind_of, parts_for, says
from tests.benchmarks.soak.world import Harm
from tests.support.loopback.fake_gateway import BOT

_LAST_MOMENT = 1  # second before the deadline shown, which is rounded
_TAPPING_SECONDS = 6
_ENDINGS = (
    "end.solo",
    "end.cut_short",
    "game.timeout",
    "keypad.ended",
    "daily.tomorrow",
    "daily.ready",
    "daily.used",
    "daily.closed",
    "refusal.daily_over",
)


class Careful(Person):
    """They stay in one channel, and play either solo games or the daily puzzle."""

    def __init__(self, world, seed, user, channel, *, daily):
        super().__init__(world, seed, user, channel)
        self._daily = daily
        self._hand = None  # the open one, as they last saw it
        self._message = None  # that shows it
        self._tried = None  # the ranks of the last hand that they began to answer
        self._answered = None  # the last hand for which their answer left without failing
        self._has_only_typed = True  # in this game

    async def play(self):
        """Until the walk is calm, and they have no game open."""
        await self.pause(0, 200 if self._daily else 20)
        begin_at = 0
        while self._look() or not self.world.calm:
            if self._hand and self._hand != self._answered:
                await self._take_turn(self._hand)
            elif self._hand is None and self.fake.now() > begin_at and not self.world.closing:
                await self._begin()
                begin_at = self.fake.now() + (150 if self._daily else 20)
            await self.pause(1, 2)

    def _look(self):
        for message, is_edit, _ in self.unread():
            is_correction = is_edit and not message.private
            if message.channel != self.channel or (is_correction and message.id != self._message):
                continue
            for part in [message.text] if message.private else parts_for(self.user, message.text):
                hand = hand_shown(part) if says("status.daily" if self._daily else "status.solo", part) else None
                if hand and hand.deadline:
                    self._hand, self._message = hand, message.id
                elif hand and self._hand and hand.ranks == self._hand.ranks:  # with a warning for its deadline
                    self._message = message.id
                elif any(says(key, part) for key in _ENDINGS) or self._is_solved_daily(part):
                    self._hand = self._message = None
        if self._hand and self._may_have_been_closed(self._hand):
            self._hand = self._message = None
        return self._hand

    def _is_solved_daily(self, part):
        """The channel's news of one day's puzzle can come after its player has begun the next day's."""
        return self._hand and self._hand.ranks == self._tried and says("daily.solved", part)

    def _may_have_been_closed(self, hand):
        """A bot that is shut out of a channel closes its games, and cannot say so."""
        now = self.fake.now()
        return now > hand.deadline + 120 and self.world.suffered(Harm.SHUT_OUT, hand.deadline - 300, now)

    async def _begin(self):
        self._has_only_typed = not self._daily
        if not self._daily:
            await self.rng.choice((partial(self.slash, "play"), partial(self.say, f"<@{BOT}> play")))()
        elif (offered := await self.slash("daily")).replies and buttons(offered.replies[0]):
            await self.pause(0.2, 2)
            await self.press(offered.replies[0], buttons(offered.replies[0])[0])

    async def _take_turn(self, hand):
        if not self._daily and (self.world.closing or self.rng.random() < 0.1) and self._left(hand) > 5:
            await self.slash("stop")
            await asyncio.sleep(1)
        way = self.rng.choice((self._tap, self._fill_in, self._command, *[self._type] * 2 * (not self._daily)))
        # A game's first interaction can be lost to sudden lag (see docs/architecture.md), so it is sent in good time.
        is_quick = way == self._type or (way == self._command and not self._has_only_typed)
        needs = 0 if is_quick else _TAPPING_SECONDS
        is_last_moment = self.rng.random() < 0.3
        await self._think(
            hand, self._left(hand) - needs if is_last_moment else min(self.rng.uniform(1, 25), self._left(hand) - needs)
        )
        if self._look() != hand:
            return
        self._tried = hand.ranks
        if self._left(hand) < needs - 0.01 or not await way(hand):
            while self._look() == hand and not await self._command(hand):
                await self.pause(0, 2)
        self._answered = hand
        self._has_only_typed &= way == self._type

    def _left(self, hand):
        return hand.deadline - _LAST_MOMENT - self.fake.now()

    async def _think(self, hand, seconds):
        until = self.fake.now() + seconds
        while self._look() == hand and self.fake.now() < until - 0.001:  # noqa: ASYNC110
            await asyncio.sleep(min(until - self.fake.now(), 2))

    def _answer(self, hand):
        self.world.counts["checked", "careful answers"] += 1
        return str(self.rng.choice(hand.solutions))

    async def _type(self, hand):
        await self.say(self._answer(hand))
        return True

    async def _command(self, hand):
        return bool((await self.slash("answer", answer=self._answer(hand))).response)

    async def _fill_in(self, hand):
        opened = await self._press(lambda each: kind_of(each) == "answer" or each.endswith(":type"))
        if not (opened and opened_form(opened)):
            return False
        await asyncio.sleep(self.rng.uniform(0.2, 2))
        return bool((await self.submit(opened, self._answer(hand))).response)

    async def _tap(self, hand):
        if not self.fake.versions[self._message].private:
            await self._press(lambda each: kind_of(each) == "keypad")
            await asyncio.sleep(0.2)
        is_fresh = self._look() == hand and says("keypad.begin", self.fake.versions[self._message].text)
        return is_fresh and await self.tap_in(self._message, hand, hand.deadline - _LAST_MOMENT - 3)

    async def _press(self, is_wanted):
        message = self.fake.versions[self._message]
        button = next((each for each in buttons(message) if is_wanted(each["custom_id"])), None)
        return button and await self.press(message, button)

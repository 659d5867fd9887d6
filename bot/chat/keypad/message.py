"""The keypads that players are looking at, each with the interaction token through which it can be rewritten.

The steps that a keypad shows are its player's working, which the match holds. Nothing here is stored: after a restart
a keypad's next tap brings back the rest, in its button id.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.chat.call import InteractionCall
from bot.chat.keypad.layout import Drawing
from bot.chat.layout import ending_buttons
from bot.chat.wire.clock import loop_time
from bot.chat.wire.post import Draft, Post
from bot.chat.wire.responder import TOKEN_SECONDS, Responder
from bot.display import narration
from bot.hosting.table import News, Table, UnreachableError
from bot.words import Translator
from game.expression import Expression
from game.play.events import Hinted, Late, Phase, Stepped, Undone, Verb
from game.play.keypad import Keypad, keypad_of
from game.working import Steps

_LONGEST_WAIT = 1  # seconds for which a rewrite waits for the one before it


@dataclass(slots=True)
class OpenKeypad:
    """One player's keypad message."""

    table: Table
    player: int
    say: Translator
    responder: Responder
    spawn: Callable[..., object]
    in_place: bool = True  # the responder's button is on the keypad; else its reply is the keypad
    is_in_use: bool = False  # a key has been tapped on the open hand, and no move made in the channel since
    used_at: float = 0  # by the loop's clock
    hand: int = 0  # the number of the hand that `steps`, `told` and `miss` belong to
    steps: Steps = ()  # as they were last drawn
    told: str = ""  # the latest verdict, which stays until the player makes or undoes a step
    miss: Expression | None = None  # the latest sum that missed the target, which stays as long
    ending: Post | None = None  # kept, so that a double tap cannot wipe it out
    _last_rewrite: asyncio.Event | None = None  # set when it has been answered
    _rewrites_sent: int = 0

    def note_tap(self, miss: Expression | None) -> None:
        self._follow_working()
        self.is_in_use = True
        if miss:
            self.told, self.miss = "", miss

    async def redraw(self, notice: str = "", confirming: Verb | None = None) -> None:
        """Show the open hand, or how the game ended. Raises UnreachableError."""
        if self.table.match.over:
            await self._show(self.ending or Post(self.say("refusal.game_over")))
        else:
            await self._show(self._drawing(notice, confirming).post(self.table.clock.deadline))

    async def refresh(self) -> None:
        """Redraw unasked, if it can still be reached."""
        await until_shown(self.table)
        with suppress(UnreachableError):
            await self.redraw()

    async def tell(self, news: News, preface: str = "") -> float:
        """Show what has happened, and give the moment at which it appeared. Raises UnreachableError."""
        event, phase = news.outcome.event, news.outcome.phase
        lines = [preface, narration.tell(self.say, news) if event or news.match.over else ""]
        text = "\n".join(filter(None, lines))
        if phase is Phase.OVER:
            return await self.end(news, text)
        if news.match.over:
            if self.ending and news.outcome.played:  # a latecomer to the last hand
                self.ending = replace(self.ending, text=f"{self.ending.text}\n{text}")
            return await self._show(self.ending or Post(text))
        self._follow_working()
        # Hints and steps are drawn from the hand, and a late tap must not push out the verdict that it came after.
        if not (isinstance(event, Hinted | Stepped | Undone) or (isinstance(event, Late) and self.told)):
            self.told = text
        drawing = self._drawing()
        if news.written_deadline:  # the channel has been shown this hand, and its clock runs from then
            return await self._show(drawing.post(news.written_deadline))
        return await self._show(lambda at: drawing.post(news.write_deadline(at)))

    async def end(self, news: News, text: str) -> float:
        """Put this text in the place of the keys, for good. Raises UnreachableError."""
        self.ending = Post(text, ending_buttons(self.say, news, on_keypad=True))
        return await self._show(self.ending)

    @property
    def is_behind(self) -> bool:
        """Whether its player has made or undone a step in some other way."""
        return self.steps != self._state.steps

    @property
    def _state(self) -> Keypad:
        return keypad_of(self.table.match.hand, self.player)

    def _follow_working(self) -> None:
        hand = self.table.match.hand
        if self.hand != hand.number:
            self.hand, self.is_in_use, self.told, self.miss = hand.number, False, "", None
        if self.is_behind:
            self.steps, self.told, self.miss = self._state.steps, "", None

    def _drawing(self, notice: str = "", confirming: Verb | None = None) -> Drawing:
        self._follow_working()
        table = self.table
        return Drawing(self.say, table, table.match, self.player, self._state, self.told, self.miss, notice, confirming)

    async def _show(self, draft: Draft) -> float:
        """Rewrites leave in order. One that is stuck does not hold up a tap, so it is drawn over when it lands."""
        responder, in_place = self.responder, self.in_place
        earlier, answered = self._last_rewrite, asyncio.Event()
        self._last_rewrite = answered
        if earlier and not earlier.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT):
                    await earlier.wait()
        self._rewrites_sent += 1
        number = self._rewrites_sent
        try:
            return await responder.show_privately(draft, in_place=in_place)
        finally:
            answered.set()
            if self._rewrites_sent > number:
                self.spawn(self.refresh())


class Keypads:
    def __init__(self, spawn: Callable[..., object]) -> None:
        """`spawn` runs a coroutine in the background."""
        self._spawn = spawn
        self._tables: OrderedDict[str, dict[int, OpenKeypad]] = OrderedDict()  # the least recently used first

    def at(self, table: Table) -> dict[int, OpenKeypad]:
        """By player."""
        return self._tables.get(table.id, {})

    def of(self, table: Table, call: InteractionCall) -> OpenKeypad:
        """The caller's keypad at a table."""
        keypads, player = self._tables.setdefault(table.id, {}), call.player.id
        if player not in keypads:
            keypads[player] = OpenKeypad(table, player, call.say_at(table), call.responder, self._spawn)
        keypads[player].used_at = loop_time()
        self._tables.move_to_end(table.id)
        self._drop_expired()
        return keypads[player]

    def use(self, table: Table, call: InteractionCall, *, in_place: bool) -> OpenKeypad:
        """The caller's keypad, from now on reached through this call. A new message replaces the old one."""
        keypad = self.of(table, call)
        if not in_place and keypad.responder is not call.responder:
            self._spawn(keypad.responder.dismiss())
        keypad.say, keypad.responder, keypad.in_place = call.say_at(table), call.responder, in_place
        return keypad

    def _drop_expired(self) -> None:
        expired = loop_time() - TOKEN_SECONDS
        while all(keypad.used_at < expired for keypad in next(iter(self._tables.values())).values()):
            self._tables.popitem(last=False)


async def until_shown(table: Table) -> None:
    """A new hand may still be waiting for its post, and nobody is to see it sooner than the channel does."""
    if table.match.hand.shown_at is None:
        async with table.turn:
            pass

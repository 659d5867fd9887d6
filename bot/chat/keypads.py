"""The keypads that players are looking at, each with the interaction token through which it can be rewritten.

Nothing here is stored. After a restart a keypad's next tap brings back all that matters, in its button id.
"""

from collections import OrderedDict
from dataclasses import dataclass, replace

from bot.chat.keypad_layout import keypad_post
from bot.chat.layout import ending_buttons
from bot.chat.wire.clock import loop_time
from bot.chat.wire.post import Draft, Post
from bot.chat.wire.responder import Responder
from bot.display import narration
from bot.hosting.table import News, Table
from bot.words import Translator
from game.play.events import Hinted, Late, Phase, Rejected, Stepped
from game.play.keypad import Keypad, keypad_after
from game.play.state import Hand

_TOKEN_SECONDS = 15 * 60
_REDRAW_SECONDS = 1


@dataclass(slots=True)
class OpenKeypad:
    """One player's keypad message."""

    table: Table
    player: int
    say: Translator
    responder: Responder
    is_posted: bool = False  # if not, the first thing that it shows is a new ephemeral message
    is_in_use: bool = True  # false once its player has moved in the channel, after which it only follows the game
    used_at: float = 0  # by the loop's clock
    hand: int = 0  # the number of the hand that `state` and `told` belong to
    state: Keypad = Keypad(())  # noqa: RUF009 (it is immutable)
    told: str = ""  # the latest verdict, which stays until the player makes or undoes a step
    ending: Post | None = None  # kept, so that a double tap cannot wipe it out

    def go_to(self, hand: Hand, state: Keypad | None = None) -> None:
        """Take the state that a tap has led to, or with None the hand's first state."""
        state = state or keypad_after(hand.order)
        if (hand.number, len(state.steps)) != (self.hand, len(self.state.steps)):
            self.told = ""
        self.hand, self.state = hand.number, state

    def state_for(self, hand: Hand, taps: str) -> Keypad:
        """The state that a tap starts from: that of its button's id, unless a redraw was still on its way."""
        drawn = keypad_after(hand.order, taps)
        is_overtaken = loop_time() - self.used_at < _REDRAW_SECONDS and self.hand == hand.number
        return self.state if is_overtaken and self.state.step_taps == drawn.step_taps else drawn

    async def redraw(self, notice: str = "") -> None:
        """Show the open hand. Raises UnreachableError."""
        await self._show(self.ending or self._post(self.table.clock.deadline, notice))

    async def tell(self, news: News, preface: str = "", posted_at: float | None = None) -> float:
        """Show what has happened, and give the moment at which it appeared. Raises UnreachableError.

        `posted_at` is when the channel was shown the same hand, if its clock runs from then.
        """
        event, phase = news.outcome.event, news.outcome.phase
        lines = [preface, narration.tell(self.say, news) if event or news.match.over else ""]
        if phase is Phase.NEW_HAND:
            lines += narration.notes(self.say, news.match)
        text = "\n".join(filter(None, lines))
        if phase is Phase.OVER:
            self.ending = Post(text, ending_buttons(self.say, news, on_keypad=True))
        elif self.ending and news.outcome.played:  # a latecomer to the last hand
            self.ending = replace(self.ending, text=f"{self.ending.text}\n{text}")
        if news.match.over:
            return await self._show(self.ending or Post(text))
        if self.hand != news.match.hand.number or not isinstance(event, Hinted | Late | Rejected | Stepped | None):
            self.go_to(news.match.hand)
        # Hints are drawn from the hand itself, and a late tap must not push out the verdict that it came after.
        if not (isinstance(event, Hinted) or (isinstance(event, Late) and self.told)):
            self.told = text
        return await self._show(lambda at: self._post(news.deadline(posted_at or at)))

    def _post(self, deadline: float | None, notice: str = "") -> Post:
        hand = self.table.match.hand
        if self.hand != hand.number:
            self.go_to(hand)
        return keypad_post(self.say, self.table, self.player, self.state, deadline, self.told, notice)

    async def _show(self, draft: Draft) -> float:
        if self.is_posted:
            return await self.responder.rewrite(draft)
        self.is_posted = True
        return (await self.responder.reply(draft, ephemeral=True)).shown_at


class Keypads:
    def __init__(self) -> None:
        self._tables: OrderedDict[str, dict[int, OpenKeypad]] = OrderedDict()  # the least recently used first

    def at(self, table_id: str) -> dict[int, OpenKeypad]:
        """By player."""
        return self._tables.get(table_id, {})

    def use(self, table: Table, player: int, say: Translator, responder: Responder, *, is_posted: bool) -> OpenKeypad:
        """The player's keypad at a table, which is from now on reached through this interaction."""
        keypads = self._tables.setdefault(table.id, {})
        if player not in keypads:
            keypads[player] = OpenKeypad(table, player, say, responder)
        keypad = keypads[player]
        keypad.say, keypad.responder, keypad.is_posted, keypad.used_at = say, responder, is_posted, loop_time()
        keypad.is_in_use = True
        self._tables.move_to_end(table.id)
        self._drop_expired()
        return keypad

    def _drop_expired(self) -> None:
        expired = loop_time() - _TOKEN_SECONDS
        while all(keypad.used_at < expired for keypad in next(iter(self._tables.values())).values()):
            self._tables.popitem(last=False)

"""What each of a keypad's buttons does. A tap only redraws its message, unless it finishes the answer or is a move."""

from contextlib import suppress

import discord

from bot.chat.app import App
from bot.chat.buttons import KEY, MINE, MOVES, OPEN_KEYPAD, TYPED_ON_KEYPAD
from bot.chat.call import InteractionCall
from bot.chat.clicks import Press
from bot.chat.keypad.layout import NO_SOLUTION, SURE, TYPE
from bot.chat.keypad.message import OpenKeypad, until_shown
from bot.chat.topics.moves import (
    act,
    find_table,
    open_modal,
    play,
    question_before,
    submit_modal,
    why_over,
)
from bot.chat.wire.post import Post
from bot.hosting.table import Table
from game.expression import Expression
from game.play.events import Action, Tapped, Verb
from game.play.keypad import keypad_after
from game.refusal import RefusalError


class KeypadCall(InteractionCall):
    is_on_keypad = True

    def __init__(self, app: App, interaction: discord.Interaction, press: Press) -> None:
        super().__init__(app, interaction)
        self.is_key = press.click in (KEY, TYPED_ON_KEYPAD)
        self.keypad_table: Table | None = None  # whose hand the keys are for, unless it ended some time ago
        if self.is_key:
            with suppress(RefusalError):
                self.keypad_table = find_table(self, press.arguments["table_id"])

    def keypad_at(self, table: Table, *, in_place: bool = True) -> OpenKeypad:
        return self.app.presenter.keypads.use(table, self.player.id, self.responder, in_place=in_place)

    async def redraw(self, table: Table, notice: str = "", confirming: Verb | None = None) -> None:
        await until_shown(table)
        await self.keypad_at(table).redraw(notice, confirming)

    async def explain(self, text: str) -> None:
        """On a keypad the text is a notice above the keys or, if its game is gone, takes their place."""
        if self.keypad_table:
            await self.redraw(self.keypad_table, text)
        elif self.is_key:
            await self.responder.show_privately(Post(text), in_place=True)
        else:
            await super().explain(text)


async def _open(call: KeypadCall, table_id: str, _hand: int = 0) -> None:
    """Show the open hand of the presser's game. A keypad can scroll away, so any hand's button brings it back."""
    pressed = call.app.host.seats.get(table_id)
    table = pressed if pressed and pressed.match.rules.shared else call.table or find_table(call, table_id)
    if table is None or table.match.over:
        raise RefusalError("no_game" if table_id == MINE else "game_over")
    call.app.host.seats.require_free_to_join(table, call.player.id)
    await until_shown(table)
    await call.keypad_at(table, in_place=False).redraw()


async def _key(call: KeypadCall, table_id: str, hand: int, taps: str, key: str) -> None:
    table = await _table(call, table_id)
    answer = await _tap(call, table, hand, taps, key)
    is_open = _is_open(table, hand)
    move = key.removesuffix(SURE)
    if move == Verb.STOP and not table.match.over:  # it is for the game, whichever hand the keypad shows
        await _move(call, table, Verb.STOP, hand, is_sure=key.endswith(SURE))
    elif not is_open:
        await _join_late(call, table, hand, taps + key)
    elif answer or key == NO_SOLUTION:
        await play(call, table, Action(Verb.ANSWER, call.player, call.at, hand, answer.text if answer else "none"))
    elif key == TYPE:
        await open_modal(call, table, TYPED_ON_KEYPAD)
    elif move in MOVES:
        await _move(call, table, Verb(move), hand, is_sure=key.endswith(SURE))
    if not call.responder.has_replied:
        await call.redraw(table)


def _is_open(table: Table, hand: int) -> bool:
    return hand == table.match.hand.number and not table.match.over


async def _tap(call: KeypadCall, table: Table, hand: int, taps: str, key: str) -> Expression | None:
    """Give the host a key, and give back the right answer that it finishes, if any."""
    try:
        outcome = await call.app.host.act(table, Action(Verb.TAP, call.player, call.at, hand, key, drawn=taps))
    except RefusalError:
        if _is_open(table, hand):
            raise
        return None
    whole_sum = outcome.event.whole_sum if isinstance(outcome.event, Tapped) else None
    if whole_sum and whole_sum.value == outcome.match.hand.target:
        return whole_sum
    if whole_sum:
        call.keypad_at(table).note_miss(whole_sum)
    return None


async def _move(call: KeypadCall, table: Table, verb: Verb, hand: int, *, is_sure: bool) -> None:
    if not is_sure and (question := question_before(call, table, verb)):
        await call.redraw(table, question, confirming=verb)
    else:
        await act(call, table, verb, hand)


async def _join_late(call: KeypadCall, table: Table, hand: int, taps: str) -> None:
    """An answer to a race's last hand comes too late to score, but still shows that its player took part."""
    previous = table.match.previous
    if table.match.rules.shared and previous and previous.number == hand:
        answer = keypad_after(previous.order, taps).result
        if answer and answer.value == previous.target:
            await play(call, table, Action(Verb.ANSWER, call.player, call.at, hand, answer.text))


async def _typed(call: KeypadCall, table_id: str, hand: int, text: str) -> None:
    table = await _table(call, table_id)
    if table.match.rules.shared or not table.match.over:
        await submit_modal(call, table, hand, text)
    if not call.responder.has_replied:
        await call.redraw(table)


async def _table(call: KeypadCall, table_id: str) -> Table:
    if call.keypad_table is None:
        raise RefusalError(await why_over(call, table_id))
    return call.keypad_table


CLICKS = {OPEN_KEYPAD: _open, KEY: _key, TYPED_ON_KEYPAD: _typed}

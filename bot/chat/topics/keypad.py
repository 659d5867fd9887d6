"""Playing a hand by tapping. A tap only redraws its message, unless it finishes the answer or is a move."""

from bot.chat.call import InteractionCall
from bot.chat.commands import Click
from bot.chat.keypad_layout import NO_SOLUTION, TYPE
from bot.chat.topics.moves import act, find_table, open_modal, play, require_free_to_join, submit_modal, why_over
from bot.chat.wire.post import Post
from bot.display.solutions import equation
from bot.hosting.table import Table
from bot.words.moves import MOVES
from game.play.events import Action, Verb
from game.play.keypad import SIGNS, UNDO, Keypad, keypad_after
from game.play.state import Hand
from game.refusal import RefusalError


async def _open(call: InteractionCall, table_id: str, _hand: str = "") -> None:
    """Show the open hand of the presser's game. A keypad can scroll away, so any hand's button brings it back."""
    pressed = call.app.host.seats.get(table_id)
    table = pressed if pressed and pressed.match.rules.shared else call.table or find_table(call, table_id)
    if table is None or table.match.over:
        raise RefusalError("no_game" if table_id == "mine" else "game_over")
    require_free_to_join(call, table)
    await _until_shown(table)
    await call.keypad_at(table).redraw()


async def _key(call: InteractionCall, table_id: str, hand: str, taps: str, key: str) -> None:
    table = await _keypad_table(call, table_id)
    if table is None:
        return
    match = table.match
    if key == Verb.STOP and not match.over:  # it is for the game, whichever hand the keypad shows
        await act(call, table, Verb.STOP)
    elif hand != str(match.hand.number) or match.over:
        if match.rules.shared and match.previous and hand == str(match.previous.number):
            # It comes too late to score, but an answer still shows that they took part.
            await _answer_if_made(call, table, match.previous, keypad_after(match.previous.order, taps + key))
    elif key == TYPE:
        steps = keypad_after(match.hand.order, taps).steps
        await open_modal(call, table, f"keyform:{table.id}:{hand}", "".join(f"{equation(step)}, " for step in steps))
    elif key == NO_SOLUTION:
        await play(call, table, Action(Verb.ANSWER, call.player, call.at, int(hand), "none"))
    elif key in MOVES:
        call.keypad_at(table).go_to(match.hand, keypad_after(match.hand.order, taps))
        await act(call, table, Verb(key), int(hand))
    else:
        await _tap(call, table, taps, key)
    if not call.responder.has_replied:
        await _until_shown(table)
        await call.explain("")


async def _tap(call: InteractionCall, table: Table, taps: str, key: str) -> None:
    match, hand, notice = table.match, table.match.hand, ""
    known = call.app.presenter.keypads.at(table.id).get(call.player.id)
    # A quick player taps a sign and a number on one drawing. Undo is left out, so that a double tap undoes once.
    state = known.state_for(hand, taps) if known and key != UNDO else keypad_after(hand.order, taps)
    try:
        state = state.tap(key)
    except ZeroDivisionError:
        notice = call.say("keypad.zero")
    if key in SIGNS and state.selected is None:
        notice = call.say("keypad.number_first")
    if await _answer_if_made(call, table, hand, state):
        return
    # As when typing: any step joins a race, and a finished wrong sum makes a hand one to review.
    if state.result or (state.steps and match.rules.shared):
        call.app.host.note_try(table, call.player)
    keypad = call.keypad_at(table)
    keypad.go_to(hand, state)
    await keypad.redraw(notice)


async def _answer_if_made(call: InteractionCall, table: Table, hand: Hand, state: Keypad) -> bool:
    """Send the sum to the judge, if it makes the target from every card."""
    if state.result is None or state.result.value != hand.target:
        return False
    await play(call, table, Action(Verb.ANSWER, call.player, call.at, hand.number, state.result.text))
    return True


async def _typed(call: InteractionCall, table_id: str, hand: str, text: str) -> None:
    if table := await _keypad_table(call, table_id):
        await submit_modal(call, table, int(hand), text)


async def _keypad_table(call: InteractionCall, table_id: str) -> Table | None:
    """The table of the keypad that was used. If its game is over, the keypad is rewritten to say so."""
    call.on_keypad = True
    table = find_table(call, table_id)
    if table and (table.match.rules.shared or not table.match.over):
        call.keypad_table, call.typed_language = table, call.say_at(table).language
        return table
    keypad = call.app.presenter.keypads.at(table_id).get(call.player.id)
    if keypad and keypad.ending:
        await call.responder.rewrite(keypad.ending)
    else:
        await call.responder.rewrite(Post(call.say.refusal(RefusalError(await why_over(call, table_id)))))
    return None


async def _until_shown(table: Table) -> None:
    """A new hand may still be waiting for its post, and nobody is to see it sooner than the channel does."""
    if table.match.hand.shown_at is None:
        async with table.turn:
            pass


CLICKS = [Click("keypad", _open, cost=0), Click("key", _key, cost=0), Click("keyform", _typed, cost=0)]

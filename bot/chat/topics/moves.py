"""Making a move by a button or a modal, and what every way of making one shares."""

from functools import partial

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click
from bot.chat.wire.post import Modal
from bot.display import narration
from bot.hosting.table import Table
from bot.words import Translator
from bot.words.moves import MOVES, bare_move, bare_plea
from game.play.events import Action, Outcome, Phase, Rejected, Verb
from game.play.state import Match
from game.reading.judge import MAX_LENGTH
from game.refusal import RefusalError


async def play(call: Call, table: Table, action: Action) -> Outcome:
    if action.verb is Verb.ANSWER:
        require_free_to_join(call, table)
    outcome = await call.app.host.act(table, action, call.announce)
    if outcome.phase is Phase.OVER and table.place.challenge:
        await call.app.organiser.note_finished(table.place.challenge)
    return outcome


def require_free_to_join(call: Call, table: Table) -> None:
    """A player is in one game in a channel at a time."""
    if table.match.rules.shared and not table.match.over and call.table is not table:
        raise RefusalError("busy_own")


async def act(call: Call, table: Table, verb: Verb, hand: int | None = None) -> None:
    """Hint, skip or stop."""
    rules = table.match.rules
    if verb is Verb.STOP and rules.private:
        raise RefusalError("no_stop")
    if verb is Verb.STOP and table.match.owner.id != call.player.id and not call.is_moderator:
        raise RefusalError("not_starter")
    # A move that costs its player nothing, and the channel a post, counts as a command.
    costless = verb is Verb.HINT or (verb is Verb.SKIP and rules.lives is None)
    if costless and not (rules.private or rules.shared or call.on_keypad):
        call.spend()
    await play(call, table, Action(verb, call.player, call.at, None if verb is Verb.STOP else hand))


def find_table(call: Call, table_id: str) -> Table | None:
    """The table that a button belongs to, which may have just ended. Raises RefusalError if it is not the caller's.

    The buttons of a message that several games share have the id "mine", and are each presser's own.
    """
    if table_id == "mine":
        return call.table
    table = call.app.host.seats.get(table_id) or next((each for each in call.ended if each.id == table_id), None)
    if table and not table.match.rules.shared and table.match.owner.id != call.player.id:
        raise RefusalError("not_yours")
    return table


async def why_over(call: Call, table_id: str) -> str:
    """The refusal for a game that has ended."""
    challenge = await call.app.store.challenges.played_in(table_id, call.player.id)
    if challenge and challenge.day:
        return "daily_over"
    return "challenge_over" if challenge and challenge.closed else "game_over"


async def open_modal(call: InteractionCall, table: Table, custom_id: str, begun: str = "") -> None:
    """It opens with the caller's last try at this hand, if that was not right, or else with what they have begun."""
    say, hand = call.say, table.match.hand
    title = say("form.title", target=hand.target, cards=narration.cards(hand))
    tried = call.app.failed_answers.get(table, {}).get((call.player.id, hand.number), begun)
    texts = title, say("form.answer"), say("form.example")
    await call.responder.ask(Modal(custom_id, *texts, MAX_LENGTH, required=True, text=tried))


async def submit_modal(call: InteractionCall, table: Table, hand: int, text: str) -> None:
    if verb := bare_move(text):
        await act(call, table, verb, hand)
        return
    if (plea := bare_plea(text)) and not table.match.rules.shared:
        await call.explain(advice(call.say, table.match, plea))
        return
    call.submitted = text
    outcome = await play(call, table, Action(Verb.ANSWER, call.player, call.at, hand, text))
    failed = call.app.failed_answers.setdefault(table, {})
    if isinstance(outcome.event, Rejected):
        failed[call.player.id, hand] = text
    else:
        failed.pop((call.player.id, hand), None)


def advice(say: Translator, match: Match, plea: str) -> str:
    """The reply to a bare `help` or `i give up`."""
    if plea == "help":
        return say("game.help", target=match.hand.target)
    if match.rules.private:
        return say("game.stuck_private")
    return say("game.stuck_free" if match.lives is None else "game.stuck")


async def _open_table(call: InteractionCall, table_id: str) -> Table:
    table = find_table(call, table_id)
    if table is None or table.match.over:
        raise RefusalError("no_game" if table_id == "mine" else await why_over(call, table_id))
    return table


async def _pressed(verb: Verb, call: InteractionCall, table_id: str, hand: str | None = None) -> None:
    table, message = await _open_table(call, table_id), call.interaction.message
    if table_id == "mine" and verb is Verb.SKIP and message and call.app.inbox.is_before_hand(table, message.id):
        raise RefusalError("stale")
    await act(call, table, verb, int(hand) if hand else None)


async def _pressed_answer(call: InteractionCall, table_id: str, hand: str | None = None) -> None:
    table = await _open_table(call, table_id)
    if hand not in (None, str(table.match.hand.number)):
        raise RefusalError("stale")
    await open_modal(call, table, f"answered:{table.id}:{table.match.hand.number}")


async def _answered(call: InteractionCall, table_id: str, hand: str, text: str) -> None:
    table = find_table(call, table_id)
    if table is None:
        raise RefusalError(await why_over(call, table_id))
    await submit_modal(call, table, int(hand), text)


CLICKS = [
    Click("answer", _pressed_answer, cost=0),
    Click("answered", _answered, cost=0),
    *(Click(verb.value, partial(_pressed, verb), cost=0) for verb in MOVES),
]

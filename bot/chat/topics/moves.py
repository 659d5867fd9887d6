"""Making a move by a button or a modal, and what every way of making one shares."""

from functools import partial

from bot.chat.buttons import KEEP_PLAYING, MINE, MOVES, SURE_STOP, TYPE, TYPED
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import Click
from bot.chat.screen import FailedAnswer
from bot.chat.wire.post import Modal, Post
from bot.display import narration
from bot.display.solutions import equation
from bot.hosting.table import Table
from bot.words import Translator
from bot.words.moves import Plea, bare_move, plea_in
from game.play.events import Action, Outcome, Phase, Rejected, Verb
from game.play.state import Match
from game.reading.judge import MAX_LENGTH
from game.refusal import RefusalError


async def play(call: Call, table: Table, action: Action) -> Outcome:
    outcome = await call.app.host.act(table, action, call.announce)
    if outcome.phase is Phase.OVER and table.place.challenge:
        await call.app.organiser.note_finished(table.place.challenge)
    return outcome


async def act(call: Call, table: Table, verb: Verb, hand: int | None = None) -> None:
    """Hint, undo, skip or stop."""
    rules = table.match.rules
    _require_allowed(call, table, verb)
    # A move that costs its player nothing, and the channel a post, counts as a command.
    costless = verb in (Verb.HINT, Verb.UNDO) or (verb is Verb.SKIP and rules.lives is None)
    if costless and not (rules.private or rules.shared or call.is_on_keypad):
        call.spend()
    await play(call, table, Action(verb, call.player, call.at, None if verb is Verb.STOP else hand))


def _require_allowed(call: Call, table: Table, verb: Verb) -> None:
    if verb is Verb.STOP and table.match.rules.private:
        raise RefusalError("no_stop")
    if verb is Verb.STOP and table.match.owner.id != call.player.id and not call.is_moderator:
        raise RefusalError("not_starter")


def question_before(call: Call, table: Table, verb: Verb) -> str:
    """What a button asks before a move that ends something for good. Empty for any other. Raises RefusalError."""
    _require_allowed(call, table, verb)
    match, say = table.match, call.say_at(table)
    if verb is Verb.STOP and any(tally.player.id != call.player.id for tally in match.tallies):
        return say("confirm.stop_everyone")
    if verb is Verb.STOP and match.score:
        return say("confirm.stop", score=match.score)
    return say("confirm.skip") if verb is Verb.SKIP and match.rules.private and match.rules.skips else ""


def find_table(call: Call, table_id: str) -> Table | None:
    """The table that a button belongs to, which may have just ended. Raises RefusalError if it is not the caller's.

    The buttons of a message that several games share have the id MINE, and are each presser's own.
    """
    if table_id == MINE:
        return call.table
    table = call.app.host.seats.get(table_id)
    if table is None:
        table = next((each for each in (*call.ended, *call.finished_attempts) if each.id == table_id), None)
    if table and not table.match.rules.shared and table.match.owner.id != call.player.id:
        raise RefusalError("not_yours")
    return table


async def why_over(call: Call, table_id: str) -> str:
    """The refusal for a game that has ended."""
    challenge = await call.app.store.challenges.played_in(table_id, call.player.id)
    if challenge and challenge.day:
        return "daily_over"
    return "challenge_over" if challenge and challenge.closed else "game_over"


async def open_modal(call: InteractionCall, table: Table, form: Click) -> None:
    """It opens with the caller's working or, if that has not changed since, with their last try that was not right."""
    say, hand = call.say_at(table), table.match.hand
    title = say("form.title", target=hand.target, cards=narration.cards(hand))
    steps, failed = hand.standing_steps(call.player.id), call.app.screens[table].failed_answers.get(call.player.id)
    begun = "".join(f"{equation(step)}, " for step in steps)
    if failed and (failed.hand, failed.steps) == (hand.number, steps):
        begun = failed.text
    texts = title, say("form.answer"), say("form.example")
    await call.responder.ask(Modal(form.id(table.id, hand.number), *texts, MAX_LENGTH, required=True, text=begun))


async def submit_modal(call: InteractionCall, table: Table, hand: int, text: str) -> None:
    if verb := bare_move(text):
        await act(call, table, verb, hand)
        return
    if not table.match.rules.shared and (plea := plea_in(text, table.match.hand, call.player.id)):
        await call.explain(advice(call.say, table.match, plea))
        return
    call.submitted = text
    outcome = await play(call, table, Action(Verb.ANSWER, call.player, call.at, hand, text))
    failed, player = call.app.screens[table].failed_answers, call.player.id
    if isinstance(outcome.event, Rejected):
        failed[player] = FailedAnswer(text, hand, outcome.match.hand.standing_steps(player))
    else:
        failed.pop(player, None)


def advice(say: Translator, match: Match, plea: Plea) -> str:
    if plea.faces:
        return say("game.faces", values=narration.face_values(say, plea.faces))
    if not plea.has_given_up:
        return say("game.help", target=match.hand.target)
    if match.rules.private:
        return say("game.stuck_private")
    return say("game.stuck_free" if match.lives is None else "game.stuck")


async def _open_table(call: InteractionCall, table_id: str) -> Table:
    table = find_table(call, table_id)
    if table is None or table.match.over:
        raise RefusalError("no_game" if table_id == MINE else await why_over(call, table_id))
    return table


async def _pressed(verb: Verb, call: InteractionCall, table_id: str, hand: int | None = None) -> None:
    """A private hand's Skip is on its keypad. Here it is the answer to "Which game?", and so has been asked."""
    table, message = await _open_table(call, table_id), call.interaction.message
    is_old = message is not None and call.app.screens[table].is_before(table.match.hand, message.id)
    if table_id == MINE and verb is Verb.SKIP and is_old:
        raise RefusalError("stale")
    if verb is Verb.STOP and (question := question_before(call, table, verb)):
        say = call.say_at(table)
        await call.reply(Post(question, [KEEP_PLAYING.button(say), SURE_STOP.button(say, table.id)]), ephemeral=True)
    else:
        await act(call, table, verb, hand)


async def _sure(call: InteractionCall, table_id: str) -> None:
    """Stop, now that the presser has been asked."""
    await call.responder.dismiss()
    await act(call, await _open_table(call, table_id), Verb.STOP)


async def _dismiss(call: InteractionCall) -> None:
    await call.responder.dismiss()


async def _pressed_answer(call: InteractionCall, table_id: str, hand: int | None = None) -> None:
    table = await _open_table(call, table_id)
    if hand not in (None, table.match.hand.number):
        raise RefusalError("stale")
    await open_modal(call, table, TYPED)


async def _answered(call: InteractionCall, table_id: str, hand: int, text: str) -> None:
    table = find_table(call, table_id)
    if table is None:
        raise RefusalError(await why_over(call, table_id))
    await submit_modal(call, table, hand, text)


CLICKS = {
    TYPE: _pressed_answer,
    TYPED: _answered,
    **{click: partial(_pressed, verb) for verb, click in MOVES.items()},
    SURE_STOP: _sure,
    KEEP_PLAYING: _dismiss,
}

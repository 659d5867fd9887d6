"""Making a move by a button or a modal, and what every way of making one shares."""

from functools import partial

from bot.chat.buttons import KEEP_PLAYING, MINE, MOVES, OPEN_KEYPAD, PLAY_CHALLENGE, PLAY_DAILY, SURE_STOP, TYPE, TYPED
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import Click
from bot.chat.screen import FailedAnswer
from bot.chat.wire.clock import time_of
from bot.chat.wire.post import Button, Modal, Post
from bot.display import hands
from bot.display.solutions import equation
from bot.hosting.table import Table
from bot.words import Translator
from bot.words.moves import Plea, closing_move, plea_in
from game.play.events import Action, Outcome, Phase, Rejected, Verb
from game.play.rules import Mode
from game.play.state import Match
from game.reading.judge import MAX_LENGTH, says_none
from game.refusal import RefusalError
from game.working import Steps


async def play(call: Call, table: Table, action: Action) -> Outcome:
    outcome = await call.app.host.act(table, action, call.announce)
    if outcome.phase is Phase.OVER and table.place.challenge:
        await call.app.organiser.close_if_done(table.place.challenge)
    return outcome


async def act(call: Call, table: Table, verb: Verb, hand: int | None = None, working: str = "") -> None:
    """Hint, undo, skip or stop. `working` is what stood before the move's name in the modal."""
    rules = table.match.rules
    _require_allowed(call, table, verb)
    # A move that costs its player nothing, and the channel a post, counts as a command.
    costless = verb in (Verb.HINT, Verb.UNDO) or (verb is Verb.SKIP and rules.lives is None)
    if costless and not (rules.private or rules.shared or call.is_on_keypad):
        call.spend()
    hand = None if verb is Verb.STOP else hand
    await play(call, table, Action(verb, call.player, call.at, hand, working, in_modal=bool(working)))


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
    From here on the caller is answered in the game's language.
    """
    table = call.table if table_id == MINE else call.app.host.seats.get(table_id)
    if table is None:
        table = next((each for each in (*call.ended, *call.finished_attempts) if each.id == table_id), None)
    if table is None:
        return None
    call.speak(table.place.language)
    if not table.match.rules.shared and table.match.owner.id != call.player.id:
        raise RefusalError("not_yours")
    return table


async def why_over(call: Call, table_id: str) -> str:
    """The refusal for a game that has ended."""
    challenge = await call.app.store.challenges.played_in(table_id, call.player.id)
    if challenge and challenge.day:
        return "daily_over"
    return "challenge_over" if challenge and challenge.closed else "game_over"


async def open_modal(call: InteractionCall, table: Table, modal: Click) -> None:
    """It opens with the caller's working or, if that has not changed since, with their last try that was not right."""
    say, hand = call.say_at(table), table.match.hand
    title = say("form.title", target=hand.target, cards=hands.cards(hand))
    steps, failed = hand.standing_steps(call.player.id), call.app.screens[table].failed_answers.get(call.player.id)
    begun = _written_out(steps)
    if failed and (failed.hand, failed.steps) == (hand.number, steps):
        begun = failed.text
    custom_id, texts = modal.id(table.id, hand.number), (title, say("form.answer"), say("form.example"))
    # The modal may be left empty, to take back every step.
    await call.responder.ask(Modal(custom_id, *texts, MAX_LENGTH, required=not steps, text=begun))


def _written_out(steps: Steps) -> str:
    return "".join(f"{equation(step)}, " for step in steps)


async def submit_modal(call: InteractionCall, table: Table, hand: int, text: str) -> None:
    """What the modal holds is the caller's working. A move, a plea or "none" may follow it."""
    match, player = table.match, call.player.id
    working, verb = closing_move(text)
    if verb and not match.hand.read(working, player, in_modal=True).correct:
        await act(call, table, verb, hand, working)
        return
    added = text.removeprefix(_written_out(match.hand.standing_steps(player)).strip())
    if not match.rules.shared and (plea := plea_in(added, match.hand, player)):
        await call.explain(advice(call.say, match, plea))
        return
    call.submitted = text = added.strip() if match.rules.deck.classic and says_none(added) else working
    outcome = await play(call, table, Action(Verb.ANSWER, call.player, call.at, hand, text, in_modal=True))
    failed = call.app.screens[table].failed_answers
    if isinstance(outcome.event, Rejected):
        failed[player] = FailedAnswer(text, hand, outcome.match.hand.standing_steps(player))
    else:
        failed.pop(player, None)


def advice(say: Translator, match: Match, plea: Plea) -> str:
    if plea.faces:
        return say("game.faces", values=hands.face_values(say, plea.faces))
    if not plea.has_given_up:
        return say("game.help", target=match.hand.target)
    if match.rules.private:
        return say("game.stuck_private")
    return say("game.stuck_free" if match.lives is None else "game.stuck")


async def open_table(call: InteractionCall, table_id: str) -> Table:
    table = find_table(call, table_id)
    if table is None or table.match.over:
        raise RefusalError("no_game" if table_id == MINE else await why_over(call, table_id))
    return table


def _is_on_an_old_post(call: InteractionCall, table: Table, hand: int | None, verb: Verb) -> bool:
    """Whether a button is for a hand that is over. One that names no hand is as old as its message."""
    message, open_hand = call.interaction.message, table.match.hand
    if hand is not None or message is None:
        return hand not in (None, open_hand.number)
    if verb is Verb.SKIP:  # it costs a life, so the hand must surely have been seen
        return call.app.screens[table].is_before(open_hand, message.id)
    return time_of(message.id) < open_hand.dealt_at


async def _offer_open_hand(call: InteractionCall, table: Table) -> None:
    await call.reply(Post(call.say("game.old_post"), [way_back(call.say, table)]), ephemeral=True)


def way_back(say: Translator, table: Table) -> Button:
    """The button that shows a table's open hand on a keypad."""
    if not table.match.rules.private:
        return OPEN_KEYPAD.button(say, table.id, table.match.hand.number)
    if table.match.rules.mode is Mode.DAILY:
        return PLAY_DAILY.button(say, "show", label=say("button.show"))
    return PLAY_CHALLENGE.button(say, table.place.challenge, label=say("button.show"))


async def _pressed(verb: Verb, call: InteractionCall, table_id: str, hand: int | None = None) -> None:
    """A private hand's Skip is on its keypad. Here it is the answer to "Which game?", and so has been asked."""
    table = await open_table(call, table_id)
    if verb is not Verb.STOP and _is_on_an_old_post(call, table, hand, verb):  # Stop is for the whole game
        await _offer_open_hand(call, table)
    elif verb is Verb.STOP and (question := question_before(call, table, verb)):
        say = call.say_at(table)
        await call.reply(Post(question, [KEEP_PLAYING.button(say), SURE_STOP.button(say, table.id)]), ephemeral=True)
    else:
        await act(call, table, verb, hand)


async def _sure(call: InteractionCall, table_id: str) -> None:
    """Stop, now that the presser has been asked."""
    await call.responder.dismiss()
    await act(call, await open_table(call, table_id), Verb.STOP)


async def _dismiss(call: InteractionCall) -> None:
    await call.responder.dismiss()


async def _pressed_answer(call: InteractionCall, table_id: str, hand: int | None = None) -> None:
    table = await open_table(call, table_id)
    if _is_on_an_old_post(call, table, hand, Verb.ANSWER):
        await _offer_open_hand(call, table)
    else:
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

"""Playing a hand: typed, by a command, or by a button."""

from functools import partial

import discord

from bot.chat.call import Call, InteractionCall, MessageCall
from bot.chat.commands import Click, Command, Option
from bot.chat.layout import PRIMARY, daily_button
from bot.chat.wire.clock import time_of
from bot.chat.wire.post import Button, Form, Post
from bot.display import narration
from bot.hosting.table import Table
from bot.words import written_in
from bot.words.moves import MOVES, bare_move
from game.play.events import Action, Outcome, Phase, Solved, Verb
from game.play.rules import Mode
from game.play.state import Hand
from game.reading.judge import MAX_LENGTH, judge, numbers_in, says_none
from game.reading.verdict import Kind
from game.refusal import MistypedError, RefusalError


async def overhear(call: MessageCall, text: str, *, asks_bot: bool) -> bool | None:
    """Take a message that is no command as a move, and say whether it took effect. None if it is no move."""
    table, aside = call.table, _is_aside(call)
    if attempt := _typed_attempt(call, text):
        call.spend()
        await _point_to_attempt(call, attempt)
        return False
    if table is None or (asks_bot and _is_question(text)):
        return None
    if _is_outdated_edit(call, table):
        return False
    if (verb := bare_move(text)) and not (table.match.rules.shared or aside):
        call.typed_language = written_in(text)
        await _act(call, table, verb)
        return True
    return await _answer_here(call, table, text, aside=aside)


def _is_question(text: str) -> bool:
    """Whether a message to the bot holds no answer. It may still name the game."""
    return set(numbers_in(text)) <= {24} and not says_none(text)


def _is_outdated_edit(call: Call, table: Table) -> bool:
    """Whether this is an edit of a message that was sent to an earlier hand."""
    if not (isinstance(call, MessageCall) and call.message.edited_at):
        return False
    # After a restart only the hand's time is known, and not the post that first showed it.
    return call.app.hearing.is_before_hand(table, call.id) and time_of(call.id) <= table.match.hand.began


def _is_aside(call: MessageCall) -> bool:
    """Whether the message replies to someone else, or mentions them."""
    message, bot = call.message, call.app.gateway.user
    addressees = [*message.mentions]
    replied = message.reference.resolved if message.reference else None
    if isinstance(replied, discord.Message):
        addressees.append(replied.author)
    return any(user not in (bot, message.author) for user in addressees)


def _typed_attempt(call: Call, text: str) -> Table | None:
    """The private hand that a typed message answers, in a channel where others could read it."""
    attempts, table = call.app.host.seats.attempts(call.board, call.player.id), call.table
    for attempt in attempts:
        hand = attempt.match.hand
        verdict = judge(text, hand.ranks, hand.target)
        if verdict.kind in (Kind.CORRECT, Kind.WRONG_VALUE) and not (table and table.match.hand.fits(text)):
            return attempt
        is_move = verdict.left or bare_move(text) or (attempt.match.rules.deck.classic and says_none(text))
        if is_move and table is None and attempt.place.channel == call.channel:
            return attempt
    return None


async def _point_to_attempt(call: Call, attempt: Table) -> None:
    say = call.say
    if attempt.match.rules.mode is Mode.DAILY:
        await call.reply(Post(say("daily.use_buttons"), [daily_button(say)]), private=True)
    else:
        button = Button(say("button.show"), f"challenge:{attempt.place.challenge}", PRIMARY)
        await call.reply(Post(say("challenge.use_buttons"), [button]), private=True)


async def _command(verb: Verb, call: Call, answer: str = "") -> bool:
    table = _meant(call, verb, answer)
    if table is None:
        raise RefusalError("no_game")
    if _is_outdated_edit(call, table):
        return False
    if table.match.rules.private and (call.is_typed or verb is Verb.STOP):
        call.spend()
        await _point_to_attempt(call, table)
    elif verb is not Verb.ANSWER:
        await _act(call, table, verb)
    elif not answer:
        raise MistypedError("no_answer")
    else:
        return await _answer_here(call, table, answer)
    return True


def _meant(call: Call, verb: Verb, text: str) -> Table | None:
    """The table that a command is for: one whose cards it uses, or else the one that the caller last played."""
    table, tables = call.table, call.app.host.seats.attempts(call.board, call.player.id)
    if table and (not tables or verb is Verb.STOP):  # an attempt cannot be stopped
        return table
    if table and not table.match.includes(call.player.id):
        tables.append(table)
    elif table:
        is_latest = call.is_typed or table.touched >= tables[0].touched  # an attempt takes no typed move
        tables.insert(0 if is_latest else 1, table)
    fitting = (each for each in tables if verb is Verb.ANSWER and each.match.hand.fits(text))
    return next(fitting, tables[0] if tables else None)


async def _answer_here(call: Call, table: Table, text: str, *, aside: bool = False) -> bool:
    """Take an answer to a table, unless it is plainly meant for the channel's race."""
    seats, rules = call.app.host.seats, table.match.rules
    neighbours: list[Hand] = []
    if not (rules.shared or rules.private):
        shared = seats.shared(call.channel)
        if shared and not aside and shared.match.hand.fits(text) and not table.match.hand.fits(text):
            raise RefusalError("busy_own")
        for other in seats.in_channel(call.channel):
            if other is not table:
                neighbours += filter(None, (other.match.hand, other.match.previous))
    action = Action(Verb.ANSWER, call.player, call.at, text=text, aside=aside, neighbours=tuple(neighbours))
    scored = isinstance((await _play(call, table, action)).event, Solved)
    if call.is_typed and not scored:
        call.app.hearing.note_try(table, call.id)
    return scored


async def _act(call: Call, table: Table, verb: Verb, hand: int | None = None) -> None:
    rules = table.match.rules
    if verb is Verb.STOP and table.match.owner.id != call.player.id and not call.is_moderator:
        raise RefusalError("not_starter")
    # A move that costs its player nothing, and the channel a post, counts as a command.
    costless = verb is Verb.HINT or (verb is Verb.SKIP and rules.lives is None)
    if costless and not (rules.private or rules.shared):
        call.spend()
    await _play(call, table, Action(verb, call.player, call.at, hand))


async def _play(call: Call, table: Table, action: Action) -> Outcome:
    outcome = await call.app.host.act(table, action, call.announce)
    if outcome.phase is Phase.OVER and table.place.challenge:
        await call.app.organiser.note_finished(table.place.challenge)
    return outcome


async def _pressed_table(call: InteractionCall, key: str, hand: str | None) -> Table:
    """The table that a button belongs to, if the caller may use it and its hand is still open.

    The buttons of a message that several games share are each presser's own.
    """
    if key == "mine":
        if call.table is None:
            raise RefusalError("no_game")
        return call.table
    table = call.app.host.seats.get(key)
    if table is None:
        raise RefusalError(await _why_over(call, key))
    if not table.match.rules.shared and table.match.owner.id != call.player.id:
        raise RefusalError("not_yours")
    if hand != str(table.match.hand.number):
        raise RefusalError("stale")
    return table


async def _why_over(call: Call, key: str) -> str:
    """A private attempt can end unannounced."""
    challenge = await call.app.store.challenges.played_in(key, call.player.id)
    if challenge and challenge.day:
        return "daily_over"
    return "challenge_over" if challenge and challenge.closed else "stale"


async def _pressed(verb: Verb, call: InteractionCall, key: str, hand: str | None = None) -> None:
    table, message = await _pressed_table(call, key, hand), call.interaction.message
    if key == "mine" and verb is Verb.SKIP and message and call.app.hearing.is_before_hand(table, message.id):
        raise RefusalError("stale")
    await _act(call, table, verb, table.match.hand.number)


async def _open_form(call: InteractionCall, key: str, hand: str | None = None) -> None:
    table, say = await _pressed_table(call, key, hand), call.say
    shown = table.match.hand
    title = say("form.title", target=shown.target, cards=narration.cards(shown))
    form = f"answered:{table.id}:{shown.number}"
    await call.responder.ask(Form(form, title, say("form.answer"), say("form.example"), MAX_LENGTH, required=True))


async def _answered(call: InteractionCall, key: str, hand: str, text: str) -> None:
    table = call.app.host.seats.get(key)
    if table is None or not table.match.rules.shared:  # in a race, a late answer still shows who took part
        table = await _pressed_table(call, key, hand)
    elif call.table is not table:
        raise RefusalError("busy_own")
    await _play(call, table, Action(Verb.ANSWER, call.player, call.at, int(hand), text))


def _nothing(_: str) -> dict[str, str]:
    return {}


COMMANDS = [
    Command("answer", partial(_command, Verb.ANSWER), [Option("answer", required=True)], cost=0),
    *(
        Command(verb.value, partial(_command, verb), read=_nothing if verb is Verb.STOP else None, cost=0)
        for verb in MOVES
    ),
]
CLICKS = [
    Click("answer", _open_form, cost=0),
    Click("answered", _answered, cost=0),
    *(Click(verb.value, partial(_pressed, verb), cost=0) for verb in MOVES),
]

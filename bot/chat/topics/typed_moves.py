"""Moves that name no game: messages, and the commands `answer`, `hint`, `skip` and `stop`.

Each goes to the game that its player meant. Where that is in doubt and the move cannot be undone, they are asked.
"""

from functools import partial

import discord

from bot.chat.buttons import MOVES, hand_buttons, offered_moves
from bot.chat.call import Call, MessageCall
from bot.chat.commands import Command, Option
from bot.chat.topics.moves import act, advice, play, way_back
from bot.chat.wire.clock import time_of
from bot.chat.wire.post import Post
from bot.display import hands
from bot.hosting.table import Table
from bot.words.moves import Plea, bare_move, plea_in
from game.play.events import Action, Verb, scores
from game.play.rules import PRIVATE_SECONDS
from game.play.state import Hand
from game.reading.judge import numbers_in, says_none
from game.reading.verdict import Cause
from game.refusal import MistypedError, RefusalError


async def overhear(call: MessageCall, text: str, *, asks_bot: bool) -> bool | None:
    """Take a message that is no command as a move, and say whether it took effect. None if it is no move."""
    table, to_others = call.table, _is_to_others(call)
    if attempt := _answered_attempt(call, text):
        await _point_to_attempt(call, attempt, spoils=bool(numbers_in(text)) or says_none(text))
        return False
    table = _just_ended(call, text) or table
    if table is None or (asks_bot and _is_question(text)):
        return None
    if _is_too_old(call, table):
        return False
    call.speak(table.place.language)
    is_own = not (table.match.rules.shared or to_others)
    verb = bare_move(text)
    undoes_a_step = verb is Verb.UNDO and not to_others and table.match.hand.standing_steps(call.player.id)
    if verb and (is_own or undoes_a_step):
        await act(call, table, verb)
        return True
    if is_own and (plea := plea_in(text, table.match.hand, call.player.id)):
        await _advise(call, table, plea)
        return True
    return await _answer(call, table, text, to_others=to_others)


def is_right(call: Call, text: str) -> bool:
    """Whether the text is a right answer to a hand that the caller has before them, or has just had."""
    for table in filter(None, [call.table, *call.ended]):
        match = table.match
        if match.rules.deck.classic and says_none(text):
            return True
        for hand in filter(None, (match.hand, match.previous)):
            if hand.read(text, call.player.id).correct:
                return True
    return False


def _fits(call: Call, table: Table | None, text: str) -> bool:
    """Whether the caller's text is made of the cards of a table's hand, with whatever steps they have made on it."""
    return table is not None and table.match.hand.read(text, call.player.id).fits


def _just_ended(call: Call, text: str) -> Table | None:
    """The game whose last hand this answers, a little too late."""
    ended = next((table for table in call.ended if _fits(call, table, text)), None)
    return None if ended and _fits(call, call.table, text) else ended


def _is_question(text: str) -> bool:
    """Whether a message to the bot holds no answer and no move. It may still name the game."""
    return set(numbers_in(text)) <= {24} and not (says_none(text) or bare_move(text))


def _is_too_old(call: Call, table: Table) -> bool:
    """Whether this was said before the game began, or is an edit of a message that was sent to an earlier hand."""
    sent_at = time_of(call.id)
    if sent_at < table.match.asked_at:
        return True
    if not (isinstance(call, MessageCall) and call.message.edited_at):
        return False
    # After a restart only the hand's time is known, and not the post that first showed it.
    return call.app.screens[table].is_before(table.match.hand, call.id) and sent_at <= table.match.hand.began


def _is_to_others(call: MessageCall) -> bool:
    """Whether the message replies to someone else, or mentions them."""
    message, bot = call.message, call.app.client.user
    addressees = [*message.mentions]
    replied = message.reference.resolved if message.reference else None
    if isinstance(replied, discord.Message):
        addressees.append(replied.author)
    return any(user not in (bot, message.author) for user in addressees)


async def _advise(call: Call, table: Table, plea: Plea) -> None:
    """Answer a plea for help. It costs no hint and no life."""
    call.spend()
    say, match = call.say_at(table), table.match
    await call.reply(Post(advice(say, match, plea), hand_buttons(say, match.rules, table.id, match.hand.number)))


def _answered_attempt(call: Call, text: str) -> Table | None:
    """The attempt whose private hand a typed message answers: the open one, or the one just played."""
    table, player = call.table, call.player.id
    for attempt in (*call.attempts, *call.finished_attempts):
        match = attempt.match
        verdict = match.hand.read(text, player)
        if verdict.fits or (match.previous and match.previous.read(text, player).fits):
            return None if _fits(call, table, text) else attempt
        if table is None and attempt.place.channel == call.channel and not match.over:
            is_step = verdict.left or verdict.cause is Cause.LOST_STEP
            if is_step or bare_move(text) or (match.rules.deck.classic and says_none(text)):
                return attempt
    return None


async def _point_to_attempt(call: Call, attempt: Table, *, spoils: bool = False) -> None:
    """`spoils` says that the caller's message gives away something of the private hand."""
    call.speak(attempt.place.language)
    call.spend()
    say = call.say
    text = say("game.delete_it" if spoils and call.guild_id else "game.use_keypad", name=say.name(call.player.name))
    await call.reply(Post(text, [way_back(say, attempt)]), ephemeral=True)


async def _answer_command(call: Call, answer: str = "") -> bool:
    """It goes to the hand whose cards it uses, or else to the game that the caller last played."""
    tables = _candidates(call)
    fitting = (each for each in (*tables, *call.ended, *call.finished_attempts) if _fits(call, each, answer))
    table = next(fitting, next(iter(tables), None))
    if table is None:
        raise RefusalError("no_game")
    call.speak(table.place.language)
    if not answer:
        raise MistypedError("no_answer")
    if call.is_typed and table.match.rules.private:
        await _point_to_attempt(call, table, spoils=True)
        return False
    return not _is_too_old(call, table) and await _answer(call, table, answer)


async def _move_command(verb: Verb, call: Call) -> bool:
    tables = _candidates(call)
    if call.table and (call.is_typed or verb is Verb.STOP):  # neither can be meant for a private attempt
        tables = [call.table]
    if not tables or (call.is_typed and call.table is None and not call.is_in_game_channel()):
        raise RefusalError("no_game")
    table = tables[0]
    call.speak(table.place.language)
    if _is_too_old(call, table):
        return False
    if table.match.rules.private and (call.is_typed or verb is Verb.STOP):
        await _point_to_attempt(call, table)
    elif _is_plainly_meant(call, tables):
        await act(call, table, verb)
    else:
        await _offer_choice(call, verb, tables)
    return True


def _candidates(call: Call) -> list[Table]:
    """The games that a command may be for, the likeliest first."""
    table, tables = call.table, call.attempts
    if table and tables and not table.match.includes(call.player.id):
        tables.append(table)
    elif table:
        is_latest = not tables or call.is_typed or table.touched >= tables[0].touched
        tables.insert(0 if is_latest else 1, table)
    return tables


def _is_plainly_meant(call: Call, tables: list[Table]) -> bool:
    """Whether a hint or a skip is surely for the first of these games.

    For a private attempt, it must be the one thing that the caller has been playing in the last few minutes.
    """
    first = tables[0]
    if not first.match.rules.private:
        return len(tables) == 1 or not first.match.rules.shared
    recent = [table for table in tables if call.at - table.touched < PRIVATE_SECONDS]
    return recent == [first] and call.table is None and not call.ended


async def _offer_choice(call: Call, verb: Verb, tables: list[Table]) -> None:
    say, buttons = call.say, []
    for table in tables[:5]:
        match, rules = table.match, table.match.rules
        if verb in offered_moves(rules):
            game = say(f"which.{rules.name}" if rules.private else "which.here", number=match.hand.number)
            label = say("which.button", move=say(MOVES[verb].label), game=game, cards=hands.cards(match.hand))
            buttons.append(MOVES[verb].button(say, table.id, match.hand.number, label=label))
    if not buttons:
        raise RefusalError("no_skips" if verb is Verb.SKIP else "no_hints")
    await call.reply(Post(say("which.ask"), buttons), ephemeral=True)


async def _answer(call: Call, table: Table, text: str, *, to_others: bool = False) -> bool:
    """Take an answer to a table, unless it is plainly meant for the channel's race. True if it scored."""
    seats, rules = call.app.host.seats, table.match.rules
    neighbours: list[Hand] = []
    if not (rules.shared or rules.private):
        shared = seats.shared(call.channel)
        if not to_others and _fits(call, shared, text) and not _fits(call, table, text):
            raise RefusalError("busy_own")
        neighbours += filter(None, [call.app.screens[table].hand])
        for other in seats.in_channel(call.channel):
            if other is not table:
                neighbours += filter(None, (other.match.hand, other.match.previous))
    action = Action(Verb.ANSWER, call.player, call.at, text=text, to_others=to_others, neighbours=tuple(neighbours))
    scored = scores((await play(call, table, action)).event)
    if call.is_typed and not scored:
        call.app.screens[table].note_mendable(table.match.hand, call.id)
    return scored


COMMANDS = [
    Command("answer", _answer_command, [Option("answer", required=True)], cost=0),
    Command("hint", partial(_move_command, Verb.HINT), cost=0),
    Command("skip", partial(_move_command, Verb.SKIP), cost=0),
    Command("stop", partial(_move_command, Verb.STOP), read=lambda _: {}, cost=0),  # as in "stop the game"
]

"""Setting a challenge, with dealt hands or chosen ones, and playing it."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.challenges.terms import Challenge, Deadline, Plan
from bot.chat.buttons import OWN_RESULT, PLAY_CHALLENGE
from bot.chat.call import Call, InteractionCall, MessageCall
from bot.chat.clicks import PRIMARY, Click
from bot.chat.commands import Command, Option, OptionType
from bot.chat.topics import offers
from bot.chat.topics.access import find
from bot.chat.topics.closing import close_meant
from bot.chat.topics.manage import offer_panel
from bot.chat.topics.play import DECK_OPTIONS, LENGTH
from bot.chat.topics.results import with_solutions
from bot.chat.wire.post import Modal, Post
from bot.display import challenges
from bot.storage.database import StorageError
from bot.words.challenges import read_challenge, read_mentions
from game.play.options import read_hand
from game.play.rules import HANDS, Puzzle, Rules
from game.refusal import RefusalError

_LONGEST_LIST = 1500
# As in 1. 1) (1) 1、 第1题 and ①, but not the first card of 1、5、5、5.
_LIST_NUMBER = re.compile(r"^(?:\d+[.)] |[①-⒛]|[(（第]?\d+(?:题[:：]?|([.．)）:：、])(?!.*\1)))")

CHOOSE = Click("choose", {"starter": int, "command_id": int}, "button.choose", PRIMARY)
CHOSEN = Click("chosen", CHOOSE.arguments)


async def _challenge(call: Call, action: str = "", people: str = "", choose: bool = False, **options: Any) -> None:
    if not call.guild_id:
        raise RefusalError("server_only")
    if action:
        await (close_meant(call) if action == "close" else offer_panel(call))
        return
    offers.require_can_set(call)
    if _names_this_bot(call):
        raise RefusalError("bot_invited")
    plan = offers.make_plan(call, *read_mentions(people), choose=choose, **options)
    await (_ask_for_hands(call, plan) if choose else offers.deal_and_offer(call, plan))


def _names_this_bot(call: Call) -> bool:
    """Return whether a typed command mentions this bot, which its options never show."""
    if not isinstance(call, MessageCall) or not call.message.content.startswith(call.settings.prefix):
        return False
    return call.app.client.user is not None and call.app.client.user.id in call.message.raw_mentions


async def _ask_for_hands(call: Call, plan: Plan) -> None:
    """Open the modal for chosen hands. A typed command cannot, so it gets a button that does."""
    call.app.challenges.check_room(plan.kind, call.scope_id, call.player.id)
    call.app.challenges.keep_plan(call.id, plan)
    if isinstance(call, InteractionCall):
        await _open_modal(call, call.player.id, call.id)
    else:
        button = CHOOSE.button(call.say, call.player.id, call.id)
        await call.reply(Post(call.say("challenge.choose"), [button]))


def _awaiting_plan(call: Call, starter: int, command_id: int) -> Plan:
    call.require_asker(starter)
    return offers.find_plan(call, command_id)


async def _open_modal(call: InteractionCall, starter: int, command_id: int) -> None:
    typed = _awaiting_plan(call, starter, command_id).typed_hands
    say = call.say
    texts = say("form.hands_title"), say("form.hands"), say("form.hands_example")
    modal = Modal(CHOSEN.id(starter, command_id), *texts, _LONGEST_LIST, required=True, paragraph=True, text=typed)
    await call.responder.ask(modal)


async def _chosen(call: InteractionCall, starter: int, command_id: int, text: str) -> None:
    plans = call.app.challenges.plans
    try:
        plan = _awaiting_plan(call, starter, command_id)
        plans[command_id] = replace(plan, typed_hands=text)
        series = await call.work(partial(_read_series, text, plan.rules))
        await offers.offer(call, command_id, series, chosen=True)
    except RefusalError as error:
        reason = call.say("refusal.unsaved") if isinstance(error, StorageError) else call.say.refusal(error)
        if command_id in plans:  # Discord lets no modal answer a modal, so a button reopens it
            button = CHOOSE.button(call.say, starter, command_id, label=call.say("button.mend"))
            fault = Post(call.say("challenge.bad_hands", reason=reason), [button])
        else:
            fault = Post(call.say("challenge.lost_plan", typed=text.replace("`", "'")))
        await call.reply(fault, ephemeral=True)
    else:
        plans.pop(command_id, None)


def _read_series(text: str, rules: Rules) -> tuple[Puzzle, ...]:
    lines = [line.strip() for line in re.split(r"[\n;；]", text) if line.strip()]
    if len(lines) not in HANDS:
        raise RefusalError("length", text=len(lines))
    return tuple(read_hand(_LIST_NUMBER.sub("", line).strip(), rules) for line in lines)


async def _play(call: InteractionCall, key: str) -> None:
    """Begin the caller's attempt or go on with it, or else show their result."""
    challenge = await find(call, key)
    call.app.challenges.note_pressed(challenge.id)
    deadline = await _own_deadline(call, challenge)
    if deadline and deadline.number > 0:
        await call.app.challenges.join(challenge.id, deadline.number, call.player.id)
    if not (deadline and await call.app.attempts.play(challenge, call.place, call.player, call.announce)):
        await _show_result(call, challenge, is_time_over=deadline is None)


async def _result(call: InteractionCall, key: str) -> None:
    """Show the caller's result or, if they can still play, offer that. It never starts their clock."""
    challenge = await find(call, key)
    deadline = await _own_deadline(call, challenge)
    if deadline and not await call.app.attempts.has_finished(challenge, call.player.id):
        text = call.say("challenge.still_open", when=challenges.relative(deadline.ends))
        await call.reply(Post(text, [PLAY_CHALLENGE.button(call.say, challenge.id)]), ephemeral=True)
    else:
        await _show_result(call, challenge, is_time_over=deadline is None)


async def _own_deadline(call: InteractionCall, challenge: Challenge) -> Deadline | None:
    """Return the caller's deadline, or None if it has passed. Raises RefusalError if they can have no result."""
    user = call.interaction.user
    roles = [role.id for role in user.roles] if isinstance(user, discord.Member) else []
    has_begun = await call.app.attempts.has_begun(challenge, user.id)
    deadline = challenge.deadline_for(user.id, call.channel, roles, has_begun=has_begun)
    if deadline is None:
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_invited")
    if not deadline.closed and call.at < deadline.ends:
        return deadline
    if not has_begun:
        raise RefusalError("not_played")
    if call.app.host.seats.attempt(challenge.id, user.id):  # it is about to be ended
        raise RefusalError("challenge_over")
    return None


async def _show_result(call: InteractionCall, challenge: Challenge, *, is_time_over: bool) -> None:
    """Show the caller's marks and, once their time for homework is over, solutions to the hands that they finished."""
    player = call.player.id
    report = await call.app.attempts.report(challenge, marks_of=player)
    if player not in report.rows:  # they have been forgotten
        raise RefusalError("had_attempt")
    post = Post(challenges.own_result(call.say, report, player))
    if challenge.is_homework and is_time_over:
        solutions = await call.app.secrets.solutions(challenge, player)
        finished = {number: solutions[number] for number in solutions if report.rows[player].has_done(number)}
        post = with_solutions(call.say, post, report, finished, can_attach=True)
    await call.reply(post, ephemeral=True)


_OPTIONS = [
    LENGTH,
    *DECK_OPTIONS,
    Option("duration"),
    Option("title"),
    Option("people"),
    Option("choose", OptionType.boolean),
    Option("action", choices=["close", "report"]),
]
COMMANDS = [Command("challenge", _challenge, _OPTIONS, read_challenge)]
CLICKS = {PLAY_CHALLENGE: _play, OWN_RESULT: _result, CHOOSE: _open_modal, CHOSEN: _chosen}

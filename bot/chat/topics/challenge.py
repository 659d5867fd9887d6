"""Setting a challenge, with dealt hands or chosen ones, and playing it."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.challenges.terms import Challenge, Plan
from bot.chat.buttons import PLAY_CHALLENGE
from bot.chat.call import Call, InteractionCall, MessageCall
from bot.chat.clicks import PRIMARY, Click
from bot.chat.commands import Command, Option, OptionType
from bot.chat.topics import offers
from bot.chat.topics.access import find
from bot.chat.topics.closing import close_meant
from bot.chat.topics.manage import offer_panel
from bot.chat.topics.play import DECK_OPTIONS, LENGTH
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
    """A mention of this bot never reaches the options, since it may stand in for the prefix."""
    if not isinstance(call, MessageCall) or not call.message.content.startswith(call.settings.prefix):
        return False
    return call.app.client.user is not None and call.app.client.user.id in call.message.raw_mentions


async def _ask_for_hands(call: Call, plan: Plan) -> None:
    """Only an interaction can open a modal, so a typed command gets a button."""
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
    """On any post that sets these hands: start the caller's own attempt, or show its hand or its result."""
    pressed, player, user = await find(call, key), call.player, call.interaction.user
    roles = [role.id for role in user.roles] if isinstance(user, discord.Member) else []
    attempts = call.app.attempts
    call.app.challenges.note_pressed(key)
    own = await attempts.own_copy(pressed, player.id, roles)
    if own is None and pressed.admits(player.id, roles):
        raise RefusalError("not_played")
    if own is None:
        raise RefusalError("not_in_duel" if pressed.kind.is_between_equals else "not_invited")
    if pressed.closed and not await attempts.has_begun(own, player.id):  # "My result" must start no clock
        post = Post(challenges.still_open(call.say, own), [PLAY_CHALLENGE.button(call.say, own.id)])
        await call.reply(post, ephemeral=True)
    elif not await attempts.play(own, call.place, player, call.announce):
        await _show_result(call, own, pressed)


async def _show_result(call: InteractionCall, own: Challenge, pressed: Challenge) -> None:
    report = await call.app.attempts.report(own, marks_of=call.player.id)
    if call.player.id not in report.rows:  # they have been forgotten
        raise RefusalError("had_attempt")
    text = challenges.own_result(call.say, report, call.player.id)
    if pressed.id != own.id and not pressed.closed:  # they may take that post for new hands
        text = call.say("refusal.had_attempt") + "\n" + text
    await call.reply(Post(text), ephemeral=True)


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
CLICKS = {PLAY_CHALLENGE: _play, CHOOSE: _open_modal, CHOSEN: _chosen}

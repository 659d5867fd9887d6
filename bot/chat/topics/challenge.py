"""Setting a challenge, with dealt hands or chosen ones, and playing it."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.challenges.terms import Plan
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

_PLANS_KEPT = 1000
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
    plans = call.app.challenges.plans
    plans[call.id] = plan
    if len(plans) > _PLANS_KEPT:
        plans.popitem(last=False)
    if isinstance(call, InteractionCall):
        await _open_modal(call, call.player.id, call.id)
    else:
        button = CHOOSE.button(call.say, call.player.id, call.id)
        await call.reply(Post(call.say("challenge.choose"), [button]))


def _awaiting_plan(call: Call, starter: int, command_id: int) -> Plan:
    if starter != call.player.id:
        raise RefusalError("not_your_button")
    if command_id not in call.app.challenges.plans:
        raise RefusalError("used_button")
    return call.app.challenges.plans[command_id]


async def _open_modal(call: InteractionCall, starter: int, command_id: int) -> None:
    say, typed = call.say, _awaiting_plan(call, starter, command_id).typed_hands
    texts = say("form.hands_title"), say("form.hands"), say("form.hands_example")
    modal = Modal(CHOSEN.id(starter, command_id), *texts, _LONGEST_LIST, required=True, paragraph=True, text=typed)
    await call.responder.ask(modal)


async def _chosen(call: InteractionCall, starter: int, command_id: int, text: str) -> None:
    plans = call.app.challenges.plans
    try:
        plan = _awaiting_plan(call, starter, command_id)
        plans[command_id] = replace(plan, typed_hands=text)
        series = await call.work(partial(_read_series, text, plan.rules))
        size = max(4, *(len(puzzle.cards) for puzzle in series))
        deck = replace(plan.rules.deck, level=None, size=size)  # so that the offer is true of the chosen hands
        await offers.offer(call, replace(plan, rules=replace(plan.rules, deck=deck)), series, chosen=True)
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
    """Start the caller's attempt, or show its hand or its result."""
    challenge, player, user = await find(call, key), call.player, call.interaction.user
    roles = [role.id for role in user.roles] if isinstance(user, discord.Member) else []
    attempts, say = call.app.attempts, call.say
    if not challenge.admits(player.id, roles):
        raise RefusalError("not_in_duel" if challenge.kind.is_between_equals else "not_invited")
    challenge = await attempts.where_to_play(challenge, player.id, roles)
    if challenge.closed and not await attempts.has_begun(challenge, player.id):
        raise RefusalError("not_played")
    if await attempts.play(challenge, call.place, player, call.announce):
        return
    report = await attempts.report(challenge, marks_of=player.id)
    if player.id not in report.rows:  # they have been forgotten
        raise RefusalError("had_attempt")
    text = challenges.own_result(say, report, player.id)
    if challenge.id != challenge.original and not challenge.closed:  # they may take it for new hands
        text = say("refusal.had_attempt") + "\n" + text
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

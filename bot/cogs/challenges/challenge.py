"""Setting a challenge, with dealt hands or chosen ones, and playing it."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.challenges.terms import Challenge, Deadline, Plan
from bot.cogs.challenges import offers
from bot.cogs.challenges.access import find
from bot.cogs.challenges.closing import close_meant
from bot.cogs.challenges.manage import offer_panel
from bot.cogs.challenges.results import with_solutions
from bot.cogs.play import DECK_OPTIONS, LENGTH
from bot.core.cog import Command, Option, OptionType
from bot.core.context import Context, InteractionContext, MessageContext
from bot.display import challenges
from bot.storage.database import StorageError
from bot.transport.post import Modal, OutgoingMessage
from bot.views.button_spec import PRIMARY, ButtonSpec
from bot.views.buttons import OWN_RESULT, PLAY_CHALLENGE
from bot.words.challenges import read_challenge, read_mentions
from game.play.options import read_hand
from game.play.rules import HANDS, Puzzle, Rules
from game.refusal import RefusalError

_LONGEST_LIST = 1500
# As in 1. 1) (1) 1、 第1题 and ①, but not the first card of 1、5、5、5.
_LIST_NUMBER = re.compile(r"^(?:\d+[.)] |[①-⒛]|[(（第]?\d+(?:题[:：]?|([.．)）:：、])(?!.*\1)))")

CHOOSE = ButtonSpec("choose", {"starter": int, "command_id": int}, "button.choose", PRIMARY)
CHOSEN = ButtonSpec("chosen", CHOOSE.arguments)


async def _challenge(ctx: Context, action: str = "", people: str = "", choose: bool = False, **options: Any) -> None:
    if not ctx.guild_id:
        raise RefusalError("server_only")
    if action:
        await (close_meant(ctx) if action == "close" else offer_panel(ctx))
        return
    offers.require_can_set(ctx)
    if _names_this_bot(ctx):
        raise RefusalError("bot_invited")
    plan = offers.make_plan(ctx, *read_mentions(people), choose=choose, **options)
    await (_ask_for_hands(ctx, plan) if choose else offers.deal_and_offer(ctx, plan))


def _names_this_bot(ctx: Context) -> bool:
    """Return whether a typed command mentions this bot, which its options never show."""
    if not isinstance(ctx, MessageContext) or not ctx.message.content.startswith(ctx.settings.prefix):
        return False
    return ctx.app.client.user is not None and ctx.app.client.user.id in ctx.message.raw_mentions


async def _ask_for_hands(ctx: Context, plan: Plan) -> None:
    """Open the modal for chosen hands. A typed command cannot, so it gets a button that does."""
    ctx.app.challenges.check_room(plan.kind, ctx.scope_id, ctx.player.id)
    ctx.app.challenges.keep_plan(ctx.id, plan)
    if isinstance(ctx, InteractionContext):
        await _open_modal(ctx, ctx.player.id, ctx.id)
    else:
        button = CHOOSE.button(ctx.tr, ctx.player.id, ctx.id)
        await ctx.reply(OutgoingMessage(ctx.tr("challenge.choose"), [button]))


def _awaiting_plan(ctx: Context, starter: int, command_id: int) -> Plan:
    ctx.require_asker(starter)
    return offers.find_plan(ctx, command_id)


async def _open_modal(ctx: InteractionContext, starter: int, command_id: int) -> None:
    typed = _awaiting_plan(ctx, starter, command_id).typed_hands
    tr = ctx.tr
    texts = tr("form.hands_title"), tr("form.hands"), tr("form.hands_example")
    modal = Modal(CHOSEN.id(starter, command_id), *texts, _LONGEST_LIST, required=True, paragraph=True, text=typed)
    await ctx.responder.ask(modal)


async def _chosen(ctx: InteractionContext, starter: int, command_id: int, text: str) -> None:
    plans = ctx.app.challenges.plans
    try:
        plan = _awaiting_plan(ctx, starter, command_id)
        plans[command_id] = replace(plan, typed_hands=text)
        series = await ctx.work(partial(_read_series, text, plan.rules))
        await offers.offer(ctx, command_id, series, chosen=True)
    except RefusalError as error:
        reason = ctx.tr("refusal.unsaved") if isinstance(error, StorageError) else ctx.tr.refusal(error)
        if command_id in plans:  # Discord lets no modal answer a modal, so a button reopens it
            button = CHOOSE.button(ctx.tr, starter, command_id, label=ctx.tr("button.mend"))
            fault = OutgoingMessage(ctx.tr("challenge.bad_hands", reason=reason), [button])
        else:
            fault = OutgoingMessage(ctx.tr("challenge.lost_plan", typed=text.replace("`", "'")))
        await ctx.reply(fault, ephemeral=True)
    else:
        plans.pop(command_id, None)


def _read_series(text: str, rules: Rules) -> tuple[Puzzle, ...]:
    lines = [line.strip() for line in re.split(r"[\n;；]", text) if line.strip()]
    if len(lines) not in HANDS:
        raise RefusalError("length", text=len(lines))
    return tuple(read_hand(_LIST_NUMBER.sub("", line).strip(), rules) for line in lines)


async def _play(ctx: InteractionContext, key: str) -> None:
    """Begin the caller's attempt or go on with it, or else show their result."""
    challenge = await find(ctx, key)
    ctx.app.challenges.note_pressed(challenge.id)
    deadline = await _own_deadline(ctx, challenge)
    if deadline and deadline.number > 0:
        await ctx.app.challenges.join(challenge.id, deadline.number, ctx.player.id)
    if not (deadline and await ctx.app.attempts.play(challenge, ctx.place, ctx.player, ctx.announce)):
        await _show_result(ctx, challenge, is_time_over=deadline is None)


async def _result(ctx: InteractionContext, key: str) -> None:
    """Show the caller's result or, if they can still play, offer that. It never starts their clock."""
    challenge = await find(ctx, key)
    deadline = await _own_deadline(ctx, challenge)
    if deadline and not await ctx.app.attempts.has_finished(challenge, ctx.player.id):
        text = ctx.tr("challenge.still_open", when=challenges.relative(deadline.ends))
        await ctx.reply(OutgoingMessage(text, [PLAY_CHALLENGE.button(ctx.tr, challenge.id)]), ephemeral=True)
    else:
        await _show_result(ctx, challenge, is_time_over=deadline is None)


async def _own_deadline(ctx: InteractionContext, challenge: Challenge) -> Deadline | None:
    """Return the caller's deadline, or None if it has passed. Raises RefusalError if they can have no result."""
    user = ctx.interaction.user
    roles = [role.id for role in user.roles] if isinstance(user, discord.Member) else []
    has_begun = await ctx.app.attempts.has_begun(challenge, user.id)
    deadline = challenge.deadline_for(user.id, ctx.channel, roles, has_begun=has_begun)
    if deadline is None:
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_invited")
    if not deadline.closed and ctx.at < deadline.ends:
        return deadline
    if not has_begun:
        raise RefusalError("not_played")
    if ctx.app.engine.registry.attempt(challenge.id, user.id):  # it is about to be ended
        raise RefusalError("challenge_over")
    return None


async def _show_result(ctx: InteractionContext, challenge: Challenge, *, is_time_over: bool) -> None:
    """Show the caller's marks and, once their time for homework is over, solutions to the hands that they finished."""
    player = ctx.player.id
    report = await ctx.app.attempts.report(challenge, marks_of=player)
    if player not in report.rows:  # they have been forgotten
        raise RefusalError("had_attempt")
    post = OutgoingMessage(challenges.own_result(ctx.tr, report, player))
    if challenge.is_homework and is_time_over:
        solutions = await ctx.app.secrets.solutions(challenge, player)
        finished = {number: solutions[number] for number in solutions if report.rows[player].has_done(number)}
        post = with_solutions(ctx.tr, post, report, finished, can_attach=True)
    await ctx.reply(post, ephemeral=True)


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

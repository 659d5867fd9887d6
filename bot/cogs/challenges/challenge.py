"""Setting a challenge, with dealt hands or chosen ones, and playing it."""

import re
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.challenges.terms import Challenge, Deadline, Plan
from bot.cogs.challenges import challenge_text, offers
from bot.cogs.challenges.access import find
from bot.cogs.challenges.closing import close_meant
from bot.cogs.challenges.manage import offer_panel
from bot.cogs.challenges.results import post_results, with_solutions
from bot.cogs.play import Length
from bot.cogs.solve import Target
from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context
from bot.engine.active_game import GameUpdate
from bot.storage.database import StorageError
from bot.text import relative
from bot.transport.post import Modal, OutgoingMessage
from bot.views.buttons import OWN_RESULT, PLAY_CHALLENGE, PRIMARY, ButtonSpec
from bot.words import Translator
from bot.words.challenges import read_challenge, read_mentions
from game.play.events import Ending
from game.play.options import apply_options, read_hand
from game.play.rules import HANDS, USUAL_HANDS, Mode, Puzzle, Rules
from game.refusal import RefusalError
from game.solving.difficulty import Level

_LONGEST_LIST = 1500
# As in 1. 1) (1) 1、 第1题 and ①, but not the first card of 1、5、5、5.
_LIST_NUMBER = re.compile(r"^(?:\d+[.)] |[①-⒛]|[(（第]?\d+(?:题[:：]?|([.．)）:：、])(?!.*\1)))")

CHOOSE = ButtonSpec("choose", {"starter": int, "command_id": int}, "button.choose", PRIMARY)
CHOSEN = ButtonSpec("chosen", CHOOSE.arguments)


class Challenges(Cog):
    async def cog_load(self) -> None:
        self.bot.presenter.private_results[Mode.CHALLENGE] = self.result_of
        await self.bot.challenge_service.load(partial(post_results, self.bot))

    async def result_of(self, tr: Translator, update: GameUpdate) -> OutgoingMessage:
        """Write what ends an attempt on its keypad: its marks or, if a close cut it off, a button for them."""
        key, player = update.game.place.challenge or "", update.match.owner.id
        challenge = await self.bot.store.challenges.get(key)
        if update.outcome.ending is Ending.STOPPED or challenge is None:
            note = tr("homework.more_time") if challenge and not challenge.closed else ""
            return OutgoingMessage(note, [OWN_RESULT.button(tr, key)])
        report = await self.bot.attempts.report(challenge, marks_of=player)
        return OutgoingMessage(challenge_text.own_result(tr, report, player))

    @hybrid_command(extras={"read": read_challenge})
    async def challenge(
        self,
        ctx: Context,
        hands: Length = USUAL_HANDS,
        level: Level | None = None,
        classic: bool = False,
        five: bool = False,
        target: Target = 24,
        duration: str = offers.USUAL_DURATION,
        title: str = "",
        people: str = "",
        choose: bool = False,
        action: Literal["close", "report"] | None = None,
    ) -> None:
        if not ctx.guild_id:
            raise RefusalError("server_only")
        if action:
            await (close_meant(ctx) if action == "close" else offer_panel(ctx))
            return
        offers.require_can_set(ctx)
        if _names_this_bot(ctx):
            raise RefusalError("bot_invited")
        rules = apply_options(
            ctx.settings.rules(Mode.CHALLENGE), hands=hands, level=level, classic=classic, five=five, target=target
        )
        plan = offers.make_plan(ctx, rules, *read_mentions(people), duration, title, choose=choose)
        if not choose:
            await offers.deal_and_offer(ctx, plan)
            return
        self.bot.challenges.check_room(plan.kind, ctx.scope_id, ctx.player.id)
        self.bot.challenges.plans[ctx.id] = plan
        if ctx.is_typed:  # only an interaction can open a modal
            await ctx.send(ctx.tr("challenge.choose"), [CHOOSE.button(ctx.tr, ctx.player.id, ctx.id)])
        else:
            await self.open_modal(ctx, ctx.player.id, ctx.id)

    @on_press(CHOOSE)
    async def open_modal(self, ctx: Context, starter: int, command_id: int) -> None:
        typed = _awaiting_plan(ctx, starter, command_id).typed_hands
        tr = ctx.tr
        texts = tr("form.hands_title"), tr("form.hands"), tr("form.hands_example")
        modal = Modal(CHOSEN.id(starter, command_id), *texts, _LONGEST_LIST, required=True, paragraph=True, text=typed)
        await ctx.responder.ask(modal)

    @on_press(CHOSEN)
    async def set_chosen(self, ctx: Context, starter: int, command_id: int, text: str) -> None:
        plans = ctx.bot.challenges.plans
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
            await ctx.send(fault, ephemeral=True)
        else:
            plans.pop(command_id, None)

    @on_press(PLAY_CHALLENGE)
    async def play(self, ctx: Context, key: str) -> None:
        """Begin the author's attempt or go on with it, or else show their result."""
        challenge = await find(ctx, key)
        ctx.bot.challenges.note_pressed(challenge.id)
        deadline = await _own_deadline(ctx, challenge)
        await ctx.bot.challenges.join_latest(challenge.id, ctx.player.id, ctx.channel.id, ctx.role_ids)
        if not (deadline and await ctx.bot.attempts.play(challenge, ctx.place, ctx.player, ctx.announce)):
            await _show_result(ctx, challenge, is_time_over=deadline is None)

    @on_press(OWN_RESULT)
    async def show_result(self, ctx: Context, key: str) -> None:
        """Show the author's result or, if they can still play, offer that. It never starts their clock."""
        challenge = await find(ctx, key)
        deadline = await _own_deadline(ctx, challenge)
        if deadline and not await ctx.bot.attempts.has_finished(challenge, ctx.player.id):
            text = ctx.tr("challenge.still_open", when=relative(deadline.ends))
            await ctx.send(text, [PLAY_CHALLENGE.button(ctx.tr, challenge.id)], ephemeral=True)
        else:
            await _show_result(ctx, challenge, is_time_over=deadline is None)


def _names_this_bot(ctx: Context) -> bool:
    """Return whether a typed command mentions this bot, which its options never show."""
    if not ctx.is_typed or not ctx.message.content.startswith(ctx.settings.prefix):
        return False
    return ctx.bot.user is not None and ctx.bot.user.id in ctx.message.raw_mentions


def _awaiting_plan(ctx: Context, starter: int, command_id: int) -> Plan:
    ctx.require_asker(starter)
    return offers.find_plan(ctx, command_id)


def _read_series(text: str, rules: Rules) -> tuple[Puzzle, ...]:
    lines = [line.strip() for line in re.split(r"[\n;；]", text) if line.strip()]
    if len(lines) not in HANDS:
        raise RefusalError("length", text=len(lines))
    return tuple(read_hand(_LIST_NUMBER.sub("", line).strip(), rules) for line in lines)


async def _own_deadline(ctx: Context, challenge: Challenge) -> Deadline | None:
    """Return the author's deadline, or None if it has passed. Raises RefusalError if they can have no result."""
    user = ctx.author
    has_begun = await ctx.bot.attempts.has_begun(challenge, user.id)
    deadline = challenge.deadline_for(user.id, ctx.channel.id, ctx.role_ids, has_begun=has_begun)
    if deadline is None:
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_invited")
    if not deadline.closed and ctx.at < deadline.ends:
        return deadline
    if not has_begun:
        raise RefusalError("not_played")
    if ctx.bot.registry.attempt(challenge.id, user.id):  # it is about to be ended
        raise RefusalError("challenge_over")
    return None


async def _show_result(ctx: Context, challenge: Challenge, *, is_time_over: bool) -> None:
    """Show the author's marks and, once their time for homework is over, solutions to the hands that they finished."""
    player = ctx.player.id
    report = await ctx.bot.attempts.report(challenge, marks_of=player)
    if player not in report.rows:  # they have been forgotten
        raise RefusalError("had_attempt")
    post = OutgoingMessage(challenge_text.own_result(ctx.tr, report, player))
    if challenge.is_homework and is_time_over:
        solutions = await ctx.bot.secrets.solutions(challenge, player)
        finished = {number: solutions[number] for number in solutions if report.rows[player].has_done(number)}
        post = with_solutions(ctx.tr, post, report, finished, can_attach=True)
    await ctx.send(post, ephemeral=True)

"""Closing a challenge before its time, and the ways out of a duel: declining it, calling it off and resigning."""

from bot.challenges.terms import Challenge, Closing
from bot.cogs.challenges import challenge_text, report_text
from bot.cogs.challenges.access import find, may_close
from bot.cogs.challenges.offers import DECLINE
from bot.cogs.challenges.results import lines_that_fit
from bot.core.cog import Cog, on_press
from bot.core.context import Context
from bot.transport.post import MAX_BUTTONS, Button, OutgoingMessage
from bot.views.buttons import CANCEL, DANGER, ButtonSpec
from game.play.state import Player
from game.refusal import RefusalError

CLOSE = ButtonSpec("close", {"key": str}, "button.close")
CLOSE_NOW = ButtonSpec("close_now", {"key": str}, "button.close_now", DANGER)
RESIGN = ButtonSpec("resign", {"key": str, "asker": int}, "button.resign", DANGER)


class CloseChallenge(Cog):
    @on_press(CLOSE)
    async def ask(self, ctx: Context, key: str) -> None:
        await ask_close(ctx, key)

    @on_press(CLOSE_NOW)
    async def close(self, ctx: Context, key: str) -> None:
        await _close_now(ctx, key)

    @on_press(RESIGN)
    async def resign(self, ctx: Context, key: str, asker: int) -> None:
        ctx.require_asker(asker)
        duel = await _find_closable(ctx, key)
        await _end(
            ctx, duel, Closing.STARTER_RESIGNED if ctx.player.id == duel.starter.id else Closing.INVITED_RESIGNED
        )

    @on_press(DECLINE)
    async def decline(self, ctx: Context, key: str) -> None:
        """Decline a duel. Once the challenged player has begun, they can only close it as their opponent could."""
        duel = await find(ctx, key)
        if ctx.player.id != duel.invited[0].id:
            raise RefusalError("own_duel" if duel.is_duellist(ctx.player.id) else "not_in_duel")
        if duel.closed or not await _may_decline(ctx, duel):
            await ask_close(ctx, key)
            return
        await ctx.bot.challenge_service.close(duel.id, duel.deadlines, Closing.DECLINED)
        await ctx.send(ctx.tr("duel.you_declined"), ephemeral=True)


async def close_meant(ctx: Context, *, only_duels: bool = False) -> None:
    """Close the challenge that a command means. Ask first if that is in doubt, or would cut someone off."""
    meant = _may_be_meant(ctx, only_duels=only_duels)
    if not meant:
        raise RefusalError("no_duel" if only_duels else "no_challenge")
    choices = [each for each in meant if may_close(ctx, each)] or meant[:1]
    first = await _find_closable(ctx, choices[0].id)
    tr = ctx.tr
    if len(choices) > 1:
        await _ask_which(ctx, choices)
    elif not _is_open_in(first, ctx.channel.id):
        channel = f"<#{first.open_deadlines[0].channel}>"
        question = tr("challenge.close_elsewhere", heading=challenge_text.heading(tr, first), channel=channel)
        await ctx.send(question, [CLOSE.button(tr, first.id)], ephemeral=True)
    elif _part_way(ctx, first):
        await ask_close(ctx, first.id)
    else:
        await _close_now(ctx, first.id)


def _is_open_in(challenge: Challenge, channel: int) -> bool:
    return any(deadline.channel == channel for deadline in challenge.open_deadlines)


def _part_way(ctx: Context, challenge: Challenge) -> list[Player]:
    """Return whom a close would cut off, besides the author."""
    owners = (game.match.owner for game in ctx.bot.registry.attempts_at(challenge.id))
    return [owner for owner in owners if owner.id != ctx.player.id]


async def _ask_which(ctx: Context, choices: list[Challenge]) -> None:
    """Reply with a numbered list, as much of it as fits, and a button to close each."""
    tr, numbered = ctx.tr, list(enumerate(choices[:MAX_BUTTONS], 1))
    question = tr("report.which_close")
    shown = lines_that_fit(
        (report_text.choice(tr, number, each, ctx.channel.id) for number, each in numbered), question
    )
    buttons = [CLOSE.button(tr, each.id, label=str(number)) for number, each in numbered[: len(shown)]]
    await ctx.send("\n".join([question, *shown]), buttons, ephemeral=True)


def _may_be_meant(ctx: Context, *, only_duels: bool) -> list[Challenge]:
    """Return the author's own challenges in this channel, or else anyone's here, or else their own elsewhere."""
    player, running = ctx.player.id, ctx.bot.challenges.in_guild(ctx.scope_id)
    running = [each for each in running if each.is_duel or not only_duels]
    here = [each for each in running if _is_open_in(each, ctx.channel.id)]
    own = [each for each in running if each.belongs_to(player)]
    meant = [each for each in own if each in here] or here or own
    # `!challenge close` means a duel only where there is nothing else.
    return [each for each in meant if not each.is_duel] or meant


async def way_out(ctx: Context, duel: Challenge) -> Button:
    """Return the button by which a duellist can end their duel at the least cost."""
    if await _may_decline(ctx, duel):
        return DECLINE.button(ctx.tr, duel.id)
    label = ctx.tr("button.resign" if await _would_resign(ctx, duel) else "button.close")
    return CLOSE.button(ctx.tr, duel.id, label=label)


async def _may_decline(ctx: Context, duel: Challenge) -> bool:
    """Return whether the author was challenged, and has yet to see a hand."""
    player = ctx.player.id
    return player == duel.invited[0].id and not await ctx.bot.attempts.has_begun(duel, player)


async def _would_resign(ctx: Context, challenge: Challenge) -> bool:
    if not challenge.is_duellist(ctx.player.id):
        return False
    return await ctx.bot.attempts.has_begun(challenge, challenge.opponent_of(ctx.player.id).id)


async def _find_closable(ctx: Context, key: str) -> Challenge:
    challenge = await find(ctx, key)
    if not may_close(ctx, challenge):
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_challenger")
    if challenge.closed:
        raise RefusalError("challenge_over")
    return challenge


async def ask_close(ctx: Context, key: str) -> None:
    challenge = await _find_closable(ctx, key)
    tr = ctx.tr
    if await _would_resign(ctx, challenge):
        question = tr("duel.resign_ask", name=tr.name(challenge.opponent_of(ctx.player.id).name))
        buttons = [RESIGN.button(tr, key, ctx.player.id)]
        if await _may_decline(ctx, challenge):
            buttons.append(DECLINE.button(tr, key))
    else:
        question = report_text.close_question(tr, challenge, _part_way(ctx, challenge), is_public=ctx.is_typed)
        buttons = [CLOSE_NOW.button(tr, key)]
    buttons.append(CANCEL.button(tr, ctx.player.id))
    await ctx.send(question, buttons, ephemeral=True)


async def _close_now(ctx: Context, key: str) -> None:
    """Close a challenge, asking first if that would resign a duel."""
    challenge = await _find_closable(ctx, key)
    if await _would_resign(ctx, challenge):
        await ask_close(ctx, key)
    else:
        await _end(ctx, challenge, Closing.EARLY)


async def _end(ctx: Context, challenge: Challenge, closing: Closing) -> None:
    """Close every deadline. A typed command is answered by the closing post itself."""
    closing = closing if ctx.at < challenge.ends else Closing.BY_ITSELF
    await ctx.bot.challenge_service.close(challenge.id, challenge.deadlines, closing)
    if ctx.interaction:
        heading = challenge_text.heading(ctx.tr, challenge)
        await ctx.responder.replace(OutgoingMessage(ctx.tr("challenge.closed", heading=heading)))

"""Finding the challenge that a button belongs to, and who may do what with it."""

from bot.challenges.terms import Challenge
from bot.core.context import Context
from game.refusal import RefusalError


def runs(ctx: Context, challenge: Challenge) -> bool:
    """Return whether the author may read everyone's marks. Not even a manager may in their own open duel."""
    if challenge.is_duellist(ctx.player.id):
        return ctx.is_manager and challenge.closed
    return ctx.is_manager or challenge.starter.id == ctx.player.id


def may_manage(ctx: Context, challenge: Challenge) -> bool:
    return runs(ctx, challenge) or challenge.is_duellist(ctx.player.id)


def may_close(ctx: Context, challenge: Challenge) -> bool:
    """Return whether the author may close it. Manage Messages counts only in the challenge's own channel."""
    return may_manage(ctx, challenge) or (ctx.is_moderator and ctx.channel.id == challenge.place.channel)


async def find(ctx: Context, key: str) -> Challenge:
    """Return a button's challenge. Raises RefusalError."""
    stored = ctx.bot.store.challenges
    # Up to format 4, the post of a later deadline had an id of its own: the challenge's, "+" and a suffix.
    challenge = await stored.get(key) or await stored.get(key.partition("+")[0])
    if challenge is None:
        raise RefusalError("used_button")
    return challenge


async def find_managed(ctx: Context, key: str) -> Challenge:
    challenge = await find(ctx, key)
    if not may_manage(ctx, challenge):
        raise RefusalError("not_your_panel")
    return challenge


async def find_run(ctx: Context, key: str) -> Challenge:
    challenge = await find(ctx, key)
    if not runs(ctx, challenge):
        raise RefusalError("not_your_panel")
    return challenge

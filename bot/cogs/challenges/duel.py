"""A duel: a challenge of dealt hands for one other person, and its rematch."""

from dataclasses import replace
from typing import Any

from bot.challenges.kinds import DUEL
from bot.challenges.terms import Plan
from bot.cogs.challenges import offers
from bot.cogs.challenges.access import find
from bot.cogs.challenges.closing import close_meant
from bot.cogs.challenges.manage import offer_panel
from bot.cogs.play import DECK_OPTIONS
from bot.core.cog import Command, Option, OptionType
from bot.core.context import Context, InteractionContext
from bot.words.challenges import MOST_MINUTES, read_challenge, read_mentions
from game.play.rules import HANDS
from game.refusal import MistypedError, RefusalError

_USUAL_HANDS = 5


def _read(text: str) -> dict[str, Any]:
    options = read_challenge(text)
    if "action" in options:
        return options
    if "choose" in options:
        raise MistypedError("one_opponent")
    options["opponent"] = options.pop("people", "")
    options["length"] = options.pop("hands", _USUAL_HANDS)
    return options


async def _duel(ctx: Context, opponent: str = "", length: int = _USUAL_HANDS, action: str = "", **options: Any) -> None:
    if action:
        await (close_meant(ctx, only_duels=True) if action == "close" else offer_panel(ctx, only_duels=True))
        return
    offers.require_can_set(ctx)
    users, roles = read_mentions(opponent)
    if roles or len(set(users) - {ctx.player.id}) != 1:
        raise MistypedError("one_opponent")
    await offers.deal_and_offer(ctx, offers.make_plan(ctx, users, kind=DUEL, hands=length, **options))


async def _rematch(ctx: InteractionContext, key: str) -> None:
    """Start a duel of new hands on the same terms. If the other player pressed it first, lead to their duel."""
    duel = await find(ctx, key)
    if not duel.is_duellist(ctx.player.id):
        raise RefusalError("not_your_duel")
    if len(duel.duellists) < 2:  # the other has been forgotten
        raise RefusalError("used_button")
    offers.require_can_set(ctx)
    # The button may be on an old post, so the pair's latest duel can be another.
    latest = max(await ctx.app.store.challenges.duels_of(duel), key=lambda each: each.began, default=duel)
    rules, seconds = replace(duel.rules, series=()), min(duel.ends - duel.began, 60 * MOST_MINUTES)
    plan = Plan(duel.kind, ctx.player, ctx.place, rules, seconds, duel.title, (duel.opponent_of(ctx.player.id),))
    await offers.deal_and_offer(ctx, plan, avoiding=duel.hands | latest.hands)


_OPTIONS = [
    Option("opponent", OptionType.user, required=True),
    Option("length", OptionType.integer, limits=HANDS),  # not "hands", whose description says ten
    *DECK_OPTIONS,
    Option("duration"),
    Option("title"),
]
COMMANDS = [Command("duel", _duel, _OPTIONS, _read)]
CLICKS = {offers.REMATCH: _rematch}

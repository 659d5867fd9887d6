"""A duel: a challenge of dealt hands for one other person, and its rematch."""

from dataclasses import replace
from typing import Any

from bot.challenges.kinds import DUEL
from bot.challenges.terms import Plan
from bot.cogs.challenges import offers
from bot.cogs.challenges.access import find
from bot.cogs.challenges.closing import close_meant
from bot.cogs.challenges.manage import offer_panel
from bot.cogs.play import Length
from bot.cogs.solve import Target
from bot.core.cog import Cog, Mention, hybrid_command, on_press
from bot.core.context import Context
from bot.words.challenges import MOST_MINUTES, read_challenge, read_mentions
from game.play.options import apply_options
from game.play.rules import Mode
from game.refusal import MistypedError, RefusalError
from game.solving.difficulty import Level

_USUAL_HANDS = 5


def _read(text: str) -> dict[str, Any]:
    options = read_challenge(text)
    if "action" in options:
        return {"opponent": options["action"]}
    if "choose" in options:
        raise MistypedError("one_opponent")
    options["opponent"] = options.pop("people", "")
    options["length"] = options.pop("hands", _USUAL_HANDS)
    return options


class Duels(Cog):
    @hybrid_command(extras={"read": _read})
    async def duel(
        self,
        ctx: Context,
        opponent: Mention,
        length: Length = _USUAL_HANDS,
        level: Level | None = None,
        classic: bool = False,
        five: bool = False,
        target: Target = 24,
        duration: str = offers.USUAL_DURATION,
        title: str = "",
    ) -> None:
        """Challenge one person. Typed, `close` or `report` can stand in the opponent's place."""
        if opponent in ("close", "report"):
            await (close_meant if opponent == "close" else offer_panel)(ctx, only_duels=True)
            return
        offers.require_can_set(ctx)
        users, roles = read_mentions(opponent)
        if roles or len(set(users) - {ctx.player.id}) != 1:
            raise MistypedError("one_opponent")
        rules = apply_options(
            ctx.settings.rules(Mode.CHALLENGE), hands=length, level=level, classic=classic, five=five, target=target
        )
        plan = offers.make_plan(ctx, rules, users, (), duration, title, choose=False)
        await offers.deal_and_offer(ctx, replace(plan, kind=DUEL))

    @on_press(offers.REMATCH)
    async def rematch(self, ctx: Context, key: str) -> None:
        """Start a duel of new hands on the same terms. If the other player pressed it first, lead to their duel."""
        duel = await find(ctx, key)
        if not duel.is_duellist(ctx.player.id):
            raise RefusalError("not_your_duel")
        if len(duel.duellists) < 2:  # the other has been forgotten
            raise RefusalError("used_button")
        offers.require_can_set(ctx)
        # The button may be on an old post, so the pair's latest duel can be another.
        latest = max(await ctx.bot.store.challenges.duels_of(duel), key=lambda each: each.began, default=duel)
        rules, seconds = replace(duel.rules, series=()), min(duel.ends - duel.began, 60 * MOST_MINUTES)
        plan = Plan(duel.kind, ctx.player, ctx.place, rules, seconds, duel.title, (duel.opponent_of(ctx.player.id),))
        await offers.deal_and_offer(ctx, plan, avoiding=duel.hands | latest.hands)

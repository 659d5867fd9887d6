"""Setting any kind of challenge: checking who it is for, dealing its hands, and posting its offer."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from bot.challenges.kinds import kind_for
from bot.challenges.open_challenges import DuelOpenError
from bot.challenges.terms import Challenge, Deadline, Plan
from bot.cogs.challenges import challenge_text
from bot.cogs.play import ODD_DECK_COST
from bot.core.context import Context
from bot.text import one_line
from bot.transport.outbox import Outbox
from bot.transport.post import Button, OutgoingMessage
from bot.views.buttons import OWN_RESULT, PLAY_CHALLENGE, PRIMARY, ButtonSpec
from bot.words import Translator
from bot.words.challenges import read_minutes
from game.cards import Ranks
from game.play.rules import USUAL_HANDS, Puzzle, Rules
from game.play.state import NOBODY, Player
from game.play.turns import deal_series
from game.refusal import MistypedError, RefusalError

USUAL_DURATION = "1d"
_MOST_NAMED = 50  # people and roles together, whose mentions must fit in one post
_LONGEST_TITLE = 60

# The buttons of a challenge's posts, which other cogs handle.
MANAGE = ButtonSpec("report", {"key": str}, "button.manage")
DECLINE = ButtonSpec("decline", {"key": str}, "button.decline")
REMATCH = ButtonSpec("rematch", {"key": str}, "button.rematch", PRIMARY)


def result_buttons(tr: Translator, key: str) -> list[Button]:
    return [OWN_RESULT.button(tr, key), MANAGE.button(tr, key)]


def offer_post(tr: Translator, challenge: Challenge, deadline: Deadline) -> OutgoingMessage:
    """Write the post that offers a challenge until one deadline. It notifies the people named, and never a role."""
    key, text = challenge.id, challenge_text.offer(tr, challenge, deadline)
    if deadline.closed:
        return OutgoingMessage(text, result_buttons(tr, key))
    decline = [DECLINE.button(tr, key)] if challenge.is_duel else []
    named = tuple(player.id for player in deadline.invited if player != NOBODY)
    buttons = [PLAY_CHALLENGE.button(tr, key), *decline, MANAGE.button(tr, key)]
    return OutgoingMessage(text, buttons, mentions=named, notifies=True)


def refresh_offer(outbox: Outbox, tr: Translator, challenge: Challenge, deadline: Deadline) -> None:
    """Edit every post that offers a deadline to fit its present terms. An edit notifies nobody."""
    for post in deadline.posts:
        outbox.edit(deadline.channel, post, offer_post(tr, challenge, deadline))


def audience(ctx: Context, users: Iterable[int], roles: Iterable[int]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """Return the people and the roles that a challenge is for, each once. Raises RefusalError."""
    users, roles = dict.fromkeys(users), dict.fromkeys(roles)
    if any(map(ctx.is_bot, users)):
        raise RefusalError("bot_invited")
    others = tuple(ctx.mentioned(user) or Player(user, "") for user in users if user != ctx.player.id)
    if (users and not others and not roles) or len(others) + len(roles) > _MOST_NAMED:
        raise MistypedError("invited", most=_MOST_NAMED)
    return others, tuple(roles)


def make_plan(
    ctx: Context, rules: Rules, users: Iterable[int], roles: Iterable[int], duration: str, title: str, *, choose: bool
) -> Plan:
    """Check a command's options, and make a plan of them. Raises RefusalError."""
    title = one_line(title)
    if len(title) > _LONGEST_TITLE:
        raise MistypedError("long_title", most=_LONGEST_TITLE)
    invited, role_ids = audience(ctx, users, roles)
    kind = kind_for(title, people=len(invited), roles=len(role_ids), is_dealt=not choose)
    return Plan(kind, ctx.player, ctx.place, rules, 60 * read_minutes(duration), title, invited, role_ids)


def require_can_set(ctx: Context) -> None:
    if not ctx.guild_id:
        raise RefusalError("server_only")
    ctx.require_game_channel()
    ctx.require_presence()


async def deal_and_offer(ctx: Context, plan: Plan, avoiding: Collection[Ranks] = ()) -> None:
    """Deal a plan's hands and post the challenge. A pair who have a duel open are led to that instead."""
    ctx.bot.challenges.plans[ctx.id] = plan
    try:
        ctx.bot.challenges.check_room(plan.kind, ctx.scope_id, ctx.player.id, plan.invited)
        await offer(ctx, ctx.id, await _deal(ctx, plan, avoiding), chosen=False)
    except DuelOpenError as error:
        button = PLAY_CHALLENGE.button(ctx.tr, error.duel.id)
        await ctx.send(ctx.tr.refusal(error), [button], ephemeral=True)
    finally:
        ctx.bot.challenges.plans.pop(ctx.id, None)


async def _deal(ctx: Context, plan: Plan, avoiding: Collection[Ranks]) -> tuple[Puzzle, ...]:
    """Deal a plan's hands, in the workers' queue if that is slow."""
    deal = partial(deal_series, plan.rules, ctx.bot.engine.rng, avoiding=avoiding)
    if not plan.rules.deck.usual:
        ctx.charge_cooldown(ODD_DECK_COST)
    is_quick = plan.rules.deck.usual and (plan.rules.hands or 0) <= USUAL_HANDS
    return deal() if is_quick else await ctx.work(deal)


def find_plan(ctx: Context, command_id: int) -> Plan:
    """Return a plan as it is now, since someone in it may have been forgotten. Raises RefusalError."""
    plan = ctx.bot.challenges.plans.get(command_id)
    if plan is None:
        raise RefusalError("used_button")
    return plan


async def offer(ctx: Context, command_id: int, series: tuple[Puzzle, ...], *, chosen: bool) -> None:
    """Give a command's plan its hands, and post it."""
    plan = find_plan(ctx, command_id)
    deck = plan.rules.deck
    if chosen:  # the offer names the deck's options, and they must be true of these hands
        deck = replace(deck, level=None, size=max(4, *(len(puzzle.cards) for puzzle in series)))
    deadline = Deadline(plan.place.channel, ctx.at + plan.seconds, plan.invited, plan.roles)
    challenge = Challenge(
        f"{ctx.bot.engine.rng.getrandbits(64):016x}",
        deck,
        series,
        place=plan.place,
        starter=plan.starter,
        began=ctx.at,
        deadlines=(deadline,),
        title=plan.title,
        excluded=(plan.starter.id,) if chosen else (),
        kind=plan.kind,
    )

    async def post() -> int:
        tr = ctx.bot.presenter.translator_at(plan.place)
        return (await ctx.send(offer_post(tr, challenge, deadline))).message_id

    await ctx.bot.challenge_service.create(challenge, post)

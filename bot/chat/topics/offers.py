"""What every way of setting a challenge shares: who it is for, dealing its hands, and the post that offers it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from bot.chat.call import Call
from bot.chat.layout import PRIMARY
from bot.chat.topics.play import ODD_DECK_COST
from bot.chat.wire.post import Button, Post
from bot.display import challenges
from bot.hosting.challenges import Plan
from bot.storage.terms import Challenge
from bot.text import one_line
from bot.words import Translator
from bot.words.challenges import read_minutes
from game.play.options import apply_options
from game.play.rules import USUAL_HANDS, Mode, Puzzle
from game.play.state import Player
from game.play.turns import deal_series
from game.refusal import MistypedError, RefusalError

USUAL_DURATION = "1d"
_MOST_NAMED = 50  # people and roles together, whose mentions must fit in one post
_LONGEST_TITLE = 60


def play_button(say: Translator, key: str) -> Button:
    return Button(say("button.play"), f"challenge:{key}", PRIMARY)


def manage_button(say: Translator, key: str) -> Button:
    return Button(say("button.manage"), f"report:{key}")


def offer_post(say: Translator, challenge: Challenge) -> Post:
    """The post that offers a challenge. It notifies exactly the people who are named, and never a role."""
    buttons = [play_button(say, challenge.id), manage_button(say, challenge.id)]
    named = tuple(player.id for player in challenge.invited)
    return Post(challenges.offer(say, challenge), buttons, mentions=named, notifies=True)


def audience(call: Call, users: Iterable[int], roles: Iterable[int]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """The people and the roles that a challenge is for, each once. Raises RefusalError."""
    users, roles = dict.fromkeys(users), dict.fromkeys(roles)
    if any(map(call.is_bot, users)):
        raise RefusalError("bot_invited")
    others = tuple(call.mentioned(user) or Player(user, "") for user in users if user != call.player.id)
    if (users and not others and not roles) or len(others) + len(roles) > _MOST_NAMED:
        raise MistypedError("invited", most=_MOST_NAMED)
    return others, tuple(roles)


def make_plan(
    call: Call,
    users: Iterable[int],
    roles: Iterable[int] = (),
    duration: str = USUAL_DURATION,
    title: str = "",
    **deck_options: Any,
) -> Plan:
    """A command's options, checked. Raises RefusalError."""
    title = one_line(title)
    if len(title) > _LONGEST_TITLE:
        raise MistypedError("long_title", most=_LONGEST_TITLE)
    rules = apply_options(call.settings.rules(Mode.CHALLENGE), **deck_options)
    return Plan(rules, 60 * read_minutes(duration), title, *audience(call, users, roles))


def require_can_set(call: Call) -> None:
    if not call.guild_id:
        raise RefusalError("server_only")
    call.require_game_channel()
    call.require_presence()
    call.app.organiser.check_room(call.scope_id, call.player.id)


async def deal_and_offer(call: Call, plan: Plan) -> None:
    """Deal a plan's hands and post the challenge. A slow deal goes through the workers' queue."""
    deal = partial(deal_series, plan.rules, call.app.host.rng)
    if not plan.rules.deck.usual:
        call.spend(ODD_DECK_COST)
    is_quick = plan.rules.deck.usual and (plan.rules.hands or 0) <= USUAL_HANDS
    await offer(call, plan, deal() if is_quick else await call.work(deal), chosen=False)


async def offer(call: Call, plan: Plan, series: tuple[Puzzle, ...], *, chosen: bool) -> None:
    """Store a challenge and post it. Dealt hands for one named person are a duel."""
    challenge = Challenge(
        f"{call.app.host.rng.getrandbits(64):016x}",
        plan.rules.deck,
        series,
        place=call.place,
        starter=call.player,
        began=call.at,
        ends=call.at + plan.seconds,
        title=plan.title,
        invited=plan.invited,
        roles=plan.roles,
        spoiled=(call.player.id,) if chosen else (),
        is_duel=len(plan.invited) == 1 and not plan.roles and not chosen,
    )
    await call.app.organiser.create(challenge, partial(call.reply, offer_post(call.say, challenge)))

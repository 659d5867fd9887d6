"""What every way of setting a challenge shares: who it is for, dealing its hands, and the post that offers it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from bot.challenges.kinds import ChallengeKind, kind_for
from bot.challenges.terms import Challenge, Deadline, Plan
from bot.chat.buttons import PLAY_CHALLENGE, own_result_button
from bot.chat.call import Call
from bot.chat.clicks import PRIMARY, Click
from bot.chat.topics.play import ODD_DECK_COST
from bot.chat.wire.outbox import Outbox
from bot.chat.wire.post import Button, Post
from bot.display import challenges
from bot.hosting.open_challenges import DuelOpenError
from bot.text import one_line
from bot.words import Translator
from bot.words.challenges import read_minutes
from game.cards import Ranks
from game.play.options import apply_options
from game.play.rules import USUAL_HANDS, Mode, Puzzle
from game.play.state import NOBODY, Player
from game.play.turns import deal_series
from game.refusal import MistypedError, RefusalError

USUAL_DURATION = "1d"
_MOST_NAMED = 50  # people and roles together, whose mentions must fit in one post
_LONGEST_TITLE = 60

# The buttons of a challenge's posts, which other topics handle.
MANAGE = Click("report", {"key": str}, "button.manage")
DECLINE = Click("decline", {"key": str}, "button.decline")
REMATCH = Click("rematch", {"key": str}, "button.rematch", PRIMARY)


def result_buttons(say: Translator, key: str) -> list[Button]:
    return [own_result_button(say, key), MANAGE.button(say, key)]


def offer_post(say: Translator, challenge: Challenge, deadline: Deadline) -> Post:
    """Write the post that offers a challenge until one deadline. It notifies the people named, and never a role."""
    key, text = challenge.id, challenges.offer(say, challenge, deadline)
    if deadline.closed:
        return Post(text, result_buttons(say, key))
    decline = [DECLINE.button(say, key)] if challenge.is_duel else []
    named = tuple(player.id for player in deadline.invited if player != NOBODY)
    buttons = [PLAY_CHALLENGE.button(say, key), *decline, MANAGE.button(say, key)]
    return Post(text, buttons, mentions=named, notifies=True)


def refresh_offer(outbox: Outbox, say: Translator, challenge: Challenge, deadline: Deadline) -> None:
    """Edit every post that offers a deadline to fit its present terms. An edit notifies nobody."""
    for post in deadline.posts:
        outbox.edit(deadline.channel, post, offer_post(say, challenge, deadline))


def audience(call: Call, users: Iterable[int], roles: Iterable[int]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """Return the people and the roles that a challenge is for, each once. Raises RefusalError."""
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
    *,
    choose: bool = False,
    kind: ChallengeKind | None = None,
    **deck_options: Any,
) -> Plan:
    """Check a command's options, and make a plan of them. Raises RefusalError."""
    title = one_line(title)
    if len(title) > _LONGEST_TITLE:
        raise MistypedError("long_title", most=_LONGEST_TITLE)
    rules = apply_options(call.settings.rules(Mode.CHALLENGE), **deck_options)
    invited, role_ids = audience(call, users, roles)
    kind = kind or kind_for(title, people=len(invited), roles=len(role_ids), is_dealt=not choose)
    return Plan(kind, call.player, call.place, rules, 60 * read_minutes(duration), title, invited, role_ids)


def require_can_set(call: Call) -> None:
    if not call.guild_id:
        raise RefusalError("server_only")
    call.require_game_channel()
    call.require_presence()


async def deal_and_offer(call: Call, plan: Plan, avoiding: Collection[Ranks] = ()) -> None:
    """Deal a plan's hands and post the challenge. A pair who have a duel open are led to that instead."""
    call.app.challenges.keep_plan(call.id, plan)
    try:
        call.app.challenges.check_room(plan.kind, call.scope_id, call.player.id, plan.invited)
        await offer(call, call.id, await _deal(call, plan, avoiding), chosen=False)
    except DuelOpenError as error:
        call.speak(error.duel.place.language)
        button = PLAY_CHALLENGE.button(call.say, error.duel.id)
        await call.reply(Post(call.say.refusal(error), [button]), ephemeral=True)
    finally:
        call.app.challenges.plans.pop(call.id, None)


async def _deal(call: Call, plan: Plan, avoiding: Collection[Ranks]) -> tuple[Puzzle, ...]:
    """Deal a plan's hands, in the workers' queue if that is slow."""
    deal = partial(deal_series, plan.rules, call.app.host.rng, avoiding=avoiding)
    if not plan.rules.deck.usual:
        call.spend(ODD_DECK_COST)
    is_quick = plan.rules.deck.usual and (plan.rules.hands or 0) <= USUAL_HANDS
    return deal() if is_quick else await call.work(deal)


def find_plan(call: Call, command_id: int) -> Plan:
    """Return a plan as it is now, since someone in it may have been forgotten. Raises RefusalError."""
    plan = call.app.challenges.plans.get(command_id)
    if plan is None:
        raise RefusalError("used_button")
    call.speak(plan.place.language)
    return plan


async def offer(call: Call, command_id: int, series: tuple[Puzzle, ...], *, chosen: bool) -> None:
    """Give a command's plan its hands, and post it."""
    plan = find_plan(call, command_id)
    deck = plan.rules.deck
    if chosen:  # the offer names the deck's options, and they must be true of these hands
        deck = replace(deck, level=None, size=max(4, *(len(puzzle.cards) for puzzle in series)))
    deadline = Deadline(plan.place.channel, call.at + plan.seconds, plan.invited, plan.roles)
    challenge = Challenge(
        f"{call.app.host.rng.getrandbits(64):016x}",
        deck,
        series,
        place=plan.place,
        starter=plan.starter,
        began=call.at,
        deadlines=(deadline,),
        title=plan.title,
        excluded=(plan.starter.id,) if chosen else (),
        kind=plan.kind,
    )

    async def post() -> int:
        return (await call.reply(offer_post(call.say, challenge, deadline))).message_id

    await call.app.organiser.create(challenge, post)

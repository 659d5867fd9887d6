"""Starting a game."""

from dataclasses import replace
from functools import partial
from typing import Any

from bot.cogs.solve import require_not_in_play
from bot.core.cog import Command, Option, OptionType
from bot.core.context import Context, InteractionContext
from bot.engine.engine import BusyError
from bot.transport.post import OutgoingMessage
from bot.views.buttons import REVIEW, START
from bot.words import LANGUAGES, Translator, keywords, normal
from game.cards import TARGETS, ranks, read_puzzle
from game.play.events import Action, Verb
from game.play.options import apply_options, read_options, read_practice_options
from game.play.rules import HANDS, Mode, Rules
from game.refusal import MistypedError, RefusalError
from game.solving.difficulty import Level
from game.solving.techniques import Technique

ODD_DECK_COST = 2  # in commands, on top of its own: finding a hand for one can take a while

LENGTH = Option("hands", OptionType.integer, limits=HANDS)
DECK_OPTIONS = [
    Option("level", choices=[level.value for level in Level]),
    Option("classic", OptionType.boolean),
    Option("five", OptionType.boolean),
    Option("target", OptionType.integer, limits=TARGETS),
]
_TECHNIQUE = Option("technique", choices=[technique.value for technique in Technique], labels="technique")


def _read(mode: Mode, text: str) -> dict[str, Any]:
    """Raises a refusal that points to the right command, for words that are meant for another."""
    words = keywords(text)
    if mode is Mode.PRACTICE:
        return read_practice_options([_technique_called(text)] if _technique_called(text) else words)
    if "@" in normal(text):
        raise RefusalError("try_duel")
    try:
        return read_options(words, has_length=mode is Mode.RACE)
    except MistypedError:
        if _names_a_hand(text) or any(word in tuple(Technique) for word in words):
            raise RefusalError("try_practice", text=text) from None
        raise


def _technique_called(text: str) -> str:
    """The technique whose whole name this is, as `!stats` shows it. Empty if there is none."""
    names = {
        Translator(each)(f"technique.{technique}").lower(): technique for each in LANGUAGES for technique in Technique
    }
    return names.get(text.lower(), "")


def _names_a_hand(text: str) -> bool:
    try:
        return len(read_puzzle(text)[0]) >= 3
    except MistypedError:
        return False


async def _start(mode: Mode, ctx: Context, **options: Any) -> None:
    ctx.require_game_channel()
    rules = apply_options(ctx.settings.rules(mode), **options)
    for chosen in rules.series:
        await require_not_in_play(ctx, ranks(chosen.cards))
    await _open(ctx, rules)


async def _review(ctx: Context, _source: str = "") -> None:
    ctx.require_game_channel()
    app, player = ctx.app, ctx.player.id
    series = await app.store.hands.to_review(player, await app.secrets.for_player(ctx.scope_id, player))
    if not series:  # the refusal may be public, so it does not say whether any hand is being held back
        raise RefusalError("review_later")
    discreet = not (await app.store.hands.missed_in_private(player)).isdisjoint(ranks(each.cards) for each in series)
    if discreet and ctx.is_typed:  # only an interaction can be answered in private
        await ctx.reply(OutgoingMessage(ctx.tr("keypad.review_offer"), [REVIEW.button(ctx.tr)]))
    else:
        await _open(ctx, replace(ctx.settings.rules(Mode.PRACTICE).over(series), discreet=discreet))


async def _open(ctx: Context, rules: Rules) -> None:
    """Asking again for the kind of game that one is in shows its hand, with the clock left as it is."""
    ctx.require_presence()
    if not rules.deck.usual:
        ctx.charge_cooldown(ODD_DECK_COST)
    try:
        await ctx.app.engine.open(rules, ctx.place, ctx.player, ctx.announce, ctx.at)
    except BusyError as busy:
        other = busy.game.match.rules
        ctx.set_language(busy.game.place.language)
        if other.shared and not ctx.is_on_keypad:  # after a race, whoever presses Play again second joins the first
            raise RefusalError("busy_channel") from None
        if not (other.shared or _is_same_kind(rules, other)):
            raise RefusalError("busy_own") from None
        await ctx.app.engine.act(busy.game, Action(Verb.SHOW, ctx.player, ctx.at), ctx.announce)


def _is_same_kind(asked: Rules, playing: Rules) -> bool:
    if asked.mode is not playing.mode or asked.options not in ((), playing.options):
        return False
    if asked.is_review:
        return playing.is_review
    return not asked.series


async def _again(ctx: InteractionContext, mode: Mode, _source: str, options: str) -> None:
    await _start(mode, ctx, **_read(mode, options))


COMMANDS = [
    Command("play", partial(_start, Mode.SOLO), DECK_OPTIONS, partial(_read, Mode.SOLO), aliases=["24"]),
    Command(
        "practice",
        partial(_start, Mode.PRACTICE),
        [*DECK_OPTIONS[:3], Option("hand"), DECK_OPTIONS[3], _TECHNIQUE],
        partial(_read, Mode.PRACTICE),
    ),
    Command("review", _review),
    Command("race", partial(_start, Mode.RACE), [LENGTH, *DECK_OPTIONS], partial(_read, Mode.RACE)),
    Command("hunt", partial(_start, Mode.HUNT)),
]
CLICKS = {START: _again, REVIEW: _review}

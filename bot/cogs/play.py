"""Starting a game."""

from dataclasses import replace
from functools import partial
from typing import Any

from discord import app_commands

from bot.cogs.moves import actions
from bot.cogs.solve import Target, require_not_in_play
from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context
from bot.engine.engine import BusyError
from bot.views.buttons import REVIEW, START, ReviewSource
from bot.words import LANGUAGES, Translator, keywords, normal
from game.cards import ranks, read_puzzle
from game.play.events import Action, Verb
from game.play.options import apply_options, read_options, read_practice_options
from game.play.rules import HANDS, USUAL_HANDS, Mode, Rules
from game.refusal import MistypedError, RefusalError
from game.solving.difficulty import Level
from game.solving.techniques import Technique

ODD_DECK_COST = 2  # in commands, on top of its own: finding a hand for one can take a while


Length = app_commands.Range[int, HANDS[0], HANDS[-1]]


def _read(mode: Mode, text: str) -> dict[str, Any]:
    """Read a game's options. For words that are meant for another command, raise a refusal that names it."""
    words = keywords(text)
    if mode is Mode.PRACTICE:
        technique = _technique_called(text)
        return read_practice_options([technique] if technique else words)
    if "@" in normal(text):
        raise RefusalError("try_duel")
    try:
        return read_options(words, has_length=mode is Mode.RACE)
    except MistypedError:
        if _names_a_hand(text) or any(word in tuple(Technique) for word in words):
            raise RefusalError("try_practice", text=text) from None
        raise


class Play(Cog):
    @hybrid_command(aliases=["24"], extras={"read": partial(_read, Mode.SOLO)})
    async def play(
        self, ctx: Context, level: Level | None = None, classic: bool = False, five: bool = False, target: Target = 24
    ) -> None:
        await _start(Mode.SOLO, ctx, level=level, classic=classic, five=five, target=target)

    @hybrid_command(extras={"read": partial(_read, Mode.PRACTICE)})
    async def practice(
        self,
        ctx: Context,
        level: Level | None = None,
        classic: bool = False,
        five: bool = False,
        hand: str = "",
        target: Target = 24,
        technique: Technique | None = None,
    ) -> None:
        await _start(
            Mode.PRACTICE, ctx, level=level, classic=classic, five=five, target=target, hand=hand, technique=technique
        )

    @hybrid_command(extras={"read": partial(_read, Mode.RACE)})
    async def race(
        self,
        ctx: Context,
        hands: Length = USUAL_HANDS,
        level: Level | None = None,
        classic: bool = False,
        five: bool = False,
        target: Target = 24,
    ) -> None:
        await _start(Mode.RACE, ctx, hands=hands, level=level, classic=classic, five=five, target=target)

    @hybrid_command()
    async def hunt(self, ctx: Context) -> None:
        await _start(Mode.HUNT, ctx)

    @hybrid_command()
    async def review(self, ctx: Context) -> None:
        await self.start_review(ctx, ReviewSource.POST if ctx.is_typed else ReviewSource.PRIVATE)

    @on_press(START)
    async def start(self, ctx: Context, mode: Mode, _source: str, options: str) -> None:
        await _start(mode, ctx, **_read(mode, options))

    @on_press(REVIEW)
    async def start_review(self, ctx: Context, source: ReviewSource) -> None:
        """Replay the author's misses. What the channel sees never depends on their misses from private play."""
        ctx.require_game_channel()
        player, is_public = ctx.player.id, bool(ctx.guild_id) and source is not ReviewSource.PRIVATE
        secret = await self.bot.secrets.for_player(ctx.scope_id, player)
        series = await self.bot.store.hands.to_review(player, ctx.at, secret, with_private=not is_public)
        if series:
            rules = ctx.settings.rules(Mode.PRACTICE).over(series)
            await _open(ctx, replace(rules, is_private_review=bool(ctx.guild_id) and not is_public))
        elif is_public:
            button = REVIEW.button(ctx.tr, ReviewSource.PRIVATE, label=ctx.tr("button.review_privately"))
            await ctx.send(ctx.tr("keypad.review_offer"), [button], ephemeral=True)
        else:
            raise RefusalError("review_later")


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


async def _open(ctx: Context, rules: Rules) -> None:
    """Start a game. If the author is already in one of this kind, show its hand and leave its clock alone."""
    ctx.require_presence()
    if not rules.deck.usual:
        ctx.charge_cooldown(ODD_DECK_COST)
    try:
        await ctx.bot.engine.open(rules, ctx.place, ctx.player, ctx.announce, ctx.at, on_keypad=ctx.is_on_keypad)
    except BusyError as busy:
        other = busy.game.match.rules
        if other.shared and not ctx.is_on_keypad:  # after a race, whoever presses Play again second joins the first
            raise RefusalError("busy_channel") from None
        if not (other.shared or _is_same_kind(rules, other)):
            raise RefusalError("busy_own") from None
        await actions.play(ctx, busy.game, Action(Verb.SHOW, ctx.player, ctx.at))


def _is_same_kind(asked: Rules, playing: Rules) -> bool:
    if asked.mode is not playing.mode or asked.options not in ((), playing.options):
        return False
    if asked.is_review:
        return playing.is_review
    return not asked.series

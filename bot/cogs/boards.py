"""Leaderboards and statistics."""

import re
from contextlib import suppress

from bot.core.cog import Command, Option, OptionType
from bot.core.context import Context, InteractionContext
from bot.display import boards
from bot.storage.boards import BOARD_MODES, PERIODS, read_board
from bot.storage.database import StorageError
from bot.transport.post import Button, OutgoingMessage
from bot.views.button_spec import PRIMARY, ButtonSpec
from bot.views.buttons import START
from bot.words import Translator, keywords
from game.play.rules import Mode
from game.play.state import Match, Player
from game.refusal import MistypedError, RefusalError

# The chosen mode's button and the chosen period's lead to one board, and a message's ids must differ: hence `row`.
BOARD = ButtonSpec("top", {"mode": Mode, "period": str, "row": int})
TECHNIQUES = ButtonSpec("techniques", {}, "button.techniques")

_PERIOD_ROWS = (("week", "month", "all"), ("last_week", "last_month", "last_season"), ("today",))


def _read_top(text: str) -> dict[str, str]:
    mode, period = read_board(keywords(text))
    return {"mode": mode, "period": period}


async def _top(ctx: Context, **options: str) -> None:
    await ctx.reply(await _board(ctx, *read_board(options.values())))


async def _browse(ctx: InteractionContext, mode: Mode, period: str, _row: int) -> None:
    """Others may be reading a public board, so a press on one opens a private copy, which later presses rewrite."""
    await ctx.responder.show_privately(await _board(ctx, mode, period), in_place=True)


async def _board(ctx: Context, mode: Mode, period: str) -> OutgoingMessage:
    store, tr, asker, season = ctx.app.store, ctx.tr, ctx.player.id, ctx.settings.season
    await _note_name(ctx, ctx.player)
    if period == "today":
        times = await store.boards.daily_times(ctx.scope_id, await store.challenges.today(ctx.scope_id, ctx.at))
        text = boards.today(tr, times, asker)
    else:
        standings = await store.boards.top(ctx.scope_id, mode, period, ctx.at, asker)
        text = boards.top(tr, mode, period, standings, season, asker)
    return OutgoingMessage(text, _board_buttons(tr, mode, period, season))


def _board_buttons(tr: Translator, mode: Mode, period: str, season: int) -> list[Button]:
    """A button for each mode, which keeps the period, and one for each period, which keeps the mode."""

    def has_board(mode: Mode, period: str) -> bool:
        return (period != "today" or mode is Mode.DAILY) and (period != "last_season" or season > 1)

    def button(label: str, board: tuple[Mode, str], row: int) -> Button:
        drawn = BOARD.button(tr, *board, row, label=label, row=row)
        return drawn._replace(style=PRIMARY) if board == (mode, period) else drawn

    buttons = [
        button(tr(f"choice.{each}"), (each, period if has_board(each, period) else "week"), 0) for each in BOARD_MODES
    ]
    for row, periods in enumerate(_PERIOD_ROWS, 1):
        offered = (each for each in periods if has_board(mode, each))
        buttons += [button(boards.period_name(tr, each, season), (mode, each), row) for each in offered]
    return buttons


async def _note_name(ctx: Context, player: Player) -> None:
    with suppress(StorageError):  # a full disk must not keep anyone from reading a leaderboard
        await ctx.app.store.boards.note_name(ctx.scope_id, player, ctx.at)


async def _stats(ctx: Context, player: str = "") -> None:
    """A player's techniques show their weaknesses, so those appear only where nobody else can see them."""
    store, tr = ctx.app.store, ctx.tr
    await _note_name(ctx, ctx.player)
    whose = await _whose_stats(ctx, player) if player else ctx.player
    has_techniques = whose.id == ctx.player.id and not await store.hands.is_newcomer(whose.id)
    is_private = has_techniques and not (ctx.is_typed and ctx.guild_id)
    today = await store.challenges.today(ctx.scope_id, ctx.at)
    streak = await store.boards.streak(ctx.scope_id, whose.id, today, public=not is_private)
    sheet = boards.stats(tr, whose.name, await store.boards.stats(ctx.scope_id, whose.id, _open_matches(ctx)), streak)
    if is_private:
        text, buttons = await _techniques(ctx)
        await ctx.reply(OutgoingMessage(f"{sheet}\n\n{text}", buttons), ephemeral=True)
    else:
        await ctx.reply(OutgoingMessage(sheet, [TECHNIQUES.button(tr)] if has_techniques else []))


def _open_matches(ctx: Context) -> list[Match]:
    return [game.match for game in ctx.app.engine.registry if game.place.scope_id == ctx.scope_id]


async def _whose_stats(ctx: Context, who: str) -> Player:
    mention = re.fullmatch(r"<@!?(\d{1,19})>", who)
    if mention and (player := ctx.mentioned(int(mention[1]))):
        await _note_name(ctx, player)
        return player
    return await find_player(ctx, who, ranked=False)


async def find_player(ctx: Context, who: str, *, ranked: bool = True) -> Player:
    """The player whom a name, a mention or an exported id names, even if they have left the server.

    With `ranked` they must be on a leaderboard. Otherwise any game here will do, finished or not.
    """
    by_id = re.fullmatch(r"(?:<@!?|id)(\d{1,20})>?", who)
    key = by_id[1] if by_id else who.removeprefix("@")
    # A refusal quotes `who` in a code span, where Discord would show a mention as its raw markup.
    if by_id:
        named = ctx.mentioned(int(key))
        who = named.name if named else f"id{key}"
    elif re.search(r"<[@#][!&]?\d+>", who):
        raise MistypedError("one_person")
    found = await ctx.app.store.boards.find(ctx.scope_id, key, ranked=ranked)
    if not (found or ranked):
        playing = {tally.player.id: tally.player for match in _open_matches(ctx) for tally in match.results}
        found = [player for player in playing.values() if key.lower() in (str(player.id), player.name.lower())]
    if len(found) > 1:
        raise RefusalError("same_name", text=who, ids=ctx.tr.listed(f"`id{player.id}`" for player in found[:10]))
    if found:
        return found[0]
    if ranked:
        raise MistypedError("not_on_boards", text=who)
    raise MistypedError("plain_mention" if who.startswith("@") and not by_id else "no_player", text=who)


async def _techniques(ctx: Context) -> tuple[str, list[Button]]:
    """The caller's techniques, and a button that starts practice of the weakest."""
    tr, strengths = ctx.tr, await ctx.app.store.hands.strengths(ctx.player.id)
    buttons = []
    if weakest := boards.weakest(strengths):
        label = tr("button.practise_weakest", technique=tr(f"technique.{weakest}"))
        buttons.append(START.button(tr, Mode.PRACTICE, 0, weakest, label=label))
    return boards.techniques(tr, strengths), buttons


async def _show_techniques(ctx: InteractionContext) -> None:
    await ctx.reply(OutgoingMessage(*await _techniques(ctx)), ephemeral=True)


_OPTIONS = [Option("mode", choices=[mode.value for mode in BOARD_MODES]), Option("period", choices=PERIODS)]
COMMANDS = [Command("top", _top, _OPTIONS, _read_top), Command("stats", _stats, [Option("player", OptionType.user)])]
CLICKS = {BOARD: _browse, TECHNIQUES: _show_techniques}

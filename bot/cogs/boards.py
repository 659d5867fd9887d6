"""The leaderboards."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from discord import app_commands

from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context
from bot.display import boards
from bot.storage.boards import BOARD_MODES, SEASONS, SPANS, Period, read_board, season_of
from bot.storage.database import StorageError
from bot.transport.post import Button, OutgoingMessage
from bot.views.buttons import PRIMARY, ButtonSpec, start_button
from bot.words import Translator, keywords
from game.play.rules import Mode
from game.play.state import Player

# The chosen mode's button and the chosen period's lead to one board, and a message's ids must differ: hence `row`.
BOARD = ButtonSpec("top", {"mode": Mode, "period": str, "row": int})

_Board = tuple[Mode, str]


def _read_top(text: str) -> dict[str, Any]:
    mode, period = read_board(keywords(text))
    if period.startswith("season_"):
        return {"mode": mode, "season": season_of(period, 0)}
    return {"mode": mode, "period": period or None}


class Boards(Cog):
    @hybrid_command(extras={"read": _read_top, "anywhere": True})
    async def top(
        self,
        ctx: Context,
        mode: Literal["solo", "race", "hunt", "daily"] | None = None,
        period: Period | None = None,
        season: app_commands.Range[int, SEASONS[0], SEASONS[-1]] | None = None,
    ) -> None:
        words = [mode, "season", str(season)] if season else [mode, period]
        await ctx.send(await _board(ctx, *read_board(filter(None, words))))

    @on_press(BOARD)
    async def browse(self, ctx: Context, mode: Mode, period: str, _row: int) -> None:
        """Show another board. Others may be reading a public one, so a press on that opens a private copy."""
        await ctx.responder.show_privately(await _board(ctx, mode, period), in_place=True)


async def _board(ctx: Context, mode: Mode | None, asked: str) -> OutgoingMessage:
    """Write a board. With no mode, choose the first that has results."""
    store, tr, asker, season = ctx.bot.store, ctx.tr, ctx.player.id, ctx.settings.season
    await note_name(ctx, ctx.player)
    number = season_of(asked or "all", season)
    period = f"season_{number}" if number else asked  # so that its buttons mean the same in later seasons
    filled = await store.boards.filled(ctx.scope_id, ctx.at)
    times = []
    if (Mode.DAILY, "week") in filled:
        times = await store.boards.daily_times(ctx.scope_id, await store.challenges.today(ctx.scope_id, ctx.at))
        filled += [(Mode.DAILY, "today")] if times else []
    if mode is None:
        fitting = [board for board in filled if board[1] == period]
        if not (fitting or asked):  # as at the start of a season, when this week's board is the one to show
            fitting = sorted(filled, key=lambda board: board[1] not in SPANS)
        mode, period = fitting[0] if fitting else (Mode.SOLO, period)
    if period == "today":
        text = boards.today(tr, times, asker)
    else:
        standings = await store.boards.top(ctx.scope_id, mode, period, ctx.at, asker)
        text = boards.top(tr, mode, period, standings, season, asker)
    if not filled:
        return OutgoingMessage(text, [start_button(tr, ctx.settings.rules(Mode.SOLO))])
    return OutgoingMessage(text, _board_buttons(tr, (mode, period), filled, season))


def _board_buttons(tr: Translator, shown: _Board, filled: Sequence[_Board], season: int) -> list[Button]:
    """Make buttons for boards that have results: the other modes, and this mode's other periods."""
    mode, period = shown

    def button(label: str, board: _Board, row: int) -> Button:
        drawn = BOARD.button(tr, *board, row, label=label, row=row)
        return drawn._replace(style=PRIMARY) if board == shown else drawn

    buttons = []
    for each in BOARD_MODES:
        if of_mode := [board for board in filled if board[0] is each]:
            buttons.append(button(tr(f"choice.{each}"), (each, period) if (each, period) in filled else of_mode[0], 0))
    periods = [each for its_mode, each in filled if its_mode is mode]
    seasons = [each for each in periods if each.startswith("season_")]
    at = seasons.index(period) if period in seasons else 0
    nearby = seasons[max(at - 1, 0) : at + 2] if period in seasons else seasons[:1]
    for row, offered in enumerate((("today", *SPANS[:2]), SPANS[2:], nearby), 1):
        buttons += [
            button(boards.period_name(tr, each, season), (mode, each), row) for each in offered if each in periods
        ]
    return buttons


async def note_name(ctx: Context, player: Player) -> None:
    """Show a player by their present name from now on."""
    with suppress(StorageError):  # a full disk must not keep anyone from reading a leaderboard
        await ctx.bot.store.boards.note_name(ctx.scope_id, player, ctx.at)

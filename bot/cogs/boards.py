"""Leaderboards and statistics."""

import re
from contextlib import suppress
from typing import Literal

from bot.core.cog import Cog, Mention, hybrid_command, on_press
from bot.core.context import Context
from bot.display import boards
from bot.storage.boards import BOARD_MODES, Period, read_board
from bot.storage.database import StorageError
from bot.text import name_key
from bot.transport.post import Button, OutgoingMessage
from bot.views.buttons import PRIMARY, START, ButtonSpec
from bot.words import Translator, keywords
from game.play.rules import Mode
from game.play.state import Match, Player
from game.refusal import MistypedError, RefusalError

# The chosen mode's button and the chosen period's lead to one board, and a message's ids must differ: hence `row`.
BOARD = ButtonSpec("top", {"mode": Mode, "period": str, "row": int})
TECHNIQUES = ButtonSpec("techniques", {}, "button.techniques")

_BoardMode = Literal["solo", "race", "hunt", "daily"]
_PERIOD_ROWS = (("week", "month", "all"), ("last_week", "last_month", "last_season"), ("today",))


def _read_top(text: str) -> dict[str, str]:
    mode, period = read_board(keywords(text))
    return {"mode": mode, "period": period}


class Boards(Cog):
    @hybrid_command(extras={"read": _read_top, "anywhere": True})
    async def top(self, ctx: Context, mode: _BoardMode | None = None, period: Period = "all") -> None:
        await ctx.send(await _board(ctx, *read_board([mode, period] if mode else [period])))

    @hybrid_command(extras={"anywhere": True})
    async def stats(self, ctx: Context, player: Mention = "") -> None:
        """A player's techniques show their weaknesses, so those appear only where nobody else can see them."""
        store, tr = ctx.bot.store, ctx.tr
        await _note_name(ctx, ctx.player)
        whose = await _whose_stats(ctx, player) if player else ctx.player
        has_techniques = whose.id == ctx.player.id and not await store.hands.is_newcomer(whose.id)
        is_private = has_techniques and not (ctx.is_typed and ctx.guild_id)
        today = await store.challenges.today(ctx.scope_id, ctx.at)
        streak = await store.boards.streak(ctx.scope_id, whose.id, today, public=not is_private)
        sheet = boards.stats(
            tr, whose.name, await store.boards.stats(ctx.scope_id, whose.id, _open_matches(ctx)), streak
        )
        if is_private:
            text, buttons = await _techniques(ctx)
            await ctx.send(f"{sheet}\n\n{text}", buttons, ephemeral=True)
        else:
            await ctx.send(sheet, [TECHNIQUES.button(tr)] if has_techniques else [])

    @on_press(BOARD)
    async def browse(self, ctx: Context, mode: Mode, period: str, _row: int) -> None:
        """Others may be reading a public board, so a press on one opens a private copy, which later presses rewrite."""
        await ctx.responder.show_privately(await _board(ctx, mode, period), in_place=True)

    @on_press(TECHNIQUES)
    async def show_techniques(self, ctx: Context) -> None:
        await ctx.send(*await _techniques(ctx), ephemeral=True)


async def _board(ctx: Context, mode: Mode, period: str) -> OutgoingMessage:
    store, tr, asker, season = ctx.bot.store, ctx.tr, ctx.player.id, ctx.settings.season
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
        await ctx.bot.store.boards.note_name(ctx.scope_id, player, ctx.at)


def _open_matches(ctx: Context) -> list[Match]:
    return [game.match for game in ctx.bot.registry if game.place.scope_id == ctx.scope_id]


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
    found = await ctx.bot.store.boards.find(ctx.scope_id, key, ranked=ranked)
    if not (found or ranked):
        playing = {tally.player.id: tally.player for match in _open_matches(ctx) for tally in match.results}
        found = [player for player in playing.values() if name_key(key) in (str(player.id), name_key(player.name))]
    if len(found) > 1:
        raise RefusalError("same_name", text=who, ids=ctx.tr.listed(f"`id{player.id}`" for player in found[:10]))
    if found:
        return found[0]
    if ranked:
        raise MistypedError("not_on_boards", text=who)
    raise MistypedError("plain_mention" if who.startswith("@") and not by_id else "no_player", text=who)


async def _techniques(ctx: Context) -> tuple[str, list[Button]]:
    """The caller's techniques, and a button that starts practice of the weakest."""
    tr, strengths = ctx.tr, await ctx.bot.store.hands.strengths(ctx.player.id)
    buttons = []
    if weakest := boards.weakest(strengths):
        label = tr("button.practise_weakest", technique=tr(f"technique.{weakest}"))
        buttons.append(START.button(tr, Mode.PRACTICE, "", weakest, label=label))
    return boards.techniques(tr, strengths), buttons

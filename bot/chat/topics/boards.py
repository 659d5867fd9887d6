"""Leaderboards and statistics."""

import re
from contextlib import suppress

from bot.chat.buttons import START
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import PRIMARY, Click
from bot.chat.commands import Command, Option, OptionType
from bot.chat.wire.post import Button, Post
from bot.display import boards
from bot.storage.boards import BOARD_MODES, PERIODS, read_board
from bot.storage.database import StorageError
from bot.words import Translator, keywords
from game.play.rules import Mode
from game.play.state import Match, Player
from game.refusal import MistypedError, RefusalError

# The chosen mode's button and the chosen period's lead to one board, and a message's ids must differ: hence `row`.
BOARD = Click("top", {"mode": Mode, "period": str, "row": int})
TECHNIQUES = Click("techniques", {}, "button.techniques")

_PERIOD_ROWS = (("week", "month", "all"), ("last_week", "last_month", "last_season"), ("today",))


def _read_top(text: str) -> dict[str, str]:
    mode, period = read_board(keywords(text))
    return {"mode": mode, "period": period}


async def _top(call: Call, **options: str) -> None:
    await call.reply(await _board(call, *read_board(options.values())))


async def _browse(call: InteractionCall, mode: Mode, period: str, _row: int) -> None:
    """Others may be reading a public board, so a press on one opens a private copy, which later presses rewrite."""
    await call.responder.show_privately(await _board(call, mode, period), in_place=True)


async def _board(call: Call, mode: Mode, period: str) -> Post:
    store, say, asker, season = call.app.store, call.say, call.player.id, call.settings.season
    await _note_name(call, call.player)
    if period == "today":
        times = await store.boards.daily_times(call.scope_id, await store.challenges.today(call.scope_id, call.at))
        text = boards.today(say, times, asker)
    else:
        standings = await store.boards.top(call.scope_id, mode, period, call.at, asker)
        text = boards.top(say, mode, period, standings, season, asker)
    return Post(text, _board_buttons(say, mode, period, season))


def _board_buttons(say: Translator, mode: Mode, period: str, season: int) -> list[Button]:
    """A button for each mode, which keeps the period, and one for each period, which keeps the mode."""

    def has_board(mode: Mode, period: str) -> bool:
        return (period != "today" or mode is Mode.DAILY) and (period != "last_season" or season > 1)

    def button(label: str, board: tuple[Mode, str], row: int) -> Button:
        drawn = BOARD.button(say, *board, row, label=label, row=row)
        return drawn._replace(style=PRIMARY) if board == (mode, period) else drawn

    buttons = [
        button(say(f"choice.{each}"), (each, period if has_board(each, period) else "week"), 0) for each in BOARD_MODES
    ]
    for row, periods in enumerate(_PERIOD_ROWS, 1):
        offered = (each for each in periods if has_board(mode, each))
        buttons += [button(boards.period_name(say, each, season), (mode, each), row) for each in offered]
    return buttons


async def _note_name(call: Call, player: Player) -> None:
    with suppress(StorageError):  # a full disk must not keep anyone from reading a leaderboard
        await call.app.store.boards.note_name(call.scope_id, player, call.at)


async def _stats(call: Call, player: str = "") -> None:
    """A player's techniques show their weaknesses, so those appear only where nobody else can see them."""
    store, say = call.app.store, call.say
    await _note_name(call, call.player)
    whose = await _whose_stats(call, player) if player else call.player
    has_techniques = whose.id == call.player.id and not await store.hands.is_newcomer(whose.id)
    is_private = has_techniques and not (call.is_typed and call.guild_id)
    today = await store.challenges.today(call.scope_id, call.at)
    streak = await store.boards.streak(call.scope_id, whose.id, today, public=not is_private)
    sheet = boards.stats(
        say, whose.name, await store.boards.stats(call.scope_id, whose.id, _open_matches(call)), streak
    )
    if is_private:
        text, buttons = await _techniques(call)
        await call.reply(Post(f"{sheet}\n\n{text}", buttons), ephemeral=True)
    else:
        await call.reply(Post(sheet, [TECHNIQUES.button(say)] if has_techniques else []))


def _open_matches(call: Call) -> list[Match]:
    return [table.match for table in call.app.host.seats if table.place.scope_id == call.scope_id]


async def _whose_stats(call: Call, who: str) -> Player:
    mention = re.fullmatch(r"<@!?(\d{1,19})>", who)
    if mention and (player := call.mentioned(int(mention[1]))):
        await _note_name(call, player)
        return player
    return await find_player(call, who, ranked=False)


async def find_player(call: Call, who: str, *, ranked: bool = True) -> Player:
    """The player whom a name, a mention or an exported id names, even if they have left the server.

    With `ranked` they must be on a leaderboard. Otherwise any game here will do, finished or not.
    """
    by_id = re.fullmatch(r"(?:<@!?|id)(\d{1,20})>?", who)
    key = by_id[1] if by_id else who.removeprefix("@")
    # A refusal quotes `who` in a code span, where Discord would show a mention as its raw markup.
    if by_id:
        named = call.mentioned(int(key))
        who = named.name if named else f"id{key}"
    elif re.search(r"<[@#][!&]?\d+>", who):
        raise MistypedError("one_person")
    found = await call.app.store.boards.find(call.scope_id, key, ranked=ranked)
    if not (found or ranked):
        playing = {tally.player.id: tally.player for match in _open_matches(call) for tally in match.results}
        found = [player for player in playing.values() if key.lower() in (str(player.id), player.name.lower())]
    if len(found) > 1:
        raise RefusalError("same_name", text=who, ids=call.say.listed(f"`id{player.id}`" for player in found[:10]))
    if found:
        return found[0]
    if ranked:
        raise MistypedError("not_on_boards", text=who)
    raise MistypedError("plain_mention" if who.startswith("@") and not by_id else "no_player", text=who)


async def _techniques(call: Call) -> tuple[str, list[Button]]:
    """The caller's techniques, and a button that starts practice of the weakest."""
    say, strengths = call.say, await call.app.store.hands.strengths(call.player.id)
    buttons = []
    if weakest := boards.weakest(strengths):
        label = say("button.practise_weakest", technique=say(f"technique.{weakest}"))
        buttons.append(START.button(say, Mode.PRACTICE, 0, weakest, label=label))
    return boards.techniques(say, strengths), buttons


async def _show_techniques(call: InteractionCall) -> None:
    await call.reply(Post(*await _techniques(call)), ephemeral=True)


_OPTIONS = [Option("mode", choices=[mode.value for mode in BOARD_MODES]), Option("period", choices=PERIODS)]
COMMANDS = [Command("top", _top, _OPTIONS, _read_top), Command("stats", _stats, [Option("player", OptionType.user)])]
CLICKS = {BOARD: _browse, TECHNIQUES: _show_techniques}

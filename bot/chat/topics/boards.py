"""Leaderboards and statistics."""

import re

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option, OptionType
from bot.chat.wire.post import Button, Post
from bot.display import boards
from bot.storage.boards import BOARD_MODES, PERIODS, read_board
from bot.words import keywords
from game.play.state import Player
from game.refusal import MistypedError


def _read_top(text: str) -> dict[str, str]:
    mode, period = read_board(keywords(text))
    return {"mode": mode, "period": period}


async def _top(call: Call, **options: str) -> None:
    store, (mode, period) = call.app.store, read_board(options.values())
    if period == "today":
        times = await store.boards.daily_times(call.board, await store.challenges.today(call.board, call.at))
        await call.reply(Post(boards.today(call.say, times, call.player.id)))
    else:
        standings = await store.boards.top(call.board, mode, period, call.at, call.player.id)
        await call.reply(Post(boards.top(call.say, mode, period, standings, call.settings.season)))


async def _stats(call: Call, **options: str) -> None:
    """A player's techniques show their weaknesses, so those appear only where nobody else can see them."""
    store, say, player = call.app.store, call.say, _named(call, options.get("player", ""))
    figures = await store.boards.stats(call.board, player.id)
    streak = await store.boards.streak(call.board, player.id, await store.challenges.today(call.board, call.at))
    pace = await store.hands.pace(call.board, player.id, call.settings.week_began(call.at))
    sheet = boards.stats(say, player.name, figures, streak, pace)
    if figures is None or player.id != call.player.id:
        await call.reply(Post(sheet))
    elif call.is_typed and call.server:
        await call.reply(Post(sheet, [Button(say("button.techniques"), "techniques")]))
    else:
        await call.reply(Post(f"{sheet}\n\n{await _techniques(call)}"), private=True)


def _named(call: Call, text: str) -> Player:
    if not text:
        return call.player
    mention = re.fullmatch(r"<@!?(\d{1,19})>", text)
    player = call.mentioned(int(mention[1])) if mention else None
    if player is None and text.startswith("@"):
        raise MistypedError("plain_mention", text=text)
    if player is None:
        raise MistypedError("no_player", text=text)
    return player


async def _techniques(call: Call) -> str:
    return boards.techniques(call.say, await call.app.store.hands.strengths(call.player.id))


async def _show_techniques(call: InteractionCall) -> None:
    await call.reply(Post(await _techniques(call)), private=True)


_BOARD = [Option("mode", choices=[mode.value for mode in BOARD_MODES]), Option("period", choices=PERIODS)]
COMMANDS = [Command("top", _top, _BOARD, _read_top), Command("stats", _stats, [Option("player", OptionType.user)])]
CLICKS = [Click("techniques", _show_techniques)]

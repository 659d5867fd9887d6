"""Leaderboards and statistics."""

import re

from bot.chat.call import Call
from bot.chat.commands import Command, Option, OptionType
from bot.chat.post import Post
from bot.display import boards
from bot.storage.boards import BOARD_MODES, PERIODS, read_board
from bot.words import keywords
from game.refusal import RefusalError


async def _top(call: Call, text: str) -> None:
    mode, period = read_board(keywords(text))
    standings = await call.bot.store.boards.top(call.board, mode, period, call.bot.host.clock(), call.user.id)
    await call.reply(Post(boards.top(call.say, mode, period, standings, call.settings.season)))


async def _stats(call: Call, text: str) -> None:
    store, mention = call.bot.store, re.fullmatch(r"<@!?(\d{1,19})>", text)
    player = call.player if not text else call.mentioned(int(mention[1])) if mention else None
    if player is None:
        raise RefusalError("no_player", text=text)
    today = await store.dailies.today(call.board, call.bot.host.clock())
    figures = await store.boards.stats(call.board, player.id)
    streak = await store.boards.streak(call.board, player.id, today)
    await call.reply(Post(boards.stats(call.say, player.name, figures, streak)))


COMMANDS = [
    Command(
        "top", _top, [Option("mode", choices=[mode.value for mode in BOARD_MODES]), Option("period", choices=PERIODS)]
    ),
    Command("stats", _stats, [Option("player", OptionType.user, "<@{}>")]),
]

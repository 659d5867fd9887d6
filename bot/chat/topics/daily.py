"""The daily puzzle, and its post at the turn of each server's day."""

import asyncio
import logging
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from bot.chat.call import Call, InteractionCall, server_language
from bot.chat.commands import Click, Command
from bot.chat.post import Post, own_permissions, send
from bot.chat.stage import announce, daily_button
from bot.chat.topics.play import show
from bot.display import solutions
from bot.host import BusyError, UnreachableError
from bot.storage.database import StorageError
from bot.words import Voice
from game.cards import Card, ranks
from game.play.dealer import deal
from game.play.rules import Mode
from game.refusal import RefusalError
from game.solving.solver import solve

if TYPE_CHECKING:
    from bot.chat.client import Client

log = logging.getLogger(__name__)

_CHECK_SECONDS = 60
_RETRY_SECONDS = 3600  # after a refusal: Discord bans a bot that collects too many


async def _cards(bot: "Client", board: int, day: date) -> tuple[Card, ...]:
    dailies = bot.store.dailies
    if cards := await dailies.cards(board, day):
        return cards
    drawn, _ = deal(bot.store.servers[board].rules(Mode.DAILY).deck, 0, None, bot.host.rng)
    await dailies.offer(board, day, drawn)
    return await dailies.cards(board, day)  # someone else's draw may have got there first


async def _offer(call: Call, _: str) -> None:
    call.require_game_channel(call.settings.daily)
    day = await call.bot.store.dailies.today(call.board, call.bot.host.clock())
    await call.reply(Post(call.say("daily.offer", day=day), [daily_button(call.say)]))


async def _reveal(call: InteractionCall) -> None:
    bot, settings = call.bot, call.settings
    call.require_game_channel(settings.daily)
    if table := bot.host.private(call.board, call.user.id):
        return await show(call, table)
    day = await bot.store.dailies.today(call.board, bot.host.clock())
    cards = await _cards(bot, call.board, day)
    if await bot.store.dailies.played(call.board, day, call.user.id):
        midnight = datetime.combine(day + timedelta(1), time(), ZoneInfo(settings.timezone))
        raise RefusalError("played_today", when=f"<t:{midnight.timestamp():.0f}:R>")
    try:
        rules, place = settings.rules(Mode.DAILY), call.place(str(day))
        await bot.host.open(rules, place, call.player, partial(announce, bot, call), cards)
    except BusyError as busy:
        await show(call, busy.table)


async def keep_posting(bot: "Client") -> None:
    """Post each new day in each daily channel, once. Watching the date copes with any change of clock."""
    settled: dict[int, tuple[object, ...]] = {}
    busy: set[int] = set()

    async def post(board: int, channel: int, state: tuple[object, ...]) -> None:
        try:
            if await _post_day(bot, board, channel):
                settled[board] = state
        except UnreachableError:
            await asyncio.sleep(_RETRY_SECONDS)
        except StorageError as error:
            log.error("The daily post is waiting: %s", error.details["reason"])
        finally:
            busy.discard(board)

    while True:
        for board, channel in bot.store.servers.daily_channels().items():
            state = channel, bot.store.servers[board].date(bot.host.clock())
            if settled.get(board) != state and board not in busy:
                busy.add(board)
                bot.host.spawn(post(board, channel, state))
        await asyncio.sleep(_CHECK_SECONDS)


async def _post_day(bot: "Client", board: int, channel: int) -> bool:
    """False if it has to wait."""
    dailies, settings, guild = bot.store.dailies, bot.store.servers[board], bot.get_guild(board)
    if not guild or not own_permissions(bot, board, channel).send_messages:
        return False
    day = await dailies.today(board, bot.host.clock())
    if await dailies.posted(board, day):
        return True
    yesterday = day - timedelta(1)
    if any(table.place.board == board and table.place.day == str(yesterday) for table in bot.host.tables.values()):
        return False  # the solutions would spoil an attempt that began before midnight
    await _cards(bot, board, day)
    say = Voice(server_language(settings, guild), markdown=True)
    lines = [say("daily.offer", day=day)]
    if cards := await dailies.cards(board, yesterday):
        times = [
            say("daily.time", name=say.name(name), seconds=f"{seconds:.1f}")
            for name, seconds in await dailies.fastest(board, yesterday)
        ]
        lines += ["", say("daily.yesterday", cards=" ".join(map(str, cards))), solutions.block(solve(ranks(cards)), 24)]
        lines.append(say("daily.fastest", players=say.listed(times)) if times else say("daily.unsolved"))
    # If the bot dies before it has noted this post, the nonce makes Discord drop the repeat.
    await send(bot, channel, Post("\n".join(lines), [daily_button(say)]), nonce=f"{board:x}{day:%y%m%d}")
    await dailies.mark_posted(board, day)
    return True


COMMANDS = [Command("daily", _offer)]
CLICKS: dict[str, Click] = {"daily": _reveal}

"""The daily puzzle, and its post at the turn of each server's day."""

import asyncio
import logging
from datetime import date, timedelta

from bot.chat.app import App
from bot.chat.call import Call, InteractionCall, server_language
from bot.chat.commands import Click, Command
from bot.chat.layout import daily_button
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Post
from bot.display import solutions
from bot.hosting.table import UnreachableError
from bot.storage.database import StorageError
from bot.storage.place import daily_id
from bot.words import Voice
from game.cards import ranks
from game.refusal import RefusalError
from game.solving.solver import solve

log = logging.getLogger(__name__)

_CHECK_SECONDS = 60
_RETRY_SECONDS = 3600  # after a refusal: Discord bans a bot that collects too many
_PODIUM = 3
_AT_ONCE = 50  # posts being prepared, so that midnight does not hold up the games' own commits


async def _offer(call: Call) -> None:
    call.require_game_channel(call.settings.daily)
    day = await call.app.store.challenges.today(call.board, call.at)
    await call.reply(Post(call.say("daily.offer", day=day), [daily_button(call.say)]))


async def _reveal(call: InteractionCall) -> None:
    app, settings = call.app, call.settings
    call.require_game_channel(settings.daily)
    day = await app.store.challenges.today(call.board, call.at)
    if app.host.seats.attempt(daily_id(call.board, day - timedelta(1)), call.player.id):
        day -= timedelta(1)  # it began before midnight
    daily = await app.organiser.daily(call.board, day)
    if not await app.organiser.play(daily, call.place, call.player, call.announce):
        raise RefusalError("played_today", when=f"<t:{settings.midnight(day + timedelta(1)):.0f}:R>")


async def keep_posting(app: App) -> None:
    """Post each new day in each daily channel, once. Watching the date copes with any change of clock."""
    settled: dict[int, tuple[int, date]] = {}
    busy: set[int] = set()
    turns = asyncio.Semaphore(_AT_ONCE)

    async def post(board: int, channel: int, day: date) -> None:
        try:
            async with turns:
                if await _post_day(app, board, channel):
                    settled[board] = channel, day
        except UnreachableError:
            await asyncio.sleep(_RETRY_SECONDS)
        except StorageError as error:
            log.error("The daily post is waiting: %s", error.details["reason"])
        finally:
            busy.discard(board)

    while True:
        for board, channel in app.store.servers.daily_channels().items():
            day = app.store.servers[board].day(app.host.now())
            if settled.get(board) != (channel, day) and board not in busy:
                busy.add(board)
                app.host.tasks.spawn(post(board, channel, day))
        await asyncio.sleep(_CHECK_SECONDS)


async def _post_day(app: App, board: int, channel: int) -> bool:
    """False if it has to wait."""
    stored, guild = app.store.challenges, app.gateway.get_guild(board)
    if not guild or not own_permissions(app.gateway, board, channel).send_messages:
        return False
    day = await stored.today(board, app.host.now())
    if await stored.is_posted(daily_id(board, day)):
        return True
    yesterday = day - timedelta(1)
    if app.host.seats.attempts_at(daily_id(board, yesterday)):
        return False  # the solutions would spoil an attempt that began before midnight
    daily = await app.organiser.daily(board, day)
    say = app.stage.voice(board, server_language(guild), in_server=True)
    text = "\n".join([say("daily.offer", day=day), *await _looking_back(app, say, board, yesterday)])
    # If the bot dies before it has noted this post, the nonce makes Discord drop the repeat.
    await app.gateway.outbox.post(
        channel, Post(text, [daily_button(say)]), Priority.BACKGROUND, f"{board:x}{day:%y%m%d}"
    )
    await stored.mark_posted(daily.id)
    return True


async def _looking_back(app: App, say: Voice, board: int, day: date) -> list[str]:
    """A past day's hand, its solutions and its fastest players."""
    daily = await app.store.challenges.daily(board, day)
    if daily is None:
        return []
    ((cards, target),) = daily.series
    times = [
        say(
            "daily.hinted_time" if time.hints else "daily.time",
            name=say.name(time.name),
            seconds=say.seconds(time.seconds),
        )
        for time in (await app.store.boards.daily_times(board, day))[:_PODIUM]
    ]
    return [
        "",
        say("daily.yesterday", cards=" ".join(map(str, cards))),
        solutions.block(solve(ranks(cards), target), target),
        say("daily.fastest", players=say.listed(times)) if times else say("daily.unsolved"),
    ]


COMMANDS = [Command("daily", _offer)]
CLICKS = [Click("daily", _reveal)]

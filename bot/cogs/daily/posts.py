"""The daily's public posts: the puzzle at the turn of each guild's day, and who has solved it."""

import asyncio
import logging
from calendar import MONDAY
from dataclasses import dataclass
from datetime import date, timedelta

from bot.challenges.terms import Daily
from bot.cogs.daily import text as words
from bot.core.bot import GameBot
from bot.core.context import guild_language
from bot.display import boards
from bot.engine.active_game import OutageError, UnreachableError
from bot.place import daily_id
from bot.storage.database import StorageError
from bot.transport.post import MAX_TEXT, Button, OutgoingMessage, length
from bot.transport.requests import Priority
from bot.views.buttons import PLAY_DAILY
from bot.words import Translator

_CHECK_SECONDS = 60
_RETRY_SECONDS = 3600  # after Discord refuses a post, since it bans a bot that collects too many refusals
_AT_ONCE = 50  # posts being prepared, so that midnight does not hold up the games' own commits
_JOIN_SECONDS = 3600


@dataclass
class _SolversPost:
    day: date
    began: float
    lines: list[str]
    buttons: list[Button]
    message_id: int = 0  # until it has been posted

    @property
    def message(self) -> OutgoingMessage:
        return OutgoingMessage("\n".join(self.lines), self.buttons)


class SolverPosts:
    """Tells a channel who has solved the daily. Those who come within an hour share one post, so it stays quiet."""

    def __init__(self, bot: GameBot) -> None:
        self._bot = bot
        self._latest: dict[int, _SolversPost] = {}  # by channel

    def forget_deleted(self, channel: int, message_id: int) -> None:
        if channel in self._latest and self._latest[channel].message_id == message_id:
            del self._latest[channel]

    async def add(self, tr: Translator, channel: int, day: date, line: str) -> None:
        outbox, now = self._bot.outbox, self._bot.engine.now()
        self._latest = {key: post for key, post in self._latest.items() if now < post.began + _JOIN_SECONDS}
        post = self._latest.get(channel)
        if post and post.day == day and length(f"{post.message.text}\n{line}") < MAX_TEXT:
            post.lines.append(line)
        else:
            post = self._latest[channel] = _SolversPost(day, now, [line], [PLAY_DAILY.button(tr)])
            try:
                post.message_id = (await outbox.post(channel, post.message, Priority.BACKGROUND)).message_id
            except UnreachableError:
                self._latest.pop(channel, None)
        if post.message_id and len(post.lines) > 1:  # others may have joined while it was being posted
            outbox.edit(channel, post.message_id, post.message)


async def safe_to_solve(bot: GameBot, scope_id: int, day: date) -> Daily | None:
    """Return a past day's puzzle, unless an attempt from before midnight or an open challenge holds its hand."""
    daily = await bot.store.challenges.daily(scope_id, day)
    if daily is None or bot.registry.attempts_at(daily.id) or daily.hands & bot.challenges.held_hands(scope_id):
        return None
    return daily


async def keep_posting(bot: GameBot) -> None:
    """Post each new day in each daily channel, once. Watching the date copes with any change of clock."""
    settled: dict[int, tuple[int, date]] = {}
    busy: set[int] = set()
    turns = asyncio.Semaphore(_AT_ONCE)

    async def post(scope_id: int, channel: int, day: date) -> None:
        try:
            async with turns:
                if await _post_day(bot, scope_id, channel):
                    settled[scope_id] = channel, day
        except OutageError:
            bot.engine.log.once(logging.WARNING, "The daily post is waiting: Discord cannot be reached.")
        except UnreachableError:
            await asyncio.sleep(_RETRY_SECONDS)
        except StorageError as error:
            bot.engine.log.cannot_save(error)
        finally:
            busy.discard(scope_id)

    while True:
        for scope_id, channel in bot.store.servers.daily_channels().items():
            day = bot.store.servers[scope_id].day(bot.engine.now())
            if settled.get(scope_id) != (channel, day) and scope_id not in busy:
                busy.add(scope_id)
                bot.engine.tasks.spawn(post(scope_id, channel, day))
        await asyncio.sleep(_CHECK_SECONDS)


async def _post_day(bot: GameBot, scope_id: int, channel: int) -> bool:
    """Post a guild's daily puzzle, unless it has been posted. False if that must be tried again later."""
    stored, guild = bot.store.challenges, bot.get_guild(scope_id)
    if not guild:
        return False
    if not bot.own_permissions(scope_id, channel).send_messages:
        bot.errors.may_not_post(scope_id, channel)
        return False
    day = await stored.today(scope_id, bot.engine.now())
    if await stored.is_posted(daily_id(scope_id, day)):
        return True
    if bot.registry.attempts_at(daily_id(scope_id, day - timedelta(1))):
        return False  # the solutions would spoil an attempt that began before midnight
    daily = await bot.dailies.of_day(scope_id, day)
    tr = bot.presenter.translator(scope_id, guild_language(guild), in_guild=True)
    post = OutgoingMessage(await _day_text(bot, tr, scope_id, day), [PLAY_DAILY.button(tr)])
    # If the bot dies before it has noted this post, the nonce makes Discord drop the repeat.
    await bot.outbox.post(channel, post, Priority.BACKGROUND, f"{scope_id:x}{day:%y%m%d}")
    await stored.mark_posted(daily.id)
    return True


async def _day_text(bot: GameBot, tr: Translator, scope_id: int, day: date) -> str:
    """Write the day's post: with the rules if there was none yesterday, and with last week's winners on Monday."""
    store, yesterday = bot.store, day - timedelta(1)
    parts = [words.offer(tr, day, with_rules=not await store.challenges.is_posted(daily_id(scope_id, yesterday)))]
    if past := await safe_to_solve(bot, scope_id, yesterday):
        parts += [words.yesterday(tr, past), words.fastest(tr, await store.boards.daily_times(scope_id, yesterday))]
    midnight = store.servers[scope_id].midnight(day)
    if day.weekday() == MONDAY and (podiums := await store.boards.podiums(scope_id, "last_week", midnight)):
        parts.append(boards.winners(tr, podiums))
    return "\n\n".join(part.rstrip() for part in parts if part)

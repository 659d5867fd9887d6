"""The daily puzzle, and its post at the turn of each server's day."""

import asyncio
import logging
from calendar import MONDAY
from datetime import date, timedelta

from bot.challenges.terms import Daily
from bot.core.bot import GameBot
from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context, guild_language
from bot.display import boards
from bot.display import daily as words
from bot.engine.active_game import OutageError, UnreachableError
from bot.engine.summary import daily_result
from bot.place import daily_id
from bot.storage.database import StorageError
from bot.transport.outbox import Priority
from bot.transport.permissions import own_permissions
from bot.transport.post import OutgoingMessage
from bot.views.buttons import PLAY_DAILY, SHOW_DAILY
from bot.words import Translator

_CHECK_SECONDS = 60
_RETRY_SECONDS = 3600  # after Discord refuses a post, since it bans a bot that collects too many refusals
_AT_ONCE = 50  # posts being prepared, so that midnight does not hold up the games' own commits


class DailyPuzzle(Cog):
    async def cog_load(self) -> None:
        self.bot.engine.tasks.spawn(_keep_posting(self.bot))

    @hybrid_command()
    async def daily(self, ctx: Context) -> None:
        ctx.require_game_channel(ctx.settings.daily)
        day = await ctx.bot.store.challenges.today(ctx.scope_id, ctx.at)
        text = await _offer_to(ctx, day)
        if yesterday := await _safe_to_solve(ctx.bot, ctx.scope_id, day - timedelta(1)):
            text += "\n\n" + words.yesterday(ctx.tr, yesterday, most_solutions=1)
        await ctx.send(text, [PLAY_DAILY.button(ctx.tr)])

    @on_press(PLAY_DAILY)
    async def play(self, ctx: Context, *, show_only: bool = False) -> None:
        """Start the caller's attempt, or show its hand or its result. A "Show my hand" button starts none."""
        bot, tr, player = ctx.bot, ctx.tr, ctx.player.id
        ctx.require_game_channel(ctx.settings.daily)
        day = await bot.store.challenges.today(ctx.scope_id, ctx.at)
        if bot.registry.attempt(daily_id(ctx.scope_id, day - timedelta(1)), player):
            day -= timedelta(1)  # it began before midnight
        daily = await bot.dailies.of_day(ctx.scope_id, day)
        has_begun = bot.registry.attempt(daily.id, player) or await bot.store.challenges.has_played(daily.id, player)
        if show_only and not has_begun:
            await ctx.send(await _offer_to(ctx, day), [PLAY_DAILY.button(tr)], ephemeral=True)
        elif not await bot.attempts.play(daily, ctx.place, ctx.player, ctx.announce):
            result = await daily_result(bot.store, ctx.scope_id, day, player, ctx.at)
            text = words.own_result(tr, result) + "\n\n" + boards.today(tr, result.times, player)
            await ctx.send(text, ephemeral=True)

    @on_press(SHOW_DAILY)
    async def show(self, ctx: Context) -> None:
        await self.play(ctx, show_only=True)


async def _offer_to(ctx: Context, day: date) -> str:
    """The rules are told only to someone who has yet to solve a daily here."""
    has_solved_one = await ctx.bot.store.boards.best_streak(ctx.scope_id, ctx.player.id)
    return words.offer(ctx.tr, day, with_rules=not has_solved_one)


async def _safe_to_solve(bot: GameBot, scope_id: int, day: date) -> Daily | None:
    """A past day's puzzle, unless an attempt from before midnight or an open challenge still holds its hand."""
    daily = await bot.store.challenges.daily(scope_id, day)
    if daily is None or bot.registry.attempts_at(daily.id) or daily.hands & bot.challenges.held_hands(scope_id):
        return None
    return daily


async def _keep_posting(bot: GameBot) -> None:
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
    if not own_permissions(bot, scope_id, channel).send_messages:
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
    """The rules are left out where there was a post yesterday. Monday's post names last week's winners."""
    store, yesterday = bot.store, day - timedelta(1)
    parts = [words.offer(tr, day, with_rules=not await store.challenges.is_posted(daily_id(scope_id, yesterday)))]
    if past := await _safe_to_solve(bot, scope_id, yesterday):
        parts += [words.yesterday(tr, past), words.fastest(tr, await store.boards.daily_times(scope_id, yesterday))]
    midnight = store.servers[scope_id].midnight(day)
    if day.weekday() == MONDAY and (podiums := await store.boards.podiums(scope_id, "last_week", midnight)):
        parts.append(boards.winners(tr, podiums))
    return "\n\n".join(part.rstrip() for part in parts if part)

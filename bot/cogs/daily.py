"""The daily puzzle, and its post at the turn of each server's day."""

import asyncio
import logging
from calendar import MONDAY
from datetime import date, timedelta

from bot.challenges.terms import Daily
from bot.core.cog import Command
from bot.core.context import Context, InteractionContext, guild_language
from bot.core.services import App
from bot.display import boards
from bot.display import daily as words
from bot.engine.active_game import OutageError, UnreachableError
from bot.engine.summary import daily_result
from bot.place import daily_id
from bot.storage.database import StorageError
from bot.transport.outbox import Priority
from bot.transport.permissions import own_permissions
from bot.transport.post import OutgoingMessage
from bot.views.buttons import PLAY_DAILY
from bot.words import Translator

_CHECK_SECONDS = 60
_RETRY_SECONDS = 3600  # after Discord refuses a post, since it bans a bot that collects too many refusals
_AT_ONCE = 50  # posts being prepared, so that midnight does not hold up the games' own commits


async def _offer(ctx: Context) -> None:
    ctx.require_game_channel(ctx.settings.daily)
    day = await ctx.app.store.challenges.today(ctx.scope_id, ctx.at)
    text = await _offer_to(ctx, day)
    if yesterday := await _safe_to_solve(ctx.app, ctx.scope_id, day - timedelta(1)):
        text += "\n\n" + words.yesterday(ctx.tr, yesterday, most_solutions=1)
    await ctx.reply(OutgoingMessage(text, [PLAY_DAILY.button(ctx.tr)]))


async def _offer_to(ctx: Context, day: date) -> str:
    """The rules are told only to someone who has yet to solve a daily here."""
    has_solved_one = await ctx.app.store.boards.best_streak(ctx.scope_id, ctx.player.id)
    return words.offer(ctx.tr, day, with_rules=not has_solved_one)


async def _safe_to_solve(app: App, scope_id: int, day: date) -> Daily | None:
    """A past day's puzzle, unless an attempt from before midnight or an open challenge still holds its hand."""
    daily = await app.store.challenges.daily(scope_id, day)
    if daily is None or app.engine.registry.attempts_at(daily.id) or daily.hands & app.challenges.held_hands(scope_id):
        return None
    return daily


async def _play(ctx: InteractionContext, show_only: str = "") -> None:
    """Start the caller's attempt, or show its hand or its result. A "Show my hand" button starts none."""
    app, tr, player = ctx.app, ctx.tr, ctx.player.id
    ctx.require_game_channel(ctx.settings.daily)
    day = await app.store.challenges.today(ctx.scope_id, ctx.at)
    if app.engine.registry.attempt(daily_id(ctx.scope_id, day - timedelta(1)), player):
        day -= timedelta(1)  # it began before midnight
    daily = await app.dailies.of_day(ctx.scope_id, day)
    has_begun = app.engine.registry.attempt(daily.id, player) or await app.store.challenges.has_played(daily.id, player)
    if show_only and not has_begun:
        await ctx.reply(OutgoingMessage(await _offer_to(ctx, day), [PLAY_DAILY.button(tr)]), ephemeral=True)
    elif not await app.attempts.play(daily, ctx.place, ctx.player, ctx.announce):
        result = await daily_result(app.store, ctx.scope_id, day, player, ctx.at)
        text = words.own_result(tr, result) + "\n\n" + boards.today(tr, result.times, player)
        await ctx.reply(OutgoingMessage(text), ephemeral=True)


async def keep_posting(app: App) -> None:
    """Post each new day in each daily channel, once. Watching the date copes with any change of clock."""
    settled: dict[int, tuple[int, date]] = {}
    busy: set[int] = set()
    turns = asyncio.Semaphore(_AT_ONCE)

    async def post(scope_id: int, channel: int, day: date) -> None:
        try:
            async with turns:
                if await _post_day(app, scope_id, channel):
                    settled[scope_id] = channel, day
        except OutageError:
            app.engine.log.once(logging.WARNING, "The daily post is waiting: Discord cannot be reached.")
        except UnreachableError:
            await asyncio.sleep(_RETRY_SECONDS)
        except StorageError as error:
            app.engine.log.cannot_save(error)
        finally:
            busy.discard(scope_id)

    while True:
        for scope_id, channel in app.store.servers.daily_channels().items():
            day = app.store.servers[scope_id].day(app.engine.now())
            if settled.get(scope_id) != (channel, day) and scope_id not in busy:
                busy.add(scope_id)
                app.engine.tasks.spawn(post(scope_id, channel, day))
        await asyncio.sleep(_CHECK_SECONDS)


async def _post_day(app: App, scope_id: int, channel: int) -> bool:
    """Post a guild's daily puzzle, unless it has been posted. False if that must be tried again later."""
    stored, guild = app.store.challenges, app.client.get_guild(scope_id)
    if not guild:
        return False
    if not own_permissions(app.client, scope_id, channel).send_messages:
        app.client.errors.may_not_post(scope_id, channel)
        return False
    day = await stored.today(scope_id, app.engine.now())
    if await stored.is_posted(daily_id(scope_id, day)):
        return True
    if app.engine.registry.attempts_at(daily_id(scope_id, day - timedelta(1))):
        return False  # the solutions would spoil an attempt that began before midnight
    daily = await app.dailies.of_day(scope_id, day)
    tr = app.presenter.translator(scope_id, guild_language(guild), in_guild=True)
    post = OutgoingMessage(await _day_text(app, tr, scope_id, day), [PLAY_DAILY.button(tr)])
    # If the bot dies before it has noted this post, the nonce makes Discord drop the repeat.
    await app.client.outbox.post(channel, post, Priority.BACKGROUND, f"{scope_id:x}{day:%y%m%d}")
    await stored.mark_posted(daily.id)
    return True


async def _day_text(app: App, tr: Translator, scope_id: int, day: date) -> str:
    """The rules are left out where there was a post yesterday. Monday's post names last week's winners."""
    store, yesterday = app.store, day - timedelta(1)
    parts = [words.offer(tr, day, with_rules=not await store.challenges.is_posted(daily_id(scope_id, yesterday)))]
    if past := await _safe_to_solve(app, scope_id, yesterday):
        parts += [words.yesterday(tr, past), words.fastest(tr, await store.boards.daily_times(scope_id, yesterday))]
    midnight = store.servers[scope_id].midnight(day)
    if day.weekday() == MONDAY and (podiums := await store.boards.podiums(scope_id, "last_week", midnight)):
        parts.append(boards.winners(tr, podiums))
    return "\n\n".join(part.rstrip() for part in parts if part)


COMMANDS = [Command("daily", _offer)]
CLICKS = {PLAY_DAILY: _play}

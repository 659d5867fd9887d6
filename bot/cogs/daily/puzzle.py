"""Playing the daily puzzle."""

from datetime import date, timedelta

import discord

from bot.cogs.daily import text as words
from bot.cogs.daily.posts import SolverPosts, keep_posting, safe_to_solve
from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context
from bot.display import boards
from bot.engine.active_game import GameUpdate
from bot.place import daily_id, day_of
from bot.transport.post import OutgoingMessage
from bot.views.buttons import PLAY_DAILY, SHOW_DAILY
from bot.words import Translator
from game.play.events import Ending
from game.play.rules import Mode


class DailyPuzzle(Cog):
    async def cog_load(self) -> None:
        self._solver_posts = SolverPosts(self.bot)
        self.bot.presenter.private_results[Mode.DAILY] = self.result_of
        self.bot.engine.tasks.spawn(keep_posting(self.bot))

    @Cog.listener()
    async def on_raw_message_delete(self, deleted: discord.RawMessageDeleteEvent) -> None:
        self._solver_posts.forget_deleted(deleted.channel_id, deleted.message_id)

    async def result_of(self, tr: Translator, update: GameUpdate) -> OutgoingMessage:
        """Write what ends an attempt on its keypad, and tell the channel if it was solved."""
        place = update.game.place
        result = await self.bot.dailies.result(place.scope_id, day_of(place.challenge or ""), update.match.owner.id)
        public = self.bot.presenter.translator_at(place)
        if line := words.announcement(public, update, result.streak):
            self.bot.engine.tasks.spawn(self._solver_posts.add(public, place.channel, result.day, line))
        text = "" if update.outcome.ending is Ending.CLOSED else words.own_result(tr, result)
        return OutgoingMessage(text, [] if result.next_at else [PLAY_DAILY.button(tr)])

    @hybrid_command()
    async def daily(self, ctx: Context) -> None:
        ctx.require_game_channel(ctx.settings.daily)
        day = await ctx.bot.store.challenges.today(ctx.scope_id, ctx.at)
        text = await _offer_to(ctx, day)
        if yesterday := await safe_to_solve(ctx.bot, ctx.scope_id, day - timedelta(1)):
            text += "\n\n" + words.yesterday(ctx.tr, yesterday, most_solutions=1)
        await ctx.send(text, [PLAY_DAILY.button(ctx.tr)])

    @on_press(PLAY_DAILY)
    async def play(self, ctx: Context, *, show_only: bool = False) -> None:
        """Start the author's attempt, or show its hand or its result. A "Show my hand" button starts none."""
        bot, tr, player = ctx.bot, ctx.tr, ctx.player.id
        ctx.require_game_channel(ctx.settings.daily)
        day = await bot.store.challenges.today(ctx.scope_id, ctx.at)
        if bot.registry.attempt(daily_id(ctx.scope_id, day - timedelta(1)), player):
            day -= timedelta(1)  # it began before midnight
        daily = await bot.dailies.of_day(ctx.scope_id, day)
        if show_only and not await bot.attempts.has_begun(daily, player):
            await ctx.send(await _offer_to(ctx, day), [PLAY_DAILY.button(tr)], ephemeral=True)
        elif not await bot.attempts.play(daily, ctx.place, ctx.player, ctx.announce):
            result = await bot.dailies.result(ctx.scope_id, day, player)
            text = words.own_result(tr, result) + "\n\n" + boards.today(tr, result.times, player)
            await ctx.send(text, ephemeral=True)

    @on_press(SHOW_DAILY)
    async def show(self, ctx: Context) -> None:
        await self.play(ctx, show_only=True)


async def _offer_to(ctx: Context, day: date) -> str:
    """Write the daily's offer, with the rules for someone who has yet to solve one here."""
    has_solved_one = await ctx.bot.store.boards.best_streak(ctx.scope_id, ctx.player.id)
    return words.offer(ctx.tr, day, with_rules=not has_solved_one)

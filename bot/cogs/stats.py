"""A player's statistics, which anyone may see, and their progress, which only they may."""

import re
from dataclasses import replace
from functools import partial

from bot.cogs.boards import note_name
from bot.core.cog import Cog, Mention, hybrid_command, on_press
from bot.core.context import Context
from bot.display import boards
from bot.display import progress as words
from bot.storage.hands import read_timings
from bot.text import name_key
from bot.transport.post import Attachment, OutgoingMessage
from bot.views.buttons import REVIEW, START, ButtonSpec, ReviewSource
from game.play.pace import RECENT_HANDS, comparable, progress, strengths, weakest
from game.play.rules import Mode
from game.play.state import Match, Player
from game.refusal import MistypedError, RefusalError

PROGRESS = ButtonSpec("progress", {}, "button.progress")


class Stats(Cog):
    @hybrid_command(extras={"anywhere": True})
    async def stats(self, ctx: Context, player: Mention = "") -> None:
        """Show a player's figures and, where only they can see the reply, their progress."""
        store, tr = ctx.bot.store, ctx.tr
        await note_name(ctx, ctx.player)
        whose = await _whose_stats(ctx, player) if player else ctx.player
        is_own = whose.id == ctx.player.id
        is_private = is_own and not (ctx.is_typed and ctx.guild_id)
        today = await store.challenges.today(ctx.scope_id, ctx.at)
        streak = await store.boards.streak(ctx.scope_id, whose.id, today, public=not is_private)
        figures = await store.boards.stats(ctx.scope_id, whose.id, _open_matches(ctx))
        sheet = boards.stats(tr, whose.name, figures, streak)
        if is_private:
            await self.show_progress(ctx, sheet)
        else:
            await ctx.send(sheet, [PROGRESS.button(tr)] if is_own else [])

    @on_press(PROGRESS)
    async def show_progress(self, ctx: Context, above: str = "") -> None:
        """Send the pace and then the techniques, in two messages, since Discord puts a picture below all the text."""
        tr, player = ctx.tr, ctx.player.id
        pace, techniques = await ctx.work(partial(_write_progress, ctx))
        await ctx.send(replace(pace, text=f"{above}\n\n{pace.text}".lstrip()), ephemeral=True)
        due = await ctx.bot.store.hands.due(player, ctx.at, with_private=True)
        lines, buttons = [techniques.text, *words.reviews(tr, due, ctx.at)], [*techniques.buttons]
        if due.now:
            buttons.append(REVIEW.button(tr, ReviewSource.PRIVATE))
        if text := "\n".join(filter(None, lines)):
            await ctx.send(text, buttons, ephemeral=True)


def _write_progress(ctx: Context) -> tuple[OutgoingMessage, OutgoingMessage]:
    """Write the author's pace with its chart, and their techniques. It is slow, and so runs in a thread."""
    tr, timings = ctx.tr, comparable(read_timings(ctx.bot.store.database.path, ctx.player.id))
    made, files = progress(timings), []
    if made and ctx.settings.pictures and ctx.own_permissions.attach_files:
        from bot.views.chart import chart  # only now, so that the bot runs where Pillow cannot load

        files.append(Attachment("pace.png", chart(made.history), words.chart_description(tr, made)))
    recent = strengths(timings[-RECENT_HANDS:])
    buttons = []
    if worst := weakest(recent):
        label = tr("button.practise_weakest", technique=tr(f"technique.{worst}"))
        buttons.append(START.button(tr, Mode.PRACTICE, "", worst, label=label))
    pace = OutgoingMessage(words.pace(tr, made, len(timings), has_chart=bool(files)), files=files)
    return pace, OutgoingMessage(words.techniques(tr, recent), buttons)


def _open_matches(ctx: Context) -> list[Match]:
    return [game.match for game in ctx.bot.registry if game.place.scope_id == ctx.scope_id]


async def _whose_stats(ctx: Context, who: str) -> Player:
    mention = re.fullmatch(r"<@!?(\d{1,19})>", who)
    if mention and (player := ctx.mentioned(int(mention[1]))):
        await note_name(ctx, player)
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
        wanted = name_key(key)
        found = [player for player in playing.values() if wanted in (str(player.id), name_key(player.name))]
    if len(found) > 1:
        raise RefusalError("same_name", text=who, ids=ctx.tr.listed(f"`id{player.id}`" for player in found[:10]))
    if found:
        return found[0]
    if ranked:
        raise MistypedError("not_on_boards", text=who)
    raise MistypedError("plain_mention" if who.startswith("@") and not by_id else "no_player", text=who)

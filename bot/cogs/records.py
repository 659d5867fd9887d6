"""Looking after the records: exporting them, new seasons, taking someone off the boards, and being forgotten."""

import logging
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cogs.stats import find_player
from bot.core.cog import Cog, hybrid_command, managers_only, on_press
from bot.core.context import Context
from bot.display import boards
from bot.storage.backups import DAYS_KEPT
from bot.storage.database import StorageError
from bot.storage.export import export, export_marks
from bot.transport.post import Attachment, OutgoingMessage
from bot.views.buttons import CANCEL, DANGER, PRIMARY, ButtonSpec
from game.refusal import MistypedError, RefusalError

log = logging.getLogger(__name__)

_EXPORT_COST = 5
_FILES_A_POST = 3  # each is about 8 MiB at most, and Discord takes 25 MiB in one request

EXPORT = ButtonSpec("export", {}, "button.export", PRIMARY, cost=_EXPORT_COST)
ASK_SEASON = ButtonSpec("ask_season", {}, "records.season_button")
SEASON = ButtonSpec("season", {"asker": int, "season": int}, "records.season_button", DANGER)
UNRANK = ButtonSpec("unrank", {"asker": int, "player": int}, "records.unrank_button", DANGER)
FORGET = ButtonSpec("forget", {"asker": int}, "records.forget_button", DANGER)


class Records(Cog):
    @hybrid_command(extras={"anywhere": True, "cost": _EXPORT_COST})
    @managers_only
    async def export(self, ctx: Context) -> None:
        store, tr = ctx.bot.store, ctx.tr
        if ctx.is_typed:  # who can read a channel cannot be told from its roles
            await ctx.send(tr("records.export_offer"), [EXPORT.button(tr)])
            return
        if not ctx.own_permissions.attach_files:
            raise RefusalError("cannot_attach")
        path, today = store.database.path, await store.challenges.today(ctx.scope_id, ctx.at)
        with TemporaryDirectory() as folder:
            results, hands = await ctx.work(partial(export, path, ctx.scope_id, str(today), Path(folder)))
            marks = await ctx.work(partial(export_marks, path, ctx.scope_id, ctx.settings.zone, Path(folder)))
            sheets = [results, hands, marks] if marks else [results, hands]
            text = tr("records.exported", count=results.rows, hands=hands.rows)
            if marks:
                text += "\n" + tr("records.marks")
            if not all(sheet.whole for sheet in sheets):
                text += "\n" + tr("records.too_many")
            files = [Attachment(file.name, file) for sheet in sheets for file in sheet.files]
            parts = [files[at : at + _FILES_A_POST] for at in range(0, len(files), _FILES_A_POST)]
            for number, part in enumerate(parts, 1):
                await ctx.send(text, files=part, ephemeral=True)
                text = tr("records.part", number=number + 1, parts=len(parts))

    @hybrid_command(extras={"anywhere": True})
    @managers_only
    async def season(self, ctx: Context) -> None:
        season = ctx.settings.season + 1
        await _confirm(ctx, SEASON, ctx.tr("records.season_ask", season=season), season)

    @hybrid_command(extras={"anywhere": True})
    @managers_only
    async def unrank(self, ctx: Context, who: str = "") -> None:
        """Ask whether to take a player off the boards. One who has left can be named by their name or exported id."""
        if not who:
            raise MistypedError("one_person")
        player = await find_player(ctx, who, ranked=True)
        await _confirm(ctx, UNRANK, ctx.tr("records.unrank_ask", name=ctx.tr.name(player.name)), player.id)

    @hybrid_command(extras={"anywhere": True})
    async def forgetme(self, ctx: Context) -> None:
        """Ask whether to forget the author. The question may be public, so it names none of their homework."""
        lines = [ctx.tr("records.forget_ask")]
        if count := await ctx.bot.attempts.count_homework(ctx.player.id):
            lines.append(ctx.tr("records.forget_homework", count=count))
        await _confirm(ctx, FORGET, "\n".join([*lines, _forget_limits(ctx)]))

    @on_press(SEASON)
    async def start_season(self, ctx: Context, asker: int, season: int) -> None:
        ctx.require_manager()
        ctx.require_asker(asker)
        if season != ctx.settings.season + 1:
            raise RefusalError("used_button")
        podiums = await ctx.bot.store.boards.podiums(ctx.scope_id, "all", ctx.at)
        await ctx.bot.store.servers.change(ctx.scope_id, "season", season)
        begun = ctx.tr("records.season_done", season=season)
        post = OutgoingMessage(f"{boards.season_podium(ctx.tr, season - 1, podiums)}\n\n{begun}" if podiums else begun)
        if podiums and ctx.message.flags.ephemeral:  # the podium is for everyone
            await ctx.responder.replace(OutgoingMessage(begun))
            await ctx.send(post)
        else:
            await ctx.responder.replace(post)

    @on_press(UNRANK)
    async def confirm_unrank(self, ctx: Context, asker: int, player: int) -> None:
        ctx.require_manager()
        ctx.require_asker(asker)
        await ctx.bot.store.boards.unrank(ctx.scope_id, player)
        await ctx.responder.replace(OutgoingMessage(ctx.tr("records.unrank_done")))

    @on_press(FORGET)
    async def forget(self, ctx: Context, asker: int) -> None:
        ctx.require_asker(asker)
        try:
            is_written = await ctx.bot.challenge_service.forget(ctx.player.id)
        except StorageError as error:
            log.error("A player could not be forgotten: %s", error.details["reason"])
            raise RefusalError("not_forgotten") from error
        done = ctx.tr("records.forget_done" if is_written else "records.forget_behind")
        await ctx.responder.replace(OutgoingMessage(done + "\n" + _forget_limits(ctx)))

    @on_press(CANCEL)
    async def cancel(self, ctx: Context, asker: int) -> None:
        ctx.require_asker(asker)
        await ctx.responder.replace(OutgoingMessage(ctx.tr("button.cancelled")))

    @on_press(EXPORT)
    async def export_privately(self, ctx: Context) -> None:
        ctx.require_manager()
        await self.export(ctx)

    @on_press(ASK_SEASON)
    async def ask_season(self, ctx: Context) -> None:
        ctx.require_manager()
        await self.season(ctx)


async def _confirm(ctx: Context, action: ButtonSpec, question: str, *arguments: int) -> None:
    tr, asker = ctx.tr, ctx.player.id
    buttons = [action.button(tr, asker, *arguments), CANCEL.button(tr, asker)]
    await ctx.send(question, buttons, ephemeral=True)


def _forget_limits(ctx: Context) -> str:
    return ctx.tr("records.forget_limits", days=max(ctx.bot.store.config.daily_backups, DAYS_KEPT))

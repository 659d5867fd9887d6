"""Looking after the records: exporting them, new seasons, taking someone off the boards, and being forgotten."""

import logging
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cogs.boards import find_player
from bot.core.cog import Command, Option
from bot.core.context import Context, InteractionContext, MessageContext
from bot.display import boards
from bot.storage.database import StorageError
from bot.storage.export import export, export_marks
from bot.transport.post import Attachment, OutgoingMessage
from bot.views.button_spec import DANGER, PRIMARY, ButtonSpec
from bot.views.buttons import CANCEL
from game.refusal import MistypedError, RefusalError

log = logging.getLogger(__name__)

_EXPORT_COST = 5
_FILES_A_POST = 3  # each is about 8 MiB at most, and Discord takes 25 MiB in one request

EXPORT = ButtonSpec("export", {}, "button.export", PRIMARY, cost=_EXPORT_COST)
ASK_SEASON = ButtonSpec("ask_season", {}, "records.season_button")
SEASON = ButtonSpec("season", {"asker": int, "season": int}, "records.season_button", DANGER)
UNRANK = ButtonSpec("unrank", {"asker": int, "player": int}, "records.unrank_button", DANGER)
FORGET = ButtonSpec("forget", {"asker": int}, "records.forget_button", DANGER)


async def _export(ctx: Context) -> None:
    ctx.require_manager()
    store, tr = ctx.app.store, ctx.tr
    if _reply_would_be_public(ctx):
        await ctx.reply(OutgoingMessage(tr("records.export_offer"), [EXPORT.button(tr)]))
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
            await ctx.reply(OutgoingMessage(text, files=part), ephemeral=True)
            text = tr("records.part", number=number + 1, parts=len(parts))


def _reply_would_be_public(ctx: Context) -> bool:
    """Whether this was typed where @everyone can read, or any other role that cannot manage the server."""
    if not isinstance(ctx, MessageContext) or ctx.guild is None:
        return False
    readers = (ctx.message.channel.permissions_for(role) for role in ctx.guild.roles if not role.managed)
    return any(reader.view_channel and not reader.manage_guild for reader in readers)


async def _confirm(ctx: Context, action: ButtonSpec, question: str, *arguments: int) -> None:
    tr, asker = ctx.tr, ctx.player.id
    buttons = [action.button(tr, asker, *arguments), CANCEL.button(tr, asker)]
    await ctx.reply(OutgoingMessage(question, buttons), ephemeral=True)


async def _ask_season(ctx: Context) -> None:
    ctx.require_manager()
    season = ctx.settings.season + 1
    await _confirm(ctx, SEASON, ctx.tr("records.season_ask", season=season), season)


async def _season(ctx: InteractionContext, asker: int, season: int) -> None:
    ctx.require_manager()
    ctx.require_asker(asker)
    if season != ctx.settings.season + 1:
        raise RefusalError("used_button")
    podiums = await ctx.app.store.boards.podiums(ctx.scope_id, "all", ctx.at)
    await ctx.app.store.servers.change(ctx.scope_id, "season", season)
    begun = ctx.tr("records.season_done", season=season)
    update = OutgoingMessage(boards.season_podium(ctx.tr, season - 1, podiums) + "\n\n" + begun if podiums else begun)
    question = ctx.interaction.message
    if podiums and question and question.flags.ephemeral:  # the podium is for everyone
        await ctx.responder.replace(OutgoingMessage(begun))
        await ctx.reply(update)
    else:
        await ctx.responder.replace(update)


async def _ask_unrank(ctx: Context, who: str = "") -> None:
    """Someone who has left can be named as the boards show them, or by their id as the export gives it."""
    ctx.require_manager()
    if not who:
        raise MistypedError("one_person")
    player = await find_player(ctx, who, ranked=True)
    await _confirm(ctx, UNRANK, ctx.tr("records.unrank_ask", name=ctx.tr.name(player.name)), player.id)


async def _unrank(ctx: InteractionContext, asker: int, player: int) -> None:
    ctx.require_manager()
    ctx.require_asker(asker)
    await ctx.app.store.boards.unrank(ctx.scope_id, player)
    await ctx.responder.replace(OutgoingMessage(ctx.tr("records.unrank_done")))


async def _ask_forget(ctx: Context) -> None:
    """The question may be public, so it counts their homework and names none."""
    lines = [ctx.tr("records.forget_ask")]
    if count := await ctx.app.attempts.count_homework(ctx.player.id):
        lines.append(ctx.tr("records.forget_homework", count=count))
    await _confirm(ctx, FORGET, "\n".join([*lines, ctx.tr("records.forget_limits")]))


async def _forget(ctx: InteractionContext, asker: int) -> None:
    ctx.require_asker(asker)
    try:
        await ctx.app.challenge_service.forget(ctx.player.id)
    except StorageError as error:
        log.error("A player could not be forgotten: %s", error.details["reason"])
        raise RefusalError("not_forgotten") from error
    await ctx.responder.replace(OutgoingMessage(ctx.tr("records.forget_done") + "\n" + ctx.tr("records.forget_limits")))


async def _cancel(ctx: InteractionContext, asker: int) -> None:
    ctx.require_asker(asker)
    await ctx.responder.replace(OutgoingMessage(ctx.tr("button.cancelled")))


COMMANDS = [
    Command("export", _export, cost=_EXPORT_COST),
    Command("season", _ask_season),
    Command("unrank", _ask_unrank, [Option("who")]),
    Command("forgetme", _ask_forget),
]
CLICKS = {EXPORT: _export, ASK_SEASON: _ask_season, SEASON: _season, UNRANK: _unrank, FORGET: _forget, CANCEL: _cancel}

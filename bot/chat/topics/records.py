"""Looking after the records: exporting them, new seasons, taking someone off the boards, and being forgotten."""

import logging
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.chat.buttons import CANCEL
from bot.chat.call import Call, InteractionCall, MessageCall
from bot.chat.clicks import DANGER, PRIMARY, Click
from bot.chat.commands import Command, Option
from bot.chat.topics.boards import find_player
from bot.chat.wire.post import Attachment, Post
from bot.display import boards
from bot.storage.database import StorageError
from bot.storage.export import export, export_marks
from game.refusal import MistypedError, RefusalError

log = logging.getLogger(__name__)

_EXPORT_COST = 5
_FILES_A_POST = 3  # each is about 8 MiB at most, and Discord takes 25 MiB in one request

EXPORT = Click("export", {}, "button.export", PRIMARY, cost=_EXPORT_COST)
ASK_SEASON = Click("ask_season", {}, "records.season_button")
SEASON = Click("season", {"asker": int, "season": int}, "records.season_button", DANGER)
UNRANK = Click("unrank", {"asker": int, "player": int}, "records.unrank_button", DANGER)
FORGET = Click("forget", {"asker": int}, "records.forget_button", DANGER)


async def _export(call: Call) -> None:
    call.require_manager()
    store, say = call.app.store, call.say
    if _reply_would_be_public(call):
        await call.reply(Post(say("records.export_offer"), [EXPORT.button(say)]))
        return
    if not call.own_permissions.attach_files:
        raise RefusalError("cannot_attach")
    path, today = store.database.path, await store.challenges.today(call.scope_id, call.at)
    with TemporaryDirectory() as folder:
        results, hands = await call.work(partial(export, path, call.scope_id, str(today), Path(folder)))
        marks = await call.work(partial(export_marks, path, call.scope_id, call.settings.zone, Path(folder)))
        sheets = [results, hands, marks] if marks else [results, hands]
        text = say("records.exported", count=results.rows, hands=hands.rows)
        if marks:
            text += "\n" + say("records.marks")
        if not all(sheet.whole for sheet in sheets):
            text += "\n" + say("records.too_many")
        files = [Attachment(file.name, file) for sheet in sheets for file in sheet.files]
        parts = [files[at : at + _FILES_A_POST] for at in range(0, len(files), _FILES_A_POST)]
        for number, part in enumerate(parts, 1):
            await call.reply(Post(text, files=part), ephemeral=True)
            text = say("records.part", number=number + 1, parts=len(parts))


def _reply_would_be_public(call: Call) -> bool:
    """Whether this was typed where @everyone can read, or any other role that cannot manage the server."""
    if not isinstance(call, MessageCall) or call.guild is None:
        return False
    readers = (call.message.channel.permissions_for(role) for role in call.guild.roles if not role.managed)
    return any(reader.view_channel and not reader.manage_guild for reader in readers)


async def _confirm(call: Call, action: Click, question: str, *arguments: int) -> None:
    say, asker = call.say, call.player.id
    buttons = [action.button(say, asker, *arguments), CANCEL.button(say, asker)]
    await call.reply(Post(question, buttons), ephemeral=True)


async def _ask_season(call: Call) -> None:
    call.require_manager()
    season = call.settings.season + 1
    await _confirm(call, SEASON, call.say("records.season_ask", season=season), season)


async def _season(call: InteractionCall, asker: int, season: int) -> None:
    call.require_manager()
    call.require_asker(asker)
    if season != call.settings.season + 1:
        raise RefusalError("used_button")
    podiums = await call.app.store.boards.podiums(call.scope_id, "all", call.at)
    await call.app.store.servers.change(call.scope_id, "season", season)
    begun = call.say("records.season_done", season=season)
    news = Post(boards.season_podium(call.say, season - 1, podiums) + "\n\n" + begun if podiums else begun)
    question = call.interaction.message
    if podiums and question and question.flags.ephemeral:  # the podium is for everyone
        await call.responder.replace(Post(begun))
        await call.reply(news)
    else:
        await call.responder.replace(news)


async def _ask_unrank(call: Call, who: str = "") -> None:
    """Someone who has left can be named as the boards show them, or by their id as the export gives it."""
    call.require_manager()
    if not who:
        raise MistypedError("one_person")
    player = await find_player(call, who, ranked=True)
    await _confirm(call, UNRANK, call.say("records.unrank_ask", name=call.say.name(player.name)), player.id)


async def _unrank(call: InteractionCall, asker: int, player: int) -> None:
    call.require_manager()
    call.require_asker(asker)
    await call.app.store.boards.unrank(call.scope_id, player)
    await call.responder.replace(Post(call.say("records.unrank_done")))


async def _ask_forget(call: Call) -> None:
    """The question may be public, so it counts their homework and names none."""
    lines = [call.say("records.forget_ask")]
    if count := await call.app.attempts.count_homework(call.player.id):
        lines.append(call.say("records.forget_homework", count=count))
    await _confirm(call, FORGET, "\n".join([*lines, call.say("records.forget_limits")]))


async def _forget(call: InteractionCall, asker: int) -> None:
    call.require_asker(asker)
    try:
        await call.app.organiser.forget(call.player.id)
    except StorageError as error:
        log.error("A player could not be forgotten: %s", error.details["reason"])
        raise RefusalError("not_forgotten") from error
    await call.responder.replace(Post(call.say("records.forget_done") + "\n" + call.say("records.forget_limits")))


async def _cancel(call: InteractionCall, asker: int) -> None:
    call.require_asker(asker)
    await call.responder.replace(Post(call.say("button.cancelled")))


COMMANDS = [
    Command("export", _export, cost=_EXPORT_COST),
    Command("season", _ask_season),
    Command("unrank", _ask_unrank, [Option("who")]),
    Command("forgetme", _ask_forget),
]
CLICKS = {EXPORT: _export, ASK_SEASON: _ask_season, SEASON: _season, UNRANK: _unrank, FORGET: _forget, CANCEL: _cancel}

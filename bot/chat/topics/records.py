"""Looking after the records: exporting them, new seasons, taking someone off the boards, and being forgotten."""

import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option
from bot.chat.layout import DANGER
from bot.chat.wire.post import Attachment, Button, Post
from bot.storage.export import export
from game.refusal import MistypedError, RefusalError

_EXPORT_COST = 5
_FILES_A_POST = 2  # Discord takes 25 MiB in one request


async def _export(call: Call) -> None:
    call.require_manager()
    if not call.own_permissions.attach_files:
        raise RefusalError("cannot_attach")
    store, say = call.app.store, call.say
    today = await store.challenges.today(call.board, call.at)
    with TemporaryDirectory() as folder:
        results, hands = await call.work(partial(export, store.database.path, call.board, str(today), Path(folder)))
        text = say("records.exported", count=results.rows, hands=hands.rows)
        if not (results.whole and hands.whole):
            text += "\n" + say("records.too_many")
        files = [Attachment(path.name, path) for path in results.files + hands.files]
        parts = [files[at : at + _FILES_A_POST] for at in range(0, len(files), _FILES_A_POST)]
        for number, part in enumerate(parts, 1):
            await call.reply(Post(text, files=part), private=True)
            text = say("records.part", number=number + 1, parts=len(parts))


async def _confirm(call: Call, action: str, question: str, *arguments: int) -> None:
    say, key = call.say, ":".join(map(str, (action, call.player.id, *arguments)))
    buttons = [
        Button(say(f"records.{action}_button"), key, DANGER),
        Button(say("button.cancel"), f"cancel:{call.player.id}"),
    ]
    await call.reply(Post(question, buttons), private=True)


def _require_asker(call: Call, asker: str) -> None:
    if int(asker) != call.player.id:
        raise RefusalError("not_your_button")


async def _ask_season(call: Call) -> None:
    call.require_manager()
    season = call.settings.season + 1
    await _confirm(call, "season", call.say("records.season_ask", season=season), season)


async def _season(call: InteractionCall, asker: str, season: str) -> None:
    call.require_manager()
    _require_asker(call, asker)
    if int(season) != call.settings.season + 1:
        raise RefusalError("used_button")
    await call.app.store.servers.change(call.board, "season", int(season))
    await call.responder.replace(Post(call.say("records.season_done", season=season)))


async def _ask_unrank(call: Call, who: str = "") -> None:
    """Someone who has left can be named as the boards show them, or by their id as the export gives it."""
    call.require_manager()
    if not who:
        raise MistypedError("nobody_named")
    by_id = re.fullmatch(r"(?:<@!?|id)(\d{1,20})>?", who)
    found = await call.app.store.boards.find(call.board, by_id[1] if by_id else who.removeprefix("@"))
    if not found:
        raise MistypedError("not_on_boards", text=who)
    if len(found) > 1:
        raise RefusalError("same_name", text=who, ids=call.say.listed(f"`id{player.id}`" for player in found[:10]))
    (player,) = found
    await _confirm(call, "unrank", call.say("records.unrank_ask", name=call.say.name(player.name)), player.id)


async def _unrank(call: InteractionCall, asker: str, player: str) -> None:
    call.require_manager()
    _require_asker(call, asker)
    await call.app.store.boards.unrank(call.board, int(player))
    await call.responder.replace(Post(call.say("records.unrank_done")))


async def _ask_forget(call: Call) -> None:
    await _confirm(call, "forget", call.say("records.forget_ask"))


async def _forget(call: InteractionCall, asker: str) -> None:
    _require_asker(call, asker)
    await call.app.organiser.forget(call.player.id)
    await call.responder.replace(Post(call.say("records.forget_done")))


async def _cancel(call: InteractionCall, asker: str) -> None:
    _require_asker(call, asker)
    await call.responder.replace(Post(call.say("button.cancelled")))


COMMANDS = [
    Command("export", _export, cost=_EXPORT_COST),
    Command("season", _ask_season),
    Command("unrank", _ask_unrank, [Option("who")]),
    Command("forgetme", _ask_forget),
]
CLICKS = [
    Click("ask_season", _ask_season),
    Click("season", _season),
    Click("unrank", _unrank),
    Click("forget", _forget),
    Click("cancel", _cancel),
]

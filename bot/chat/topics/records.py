"""Looking after the records: exporting them, new seasons, and being forgotten."""

import asyncio

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command
from bot.chat.post import Attachment, Button, Post
from bot.storage.export import export
from game.refusal import RefusalError

_EXPORT_COST = 4  # in commands, on top of its own


async def _export(call: Call, _: str) -> None:
    call.require_manager()
    if not call.own_permissions.attach_files:
        raise RefusalError("cannot_attach")
    call.spend(_EXPORT_COST)
    name, content, count = await asyncio.to_thread(export, call.bot.store.database.path, call.board)
    await call.reply(Post(call.say("records.exported", count=count), file=Attachment(name, content)), private=True)


async def _confirm(call: Call, action: str, **details: int) -> None:
    say, arguments = call.say, ":".join(map(str, (call.user.id, *details.values())))
    yes = Button(say(f"records.{action}_button"), f"{action}:{arguments}", discord.ButtonStyle.danger)
    no = Button(say("button.cancel"), f"cancel:{call.user.id}")
    await call.reply(Post(say(f"records.{action}_ask", **details), [yes, no]), private=True)


def _require_asker(call: Call, asker: str) -> None:
    if int(asker) != call.user.id:
        raise RefusalError("not_your_button")


async def _ask_season(call: Call, _: str) -> None:
    call.require_manager()
    await _confirm(call, "season", season=call.settings.season + 1)


async def _season(call: InteractionCall, asker: str, season: str) -> None:
    call.require_manager()
    _require_asker(call, asker)
    if int(season) != call.settings.season + 1:
        raise RefusalError("used_button")
    await call.bot.store.servers.change(call.board, "season", int(season))
    await call.conclude(call.say("records.season_done", season=season))


async def _ask_forget(call: Call, _: str) -> None:
    await _confirm(call, "forget")


async def _forget(call: InteractionCall, asker: str) -> None:
    _require_asker(call, asker)
    await call.bot.host.forget(call.user.id)
    await call.conclude(call.say("records.forget_done"))


async def _cancel(call: InteractionCall, asker: str) -> None:
    _require_asker(call, asker)
    await call.conclude(call.say("button.cancelled"))


COMMANDS = [Command("export", _export), Command("season", _ask_season), Command("forgetme", _ask_forget)]
CLICKS: dict[str, Click] = {"season": _season, "forget": _forget, "cancel": _cancel}

"""An interaction that comes from a keypad, or asks for one."""

from contextlib import suppress

import discord

from bot.chat.app import App
from bot.chat.buttons import KEY, TYPED_ON_KEYPAD
from bot.chat.call import InteractionCall
from bot.chat.clicks import Press
from bot.chat.keypad.message import Keypads, until_shown
from bot.chat.topics.moves import find_table
from bot.chat.wire.post import Post
from bot.hosting.table import Table
from game.play.events import Verb
from game.refusal import RefusalError


class KeypadCall(InteractionCall):
    is_on_keypad = True

    def __init__(self, app: App, interaction: discord.Interaction, press: Press, keypads: Keypads) -> None:
        super().__init__(app, interaction)
        self.keypads = keypads
        self.is_key = press.click in (KEY, TYPED_ON_KEYPAD)
        self.keypad_table: Table | None = None  # whose hand the keys are for, unless it ended some time ago
        if self.is_key:
            with suppress(RefusalError):
                self.keypad_table = find_table(self, press.arguments["table_id"])

    async def redraw(self, table: Table, notice: str = "", confirming: Verb | None = None) -> None:
        await until_shown(table)
        await self.keypads.use(table, self, in_place=True).redraw(notice, confirming)

    async def explain(self, text: str) -> None:
        """On a keypad the text is a notice above the keys or, if its game is gone, takes their place."""
        if self.keypad_table:
            await self.redraw(self.keypad_table, text)
        elif self.is_key:
            await self.responder.show_privately(Post(text), in_place=True)
        else:
            await super().explain(text)

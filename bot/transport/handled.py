"""Which messages and interactions have been handled, so that none is acted on twice.

Discord may deliver an event again, and reading a channel's history finds messages that were already heard.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

_REMEMBERED = 20_000


@dataclass(slots=True)
class _Record:
    text_hash: int | None = None
    took_effect: bool = False
    turn: asyncio.Lock | None = None  # held while a version of the message is being handled


class Handled:
    def __init__(self) -> None:
        self._records: OrderedDict[int, _Record] = OrderedDict()

    def is_repeat(self, interaction_id: int) -> bool:
        known = interaction_id in self._records
        self._record(interaction_id)
        return known

    async def once(self, message_id: int, text: str, handle: Callable[[], Awaitable[bool]]) -> None:
        """Handle a message, or an edit of one that has had no effect. `handle` says whether it took effect."""
        record = self._record(message_id)
        if record.text_hash == hash(text):
            return
        record.text_hash = hash(text)
        record.turn = record.turn or asyncio.Lock()
        async with record.turn:
            if not record.took_effect:
                record.took_effect = await handle()

    def _record(self, snowflake: int) -> _Record:
        if snowflake not in self._records:
            self._records[snowflake] = _Record()
            if len(self._records) > _REMEMBERED:
                self._records.popitem(last=False)
        return self._records[snowflake]

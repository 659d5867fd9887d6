"""The earlier home of one name, until `run.py` imports it from `errors`."""

from bot.chat.wire.errors import outage_advice

__all__ = ["outage_advice"]

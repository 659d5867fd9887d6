"""The earlier home of one name, until `run.py` imports it from `errors`."""

from bot.chat.wire.errors import NETWORK_ERRORS

__all__ = ["NETWORK_ERRORS"]

"""The earlier home of one name, until `run.py` imports it from `base_client`."""

from bot.chat.wire.base_client import quieten_library

__all__ = ["quieten_library"]

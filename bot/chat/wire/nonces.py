"""The nonces of this process's posts. They keep a retry from posting twice, and tell its posts from a twin's."""

import secrets
from collections import deque

import discord

_FIXED_KEPT = 5000


class Nonces:
    def __init__(self) -> None:
        self._prefix = secrets.token_hex(3)
        self._fixed: deque[str] = deque(maxlen=_FIXED_KEPT)

    def issue(self, fixed: str | None) -> str:
        """The nonce for a post: the one given, or a random one."""
        if fixed:
            self._fixed.append(fixed)
        return fixed or self._prefix + secrets.token_hex(7)

    def is_from_twin(self, message: discord.Message, own: discord.ClientUser | None) -> bool:
        """A post by the bot's account, with a nonce that was not issued here, came from another process.

        A response to an interaction comes through a webhook, and any nonce on it is not the bot's.
        """
        if not message.nonce or message.author != own or message.webhook_id:
            return False
        nonce = str(message.nonce)
        return not nonce.startswith(self._prefix) and nonce not in self._fixed

"""Getting the bot's token from whoever is at the terminal, and keeping it."""

import os
import re
import sys
from getpass import getpass

from bot import envfile
from bot.config import ENV_FILE, TokenError, read_token
from bot.words import Translator
from game.refusal import RefusalError

_CTRL_V = "\x16"
_OTHER_NAMES = ("TOKEN", "BOT_TOKEN", "DISCORD_BOT_TOKEN")  # what other bots' guides call it


def ask(tr: Translator) -> str:
    """Ask for a token, "demo", or nothing to play here."""
    try:
        typed = getpass(tr("terminal.ask_token"))
        if _CTRL_V in typed:  # the classic Windows console pastes only where typing shows
            typed = input(tr("terminal.paste_again"))
    except EOFError:  # Ctrl-D
        raise RefusalError("no_token") from None
    return read_token("DISCORD_TOKEN", typed.strip())


def check_shape(token: str) -> None:
    """Refuse what cannot be a token, and the other things that the Developer Portal offers to copy."""
    if not re.fullmatch(r"[!-~]+", token):
        raise TokenError("bad_token", name="DISCORD_TOKEN")
    if re.fullmatch(r"[0-9]{17,20}", token):
        raise TokenError("token_is_id")
    if re.fullmatch(r"[\w-]{32}", token):
        raise TokenError("token_is_secret")
    if re.fullmatch(r"[0-9a-f]{64}", token):
        raise TokenError("token_is_key")


def save(tr: Translator, token: str) -> None:
    """Write the token to .env. If that fails, say so and let the bot run anyway."""
    try:
        envfile.save_token(ENV_FILE, token)
    except RefusalError as error:
        print(tr.refusal(error), tr("terminal.not_saved"), file=sys.stderr)
        return
    print(tr("terminal.saved", path=ENV_FILE.resolve()))
    if _is_in_environment():
        print(tr("terminal.environment_wins"))


def misplaced(tr: Translator) -> list[str]:
    """List where a missing token may have been put. It is never used from there: it may be another service's secret."""
    hints = []
    notepads = ENV_FILE.with_name(".env.txt")
    if notepads.is_file():
        hints.append(tr("terminal.env_txt", path=notepads.resolve()))
    in_file = envfile.read(ENV_FILE)
    for name in _OTHER_NAMES:
        if name in in_file:
            hints.append(tr("terminal.misnamed_in_file", name=name, path=ENV_FILE.resolve()))
        elif os.environ.get(name):
            hints.append(tr("terminal.misnamed_in_environment", name=name))
    return hints


def source(tr: Translator) -> str:
    """Say where the stored token came from, which is where to mend it."""
    if _is_in_environment():
        return tr("terminal.token_in_environment")
    return tr("terminal.token_in_file", path=ENV_FILE.resolve())


def _is_in_environment() -> bool:
    return bool(os.environ.get("DISCORD_TOKEN", "").strip())

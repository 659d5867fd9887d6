"""The host's settings, from the environment or from `.env` in the working folder."""

import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from bot import envfile
from game.play.options import is_whole
from game.play.rules import LIVES, SECONDS
from game.refusal import RefusalError

ENV_FILE = Path(".env")


class TokenError(RefusalError):
    """The token is wrong, so the host may be asked for another."""


@dataclass(frozen=True)
class Config:
    token: str = field(default="", repr=False)
    prefix: str = "!"
    lives: int = 3
    seconds: int = 60
    pictures: bool = True
    database: Path = Path("twentyfour.db")
    toplist: Path = Path("TopList.txt")
    requests_per_second: int = 50
    daily_backups: int = 5
    # Checked only when the bot connects, so a proxy that was set for other programs stops no terminal game.
    https_proxy: str = field(default="", repr=False)
    no_proxy: str = ""


def load(environment: Mapping[str, str] = os.environ, env_file: Path = ENV_FILE) -> Config:
    """Read the settings. The environment beats the file, and an empty value is no value."""
    saved = envfile.read(env_file)
    values = {}
    for name, (attribute, reader) in _VARIABLES.items():
        if text := _from_environment(environment, name) or saved.get(name):
            if "\n" in text or text.startswith(tuple("“„‘")):
                raise RefusalError("open_quote", name=name)
            values[attribute] = reader(name, text)
    config = Config(**values)
    if config.toplist.resolve() in (config.database.resolve(), env_file.resolve()):
        raise RefusalError("same_path")
    return config


def _from_environment(environment: Mapping[str, str], name: str) -> str:
    """Read a variable as in `.env`, because `docker run --env-file` passes that file's quotes and comments on."""
    text = environment.get(name, "")
    if name.endswith("_PROXY"):  # by custom the proxy's variables come in lower case too, which wins
        text = environment.get(name.lower(), "").strip() or text
    if text in ("'", '"'):  # a quote mark alone can be a command prefix
        return text
    if (value := envfile.unquoted(text)) is None:
        raise RefusalError("open_quote", name=name)
    return value


def is_prefix(text: str) -> bool:
    return bool(re.fullmatch(r"[^\s`@\\/(<]{1,5}", text)) and text.isprintable() and not text.isdecimal()


def switch(text: str) -> bool | None:
    """Read on as True, off as False, and any other text as None."""
    on, off = ("on", "yes", "true", "1"), ("off", "no", "false", "0")
    return text.lower() in on if text.lower() in on + off else None


# Each reader below takes a variable's name and its text.


def read_token(name: str, text: str) -> str:
    """Strip what is often pasted with a token. It is not checked here, so a bad one stops no terminal game."""
    return re.sub(r"(?i)^bot\s+", "", text.strip().strip("\"'“”‘’<>")).strip() or text


def _read_prefix(name: str, text: str) -> str:
    prefix = unicodedata.normalize("NFKC", text)
    if not is_prefix(prefix):
        raise RefusalError("bad_prefix", name=name, text=text)
    return prefix


def _read_number(allowed: range, name: str, text: str) -> int:
    if not is_whole(text, allowed):
        raise RefusalError("bad_number", name=name, text=text, least=allowed[0], most=allowed[-1])
    return int(text)


def _read_switch(name: str, text: str) -> bool:
    if (on := switch(text)) is None:
        raise RefusalError("bad_switch", name=name, text=text)
    return on


def _read_path(name: str, text: str) -> Path:
    try:
        path = Path(text).expanduser()
        path.resolve()
    except (ValueError, RuntimeError, OSError) as error:  # letters that the locale lacks, an unknown ~user, a loop
        raise RefusalError("bad_path", name=name, reason=error) from None
    return path


def _read_text(name: str, text: str) -> str:
    return text


_VARIABLES: dict[str, tuple[str, Callable[[str, str], Any]]] = {
    "DISCORD_TOKEN": ("token", read_token),
    "COMMAND_PREFIX": ("prefix", _read_prefix),
    "LIVES": ("lives", partial(_read_number, LIVES)),
    "ANSWER_SECONDS": ("seconds", partial(_read_number, SECONDS)),
    "PICTURES": ("pictures", _read_switch),
    "DATABASE_PATH": ("database", _read_path),
    "TOPLIST_PATH": ("toplist", _read_path),
    "REQUESTS_PER_SECOND": ("requests_per_second", partial(_read_number, range(1, 1_000_001))),
    "DAILY_BACKUPS": ("daily_backups", partial(_read_number, range(366))),
    "HTTPS_PROXY": ("https_proxy", _read_text),
    "NO_PROXY": ("no_proxy", _read_text),
}

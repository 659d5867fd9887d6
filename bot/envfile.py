"""The `.env` file, as people really save it."""

import io
import logging
import os
import re
from pathlib import Path

import webencodings
from dotenv import dotenv_values

from game.refusal import RefusalError

_SETTING = re.compile(r"\s*(?:export\s+)?'?(?P<name>[^\s=＝#']+)'?\s*[=＝](?P<value>.*)")
_BLANK_OR_COMMENT = re.compile(r"\s*(#|$)")
_BACKSLASH = "\0"  # stands in for a backslash while parsing, so that "C:\new" holds no line break
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')

logging.getLogger("dotenv").setLevel(logging.ERROR)  # it is given one value at a time, so its line numbers mislead


def read(path: Path) -> dict[str, str]:
    """The file's settings; none if there is no file. Raises RefusalError for a line it cannot read."""
    values = {}
    for number, line in enumerate(_lines(path), 1):
        if _BLANK_OR_COMMENT.match(line):
            continue
        setting = _SETTING.match(line)
        if not setting or (value := unquoted(setting["value"])) is None:
            raise RefusalError("env_line", path=path, line=number)  # never the line itself, which may hold the token
        if value:
            values[setting["name"].upper()] = value
    return values


def unquoted(written: str) -> str | None:
    """What the text after a setting's = means, without its quotes or comment. None if a quote is not closed."""
    straightened = written.translate(_STRAIGHT_QUOTES)
    if straightened.strip() in ("'", '"'):  # a quote mark alone can be a command prefix
        return written.strip()
    if straightened.lstrip().startswith(("'", '"')):
        written = straightened
    line = io.StringIO("VALUE=" + written.replace("\\", _BACKSLASH))
    value = dotenv_values(stream=line, interpolate=False).get("VALUE")
    return value and value.replace(_BACKSLASH, "\\").strip()


def save_token(path: Path, token: str) -> None:
    """Set the token and keep every other line, in a file that only its owner can read, except on Windows."""
    kept = [line for line in _lines(path) if not _sets_token(line)]
    unfinished = path.with_name(path.name + ".new")
    try:
        unfinished.unlink(missing_ok=True)
        with open(unfinished, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write("\n".join([*kept, f"DISCORD_TOKEN={token}", ""]))
        unfinished.replace(path)
    except OSError as error:
        raise RefusalError("file", path=path, reason=error.strerror) from error


def _sets_token(line: str) -> bool:
    setting = _SETTING.match(line)
    return setting is not None and setting["name"].upper() == "DISCORD_TOKEN"


def _lines(path: Path) -> list[str]:
    """The file is UTF-8, unless it opens with the byte-order mark of UTF-16, as PowerShell writes it."""
    if path.is_dir():  # a folder called .env is a virtual environment
        return []
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise RefusalError("file", path=path, reason=error.strerror) from error
    lines = re.sub("[\u200b\ufeff]", "", text).splitlines()  # pasting brings these invisible characters along
    for number, line in enumerate(lines, 1):
        if "\ufffd" in line or "\0" in line:
            raise RefusalError("env_encoding", path=path, line=number)
    return lines

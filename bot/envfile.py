"""Reading `.env`, and saving the token in it."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

import webencodings
from dotenv.parser import Binding, parse_stream

from game.refusal import RefusalError

_BACKSLASH = "\0"  # stands in for a backslash while parsing, so that "C:\new" holds no line break


def read(path: Path) -> dict[str, str]:
    """Return the file's settings, or none if there is no file. Raises RefusalError for a line it cannot read."""
    values = {}
    for key, value, (text, line), is_error in _parse(_text(path)):
        if is_error or (key and value is None):
            line += text.removesuffix(text.lstrip()).count("\n")  # the parser counts from the blank lines above
            raise RefusalError("env_line", path=path, line=line)  # never the line itself, which may hold the token
        if key and value:
            values[key.upper()] = value
    return values


def unquoted(written: str) -> str | None:
    """Return a value without its quotes or comment, or None if a quote is not closed."""
    return next(_parse(f"VALUE={written}")).value


def _parse(text: str) -> Iterator[Binding]:
    """Parse with python-dotenv, taking backslashes literally, and the ＝ and curly quotes that keyboards substitute."""
    text = re.sub(r"(?m)^([\w ]+)＝", r"\1=", text)
    text = re.sub(r"(?m)^([\w ]+=) *[“„‘](.*)[“”’]", r'\1"\2"', text)
    text = re.sub(r"""\\\\|\\(?!["'])""", lambda found: _BACKSLASH * len(found[0]), text)  # \" is still a quote
    for binding in parse_stream(io.StringIO(text)):
        yield binding._replace(value=binding.value and binding.value.replace(_BACKSLASH, "\\").strip())


def save_token(path: Path, token: str) -> None:
    """Set the token and keep every other line, in a file that only its owner can read, except on Windows."""
    kept = [line for line in _text(path).splitlines() if not re.match(r"(?i)\s*(export +)?DISCORD_TOKEN\b", line)]
    unfinished = path.with_name(path.name + ".new")
    try:
        unfinished.unlink(missing_ok=True)
        with open(unfinished, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write("\n".join([*kept, f"DISCORD_TOKEN={token}", ""]))
        unfinished.replace(path)
    except OSError as error:
        raise RefusalError("file", path=path, reason=error.strerror) from error


def _text(path: Path) -> str:
    """Decode the file as UTF-8, or as UTF-16 if it opens with that byte-order mark, as PowerShell writes it."""
    if path.is_dir() or not path.exists():  # a folder called .env is a virtual environment
        return ""
    text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    text = "\n".join(re.sub("[\u200b\ufeff]", "", text).splitlines())  # pasting brings these invisible characters along
    if undecodable := re.search("[\ufffd\0]", text):
        raise RefusalError("env_encoding", path=path, line=text.count("\n", 0, undecodable.start()) + 1)
    return text

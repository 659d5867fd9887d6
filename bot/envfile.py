"""The `.env` file, as people really save it."""

import io
import os
import re
from pathlib import Path

from dotenv.parser import parse_stream

from game.refusal import RefusalError

_BACKSLASH = "\0"  # stands in for one while parsing, so that "C:\new" holds no line break
_TOKEN_LINE = re.compile(r"(?i)\s*(export\s+)?DISCORD_TOKEN\s*=")
_PLAIN = str.maketrans({**dict.fromkeys("“”„", '"'), **dict.fromkeys("‘’", "'"), "＝": "=", "\u200b": "", "\ufeff": ""})


def read(path: Path) -> dict[str, str]:
    """The file's settings; none if there is no file. Raises RefusalError for a line it cannot read."""
    values = {}
    for entry in parse_stream(io.StringIO(_text(path).translate(_PLAIN).replace("\\", _BACKSLASH))):
        if entry.error or (entry.key and (entry.value is None or "\n" in entry.value)):
            skipped = entry.original.string.removesuffix(entry.original.string.lstrip())
            # The line itself is never shown: it may hold the token.
            raise RefusalError("env_line", path=path, line=entry.original.line + skipped.count("\n"))
        if entry.key and entry.value:
            values[entry.key.upper()] = entry.value.replace(_BACKSLASH, "\\")
    return values


def save_token(path: Path, token: str) -> None:
    """Set the token and keep every other line, in a file that only its owner can read, except on Windows."""
    kept = [line for line in _text(path).splitlines() if not _TOKEN_LINE.match(line.translate(_PLAIN))]
    draft = path.with_name(path.name + ".new")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write("\n".join([*kept, f"DISCORD_TOKEN={token}", ""]))
        draft.replace(path)
    except OSError as error:
        raise RefusalError("file", path=path, reason=error.strerror) from error


def _text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):  # a folder of this name is a virtual environment
        return ""
    except OSError as error:
        raise RefusalError("file", path=path, reason=error.strerror) from error
    if raw[:2] in (b"\xff\xfe", b"\xfe\xff"):
        encoding = "utf-16"
    elif b"\0" in raw:
        encoding = "utf-16-be" if raw[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        return re.sub(r"\r\n?", "\n", raw.decode(encoding))
    except UnicodeDecodeError as error:
        raise RefusalError("env_encoding", path=path, line=raw.count(b"\n", 0, error.start) + 1) from None

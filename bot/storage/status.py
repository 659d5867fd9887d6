"""How another process learns what the bot is doing.

The bot's lock says that it is running. A note that it keeps renewing says that it is connected, so a bot that is cut
off, or stuck, shows as such without having to say so.
"""

import json
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot import __version__
from bot.place import TERMINAL
from bot.storage.backups import latest_copy
from bot.storage.database import CLAIM_SECONDS, Database, claim, connect, explained, known_version

RENEW_SECONDS = 15
_STALE_SECONDS = 3 * RENEW_SECONDS
_CONNECTED, _VERSION = "connected", "version"  # the names of the notes


class LatestResult(NamedTuple):
    time: str
    name: str
    score: int
    mode: str
    place: str


class Status(NamedTuple):
    """What `twentyfour status` prints. The games and the result are Discord's, not the terminal's."""

    is_running: bool = False
    guilds: int | None = None  # None unless it is connected
    open_games: int = 0
    latest: LatestResult | None = None
    version: str | None = None  # of the running bot, which may not be this program's
    latest_copy: Path | None = None


async def note_started(database: Database) -> None:
    await database.write("DELETE FROM notes WHERE name = ?", _CONNECTED)
    await database.set_note(_VERSION, __version__)


async def note_connected(database: Database, guilds: int, now: float) -> None:
    await database.set_note(_CONNECTED, json.dumps([now, guilds]))


def read_status(path: Path, now: float) -> Status:
    """Read the status, without writing to the database or migrating it. Raises StorageError."""
    with explained(path):
        if not path.exists():
            return Status()
        with closing(connect(path)) as connection:
            if not known_version(connection, path):  # its first start has yet to make the tables
                return Status(_is_running(path))
            notes = dict(connection.execute("SELECT name, value FROM notes"))
            (games,) = connection.execute("SELECT count(*) FROM matches WHERE board != ?", (TERMINAL,)).fetchone()
            latest = connection.execute(
                "SELECT time, name, score, mode, place FROM results WHERE board != ? ORDER BY id DESC LIMIT 1",
                (TERMINAL,),
            ).fetchone()
    stored = Status(
        open_games=games,
        latest=LatestResult(*latest) if latest else None,
        latest_copy=latest_copy(path, notes.get("backup")),
    )
    if not _is_running(path):
        return stored
    noted_at, guilds = json.loads(notes.get(_CONNECTED, "[0, null]"))
    is_connected = abs(now - noted_at) < _STALE_SECONDS
    return stored._replace(is_running=True, guilds=guilds if is_connected else None, version=notes.get(_VERSION))


def _is_running(path: Path) -> bool:
    """Whether a bot holds the bot's lock, and not `forget`, `restore` or a migration, which keep it out."""
    return _is_taken(path, "bot") and not _is_taken(path, "maintenance", CLAIM_SECONDS)


def _is_taken(path: Path, role: str, wait_seconds: float = 0) -> bool:
    lock = claim(path, role, wait_seconds)
    if lock is not None:
        lock.release()
    return lock is None

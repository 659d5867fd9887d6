"""The daily copies that the bot takes, and putting a copy back."""

import asyncio
import glob
import logging
import shutil
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.storage.database import (
    OWNER_ONLY,
    StorageError,
    back_up,
    checked_version,
    connect,
    copy_path,
    every_role,
    explained,
    file_lock,
    write_copy,
)
from bot.storage.toplist import TopList
from bot.words import Translator

log = logging.getLogger(__name__)

_LOOK_SECONDS = 3600
_DAYS_TO_GO_BACK = 5  # after an upgrade, however few daily copies are kept
_COMPANIONS = ("-wal", "-shm", "-journal")  # SQLite's side files, which must move with their database
_DAILY = "daily-????-??-??"


async def keep_daily_copies(database: Path, kept: int) -> None:
    """Take each day's copy until cancelled, or none if `kept` is 0. A failure is logged, and tried again."""
    while kept:
        try:
            await asyncio.to_thread(take_daily_copy, database, kept, datetime.now(UTC).date())
        except StorageError as error:
            log.warning("Today's backup failed; I will try again in an hour. %s", Translator().refusal(error))
        await asyncio.sleep(_LOOK_SECONDS)


def take_daily_copy(database: Path, kept: int, today: date) -> None:
    """Old copies are removed only once today's is whole, so a damaged database never costs a good one."""
    copy = copy_path(database, f"daily-{today}")
    with explained(database):
        for unfinished in _copies(database, _DAILY, ".part*"):  # left by a copy that a crash cut short
            unfinished.unlink()
        if not copy.exists():
            if _is_unused(database):
                return
            back_up(database, copy)
            log.info("Today's backup is %s", copy)
        _expire(database, kept, today)


def _is_unused(database: Path) -> bool:
    with closing(connect(database)) as connection:
        anything = "SELECT 1 FROM results UNION ALL SELECT 1 FROM forgotten UNION ALL SELECT 1 FROM servers LIMIT 1"
        return connection.execute(anything).fetchone() is None


def _expire(database: Path, kept: int, today: date) -> None:
    """Keep the newest daily copies. One that a wrong clock dated in the future counts as older than any other."""
    todays = copy_path(database, f"daily-{today}")
    copies = sorted(_copies(database, _DAILY), key=lambda copy: (copy <= todays, copy), reverse=True)
    for copy in copies[kept:]:
        copy.unlink()
    if len(copies) >= kept:
        _expire_upgrade_copies(database, copies[kept - 1].stat().st_mtime, today)


def _expire_upgrade_copies(database: Path, oldest_daily: float, today: date) -> None:
    """A copy from before an upgrade goes with the daily copies of its age, once the host has had time to go back."""
    for copy in _copies(database, "format-[0-9]") + _copies(database, "format-[0-9][0-9]"):
        written = copy.stat().st_mtime
        days_old = (today - datetime.fromtimestamp(written, UTC).date()).days
        is_outlived = days_old >= _DAYS_TO_GO_BACK and written < oldest_daily
        is_misdated = days_old <= -_DAYS_TO_GO_BACK
        if is_outlived or is_misdated:
            copy.unlink()


def _copies(database: Path, label: str, ending: str = "") -> list[Path]:
    """The files beside the database that `copy_path` would name for a label, which may hold wildcards."""
    pattern = f"{glob.escape(database.stem)}.{label}{glob.escape(database.suffix)}{ending}"
    return list(database.parent.glob(pattern))


def restore(database: Path, toplist: Path, copy: Path) -> Path | None:
    """Put a copy in the database's place, and return where the old one is kept. The copy itself is only read."""
    with explained(database):
        if not copy.is_file():
            raise StorageError("no_copy", path=copy)
        if database.is_dir():
            raise StorageError("database", path=database, reason="it is a folder")
        if database.exists() and copy.samefile(database):
            raise StorageError("copy_is_database", path=copy)
        place = database.resolve()
        place.parent.mkdir(parents=True, exist_ok=True)
        with (
            file_lock(place, "open"),
            every_role(place, StorageError("in_use", path=place)),
            TemporaryDirectory(prefix=f"{place.name}-restoring-", dir=place.parent) as folder,
        ):
            checked = _checked_copy(copy, Path(folder))
            replaced = _swap(place, checked)
    try:
        TopList(toplist, database).catch_up()
    except (OSError, sqlite3.Error) as error:
        log.warning("Cannot write %s (%s). It will catch up when the bot starts.", toplist, error)
    return replaced


def _checked_copy(copy: Path, folder: Path) -> Path:
    """Check a duplicate of the copy in `folder`, and return it as one file. Opening the original could change it."""
    source, checked = folder / "source", folder / "checked"
    for ending in ("", "-wal", "-journal"):  # a copy that was made by hand may have its newest results in these
        part = Path(f"{copy.resolve()}{ending}")
        if part.exists():
            _copy_file(part, Path(f"{source}{ending}"))
    try:
        with explained(copy), closing(connect(source)) as connection:
            if checked_version(connection, copy, "integrity_check") == 0:
                raise StorageError("foreign", path=copy)
            # Releases before 1.4.0 would go by this digest, and leave a later release's slash commands in place.
            connection.executescript("DELETE FROM notes WHERE name = 'commands'")
            write_copy(connection, checked)
    except StorageError as error:
        if error.cause == "damaged":
            raise StorageError("copy_damaged", **error.details) from error
        if error.cause == "foreign":
            raise StorageError("copy_foreign", path=copy) from error
        raise
    return checked


def _copy_file(original: Path, duplicate: Path) -> None:
    try:
        shutil.copyfile(original, duplicate)
    except OSError as error:
        raise StorageError("file", path=original, reason=error.strerror or error) from error


def _swap(database: Path, new: Path) -> Path | None:
    """Move the database and its companions aside, and the new file in. A failure moves everything back."""
    names = (copy_path(database, f"replaced-{number}") for number in count(1))
    replaced = next(name for name in names if not any(Path(f"{name}{end}").exists() for end in ("", *_COMPANIONS)))
    if database.exists():
        new.chmod(database.stat().st_mode | OWNER_ONLY)
    with ExitStack() as undo:
        for ending in (*_COMPANIONS, ""):
            old, moved = Path(f"{database}{ending}"), Path(f"{replaced}{ending}")
            if old.exists():
                old.rename(moved)
                undo.callback(moved.rename, old)
        new.rename(database)
        undo.pop_all()
    return replaced if replaced.exists() else None

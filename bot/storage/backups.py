"""Taking copies of the database, deleting them as they expire, and putting one back."""

import asyncio
import glob
import json
import logging
import os
import re
import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.config import Config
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
from bot.storage.erasing import repeat_erasures
from bot.storage.toplist import TopList
from bot.words import Translator

log = logging.getLogger(__name__)

_LOOK_SECONDS = 3600
DAYS_KEPT = 5  # the privacy notice promises this
_COMPANIONS = ("-wal", "-shm", "-journal")  # SQLite's side files, which must move with their database
_DAILY = r"daily-\d{4}-\d\d-\d\d"


async def keep_daily_copies(config: Config) -> None:
    """Take each day's copy and delete expired files, until cancelled. A failure is logged, and tried again."""
    while True:
        try:
            await asyncio.to_thread(take_daily_copy, config, datetime.now(UTC).date())
        except StorageError as error:
            log.warning("Today's backup failed; I will try again in an hour. %s", Translator().refusal(error))
        await asyncio.sleep(_LOOK_SECONDS)


def take_daily_copy(config: Config, today: date) -> None:
    """Take today's copy, and only then delete expired files, so that a damaged or lost database costs no copy."""
    copy = copy_path(config.database, f"daily-{today}")
    with explained(config.database):
        if _is_unused(config.database):
            return
        if config.daily_backups and not copy.exists():
            back_up(config.database, copy)
            log.info("Today's backup is %s", copy)
    _delete_expired(config, today)


def _is_unused(database: Path) -> bool:
    with closing(connect(database)) as connection:
        tables = ("results", "hands", "challenges", "forgotten", "erasures", "servers")
        return not any(connection.execute(f"SELECT 1 FROM {table}").fetchone() for table in tables)


def _delete_expired(config: Config, today: date) -> None:
    """Delete the old files that the bot has made. They may hold someone who has since been forgotten."""
    real = config.database.resolve()  # `restore` follows a link
    others = [
        *_copies(config.database, r"format-\d+", r"(\.part.*)?"),
        *_copies(config.database, _DAILY, r"\.part.*"),
        *_copies(real, r"replaced-\d+", "(-wal|-shm|-journal)?"),
        *_copies(config.toplist, "kept-[0-9a-f]{8}"),
        *real.parent.glob(f"{glob.escape(real.name)}-restoring-*"),
    ]
    for paths, days in ((_copies(config.database, _DAILY), config.daily_backups or DAYS_KEPT), (others, DAYS_KEPT)):
        for path in paths:
            try:
                if abs((today - day_written(path)).days) >= days:  # a wrong clock may have dated it in the future
                    (shutil.rmtree if path.is_dir() else os.remove)(path)
            except OSError as error:
                log.warning("Cannot delete %s (%s). I will try again in an hour.", path, error.strerror)


def day_written(path: Path) -> date:
    """Return the date in a file's name, which survives moving the folder, or else that of its last change."""
    with suppress(ValueError):
        return date.fromisoformat(re.sub(r".*\.daily-(.{10}).*", r"\1", path.name))
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).date()


def _copies(original: Path, label: str, ending: str = "") -> list[Path]:
    """List the files that `copy_path` would name for a label. The label and the ending are regular expressions."""
    pattern = rf"{re.escape(original.stem)}\.{label}{re.escape(original.suffix)}{ending}"
    return [path for path in original.parent.glob("*") if re.fullmatch(pattern, path.name)]


def back_up_to(database: Path, place: Path, today: date) -> Path:
    """Copy the database to a new file, or into a folder under today's date, and return the copy."""
    if place.is_file():
        raise StorageError("exists", path=place)
    copy = place / copy_path(database, f"backup-{today}").name if place.is_dir() else place
    back_up(database, copy)
    # The note is only for `status`, so a database that cannot be written can still be copied.
    with suppress(sqlite3.Error), closing(connect(database)) as connection, connection:
        connection.execute("REPLACE INTO notes (name, value) VALUES ('backup', ?)", (json.dumps(str(copy.resolve())),))
    return copy


def latest_copy(database: Path, backup_note: str | None) -> Path | None:
    """Find the newest copy that still exists, among the daily ones and the last that `back_up_to` noted."""
    copies = _copies(database, _DAILY) + ([Path(json.loads(backup_note))] if backup_note else [])
    return max(filter(os.path.exists, copies), key=os.path.getmtime, default=None)


def restore(config: Config, copy: Path) -> Path | None:
    """Put a copy in the database's place, and return where the old one is kept. The copy itself is only read."""
    database, toplist = config.database, config.toplist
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
            if place.exists():
                asyncio.run(repeat_erasures(_duplicate(place, Path(folder, "replaced")), checked))
            replaced = _swap(place, checked)
    try:
        TopList(toplist, database).catch_up()
    except (OSError, sqlite3.Error) as error:
        log.warning("Cannot write %s (%s). It will catch up when the bot starts.", toplist, error)
    return replaced


def _checked_copy(copy: Path, folder: Path) -> Path:
    """Check a duplicate of the copy in `folder`, and return it as one file. Opening the original could change it."""
    source, checked = _duplicate(copy, folder / "source"), folder / "checked"
    try:
        with explained(copy), closing(connect(source)) as connection:
            if checked_version(connection, copy, "integrity_check") == 0:
                raise StorageError("foreign", path=copy)
            write_copy(connection, checked)
    except StorageError as error:
        if error.cause == "damaged":
            raise StorageError("copy_damaged", **error.details) from error
        if error.cause == "foreign":
            raise StorageError("copy_foreign", path=copy) from error
        raise
    return checked


def _duplicate(original: Path, duplicate: Path) -> Path:
    """Copy a database's files without opening it. After a crash, its newest results are in the side files."""
    for ending in ("", "-wal", "-journal"):
        part = Path(f"{original.resolve()}{ending}")
        try:
            if part.exists():
                shutil.copyfile(part, f"{duplicate}{ending}")
        except OSError as error:
            raise StorageError("file", path=part, reason=error.strerror or error) from error
    return duplicate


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
                moved.touch()  # its five days begin now
        new.rename(database)
        undo.pop_all()
    return replaced if replaced.exists() else None

"""TopList.txt, which follows the database.

The database notes the file's size and time after each write. While they still hold, new results
are appended. Otherwise the lines that the database does not know are kept aside, and the file is
written afresh. So a crash at any moment, or any edit, costs one rewrite and loses nothing.
"""

import asyncio
import hashlib
import json
import logging
import os
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from bot.storage.database import OWNER_ONLY, connect, file_lock
from bot.text import cell

log = logging.getLogger(__name__)

_WATCH_SECONDS = 2
_LINE = "SELECT time, name, score, mode, place, options, id FROM results"


class TopList:
    def __init__(self, path: Path, database: Path) -> None:
        self._path = path
        self._database = database
        self._wanted = False
        self._failing = False
        self._has_checked_git = False
        self._task: asyncio.Task[bool] | None = None

    def update(self) -> asyncio.Task[bool]:
        """Bring the file up to date in the background. The task's result is whether that worked.

        A failure is logged, and a later call tries again.
        """
        self._wanted = True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._update())
        return self._task

    async def watch(self) -> None:
        """Update the file every few seconds until cancelled, so that one which was edited or deleted is mended."""
        while True:
            self.update()
            await asyncio.sleep(_WATCH_SECONDS)

    async def _update(self) -> bool:
        while self._wanted:
            self._wanted = False
            try:
                await asyncio.to_thread(self.catch_up)
            except (OSError, sqlite3.Error) as error:
                if not self._failing:
                    log.warning("Cannot write %s (%s). Results are safe, and it will catch up.", self._path, error)
                self._failing = True
            else:
                self._failing = False
        return not self._failing

    def catch_up(self) -> None:
        """Append the new results, or rewrite the file if it has changed or a result was erased."""
        with file_lock(self._database, "toplist"), closing(connect(self._database)) as connection:
            if not self._has_checked_git:
                _hide_from_git(self._path)
                self._has_checked_git = True
            connection.execute("BEGIN")  # one view of the database throughout
            note, newest, forgotten = connection.execute(
                "SELECT (SELECT value FROM notes WHERE name = 'toplist'), "
                "(SELECT ifnull(max(id), 0) FROM results), (SELECT count(*) FROM forgotten)"
            ).fetchone()
            written, *stamp = json.loads(note or "[0]")
            intact = stamp == self._stamp(forgotten)
            if intact and written == newest:
                return
            if not intact:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._save_unknown_lines(connection)
                self._make_private_if_new(self._path)
            with self._path.open("a" if intact else "w", encoding="utf-8", newline="") as file:
                rows = connection.execute(f"{_LINE} WHERE id > ? ORDER BY id", (written if intact else 0,))
                file.writelines(_line(row) + "\n" for row in rows)
                file.flush()
                os.fsync(file.fileno())
            connection.rollback()
            connection.execute("PRAGMA synchronous = NORMAL")  # losing the note costs only a rewrite
            with connection:
                note = json.dumps([newest, *self._stamp(forgotten)])
                connection.execute("REPLACE INTO notes (name, value) VALUES ('toplist', ?)", (note,))

    def _stamp(self, forgotten: int) -> list[int | None]:
        """Return the file's size and time, and the number of erased results. While these hold, appending is safe."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return [None]
        return [status.st_size, status.st_mtime_ns, forgotten]

    def _make_private_if_new(self, path: Path) -> None:
        """Give a file the database's permissions before it gets its first line. A clone's TopList.txt is empty."""
        if not path.exists():
            path.touch(OWNER_ONLY)
        if path.is_file() and path.stat().st_size == 0:
            with suppress(PermissionError):  # it is another account's, or its disk has no permissions
                path.chmod(self._database.stat().st_mode & 0o666 | OWNER_ONLY)

    def _save_unknown_lines(self, connection: sqlite3.Connection) -> None:
        """Save the lines that the database does not know to a file of their own, byte for byte."""
        if not self._path.exists():
            return
        # Opened for writing, so that nothing is saved from a file that cannot then be rewritten.
        with self._path.open("r+", encoding="utf-8", errors="surrogateescape", newline="") as lines:
            unknown = "".join(_unknown(lines, connection))
        if unknown.strip("\ufeff\r\n\t "):
            content = unknown.encode(errors="surrogateescape")
            kept_path = self._path.with_stem(f"{self._path.stem}.kept-{hashlib.sha256(content).hexdigest()[:8]}")
            self._make_private_if_new(kept_path)
            with kept_path.open("wb") as kept:
                kept.write(content)
                kept.flush()
                os.fsync(kept.fileno())
            log.warning("%s had lines that the database lacks. %s keeps them for five days.", self._path, kept_path)


def _hide_from_git(path: Path) -> None:
    """Mark the file skip-worktree if a clone tracks it in its top folder, so that `git commit -a` takes no name."""
    if not ((path.parent / ".git").exists() and (program := shutil.which("git"))):
        return

    def git(*arguments: str) -> bytes:
        command = [program, "-C", str(path.parent), *arguments, "--", path.name]
        return subprocess.run(command, capture_output=True, check=True).stdout

    try:
        if git("ls-files", "-t").startswith(b"H"):  # tracked, and not yet marked
            git("update-index", "--skip-worktree")
            log.info("%s will hold players' names, so git now ignores changes to it (skip-worktree).", path)
    except subprocess.CalledProcessError as error:
        log.warning("Do not commit %s: git could not be told to skip it. %s", path, os.fsdecode(error.stderr).strip())


def _line(row: tuple[object, ...]) -> str:
    time, name, score, mode, place, options, number = row
    return f"{time}\t{cell(str(name))}\t{score}\t{mode}\t{cell(str(place))}\t{cell(str(options))}\t{number}"


def _unknown(lines: Iterator[str], connection: sqlite3.Connection) -> Iterator[str]:
    """Yield the lines that are not a stored result, an erased result, or a result that a crash left half written."""
    latest = 0
    for raw in lines:
        line = raw.strip("\ufeff\r\n")
        digits = line.rpartition("\t")[2]
        number = int(digits) if digits.isdecimal() and len(digits) < 18 else 0
        row = connection.execute(f"{_LINE} WHERE id = ?", (number,)).fetchone()
        if row and _line(row).replace("'", "") == line.replace("'", ""):  # older releases escaped fewer formulas
            latest = number
            continue
        gone = connection.execute("SELECT time FROM forgotten WHERE id = ?", (number,)).fetchone()
        following = connection.execute(f"{_LINE} WHERE id > ? ORDER BY id LIMIT 1", (latest,)).fetchone()
        written = line.encode(errors="surrogateescape")
        half_written = following and line == raw and _line(following).encode().startswith(written)
        if not (half_written or (gone and line.startswith(gone[0]))):
            yield raw

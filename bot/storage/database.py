"""The SQLite file: opening it safely, migrating it, and one transaction at a time."""

import asyncio
import glob
import logging
import os
import shutil
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    suppress,
)
from pathlib import Path, PurePath
from typing import Any

import aiosqlite
from filelock import FileLock, Timeout

from bot.storage.migrations import PYTHON_STEPS
from bot.text import name_key
from game.refusal import RefusalError

log = logging.getLogger(__name__)

APPLICATION_ID = 0x32343234
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))  # format N is the first N of these
BUSY_SECONDS = 10
OWNER_ONLY = 0o600  # a database holds players' names. SQLite gives its -wal and -shm files the same mode.
CLAIM_SECONDS = 0.5  # to wait for a role, since `twentyfour status` takes the bot's for a moment to see if it is free
_SCRUB_AGAIN_SECONDS = 1
_OLDEST_SQLITE = (3, 27)  # for VACUUM INTO
_CAUSES = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_READONLY: "read_only",
}


class StorageError(RefusalError):
    """The database could not be read or written. Nothing in it has changed."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or of the disk into a StorageError that names its cause."""
    try:
        yield
    except sqlite3.Error as error:
        code = _error_code(error)
        if code == sqlite3.SQLITE_IOERR and _is_full(path):  # on a full disk, growing the -shm file gives IOERR
            code = sqlite3.SQLITE_FULL
        raise StorageError(_CAUSES.get(code, "database"), path=path, reason=error) from error
    except OSError as error:
        raise StorageError("database", path=path, reason=error.strerror or error) from error


def _error_code(error: BaseException) -> int:
    """Return SQLite's primary result code, or 0 for an error that is not SQLite's."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_full(path: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(path.resolve().parent).free < 2**16
    return False


def file_lock(database: Path, purpose: str) -> FileLock:
    """Make a lock between processes, which the system releases however its holder dies."""
    return FileLock(f"{database.resolve()}.{purpose}.lock", timeout=BUSY_SECONDS, thread_local=False)


def claim(database: Path, role: str, wait_seconds: float = 0) -> FileLock | None:
    """Take the lock for a role, such as "bot", that only one process may have. None if another process has it."""
    lock = file_lock(database, role)
    with explained(database):
        try:
            lock.acquire(wait_seconds)
        except Timeout:
            return None
    return lock


@contextmanager
def holding(database: Path, roles: Iterable[str], when_taken: StorageError) -> Iterator[None]:
    """Keep the bot and these other roles off the database. The "maintenance" lock tells `status` that no bot runs."""
    with ExitStack() as locks:
        for role in dict.fromkeys(["bot", "maintenance", *roles]):
            lock = claim(database, role, CLAIM_SECONDS)
            if lock is None:
                raise when_taken
            locks.callback(lock.release)
        yield


def every_role(database: Path, when_taken: StorageError) -> AbstractContextManager[None]:
    """Keep bots and terminal games, of any release, off the database. Hold its "open" lock, so that none starts."""
    files = database.resolve().parent.glob(f"{glob.escape(database.resolve().name)}.*.lock")
    return holding(database, {file.stem.rpartition(".")[2] for file in files} - {"open"}, when_taken)


class Database:
    """An open database. Reads have their own connection, so they see only commits and never wait for a write."""

    def __init__(self, path: Path, writer: aiosqlite.Connection, reader: aiosqlite.Connection) -> None:
        self.path = path
        self._writer = writer
        self._reader = reader
        self._turn = asyncio.Lock()
        self._is_locked_out = False  # the latest transaction failed, because another program holds SQLite's lock
        self._busy_seconds = BUSY_SECONDS
        self._scrubbing: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        # Coroutines on one connection would share one transaction, so they take turns.
        async with self._turn:
            # After a lock-out no write waits until one has got through, or those queued anywhere would wait in turn.
            await self._set_busy_timeout(0 if self._is_locked_out else BUSY_SECONDS)
            self._is_locked_out = False
            with explained(self.path):
                try:
                    yield self._writer
                    await self._writer.commit()
                except BaseException as error:
                    self._is_locked_out = _error_code(error) == sqlite3.SQLITE_BUSY
                    await self._writer.rollback()
                    raise

    async def _set_busy_timeout(self, seconds: int) -> None:
        if seconds != self._busy_seconds:
            self._busy_seconds = seconds
            await self._writer.execute_fetchall(f"PRAGMA busy_timeout = {1000 * seconds}")

    async def write(self, sql: str, *values: object) -> None:
        async with self.transaction() as connection:
            await connection.execute_fetchall(sql, values)

    async def read(self, sql: str, *values: object) -> list[Any]:
        with explained(self.path):
            return list(await self._reader.execute_fetchall(sql, values))

    async def note(self, name: str) -> str | None:
        return next((value for (value,) in await self.read("SELECT value FROM notes WHERE name = ?", name)), None)

    async def set_note(self, name: str, value: str) -> None:
        await self.write("REPLACE INTO notes (name, value) VALUES (?, ?)", name, value)

    async def scrub(self) -> None:
        """Clear old pages, which hold deleted rows, out of the write-ahead log.

        If a reader, such as a backup, still needs those pages, this returns at once and retries in the background.
        """
        cleared = await self._clear_log()
        self.stop_scrubbing()
        if not cleared:
            self._scrubbing = asyncio.create_task(self._keep_scrubbing())

    def stop_scrubbing(self) -> None:
        if self._scrubbing:
            self._scrubbing.cancel()

    async def _keep_scrubbing(self) -> None:
        while True:
            await asyncio.sleep(_SCRUB_AGAIN_SECONDS)
            if await self._clear_log():
                return

    async def _clear_log(self) -> bool:
        """Empty the write-ahead log into the database without waiting for a reader, and return whether that worked.

        Before SQLite 3.51.3, a write that overlaps a checkpoint can be lost. So this runs on the writer's connection,
        and holds the lock of TopList.txt, which has a connection of its own.
        """
        with suppress(sqlite3.Error, StorageError):  # such as a full disk, which the next write reports
            if lock := await asyncio.to_thread(claim, self.path, "toplist", CLAIM_SECONDS):
                try:
                    async with self._turn:
                        await self._set_busy_timeout(0)
                        ((is_busy, _, _),) = await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
                        return not is_busy
                finally:
                    lock.release()
        return False


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Open the database at today's format. One that is damaged, foreign or newer is refused untouched."""
    async with AsyncExitStack() as stack:
        with explained(path):
            await asyncio.to_thread(_prepare, path)
            writer, reader = [
                await stack.enter_async_context(aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=level))
                for level in ("IMMEDIATE", None)
            ]
            await writer.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            await reader.create_function("name_key", 1, name_key, deterministic=True)
        database = Database(path, writer, reader)
        stack.callback(database.stop_scrubbing)
        yield database


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """Open a plain connection, for work in a thread. Unless `mode` is "rwc", it creates no file."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StorageError("old_sqlite", found=sqlite3.sqlite_version, needed=".".join(map(str, _OLDEST_SQLITE)))
    return sqlite3.connect(f"{uri(path.resolve())}?mode={mode}", uri=True, timeout=BUSY_SECONDS)


def uri(path: PurePath) -> str:
    """Turn a path into a URI. SQLite refuses a host name there, so a Windows network share's goes in the path."""
    text = path.as_uri()
    if text.startswith("file:///"):
        return text
    return text.replace("file://", "file:////", 1)


def copy_path(database: Path, label: str) -> Path:
    """Name a copy in the database's folder, such as twentyfour.format-1.db."""
    return database.with_name(f"{database.stem}.{label}{database.suffix}")


def upgrade(path: Path) -> None:
    """Migrate an older database now. Call this before claiming a role, since no role may be held during a migration."""
    with explained(path):
        if not path.exists():
            return
        with closing(connect(path)) as connection:
            version = known_version(connection, path)
        if 0 < version < len(MIGRATIONS):
            _prepare(path)


def _prepare(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(OWNER_ONLY)
    with file_lock(path, "open"), closing(connect(path, "rwc")) as connection, ExitStack() as roles:
        version = checked_version(connection, path)
        if 0 < version < len(MIGRATIONS):
            roles.enter_context(every_role(path, StorageError("older_in_use", path=path)))
            copy = copy_path(path, f"format-{version}")
            write_copy(connection, copy)
            log.info("Upgrading the database to format %d. A copy of it as it was is %s", len(MIGRATIONS), copy)
        connection.execute("PRAGMA journal_mode = WAL")
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
            connection.executescript(f"BEGIN IMMEDIATE; {stamp} {migration.read_text('utf-8')}")
            for step in PYTHON_STEPS.get(number, ()):
                step(connection)
            connection.commit()


def known_version(connection: sqlite3.Connection, path: Path) -> int:
    """Return the format of a database that is ours, or 0 for an empty one. A foreign or newer one is refused."""
    owner, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (tables or version):
        raise StorageError("foreign", path=path)
    if version > len(MIGRATIONS):
        raise StorageError("newer", path=path)
    return int(version)


def checked_version(connection: sqlite3.Connection, path: Path, check: str = "quick_check") -> int:
    """Return the format as `known_version` does, and refuse a damaged database too. It reads the whole file."""
    version = known_version(connection, path)
    if (finding := connection.execute(f"PRAGMA {check}(1)").fetchone()[0]) != "ok":
        raise StorageError("damaged", path=path, reason=finding.splitlines()[-1])
    return version


def back_up(path: Path, copy: Path) -> None:
    """Write a consistent copy, whoever else has the database open."""
    if not path.exists():
        raise StorageError("no_database", path=path)
    if not copy.parent.is_dir():
        raise StorageError("no_folder", path=copy.parent)
    with explained(path), closing(connect(path)) as connection:
        checked_version(connection, path)
        write_copy(connection, copy)


def write_copy(connection: sqlite3.Connection, copy: Path) -> None:
    """Copy a database to a file that only its owner can read. The copy appears whole or not at all."""
    unfinished = copy.with_name(copy.name + ".part")
    with explained(copy):
        unfinished.unlink(missing_ok=True)
        try:
            unfinished.touch(OWNER_ONLY)
            connection.execute("VACUUM INTO ?", (uri(unfinished.resolve()),))
            with unfinished.open("r+b") as file:
                os.fsync(file.fileno())
            unfinished.replace(copy)
        except OSError as error:
            raise StorageError("file", path=copy, reason=error.strerror) from error
        finally:
            unfinished.unlink(missing_ok=True)

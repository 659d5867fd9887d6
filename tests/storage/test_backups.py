import asyncio
import itertools
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from bot.chat import run
from bot.storage import backups, database, open_store
from bot.storage.backups import keep_daily_copies, restore, take_daily_copy
from bot.storage.database import MIGRATIONS, StorageError, back_up, claim, open_database, uri
from bot.words import Translator
from tests.support.harness import until
from tests.support.playing import record
from tests.support.releases import FORMAT_3B

TODAY = date(2027, 1, 15)
DIGEST = "SELECT value FROM notes WHERE name = 'commands'"


@pytest.fixture(autouse=True)
def no_wait_for_a_role(monkeypatch):
    monkeypatch.setattr(database, "CLAIM_SECONDS", 0)


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def names(path):
    return [name for (name,) in query(path, "SELECT name FROM results ORDER BY id")]


def files(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern) if path.suffix != ".lock"}


def labels(folder):
    return sorted(path.name.split(".")[1] for path in folder.glob("twentyfour.*.db*"))


def upgrade_copy(config, day):
    path = config.database.with_name("twentyfour.format-1.db")
    back_up(config.database, path)
    written = datetime.combine(day, time(), UTC).timestamp()
    os.utime(path, (written, written))


def mismatch_an_index(path):
    """Damage that only SQLite's full check finds: every page is sound, but an index disagrees with its table."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "CREATE INDEX by_name ON results (name); PRAGMA writable_schema = ON;"
            "UPDATE sqlite_master SET sql = replace(sql, '(name)', '(score)') WHERE name = 'by_name'"
        )
    assert query(path, "PRAGMA quick_check") == [("ok",)]


@pytest.fixture
async def copy(config, tmp_path):
    """A copy that holds Ann, of a closed database that holds Ann and Bob."""
    path = tmp_path / "elsewhere" / "copy #1.db"
    path.parent.mkdir()
    async with open_store(config) as store:
        await record(store, "Ann", 3)
        await store.toplist.update()
        back_up(config.database, path)
        await record(store, "Bob", 4)
    return path


@pytest.fixture
def add_migration(monkeypatch, tmp_path_factory):
    def add(ending=";"):
        path = tmp_path_factory.mktemp("migrations") / "next.sql"
        path.write_text("UPDATE results SET name = upper(name)" + ending)
        monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, path])

    return add


async def test_a_database_is_copied_before_it_is_migrated(config, copy, add_migration, caplog):
    caplog.set_level("INFO")
    assert labels(config.database.parent) == []
    add_migration()
    for _ in range(2):
        async with open_database(config.database):
            pass
    before = config.database.with_name(f"twentyfour.format-{len(MIGRATIONS)}.db")
    assert (names(before), names(config.database)) == (["Ann", "Bob"], ["ANN", "BOB"])
    assert caplog.text.count(str(before)) == 1


@pytest.mark.parametrize("role", ["bot", "terminal-3"])
async def test_nothing_is_migrated_under_a_game(config, copy, add_migration, role):
    add_migration()
    lock = claim(config.database, role)
    with pytest.raises(StorageError, match="older_in_use"):
        await open_database(config.database).__aenter__()
    lock.release()
    assert labels(config.database.parent) == []
    assert names(config.database) == ["Ann", "Bob"]


@pytest.mark.parametrize("ending", ["; -- shout", "; /* shout", ""])
async def test_a_migration_may_end_in_a_comment(config, copy, add_migration, ending):
    add_migration(ending)
    async with open_database(config.database) as opened:
        assert await opened.read("PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    assert names(config.database) == ["ANN", "BOB"]


async def test_notes_are_saved_whatever_columns_their_table_gains(store, config):
    await store.database.write("ALTER TABLE notes ADD COLUMN extra")
    await store.database.set_note("colour", "red")
    store.toplist.catch_up()
    assert {("colour",), ("toplist",)} <= set(query(config.database, "SELECT name FROM notes"))


async def test_a_copy_that_fails_leaves_no_file_and_no_migration(config, copy, add_migration, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    add_migration()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StorageError, match="No space"):
        await open_database(config.database).__aenter__()
    assert (labels(config.database.parent), names(config.database)) == ([], ["Ann", "Bob"])


async def test_an_old_sqlite_is_named(config, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 9))
    with pytest.raises(StorageError) as error:
        await open_database(config.database).__aenter__()
    assert "needs 3.27" in Translator().refusal(error.value)


async def test_a_read_only_database_stops_the_bot_before_it_logs_in(config, copy, monkeypatch):
    with config.database.open("r+b") as file:  # read-only by its header, which holds for root too
        file.seek(18)
        file.write(b"\3")
    monkeypatch.delattr(run, "_warm_up")
    monkeypatch.delattr(run, "_stay_connected")
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    with pytest.raises(StorageError, match="read_only"):
        await run.serve(config)


def test_a_network_share_has_a_uri_that_sqlite_takes(tmp_path):
    assert uri(PureWindowsPath(r"\\nas\my games\24.db")) == "file:////nas/my%20games/24.db"
    assert uri(PureWindowsPath(r"C:\24.db")) == "file:///C:/24.db"
    assert uri(PurePosixPath("/a?b/24.db")) == "file:///a%3Fb/24.db"
    if os.name != "nt":  # where //tmp/x is /tmp/x, so a folder can stand in for a server
        sqlite3.connect(uri(PureWindowsPath(f"/{tmp_path}/24.db")), uri=True).close()
        assert (tmp_path / "24.db").exists()


async def test_daily_copies_are_taken_once_a_day_and_expire_with_all_who_were_forgotten(store, config, tmp_path):
    take_daily_copy(config.database, 2, TODAY)
    assert labels(tmp_path) == []
    player = await record(store, "Rumpelstiltskin", 3)
    for label in ("format-1", "replaced-1"):
        back_up(config.database, tmp_path / f"twentyfour.{label}.db")
        os.utime(tmp_path / f"twentyfour.{label}.db", (0, 0))
    (tmp_path / "twentyfour.daily-2027-01-01.db.part").write_text("Rumpelstiltskin")
    take_daily_copy(config.database, 2, TODAY)
    await store.forget(player)
    take_daily_copy(config.database, 2, TODAY)
    assert labels(tmp_path) == ["daily-2027-01-15", "format-1", "replaced-1"]
    assert names(tmp_path / "twentyfour.daily-2027-01-15.db") == ["Rumpelstiltskin"]
    for days in (1, 30):
        take_daily_copy(config.database, 2, TODAY + timedelta(days))
    assert labels(tmp_path) == ["daily-2027-01-16", "daily-2027-02-14", "replaced-1"]
    assert not any(b"Rumpel" in content for content in files(tmp_path, "*daily*").values())


def test_an_upgrades_copy_outlives_the_daily_ones_from_before_it(config, copy, tmp_path):
    take_daily_copy(config.database, 2, TODAY)
    os.utime(tmp_path / "twentyfour.daily-2027-01-15.db", (0, 0))
    upgrade_copy(config, TODAY)
    take_daily_copy(config.database, 2, TODAY + timedelta(30))
    assert "format-1" in labels(tmp_path)


def test_an_upgrades_copy_lasts_five_days_however_few_daily_ones_are_kept(config, copy, tmp_path):
    upgraded = date(2020, 1, 1)
    upgrade_copy(config, upgraded)
    for days, remains in ((0, True), (4, True), (5, False)):
        take_daily_copy(config.database, 1, upgraded + timedelta(days))
        assert ("format-1" in labels(tmp_path)) == remains


def test_copies_dated_in_the_future_are_the_first_to_go(config, copy, tmp_path):
    take_daily_copy(config.database, 2, date(2037, 1, 1))
    upgrade_copy(config, date(2037, 1, 1))
    take_daily_copy(config.database, 3, TODAY)
    assert labels(tmp_path) == ["daily-2027-01-15", "daily-2037-01-01", "format-1"]
    take_daily_copy(config.database, 2, TODAY + timedelta(1))
    assert labels(tmp_path) == ["daily-2027-01-15", "daily-2027-01-16"]


@pytest.mark.skipif(os.name == "nt", reason="there are no modes there")
def test_copies_are_as_private_as_the_database(config, copy, tmp_path):
    config.database.chmod(0o600)
    take_daily_copy(config.database, 1, TODAY)
    restore(config.database, config.toplist, copy)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("*.db")] == [0o600] * 3


async def test_a_failed_daily_copy_is_logged_costs_no_old_one_and_is_tried_again(config, copy, caplog, monkeypatch):
    monkeypatch.setattr(backups, "_LOOK_SECONDS", 0.01)
    take_daily_copy(config.database, 1, date(2000, 1, 1))
    config.database.write_bytes(b"scribble" * 1000)
    copier = asyncio.create_task(keep_daily_copies(config.database, 1))
    await until(lambda: caplog.text.count("backup failed") > 1)
    copier.cancel()
    assert labels(config.database.parent) == ["daily-2000-01-01"]


async def test_zero_takes_no_copy(config, copy):
    await asyncio.wait_for(keep_daily_copies(config.database, 0), 10)
    assert labels(config.database.parent) == []


async def test_games_go_on_in_the_middle_of_a_daily_copy(store, config, monkeypatch):
    began, played, write_copy = threading.Event(), threading.Event(), database.write_copy

    def write_slowly(connection, *paths):
        steps = itertools.count()

        def stall():
            if connection.in_transaction and next(steps) == 100:
                began.set()
                played.wait(20)

        connection.set_progress_handler(stall, 1)
        write_copy(connection, *paths)

    await record(store, "Ann", 3)
    monkeypatch.setattr(database, "write_copy", write_slowly)
    copying = asyncio.create_task(asyncio.to_thread(take_daily_copy, config.database, 1, TODAY))
    await until(began.is_set)
    await store.database.scrub()
    await record(store, "Bob", 4)
    assert not copying.done()
    played.set()
    await copying
    assert names(config.database.with_name("twentyfour.daily-2027-01-15.db")) == ["Ann"]


def test_a_restore_keeps_the_old_database_and_brings_the_toplist_in_line(config, copy, tmp_path):
    before = files(copy.parent)
    asides = [restore(config.database, config.toplist, copy) for _ in range(2)]
    assert [names(path) for path in (*asides, config.database)] == [["Ann", "Bob"], ["Ann"], ["Ann"]]
    assert [line.split("\t")[1] for line in config.toplist.read_text("utf-8").splitlines()] == ["Ann"]
    assert [b"Bob" in content for content in files(tmp_path, "TopList.kept-*").values()] == [True]
    assert files(copy.parent) == before


@pytest.fixture
async def crashed(config, copy, tmp_path):
    """The files as a crash leaves them: Cy is only in the write-ahead log."""
    folder = tmp_path / "crashed"
    folder.mkdir()
    async with open_store(config) as store:
        await record(store, "Cy", 5)
        for ending in ("", "-wal", "-shm"):
            shutil.copy(f"{config.database}{ending}", folder)
    assert b"Cy" in (folder / "twentyfour.db-wal").read_bytes()
    return folder / "twentyfour.db"


def test_a_crashed_database_goes_aside_with_its_log(crashed, copy):
    aside = restore(crashed, crashed.with_name("TopList.txt"), copy)
    assert (names(crashed), names(aside)) == (["Ann"], ["Ann", "Bob", "Cy"])


def test_a_copy_is_read_with_its_own_log_and_its_folder_is_not_written_to(crashed, tmp_path):
    before = files(crashed.parent), crashed.parent.stat().st_mtime_ns
    new = tmp_path / "new" / "24.db"
    assert restore(new, tmp_path / "new.txt", crashed) is None
    assert names(new) == ["Ann", "Bob", "Cy"]
    assert (files(crashed.parent), crashed.parent.stat().st_mtime_ns) == before


def test_a_restore_that_fails_halfway_puts_everything_back(crashed, copy, monkeypatch):
    def rename(path, to):
        if path.name == "checked":
            raise PermissionError(13, "In use")
        path.replace(to)

    before = files(crashed.parent)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(StorageError, match="In use"):
        restore(crashed, crashed.with_name("TopList.txt"), copy)
    assert files(crashed.parent) == before


def test_going_back_makes_the_older_release_send_its_slash_commands_again(config):
    assert query(shutil.copy(FORMAT_3B.database, config.database), DIGEST) != []
    restore(config.database, config.toplist, FORMAT_3B.database)
    assert query(config.database, "PRAGMA user_version") == [(3,)]
    assert query(config.database, DIGEST) == []


async def test_an_older_format_replaces_a_damaged_database(config):
    config.database.write_bytes(b"scribble" * 1000)
    aside = restore(config.database, config.toplist, Path(__file__).parents[1] / "released" / "format_1.sqlite3")
    assert aside.read_bytes() == b"scribble" * 1000
    assert query(config.database, "PRAGMA user_version") == [(1,)]
    assert len(config.toplist.read_text("utf-8").splitlines()) == len(names(config.database)) > 0
    async with open_store(config) as store:
        assert await store.database.read("PRAGMA user_version") == [(len(MIGRATIONS),)]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.unlink(), "no_copy"),
        (lambda path: (path.unlink(), path.mkdir()), "no_copy"),
        (lambda path: path.write_text("Ann\t3\n" * 100), "copy_damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "copy_damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192] * 20), "copy_damaged"),
        (mismatch_an_index, "copy_damaged"),
        (lambda path: path.write_bytes(b""), "copy_foreign"),
        (lambda path: (path.unlink(), query(path, "CREATE TABLE recipes (name)")), "copy_foreign"),
        (lambda path: (path.unlink(), query(path, "PRAGMA user_version = 99")), "copy_foreign"),
        (lambda path: query(path, "PRAGMA user_version = 99"), "newer"),
        (lambda path: (path.unlink(), path.hardlink_to(path.parents[1] / "twentyfour.db")), "copy_is_database"),
    ],
)
def test_a_bad_copy_is_named_and_changes_nothing(config, copy, tmp_path, harm, cause):
    harm(copy)
    before = files(tmp_path, "[tT]*")
    with pytest.raises(StorageError) as error:
        restore(config.database, config.toplist, copy)
    assert error.value.cause == cause
    assert str(copy) in Translator().refusal(error.value)
    assert files(tmp_path, "[tT]*") == before


@pytest.mark.parametrize("role", ["bot", "terminal-3"])
def test_nothing_is_restored_under_a_game(config, copy, role):
    lock = claim(config.database, role)
    with pytest.raises(StorageError, match="in_use"):
        restore(config.database, config.toplist, copy)
    lock.release()
    assert names(config.database) == ["Ann", "Bob"]

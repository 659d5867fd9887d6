import asyncio
import itertools
import os
import sqlite3
import threading
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from bot import run
from bot.storage import backups, database
from bot.storage.backups import back_up_to, keep_daily_copies, restore
from bot.storage.database import MIGRATIONS, StorageError, claim, open_database, uri
from bot.storage.status import read_status
from bot.words import Translator
from tests.storage.copies import names, query
from tests.support.harness import until
from tests.support.playing import record

TODAY = date(2027, 1, 15)


@pytest.fixture(autouse=True)
def no_wait_for_a_role(monkeypatch):
    monkeypatch.setattr(database, "CLAIM_SECONDS", 0)


def labels(folder):
    return sorted(path.name.split(".")[1] for path in folder.glob("twentyfour.*.db*"))


def take_daily_copy(config, days_kept, today):
    backups.take_daily_copy(replace(config, daily_backups=days_kept), today)


def date_file(path, day):
    written = datetime.combine(day, time(12), UTC).timestamp()
    os.utime(path, (written, written))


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


async def test_a_daily_copy_is_taken_once_a_day_and_being_forgotten_costs_none(store, config, tmp_path):
    take_daily_copy(config, 5, TODAY)
    assert labels(tmp_path) == []
    player = await record(store, "Ann", 3)
    take_daily_copy(config, 5, TODAY)
    await store.forget(player)
    take_daily_copy(config, 5, TODAY)
    take_daily_copy(config, 5, TODAY + timedelta(1))
    assert [names(path) for path in sorted(tmp_path.glob("*daily*"))] == [["Ann"], []]


@pytest.mark.parametrize(
    ("days_kept", "runs", "left"),
    [
        (5, [1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6]),
        (5, [1, 8, 15], [15]),  # a club that meets weekly
        (10, [1, 8, 15], [8, 15]),
        (5, [30, 1], [1]),  # the clock was wrong
    ],
)
def test_daily_copies_expire_by_age_and_one_is_always_left(config, copy, tmp_path, days_kept, runs, left):
    for day in runs:
        take_daily_copy(config, days_kept, TODAY.replace(day=day))
    assert labels(tmp_path) == [f"daily-2027-01-{day:02}" for day in left]


@pytest.mark.parametrize("days_kept", [0, 1, 30])
def test_all_else_that_the_bot_made_lasts_five_days_and_the_hosts_files_stay(config, copy, tmp_path, days_kept):
    endings = [
        "format-4.db",
        "format-4.db.part",
        "daily-2027-01-15.db.part-journal",
        "replaced-2.db",
        "replaced-2.db-wal",
    ]
    made = [tmp_path / f"twentyfour.{ending}" for ending in endings] + [tmp_path / "TopList.kept-0123abcd.txt"]
    hosts = [tmp_path / f"twentyfour.{label}.db" for label in ("format-old", "replaced-1.mine", "backup-2027-01-15")]
    hosts.append(tmp_path / "TopList.kept-for-good.txt")
    killed_restore = tmp_path / "twentyfour.db-restoring-x1"
    killed_restore.mkdir()
    for path in (*made, *hosts, killed_restore / "source"):
        path.write_text("Ann")
    made.append(killed_restore)
    for path in made + hosts:
        date_file(path, TODAY)
    for days, left in ((4, made + hosts), (5, hosts)):
        take_daily_copy(config, days_kept, TODAY + timedelta(days))
        assert [path for path in made + hosts if path.exists()] == left


def test_a_replaced_database_gets_its_five_days_however_long_it_had_been_idle(config, copy):
    date_file(config.database, date(2020, 1, 1))
    replaced = restore(config, copy)
    for days, is_left in ((3, True), (6, False)):
        take_daily_copy(config, 5, datetime.now(UTC).date() + timedelta(days))
        assert replaced.exists() == is_left


def test_zero_takes_no_copy_and_earlier_ones_expire(config, copy, tmp_path):
    take_daily_copy(config, 5, TODAY)
    for days, left in ((4, ["daily-2027-01-15"]), (5, [])):
        take_daily_copy(config, 0, TODAY + timedelta(days))
        assert labels(tmp_path) == left


def test_the_hosts_copy_replaces_only_that_days_in_a_folder(config, copy):
    before = copy.read_bytes()
    with pytest.raises(StorageError, match="exists"):
        back_up_to(config.database, copy, TODAY)
    assert copy.read_bytes() == before
    copy.rename(copy.with_name("twentyfour.backup-2027-01-15.db"))
    written = [back_up_to(config.database, copy.parent, TODAY + timedelta(days)) for days in (0, 1)]
    assert sorted(copy.parent.iterdir()) == written
    assert names(written[0]) == ["Ann", "Bob"]


def test_the_latest_copy_is_the_newest_that_still_exists(config, copy, tmp_path):
    assert read_status(config.database, 0).latest_copy is None
    take_daily_copy(config, 5, TODAY)
    daily = tmp_path / "twentyfour.daily-2027-01-15.db"
    date_file(daily, date(2020, 1, 1))
    hosts = back_up_to(config.database, copy.parent, TODAY)
    assert read_status(config.database, 0).latest_copy == hosts
    hosts.unlink()
    assert read_status(config.database, 0).latest_copy == daily


@pytest.mark.skipif(os.name == "nt", reason="there are no modes there")
def test_copies_are_as_private_as_the_database(config, copy, tmp_path):
    config.database.chmod(0o600)
    take_daily_copy(config, 1, TODAY)
    restore(config, copy)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("*.db")] == [0o600] * 3


async def test_a_failed_daily_copy_is_logged_costs_no_old_one_and_is_tried_again(config, copy, caplog, monkeypatch):
    monkeypatch.setattr(backups, "_LOOK_SECONDS", 0.01)
    take_daily_copy(config, 1, date(2000, 1, 1))
    config.database.write_bytes(b"scribble" * 1000)
    copier = asyncio.create_task(keep_daily_copies(config))
    await until(lambda: caplog.text.count("backup failed") > 1)
    copier.cancel()
    assert labels(config.database.parent) == ["daily-2000-01-01"]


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
    copying = asyncio.create_task(asyncio.to_thread(take_daily_copy, config, 1, TODAY))
    await until(began.is_set)
    await store.database.scrub()
    await record(store, "Bob", 4)
    assert not copying.done()
    played.set()
    await copying
    assert names(config.database.with_name("twentyfour.daily-2027-01-15.db")) == ["Ann"]

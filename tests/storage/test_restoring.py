import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.config import Config
from bot.storage import open_store
from bot.storage.backups import restore
from bot.storage.database import MIGRATIONS, StorageError, claim
from bot.words import Translator
from tests.storage.copies import files, names, query
from tests.support.playing import record
from tests.support.releases import FORMAT_3B


def mismatch_an_index(path):
    """Damage that only SQLite's full check finds: every page is sound, but an index disagrees with its table."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "CREATE INDEX by_name ON results (name); PRAGMA writable_schema = ON;"
            "UPDATE sqlite_master SET sql = replace(sql, '(name)', '(score)') WHERE name = 'by_name'"
        )
    assert query(path, "PRAGMA quick_check") == [("ok",)]


def test_a_restore_keeps_the_old_database_and_brings_the_toplist_in_line(config, copy, tmp_path):
    before = files(copy.parent)
    asides = [restore(config, copy) for _ in range(2)]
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
    aside = restore(Config(database=crashed, toplist=crashed.with_name("TopList.txt")), copy)
    assert (names(crashed), names(aside)) == (["Ann"], ["Ann", "Bob", "Cy"])


def test_a_copy_is_read_with_its_own_log_and_its_folder_is_not_written_to(crashed, tmp_path):
    before = files(crashed.parent), crashed.parent.stat().st_mtime_ns
    new = tmp_path / "new" / "24.db"
    assert restore(Config(database=new, toplist=tmp_path / "new.txt"), crashed) is None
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
        restore(Config(database=crashed, toplist=crashed.with_name("TopList.txt")), copy)
    assert files(crashed.parent) == before


def test_a_copy_keeps_its_format_when_nobody_has_been_erased(config, copy):
    restore(config, FORMAT_3B.database)
    assert query(config.database, "PRAGMA user_version") == [(3,)]


async def test_an_older_format_replaces_a_damaged_database(config, caplog):
    config.database.write_bytes(b"scribble" * 1000)
    aside = await asyncio.to_thread(restore, config, Path(__file__).parents[1] / "released" / "format_1.sqlite3")
    assert aside.read_bytes() == b"scribble" * 1000
    assert "must be erased again" in caplog.text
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
        restore(config, copy)
    assert error.value.cause == cause
    assert str(copy) in Translator().refusal(error.value)
    assert files(tmp_path, "[tT]*") == before


@pytest.mark.parametrize("role", ["bot", "terminal-3"])
def test_nothing_is_restored_under_a_game(config, copy, role):
    lock = claim(config.database, role)
    with pytest.raises(StorageError, match="in_use"):
        restore(config, copy)
    lock.release()
    assert names(config.database) == ["Ann", "Bob"]

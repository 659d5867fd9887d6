import asyncio
from contextlib import AsyncExitStack, closing, contextmanager

import pytest

from bot.storage import database as module
from bot.storage.database import connect, file_lock, open_database
from tests.support.harness import until

NAME = "Rumpelstiltskin"


@pytest.fixture
async def database(config, monkeypatch):
    monkeypatch.setattr(module, "_SCRUB_AGAIN_SECONDS", 0.01)
    monkeypatch.setattr(module, "BUSY_SECONDS", 60)  # so that any wait for a reader outlasts the test's patience
    async with open_database(config.database) as opened:
        await opened.set_note("name", NAME)
        yield opened


@contextmanager
def long_read(path):
    """What a backup or an export does for as long as it runs."""
    with closing(connect(path)) as connection:
        connection.execute("BEGIN")
        connection.execute("SELECT * FROM notes").fetchall()
        yield


def in_log(path):
    return NAME.encode() in path.with_name(path.name + "-wal").read_bytes()


async def test_with_no_reader_it_is_done_at_once_and_leaves_no_task(database):
    await database.write("DELETE FROM notes")
    assert in_log(database.path)
    tasks = asyncio.all_tasks()
    await database.scrub()
    assert not in_log(database.path)
    assert NAME.encode() not in database.path.read_bytes()
    assert asyncio.all_tasks() == tasks


@pytest.mark.parametrize("began", ["before the deletion", "after it"])
async def test_a_long_read_holds_up_no_write_and_is_outlasted(database, began):
    tasks = asyncio.all_tasks()
    if began == "after it":
        await database.write("DELETE FROM notes")
    with long_read(database.path):
        async with asyncio.timeout(10):
            if began == "before the deletion":
                await database.write("DELETE FROM notes")
            await asyncio.gather(database.scrub(), database.scrub())
            for number in range(10):
                await database.set_note("score", str(number))
                await asyncio.sleep(0.005)
        assert in_log(database.path)
        assert len(asyncio.all_tasks() - tasks) == 1
    await until(lambda: asyncio.all_tasks() == tasks)
    assert not in_log(database.path)


@pytest.mark.parametrize("writer", ["a transaction", "the note of TopList.txt"])
async def test_no_checkpoint_begins_during_a_write(database, monkeypatch, writer):
    monkeypatch.setattr(module, "CLAIM_SECONDS", 0)
    await database.set_note("unmoved", "only in the log")
    async with AsyncExitStack() as writing:
        if writer == "a transaction":
            await writing.enter_async_context(database.transaction())
        else:
            writing.enter_context(file_lock(database.path, "toplist"))
        scrubbing = asyncio.create_task(database.scrub())
        await asyncio.sleep(0.1)
        assert b"only in the log" not in database.path.read_bytes()
    await scrubbing
    await until(lambda: not in_log(database.path))
    assert b"only in the log" in database.path.read_bytes()


async def test_closing_the_database_ends_it(config):
    tasks = asyncio.all_tasks()
    async with open_database(config.database) as database:
        await database.set_note("name", NAME)
        with long_read(config.database):
            await database.scrub()
        (background,) = asyncio.all_tasks() - tasks
    await asyncio.sleep(0)
    assert background.cancelled()

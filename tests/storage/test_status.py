import pytest

from bot import __version__
from bot.place import TERMINAL
from bot.storage.database import StorageError, claim, every_role
from bot.storage.erasing import bot_stopped
from bot.storage.status import Status, note_connected, note_started, read_status
from tests.support.playing import NOON, record


def test_with_no_database_nothing_runs_and_no_file_is_made(config, tmp_path):
    assert read_status(config.database, NOON) == Status()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("age", "guilds"), [(0, 2), (44, 2), (46, None), (-3600, None)])
async def test_it_is_connected_only_while_its_note_is_fresh_and_its_lock_is_held(store, config, age, guilds):
    await note_connected(store.database, 2, NOON)
    lock = claim(config.database, "bot")
    assert read_status(config.database, NOON + age) == Status(True, guilds)
    lock.release()
    assert read_status(config.database, NOON + age) == Status(False, None)


async def test_a_new_start_does_not_inherit_the_last_ones_connection(store, config):
    await note_connected(store.database, 2, NOON)
    lock = claim(config.database, "bot")
    await note_started(store.database)
    assert read_status(config.database, NOON).guilds is None
    lock.release()


async def test_the_version_is_the_running_bots_and_not_the_askers(store, config, monkeypatch):
    await note_started(store.database)
    monkeypatch.setattr("bot.storage.status.__version__", "99")
    lock = claim(config.database, "bot")
    assert read_status(config.database, NOON).version == __version__
    lock.release()
    assert read_status(config.database, NOON).version is None


async def test_the_latest_result_is_discords(store, config):
    for name, scope_id in (("Ann", 1), ("Bob", 2), ("Cy", TERMINAL)):
        await record(store, name, 3, scope_id=scope_id)
    assert read_status(config.database, NOON).latest == ("2027-01-15T12:00:00Z", "Bob", 3, "solo", "Club #games")


@pytest.mark.parametrize("hold", [bot_stopped, lambda path: every_role(path, StorageError("in_use"))])
async def test_what_keeps_the_bot_out_is_not_taken_for_it(store, config, hold):
    await note_connected(store.database, 2, NOON)
    with hold(config.database):
        assert read_status(config.database, NOON) == Status()

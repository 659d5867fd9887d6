import pytest

from bot.storage import open_store
from bot.storage.database import back_up
from tests.support.playing import record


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

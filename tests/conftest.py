import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, configuration, settings

from bot.config import Config
from bot.storage import open_store
from tests.support.public_data import SHARED_DATA

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
configuration.set_hypothesis_home_dir(Path(tempfile.gettempdir()) / "twentyfour-hypothesis")


@pytest.fixture
def public_data():
    """The lines of a public data set, which the repository does not hold."""

    def read(name):
        if not (SHARED_DATA / name).exists():
            pytest.skip(f"{name} is not beside this checkout")
        return (SHARED_DATA / name).read_text("utf-8").splitlines()

    return read


@pytest.fixture
def config(tmp_path):
    return Config(database=tmp_path / "twentyfour.db", toplist=tmp_path / "TopList.txt")


@pytest.fixture
async def store(config):
    async with open_store(config) as opened:
        yield opened

import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, configuration, settings

from bot.config import Config
from bot.storage import open_store

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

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


@pytest.fixture(autouse=True)
def _no_lag_under_simcord(request, monkeypatch):
    """simcord's events are never late, and it would spend real seconds waiting for one."""
    if "simcord_env" in request.fixturenames:
        monkeypatch.setattr("bot.chat.inbox._SUDDEN_LAG", 0)


@pytest.fixture(autouse=True)
def _fewer_uptime_notes(monkeypatch):
    """Each write costs simcord 50 ms of real time. This is still often enough not to look like an outage."""
    monkeypatch.setattr("bot.hosting.uptime._INTERVAL_SECONDS", 11 * 3600)


@pytest.fixture
def config(tmp_path):
    return Config(database=tmp_path / "twentyfour.db", toplist=tmp_path / "TopList.txt")


@pytest.fixture
async def store(config):
    async with open_store(config) as opened:
        yield opened

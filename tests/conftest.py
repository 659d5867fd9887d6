import tempfile
import time
from pathlib import Path

import pytest
import simcord
from hypothesis import HealthCheck, configuration, settings

from bot.config import Config
from bot.storage import open_store
from tests.support.challenges import DAY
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


@pytest.fixture
def fewer_checks(monkeypatch):
    """For a test that waits for days, in which the bot would look at the date every minute."""
    monkeypatch.setattr("bot.cogs.daily.posts._CHECK_SECONDS", DAY)
    monkeypatch.setattr("bot.engine.uptime._INTERVAL_SECONDS", DAY // 3)


@pytest.fixture
def exact_seconds(monkeypatch):
    """simcord also sets each timer on the real clock. When a busy machine lets one ring, virtual time jumps to it.

    So long timers are kept virtual, and the two that ring when a handler is slow are made long.
    """
    schedule = simcord.Env._schedule_timer

    def only_if_short(env, record, *arguments):
        if record.when - time.monotonic() < 1:
            schedule(env, record, *arguments)

    monkeypatch.setattr(simcord.Env, "_schedule_timer", only_if_short)
    monkeypatch.setitem(simcord.Env._settle_internal.__kwdefaults__, "idle", 0.002)  # its pause between looks
    monkeypatch.setattr("bot.transport.responder._DEFER_AFTER", DAY)
    monkeypatch.setattr("bot.core.context._NOTICEABLE_SECONDS", DAY)

import pytest

from tests.support.harness import Bot
from tests.support.loopback.fake_discord import TOKEN, FakeDiscord


@pytest.fixture
async def discord():
    async with FakeDiscord() as fake:
        yield fake


@pytest.fixture
async def bot(discord, tmp_path):
    async with Bot(discord, tmp_path) as running:
        yield running
        assert "Traceback" not in running.log
        assert TOKEN not in running.log

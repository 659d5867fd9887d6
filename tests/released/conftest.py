"""What each release stored and offered. It wrote the files named after its format, which are never edited."""

import logging
import shutil
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import pytest

from bot.storage import open_store
from tests.support.club import Club, new_client
from tests.support.playing import right

FIRST_PUPIL = 1456074527866880003  # of format 4


class OldClub(Club):
    """The server of a write_format script, with a way to press the buttons that the release left there."""

    def __init__(self, env, store, config, release):
        # Simcord counts its ids, and the script's began after those of the release's slash commands.
        with patch.object(env.backend, "snowflake", count(release.guild).__next__):
            super().__init__(env, store, config)
            roles = [self.guild.create_role("Class")] if release.format >= 3 else []
            self.ming = self.join("小明", roles=roles)
            self.races, self.hunts, self.maths = map(self.guild.create_text_channel, ("races", "hunts", "maths"))
        with patch.object(env.backend, "snowflake", count(FIRST_PUPIL).__next__):
            self.pupils = {name: self.join(name, roles=roles) for name in ("Pia", "Quin", "Ravi", "Sam")}

    def old_post(self, button, label, channel=None):
        row = {"type": 1, "components": [{"type": 2, "style": 2, "label": label, "custom_id": button}]}
        self.env.backend.create_message((channel or self.channel).id, self.env.bot.user.id, "Old", components=[row])
        return self.posts(channel)[-1]

    async def press(self, member, button, channel=None):
        return await member.click(self.old_post(button, "Old", channel), label="Old")

    async def answer(self, member, button, hand, channel=None):
        form = await self.press(member, button, channel)
        return (await member.submit_modal(form, {"text": right(hand)})).response.content


@pytest.fixture
async def store(release, config):
    shutil.copy(release.database, config.database)
    async with open_store(config) as opened:
        yield opened


@pytest.fixture
async def simcord_bot(config, exact_seconds, monkeypatch):
    """A bot on an empty database, to make the server with."""
    monkeypatch.setattr("bot.core.cooldown.BURST", 100)
    monkeypatch.setattr("bot.cogs.daily.posts._CHECK_SECONDS", 24 * 3600)
    folder = config.database.parent
    async with open_store(replace(config, database=folder / "empty.db", toplist=folder / "empty.txt")) as empty:
        yield new_client(empty)


@pytest.fixture
async def club(release, store, simcord_env, config, caplog):
    """The server as it was, with today's bot on the released database. Afterwards it checks that no error is logged."""
    club = OldClub(simcord_env, store, config, release)
    await simcord_env.settle()
    await club.wait(release.seconds)
    await club.restart()
    yield club
    await simcord_env.bot.engine.close()
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []

"""What each release stored and offered. It wrote the files named after its format, which are never edited."""

import logging
import shutil
from dataclasses import replace

import pytest

from bot.chat.topics import COMMANDS
from bot.storage import open_store
from tests.support.club import Club, new_client
from tests.support.playing import right


class OldClub(Club):
    """The server of a write_format script, with a way to press the buttons that the release left there."""

    def __init__(self, env, store, config, release):
        super().__init__(env, store, config)
        self.buttons = release.offered["buttons"]
        roles = [self.guild.create_role("Class")] if release.format >= 3 else []
        self.ming = self.join("小明", roles=roles)
        self.races, self.hunts = (self.guild.create_text_channel(name) for name in ("races", "hunts"))

    def old_post(self, button, label, channel=None):
        assert button in self.buttons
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
async def simcord_bot(release, config, exact_seconds, monkeypatch):
    """A bot on an empty database, with as many commands as the release had, so that simcord gives the same ids."""
    commands = {old["name"]: COMMANDS[old["name"]] for old in release.offered["commands"]}
    monkeypatch.setattr("bot.chat.client.COMMANDS", commands)
    monkeypatch.setattr("bot.chat.throttle.BURST", 100)
    monkeypatch.setattr("bot.chat.topics.daily._CHECK_SECONDS", 24 * 3600)
    folder = config.database.parent
    async with open_store(replace(config, database=folder / "empty.db", toplist=folder / "empty.txt")) as empty:
        yield new_client(empty)


@pytest.fixture
async def club(release, store, simcord_env, config, caplog):
    """The server as it was, with today's bot on the released database. Afterwards it checks that no error is logged."""
    club = OldClub(simcord_env, store, config, release)
    await simcord_env.settle()
    assert club.guild.id == release.guild
    await club.wait(release.seconds)
    await club.restart()
    yield club
    await simcord_env.bot.host.close()
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []

"""The fixtures of the tests that play under simcord."""

import logging
import re

import discord
import pytest

from game.refusal import RefusalError
from tests.support.club import Club, new_client


def cause_of(error):
    """What a slash command raised. simcord fails a test for any such error unless it is read, even a refusal."""
    return cause_of(error.original) if hasattr(error, "original") else error


@pytest.fixture
def simcord_bot(store, exact_seconds):
    return new_client(store)


@pytest.fixture
async def club(simcord_env, store, config, caplog):
    """Afterwards it checks that nothing pinged anyone but the player whom it opens with, silently, or the people
    whom a challenge names, and that nothing was cut short or logged an error."""
    club = Club(simcord_env, store, config)
    await simcord_env.settle()
    yield club
    assert all(isinstance(cause_of(error), RefusalError) for error in simcord_env.errors)
    sent = [request.json for request in simcord_env.http_requests if request.method == "POST" and request.json]
    for body in (body.get("data", body) for body in sent):
        if "content" in body:
            allowed = body["allowed_mentions"]
            pinged = {int(user) for user in allowed.get("users", ())}
            assert (allowed["parse"], allowed.get("roles")) == ([], None)
            if not pinged or body.get("flags", 0) & discord.MessageFlags.suppress_notifications.flag:
                assert pinged == {int(user) for user in re.findall(r"(?m)^<@(\d+)>", body["content"])}
            else:
                assert body["content"].startswith(("🎯", "⚔️"))
                assert pinged <= {int(user) for user in re.findall(r"<@(\d+)>", body["content"])}
            assert len(body["content"]) < 2000
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []

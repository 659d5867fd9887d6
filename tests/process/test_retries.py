"""The loop that keeps the bot connected, with Discord's side scripted and the clock virtual."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace

import aiohttp
import discord
import pytest

from bot import run
from bot.client import Client
from bot.transport import base_client

DAY = 24 * 3600


class TimeIsUpError(Exception):
    pass


@pytest.fixture
def clock(monkeypatch):
    """Waiting costs nothing, and `connect` notes when it was called."""
    clock = SimpleNamespace(now=0, end=600, tries=[])

    async def sleep(seconds):
        clock.now += seconds
        if clock.now > clock.end:
            raise TimeIsUpError

    async def nothing(*_, **__):
        pass

    monkeypatch.setattr(run, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(run, "asyncio", SimpleNamespace(sleep=sleep, timeout=asyncio.timeout))
    monkeypatch.setattr(base_client, "asyncio", run.asyncio)
    monkeypatch.setattr(base_client, "loop_time", lambda: clock.now)
    monkeypatch.setattr(base_client.BaseClient, "_logins", base_client.Logins())
    for name in ("login", "setup_hook"):
        monkeypatch.setattr(Client, name, nothing)
    return clock


async def keep_failing(store, clock, monkeypatch, error, logs_in=lambda: False):
    async def connect(client):
        clock.tries.append(clock.now)
        if logs_in():
            await client.before_identify_hook(0, initial=True)
        raise error

    monkeypatch.setattr(Client, "connect", connect)
    with pytest.raises(TimeIsUpError):
        await run._stay_connected(store, "token", {}, lambda: None)
    return [later - earlier for earlier, later in pairwise(clock.tries)]


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (TimeoutError(), "(timed out)"),
        (ConnectionResetError(), "(ConnectionResetError)"),
        (discord.DiscordServerError(SimpleNamespace(status=503, reason=""), "<html>"), "(HTTP 503)"),
        (aiohttp.ClientProxyConnectionError(SimpleNamespace(host="here", port=1, ssl=True), OSError()), "the proxy"),
        (discord.HTTPException(SimpleNamespace(status=407, reason=""), ""), "password"),
    ],
)
async def test_tries_that_cost_no_login_come_often_and_are_explained_once(
    store, clock, monkeypatch, caplog, error, reason
):
    assert max(await keep_failing(store, clock, monkeypatch, error, lambda: len(clock.tries) == 1)) == 10
    assert [reason in record.message for record in caplog.records if record.name == run.__name__] == [True]


async def test_logins_never_reach_discords_limit_for_a_day(store, clock, monkeypatch):
    clock.end = DAY
    await keep_failing(store, clock, monkeypatch, ConnectionError(), lambda: True)
    assert 800 < len(clock.tries) < 1000


async def test_a_login_that_is_never_answered_is_given_up_but_slow_loading_is_not(store, clock, monkeypatch, caplog):
    logins = []

    async def login(client, _):
        logins.append(client)
        if len(logins) > 1:
            await client.setup_hook()
        await asyncio.sleep(0.02)

    clock.end = 2
    monkeypatch.setattr(run, "_ANSWER_SECONDS", 0.001)
    monkeypatch.setattr(Client, "login", login)
    await keep_failing(store, clock, monkeypatch, ConnectionError())
    assert len(logins) == 2
    assert len(clock.tries) == 1
    assert "(timed out)" in caplog.text

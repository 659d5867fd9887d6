"""A host's first day, and the bad ones: tokens, proxies, certificates and restoring."""

import asyncio
import shutil
import signal
import ssl
import subprocess

import pytest

from tests.support.harness import Bot, Session, command, send_signal, until
from tests.support.loopback.fake_discord import TOKEN
from tests.support.loopback.relays import Proxy, Relay
from tests.support.playing import hand_in

ANN, HERE = 7, 100


def _paste_tokens(folder, discord):
    env_file = folder / ".env"
    env_file.write_text("PICTURES=off\nDISCORD_TOKEN=stale\n")
    with Session(folder, terminal=True, discord=discord) as session:
        told = session.expect("press Enter")
        assert "refused the token" in told
        assert str(env_file) in told
        for typed, answer in (
            ("1234567890123456789", "application id"),
            ("aB3-" * 8, "client secret"),
            ("0f" * 32, "public key"),
            ("two words", "holds a space"),
            ("a.wrong.token", "refused the token"),
        ):
            session.type(typed + "\n")
            told = session.expect("press Enter")
            assert answer in told
            assert typed not in told
        assert env_file.read_text() == "PICTURES=off\nDISCORD_TOKEN=stale\n"
        session.type("\x16\x16\n")  # a terminal here passes on the second Ctrl+V
        session.expect("Paste once more")
        session.type(TOKEN + "\n")
        assert "saved in" in session.expect("Invite the bot")
    assert env_file.read_text() == f"PICTURES=off\nDISCORD_TOKEN={TOKEN}\n"


async def test_it_asks_until_discord_accepts_a_token_and_saves_only_that(tmp_path, discord):
    await asyncio.to_thread(_paste_tokens, tmp_path, discord)


async def test_a_saved_token_that_is_no_token_is_asked_for_again_and_stops_no_game(tmp_path, discord):
    def start():
        with Session(tmp_path, terminal=True, discord=discord) as session:
            return session.expect("press Enter")

    (tmp_path / ".env").write_text("DISCORD_TOKEN=secret token")
    told = await asyncio.to_thread(start)
    assert "DISCORD_TOKEN holds a space" in told
    assert "secret token" not in told
    assert (await asyncio.to_thread(command, tmp_path, "top")).returncode == 0


async def test_away_from_a_terminal_a_wrong_token_is_traced_to_its_source(bot, discord):
    await bot.start(wait=False, DISCORD_TOKEN="1234567890123456789")
    assert await bot.exit_code() == 1
    assert "application id" in bot.log
    assert "DISCORD_TOKEN in the environment" in bot.log
    assert discord.requests == []


async def test_with_no_token_and_input_from_the_null_device_it_does_not_ask(bot):
    await bot.start(wait=False, DISCORD_TOKEN="")
    assert await bot.exit_code() == 1
    assert "There is no DISCORD_TOKEN" in bot.log


async def test_as_in_a_container_it_writes_only_to_its_volume_and_stops_on_sigterm(discord, tmp_path):
    folder, volume = tmp_path / "read-only", tmp_path / "volume"
    folder.mkdir(0o555)
    quoted = {"DISCORD_TOKEN": TOKEN, "DATABASE_PATH": volume / "24.db", "TOPLIST_PATH": volume / "top.txt"}
    with Session(folder, discord=discord, **{name: f'"{value}"' for name, value in quoted.items()}) as container:
        await asyncio.wait_for(discord.identified.wait(), 60)
        await discord.ask(ANN, HERE, "!play")
        await discord.ask(ANN, HERE, "!stop")
        send_signal(container.process, signal.SIGTERM)
        assert await asyncio.to_thread(container.process.wait, 20) == 0
        container.expect("Stopped.")
    assert list(folder.iterdir()) == []
    assert len((volume / "top.txt").read_text("utf-8").splitlines()) == 1


async def test_a_proxy_carries_requests_replies_and_the_gateway(bot, discord):
    async with Proxy(discord.port, "ann:hunter@密码") as proxy:
        (bot.folder / ".env").write_text(f"https_proxy=ann:hunter%40密码@127.0.0.1:{proxy.port}", "utf-8")
        await bot.start(NO_PROXY="localhost")
        assert hand_in(await discord.ask(ANN, HERE, "!play"))
        await discord.slash(ANN, HERE, "help")
        await asyncio.wait_for(discord.acknowledged.get(), 15)
        for part in (b"/users/@me", b"/channels/100/messages", b"/interactions/", b"Upgrade: websocket"):
            assert part in proxy.sent
        assert f"the proxy http://127.0.0.1:{proxy.port}\n" in bot.log
        assert "hunter" not in bot.log
        await bot.kill()


@pytest.fixture
async def secure(discord, tmp_path):
    """The loopback Discord's requests behind TLS, with a certificate that nobody trusts."""
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl to make a certificate")
    making = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem"
        " -subj /CN=loopback -addext subjectAltName=IP:127.0.0.1 -config openssl.cnf"
    )
    # Some builds of openssl for Windows have no configuration of their own.
    (tmp_path / "openssl.cnf").write_text("[req]\ndistinguished_name=dn\n[dn]\n")
    await asyncio.to_thread(subprocess.run, making.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    async with Relay(discord.port, context) as front:
        front.identified = discord.identified
        yield front


@pytest.mark.parametrize(
    ("settings", "password", "told"),
    [
        ({}, "hunter2", "Install Certificates.command"),
        ({"SSL_CERT_FILE": "certificate.pem"}, "hunter3", "The proxy wants a user name and password"),
        ({"SSL_CERT_FILE": "certificate.pem"}, "hunter2", "Invite the bot"),
    ],
)
async def test_a_tunnel_names_a_bad_certificate_or_password_and_the_cure_works(
    secure, tmp_path, settings, password, told
):
    async with Proxy(secure.port, "ann:hunter2") as proxy, Bot(secure, tmp_path, LOOPBACK_SCHEME="https") as bot:
        await bot.start(wait=False, HTTPS_PROXY=f"http://ann:{password}@127.0.0.1:{proxy.port}", **settings)
        await until(lambda: told in bot.log)
        if told != "Invite the bot":
            assert await bot.exit_code() == 1
        assert proxy.sent.startswith(b"CONNECT 127.0.0.1:")
        for unwanted in ("hunter", proxy.authorization.decode(), TOKEN, "Traceback", "Check the network"):
            assert unwanted not in bot.log


async def test_a_host_who_took_no_backup_restores_a_daily_one_after_a_crash(bot, discord):
    def run(*arguments):
        return asyncio.to_thread(command, bot.folder, *arguments, typed="stop\n")

    await run("play")
    await bot.start()
    await until(lambda: "Today's backup" in bot.log)
    (copy,) = bot.folder.glob("twentyfour.daily-*.db")
    await discord.ask(ANN, HERE, "!play")
    await discord.ask(ANN, HERE, "!stop")
    await until(lambda: len(bot.toplist()) == 2)
    refused = await run("restore", copy.name)
    assert refused.returncode == 1
    assert "Stop it" in refused.stderr
    await bot.kill()
    done = await run("restore", copy.name)
    assert done.returncode == 0
    assert "twentyfour.replaced-1.db" in done.stdout
    assert bot.toplist() == bot.query("SELECT name, score FROM results") == [("ann", 0)]

"""What a host can see of a running bot, and erasing a server that has removed it."""

import asyncio
import os
import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from bot import __version__
from bot.storage import open_store
from bot.storage.database import claim
from bot.storage.status import read_status
from tests.support.harness import ROOT, Session, command, until
from tests.support.loopback.fake_discord import GUILD
from tests.support.playing import NOON, record
from tests.support.releases import FORMAT_3B

ANN, HERE = 7, 100


async def test_from_a_first_game_to_erasing_its_server(bot, discord):
    def run(*arguments, typed=""):
        return asyncio.to_thread(command, bot.folder, *arguments, typed=typed)

    await bot.start(COMMAND_PREFIX="?")
    for text in ("?play", "?stop", "?play"):
        await discord.ask(ANN, HERE, text)
    assert bot.log.splitlines()[0].endswith(f"twentyfour {__version__} is starting. Typed commands begin with ?")
    await until(lambda: read_status(bot.folder / "twentyfour.db", time.time()).guilds)
    status, forget = await run("status"), await run("forget", f"--server={GUILD}", "--yes")
    assert status.returncode == 0
    assert f"Servers: 1\nVersion: {__version__}\nOpen games: 1\nLatest result: user7 scored 0 (solo)" in status.stdout
    assert forget.returncode == 1
    assert "Stop it" in forget.stderr
    for figures in await asyncio.gather(run("top"), run("stats")):
        assert "only games played in a terminal" in figures.stdout

    await bot.kill()
    status = await run("status")
    assert status.returncode == 1
    assert "No bot is running" in status.stdout
    for typed in ("", "no\n"):
        declined = await run("forget", f"--server={GUILD}", typed=typed)
        assert declined.returncode == 1
        assert "has 1 result" in declined.stdout
        assert len(bot.toplist()) == 1
    assert (await run("forget", f"--server={GUILD}", typed="yes\n")).returncode == 0
    assert bot.toplist() == bot.query("SELECT id FROM results UNION SELECT id FROM matches") == []


async def test_forget_points_out_a_mistyped_id(store, tmp_path):
    await record(store, "Ann", 3, scope_id=GUILD)
    declined = await asyncio.to_thread(command, tmp_path, "forget", "--server=5", typed="no\n")
    assert "Server 5 has no results" in declined.stdout


async def test_backup_to_a_folder_can_be_run_again_and_status_dates_it(config, tmp_path):
    async with open_store(config) as store:
        await record(store, "Ann", 3)
    unplugged = command(tmp_path, "backup", "usb/")
    assert (unplugged.returncode, unplugged.stderr) == (1, "There is no folder usb/.\n")
    (tmp_path / "usb").mkdir()
    assert [command(tmp_path, "backup", name).returncode for name in ("usb", "usb/")] == [0, 0]
    copy = max((tmp_path / "usb").iterdir())
    assert re.fullmatch(r"twentyfour\.backup-\d{4}-\d\d-\d\d\.db", copy.name)
    os.utime(copy, (NOON, NOON))
    assert f"Latest copy: 2027-01-15, in {copy}" in command(tmp_path, "status").stdout


@pytest.mark.parametrize(
    ("arguments", "step", "error", "code", "told"),
    [
        (["backup", "new.db"], "os.fsync", "KeyboardInterrupt", 130, "Interrupted"),
        (["restore", "copy.db"], "os.fsync", "KeyboardInterrupt", 130, "Interrupted"),
        (["forget", "--server=1", "--yes"], "aiosqlite.connect", "KeyboardInterrupt", 130, "Interrupted"),
        ([], "aiosqlite.connect", "EOFError('cut short')", 1, "EOFError: cut short"),
    ],
)
async def test_what_is_cut_short_says_so_and_fails(config, tmp_path, arguments, step, error, code, told):
    async with open_store(config) as store:
        await record(store, "Ann", 3)
    shutil.copy(config.database, tmp_path / "copy.db")
    fault = f"import aiosqlite, os, socket\ndef fail(*_, **__): raise {error}\n{step} = socket.getaddrinfo = fail"
    (tmp_path / "sitecustomize.py").write_text(fault)
    paths = os.pathsep.join([str(ROOT), str(tmp_path)])
    done = command(tmp_path, *arguments, PYTHONPATH=paths, DISCORD_TOKEN="a.b.c", PICTURES="off")
    assert (done.returncode, done.stdout) == (code, "")
    assert told in done.stderr
    assert not [*tmp_path.glob("new.db*"), *tmp_path.glob("*-restoring-*")]


def test_while_forget_waits_at_its_question_no_bot_is_running_and_one_may_start(tmp_path):
    database = tmp_path / "twentyfour.db"
    shutil.copy(FORMAT_3B.database, database)  # which it must upgrade first
    arguments = ["forget", f"--server={FORMAT_3B.guild}"]
    with Session(tmp_path, *arguments) as forget:
        forget.expect("Type yes")
        assert not read_status(database, time.time()).is_running
        started = claim(database, "bot")
        forget.type("yes\n")
        assert forget.process.wait(20) == 1
        started.release()
    assert "is erased" in command(tmp_path, *arguments, "--yes").stdout


@pytest.mark.parametrize("arguments", [["status"], ["forget", "--server=5"]])
def test_an_empty_or_foreign_database_is_named_as_such(tmp_path, arguments):
    (tmp_path / "twentyfour.db").touch()
    assert re.match("No bot is running|Server 5 has no results", command(tmp_path, *arguments).stdout)
    with closing(sqlite3.connect(tmp_path / "twentyfour.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    assert "another program's database" in command(tmp_path, *arguments).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows says that such a file does not exist")
@pytest.mark.parametrize("arguments", [["top"], ["forget", "--server=5"], ["backup", "copy.db"]])
def test_a_path_that_cannot_even_be_looked_at_is_named(tmp_path, arguments):
    path = "x" * 300  # too long for any account, whereas root can enter a closed folder
    done = command(tmp_path, *arguments, DATABASE_PATH=path)
    assert (done.returncode, done.stderr) == (1, f"Cannot use {path}: File name too long.\n")


async def test_without_pillow_it_plays_without_pictures_and_names_the_cure(bot, discord):
    (bot.folder / "PIL.py").write_text("raise ImportError('libopenjp2.so.7: cannot open shared object file')")
    await bot.start(PICTURES="on")
    assert "3 lives" in await discord.ask(ANN, HERE, "!play")
    assert "libopenjp2.so.7" in bot.log
    assert "apt install" in bot.log
    demo = await asyncio.to_thread(command, bot.folder, "demo")
    assert demo.returncode == 1
    assert "apt install" in demo.stderr
    assert "Traceback" not in demo.stderr


def test_a_misplaced_token_is_pointed_out_and_not_used(tmp_path):
    (tmp_path / ".env.txt").write_text("DISCORD_TOKEN=secret")
    (tmp_path / ".env").write_text("token=secret")
    told = command(tmp_path, BOT_TOKEN="secret").stderr
    for part in ("There is no DISCORD_TOKEN", ".env.txt", ".env sets TOKEN", "environment sets BOT_TOKEN"):
        assert part in told
    assert "secret" not in told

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
from tests.support.harness import Session, command, until
from tests.support.loopback.fake_discord import GUILD
from tests.support.playing import record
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


async def test_forget_points_out_a_mistyped_id_and_lines_that_it_cannot_reach(config):
    async with open_store(config) as store:
        await record(store, "Ann", 3, scope_id=GUILD)
    config.toplist.write_text(config.toplist.read_text("utf-8").replace("\t", ";"), "utf-8")  # as a spreadsheet would
    paths = {"DATABASE_PATH": str(config.database), "TOPLIST_PATH": str(config.toplist)}
    folder = config.toplist.parent
    assert "Server 5 has no results" in command(folder, "forget", "--server=5", typed="no\n", **paths).stdout
    erased = command(folder, "forget", f"--server={GUILD}", "--yes", **paths)
    (kept,) = (path for path in folder.glob("*.txt") if "Ann" in path.read_text("utf-8"))
    assert erased.returncode == 0
    assert f"{kept.name} was not changed" in erased.stdout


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

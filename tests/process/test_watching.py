"""What a host can see of a running bot, and erasing a server that has removed it."""

import asyncio
import time

from bot import __version__
from bot.storage.status import read_status
from tests.process.fake_discord import GUILD
from tests.process.harness import command, until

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
    assert "Servers: 1\nOpen games: 1\nLatest result: user7 scored 0 (solo)" in status.stdout
    assert (forget.returncode, "Stop it" in forget.stderr) == (1, True)
    for figures in await asyncio.gather(run("top"), run("stats")):
        assert "only games played in a terminal" in figures.stdout

    await bot.kill()
    status = await run("status")
    assert (status.returncode, "No bot is running" in status.stdout) == (1, True)
    for typed in ("", "no\n"):
        declined = await run("forget", f"--server={GUILD}", typed=typed)
        assert (declined.returncode, "has 1 result" in declined.stdout, len(bot.toplist())) == (1, True, 1)
    assert (await run("forget", f"--server={GUILD}", typed="yes\n")).returncode == 0
    assert bot.toplist() == bot.query("SELECT id FROM results UNION SELECT id FROM matches") == []


async def test_without_pillow_it_plays_without_pictures_and_names_the_cure(bot, discord):
    (bot.folder / "PIL.py").write_text("raise ImportError('libopenjp2.so.7: cannot open shared object file')")
    await bot.start(PICTURES="on")
    assert "Lives: 3" in await discord.ask(ANN, HERE, "!play")
    assert ("libopenjp2.so.7" in bot.log, "apt install" in bot.log) == (True, True)
    demo = await asyncio.to_thread(command, bot.folder, "demo")
    assert (demo.returncode, "apt install" in demo.stderr, "Traceback" in demo.stderr) == (1, True, False)


def test_a_misplaced_token_is_pointed_out_and_not_used(tmp_path):
    (tmp_path / ".env.txt").write_text("DISCORD_TOKEN=secret")
    (tmp_path / ".env").write_text("token=secret")
    told = command(tmp_path, BOT_TOKEN="secret").stderr
    for part in ("There is no DISCORD_TOKEN", ".env.txt", ".env sets TOKEN", "environment sets BOT_TOKEN"):
        assert part in told
    assert "secret" not in told

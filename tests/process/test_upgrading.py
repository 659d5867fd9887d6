"""What a host meets between `git pull` and the next start."""

import os
import shutil
import subprocess
import sys

import pytest

from bot.config import Config
from bot.storage import open_store
from bot.storage.database import claim
from tests.support.harness import ROOT, command, environment
from tests.support.playing import record
from tests.support.releases import FORMAT_3B


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git on the PATH")
@pytest.mark.parametrize("rebase", ["true", "false"])
async def test_in_a_clone_git_commits_no_name_and_a_plain_pull_works(tmp_path, rebase, caplog, monkeypatch):
    def git(folder, *arguments):
        settings = ["-c", "user.name=Ann", "-c", "user.email=ann@example.com", "-c", f"pull.rebase={rebase}"]
        return subprocess.check_output(["git", *settings, *arguments], cwd=folder, env=environment())

    caplog.set_level("INFO")
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):  # under a git hook, these name the real checkout
        monkeypatch.delenv(name, raising=False)
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    git(tmp_path, "init", "origin")
    shutil.copy(ROOT / ".gitignore", origin)
    (origin / "TopList.txt").touch()
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Release")
    git(tmp_path, "clone", "origin", "clone")
    for name in ("Bob", "Cy"):
        async with open_store(Config(database=clone / "twentyfour.db", toplist=clone / "TopList.txt")) as store:
            await record(store, name, 3)
    assert caplog.text.count("skip-worktree") == 1
    (origin / "new.py").touch()
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Release again")

    git(clone, "pull")
    git(clone, "commit", "-a", "--allow-empty", "-m", "Mine")
    assert (clone / "new.py").exists()
    assert git(clone, "show", "HEAD:TopList.txt") == git(clone, "status", "--porcelain") == b""
    assert len((clone / "TopList.txt").read_text().splitlines()) == 2


@pytest.mark.parametrize("has_git", [False, True])
async def test_results_are_written_though_git_is_missing_or_fails(store, config, tmp_path, monkeypatch, has_git):
    (tmp_path / ".git").write_text("not a repository")
    if not has_git:
        monkeypatch.setenv("PATH", "")
    await record(store, "Ann", 3)
    assert await store.toplist.update()
    assert "Ann" in config.toplist.read_text()


def test_a_missing_package_is_named_with_its_cure(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['filelock'] = None")
    done = command(tmp_path, "status", PYTHONPATH=os.pathsep.join([str(ROOT), str(tmp_path)]))
    assert done.returncode == 1
    (told,) = done.stderr.splitlines()
    assert "filelock" in told
    assert told.endswith(f"{sys.executable} -m pip install -e .")


async def test_a_database_is_upgraded_only_once_the_older_bot_has_stopped(bot):
    database = bot.folder / "twentyfour.db"
    shutil.copy(FORMAT_3B.database, database)
    older_bot = claim(database, "bot")
    assert "Stop that, then try again" in command(bot.folder, "top").stderr
    assert database.read_bytes() == FORMAT_3B.database.read_bytes()
    older_bot.release()

    await bot.start()
    assert bot.query("PRAGMA user_version") == [(5,)]

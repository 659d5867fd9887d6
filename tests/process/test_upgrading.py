"""What a host meets between `git pull` and the next start."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from bot.storage.database import claim
from tests.support.harness import ROOT, command, environment
from tests.support.releases import FORMAT_3B


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git on the PATH")
@pytest.mark.parametrize("rebase", ["true", "false"])
def test_the_documented_pull_works_after_people_have_played(tmp_path, rebase):
    def git(folder, *arguments):
        settings = ["-c", "user.name=Ann", "-c", "user.email=ann@example.com", "-c", f"pull.rebase={rebase}"]
        subprocess.run(["git", *settings, *arguments], cwd=folder, env=environment(), check=True)

    origin, clone = tmp_path / "origin", tmp_path / "clone"
    git(tmp_path, "init", "origin")
    shutil.copy(ROOT / ".gitignore", origin)
    (origin / "TopList.txt").touch()
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Release")
    git(tmp_path, "clone", "origin", "clone")
    (clone / "TopList.txt").write_text("a result")
    (origin / "new.py").touch()
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Release again")

    (documented,) = re.findall(r"git (pull[^`&\n]*)", (ROOT / "docs" / "hosting.md").read_text("utf-8"))
    git(clone, *shlex.split(documented))
    assert (clone / "new.py").exists()
    assert (clone / "TopList.txt").read_text() == "a result"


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
    assert bot.query("PRAGMA user_version") == [(4,)]

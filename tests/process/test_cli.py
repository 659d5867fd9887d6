import json
import os
import re
import select
import signal
import subprocess
import sys

import pytest

from bot import __version__
from tests.playing import hand_in, right, wrong
from tests.process.harness import command, environment


def test_solve_prints_only_solutions_and_imports_nothing_heavy(tmp_path):
    done = command(tmp_path, "solve", "3", "8", "Q", "K", PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout == "8*3*(13-12) = 24\n12*(13-8-3) = 24\n(13+3)*12/8 = 24\n"
    assert not re.search(r"\| +(discord|asyncio|sqlite3|PIL)$", done.stderr, re.MULTILINE)
    assert list(tmp_path.iterdir()) == []


def test_solve_for_scripts(tmp_path):
    printed = json.loads(command(tmp_path, "solve", "4,9", "--target", "36", "--json").stdout)
    assert printed == {"cards": [4, 9], "target": 36, "count": 1, "level": "easy", "solutions": ["9*4"]}


@pytest.mark.parametrize(
    ("arguments", "code", "told"),
    [
        (["solve", "1111"], 0, "no solution"),
        (["solve"], 0, " = 24"),
        (["solve", "3", "8", "Z"], 1, "Z is not a card"),
        (["solve", "1111", "--language", "zh"], 0, "无解"),
        (["--language", "klingon"], 1, "zh-CN"),
        (["--version"], 0, __version__),
        (["--help"], 0, "backup"),
        (["top"], 0, "No results yet"),
        (["play", "banana"], 1, "classic"),
        (["backup", "copy.db"], 1, "no database"),
        ([], 1, "DISCORD_TOKEN"),
    ],
)
def test_commands(tmp_path, arguments, code, told):
    done = command(tmp_path, *arguments)
    assert (done.returncode, told in done.stdout + done.stderr, "Traceback" in done.stderr) == (code, True, False)


def test_the_system_language_is_followed_where_the_console_can_show_it(tmp_path):
    assert "最终得分" in command(tmp_path, "play", typed="结束\n", LANG="zh_CN.UTF-8").stdout
    plain = command(tmp_path, "play", typed="skip\n", LANG="zh_CN.UTF-8", PYTHONIOENCODING="ascii").stdout
    assert "Final score" in plain
    assert "?" not in plain


class Session:
    """The program at the far end of a pipe, or of a terminal."""

    def __init__(self, folder, *arguments, terminal=False, **settings):
        if terminal:
            self._out, far = pytest.importorskip("pty").openpty()
            self._in, ends = self._out, (far, far)
        else:
            (far_in, self._in), (self._out, far_out) = os.pipe(), os.pipe()
            ends = far_in, far_out
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bot", *arguments], cwd=folder, env=environment(**settings),
            stdin=ends[0], stdout=ends[1], stderr=ends[1], start_new_session=True,
        )  # fmt: skip
        for end in set(ends):
            os.close(end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for end in {self._in, self._out}:
            os.close(end)

    def type(self, text):
        os.write(self._in, text.encode())

    def expect(self, wanted):
        seen = b""
        while wanted.encode() not in seen:
            assert select.select([self._out], [], [], 20)[0], seen
            more = os.read(self._out, 65536)
            assert more, seen
            seen += more
        return seen.decode(errors="replace")


def test_a_piped_game_outlives_a_kill_and_is_recorded(tmp_path):
    with Session(tmp_path, "play", LIVES="2") as game:
        game.type(right(hand_in(game.expect("Lives: 2 · Score: 0"))) + "\n")
        hand = hand_in(game.expect("Lives: 2 · Score: 1"))
    with Session(tmp_path, "play") as game:
        assert hand_in(game.expect("Lives: 2 · Score: 1")) == hand
        game.type(wrong(hand) + "\n")
        assert "That makes" in game.expect("Lives: 1")
        game.process.send_signal(signal.SIGTERM)
        game.expect("personal best")
        assert game.process.wait(20) == 0
    assert (tmp_path / "TopList.txt").read_text().split("\t")[1:5] == ["ann", "1", "solo", "terminal"]
    assert "#1 ann · 1" in command(tmp_path, "top").stdout


def test_with_no_token_it_offers_a_game_whose_clock_fires_while_typing(tmp_path):
    with Session(tmp_path, terminal=True, LIVES="1", ANSWER_SECONDS="1") as game:
        game.expect("press Enter to play here")
        game.type("\n")
        game.expect("s >")
        game.type("3*(")
        assert "Time's up" in game.expect("Final score: 0")
        assert game.process.wait(20) == 0

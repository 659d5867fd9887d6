import json
import os
import re
import signal
import subprocess
import sys

import pytest

from bot import __version__
from tests.support.harness import Session, command, environment, send_signal
from tests.support.playing import hand_in, right, wrong


def test_solve_prints_only_solutions_and_imports_nothing_heavy(tmp_path):
    done = command(tmp_path, "solve", "3", "8", "Q", "K", PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout == "8*3*(13-12) = 24\n12*(13-8-3) = 24\n(13+3)*12/8 = 24\n"
    assert not re.search(r"\| +(discord|asyncio|sqlite3|PIL)$", done.stderr, re.MULTILINE)
    assert list(tmp_path.iterdir()) == []


def test_no_solution_is_said_on_standard_error(tmp_path):
    done = command(tmp_path, "solve", "1111")
    assert done.returncode == 0
    assert done.stdout == ""
    assert "no solution" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="arguments are never bytes there")
def test_bytes_that_are_not_utf8_are_spelled_out_in_names_and_kept_in_paths(tmp_path):
    assert command(tmp_path, "play", "--name", b"Ren\xe9", typed="stop\n").returncode == 0
    assert command(tmp_path, "play", typed="stop\n", USER=b"Ren\xe8").returncode == 0
    lines = (tmp_path / "TopList.txt").read_text("utf-8").splitlines()
    assert [line.split("\t")[1] for line in lines] == [r"Ren\xe9", r"Ren\xe8"]
    assert r"caf\xe9" in command(tmp_path, "play", b"caf\xe9").stderr
    if sys.platform == "linux":  # macOS allows no such name
        assert command(tmp_path, "backup", b"caf\xe9.db").returncode == 0
        assert b"caf\xe9.db" in os.listdir(bytes(tmp_path))  # noqa: PTH208


def test_solve_for_scripts(tmp_path):
    printed = json.loads(command(tmp_path, "solve", "4,9", "--target", "36", "--json").stdout)
    assert printed == {"cards": [4, 9], "target": 36, "count": 1, "level": "easy", "solutions": ["9*4"]}


def test_solve_takes_a_hand_from_each_piped_line_and_names_a_bad_one(tmp_path):
    done = command(tmp_path, "solve", "--json", typed="\ufeff3 8 Q K\n\n3 8 Z\n= 36\n1111\n4 9 = 36")
    assert [json.loads(line)["count"] for line in done.stdout.splitlines()] == [3, 0, 1]
    assert [line[:7] for line in done.stderr.splitlines()] == ["Line 3:", "Line 4:"]
    assert done.returncode == 1
    done = command(tmp_path, "solve", "--target=36", typed="4 9\n6 6\n")
    assert (done.returncode, done.stdout) == (0, "9*4 = 36\n6*6 = 36\n")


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
        (["top", "daily"], 0, "only on Discord"),
        (["play", "banana"], 1, "classic"),
        (["backup", "copy.db"], 1, "no database"),
        (["restore", "copy.db"], 1, "no file copy.db"),
        (["forget", "--server", "0", "--yes"], 1, "not a server's id"),
        (["forget", "--server", "9" * 19], 1, "not a server's id"),
        (["forget", "--server", "24"], 1, "no database"),
        ([], 1, "DISCORD_TOKEN"),
    ],
)
def test_commands(tmp_path, arguments, code, told):
    done = command(tmp_path, *arguments)
    assert done.returncode == code
    assert told in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_the_system_language_is_followed_where_the_console_can_show_it(tmp_path):
    assert "游戏结束" in command(tmp_path, "play", typed="结束\n", LANG="zh_CN.UTF-8").stdout
    plain = command(tmp_path, "play", typed="skip\n", LANG="zh_CN.UTF-8", PYTHONIOENCODING="ascii").stdout
    assert "Game over" in plain
    assert "?" not in plain


def test_a_piped_game_outlives_a_kill_and_is_recorded(tmp_path):
    with Session(tmp_path, "play", LIVES="2") as game:
        game.type(right(hand_in(game.expect("2 lives · Score 0"))) + "\n")
        hand = hand_in(game.expect("2 lives · Score 1"))
    with Session(tmp_path, "play", LIVES="2") as game:
        assert hand_in(game.expect("2 lives · Score 1")) == hand
        game.type(wrong(hand) + "\n")
        assert "That makes" in game.expect("1 life")
        send_signal(game.process, signal.SIGTERM)
        ending = game.expect(str(tmp_path / "TopList.txt"))
        assert "New best" in ending
        assert str(tmp_path / "twentyfour.db") in ending
        assert game.process.wait(20) == 0
    assert (tmp_path / "TopList.txt").read_text().split("\t")[1:5] == ["ann", "1", "solo", "terminal"]
    top = command(tmp_path, "top").stdout
    assert "#1 1 · ann" in top
    assert "Discord" not in top


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")
def test_closing_the_terminal_records_the_game(tmp_path):
    window, far = os.openpty()
    # login_tty makes this the game's controlling terminal, so that closing it sends SIGHUP.
    login = "import os, runpy; os.login_tty(0); runpy.run_module('bot', run_name='__main__')"
    arguments = [sys.executable, "-c", login, "practice", "3", "8", "Q", "K"]
    with subprocess.Popen(arguments, cwd=tmp_path, env=environment(), stdin=far, stdout=far, stderr=far) as game:
        os.close(far)
        with os.fdopen(window, "r+b", buffering=0) as terminal:
            next(line for line in terminal if b"Q" in line)
            terminal.write(b"3*8*(K-Q)\n")
            next(line for line in terminal if b"Correct" in line)
        game.wait(20)
    assert (tmp_path / "TopList.txt").read_text().split("\t")[1:4] == ["ann", "1", "practice"]


def test_a_game_that_was_cut_short_is_recorded_when_another_kind_is_asked_for(tmp_path):
    with Session(tmp_path, "play") as game:
        game.expect("╰")
    assert hand_in(command(tmp_path, "practice", "3", "8", "Q", "K").stdout) == (3, 8, 12, 13)
    assert [line.split("\t")[3] for line in (tmp_path / "TopList.txt").read_text().splitlines()] == ["solo", "practice"]


def test_with_no_token_it_offers_a_game_whose_clock_fires_while_typing(tmp_path):
    with Session(tmp_path, terminal=True, LIVES="1", ANSWER_SECONDS="1") as game:
        game.expect("press Enter to play here")
        game.type("\n")
        game.expect("s >")
        game.type("3*(")
        assert "Time's up" in game.expect("Game over")
        assert game.process.wait(20) == 0


@pytest.mark.parametrize(
    ("language", "unheard_of"), [("en", "(?i)keypad|tap|button|daily|server"), ("zh", "键盘|按钮|每日|服务器")]
)
def test_the_terminal_speaks_of_nothing_that_only_discord_has(tmp_path, language, unheard_of):
    game = command(tmp_path, "play", "--language", language, typed="hello\nhint\nhelp\nskip\nskip\nskip\n")
    figures = command(tmp_path, "stats", "--language", language)
    assert "ann" in figures.stdout
    assert re.findall(unheard_of, (game.stdout + figures.stdout).replace(str(tmp_path), "")) == []


def test_a_plea_for_help_lists_the_moves(tmp_path):
    assert command(tmp_path, "play", typed="?\ni give up\nstop\n").stdout.count("hint, undo, skip, stop") == 3


def test_a_step_shows_the_numbers_that_are_left_without_markup(tmp_path):
    told = command(tmp_path, "practice", "2", "3", "5", "9", typed="9-5=4\nstop\n").stdout
    assert "Left to use: 2, 3, 4" in told
    assert "`" not in told


def test_a_hint_starts_from_the_steps_typed_and_undo_takes_one_back(tmp_path):
    told = command(tmp_path, "practice", "K", "Q", "8", "3", typed="13+12=25\nhint\nundo\n13-12=1\nhint\nstop\n").stdout
    assert "3, 8, 25 cannot make 24. Undo 13 + 12." in told
    assert "Left to use: 3, 8, 12, 13" in told
    assert "From 1, 3, 8, make 3 × 8." in told

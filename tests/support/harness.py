"""The real program in a process of its own."""

import asyncio
import os
import queue
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support.loopback.fake_discord import TOKEN

ROOT = Path(__file__).parents[2]


def environment(**settings):
    """Nothing of the caller's own settings, so no real token can be picked up."""
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TEMP") if name in os.environ}
    utf8 = {"LANG": "C.UTF-8", "PYTHONIOENCODING": "utf-8"}  # Windows would write to a pipe in its code page
    return kept | utf8 | {"PYTHONPATH": str(ROOT), "USER": "ann", "TERM": "xterm"} | settings


def send_signal(process, signal):
    if os.name == "nt":
        pytest.skip("Windows has no signal that asks another process to stop")
    process.send_signal(signal)


def command(folder, *arguments, typed="", **settings):
    """Run `twentyfour` with no token."""
    return subprocess.run(
        [sys.executable, "-m", "bot", *arguments],
        cwd=folder, env=environment(**settings), input=typed, capture_output=True, encoding="utf-8", timeout=60,
    )  # fmt: skip


async def until(condition, seconds=20):
    for _ in range(seconds * 50):
        if condition():
            return
        await asyncio.sleep(0.02)
    raise TimeoutError(f"still not true after {seconds} s")


class Session:
    """The program at the far end of a pipe, or of a terminal."""

    def __init__(self, folder, *arguments, terminal=False, discord=None, **settings):
        program = ["tests.support.loopback.launch", str(discord.port), "bot"] if discord else ["bot"]
        if terminal:
            if os.name == "nt":
                pytest.skip("Windows has no pseudo-terminals")
            self._out, far = os.openpty()
            self._in, ends = self._out, (far, far)
        else:
            (far_in, self._in), (self._out, far_out) = os.pipe(), os.pipe()
            ends = far_in, far_out
        self.process = subprocess.Popen(
            [sys.executable, "-m", *program, *arguments], cwd=folder, env=environment(**settings),
            stdin=ends[0], stdout=ends[1], stderr=ends[1], start_new_session=True,
        )  # fmt: skip
        for end in set(ends):
            os.close(end)
        self._printed = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)  # Windows cannot select on a pipe
        self._reader.start()

    def _read(self):
        with suppress(OSError):  # how a terminal ends
            while more := os.read(self._out, 65536):
                self._printed.put(more)
        self._printed.put(b"")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join(20)
        for end in {self._in, self._out}:
            os.close(end)

    def type(self, text):
        os.write(self._in, text.encode())

    def expect(self, wanted):
        seen = b""
        while wanted.encode() not in seen:
            more = b""
            with suppress(queue.Empty):
                more = self._printed.get(timeout=60)
            assert more, seen
            seen += more
        return seen.decode(errors="replace")


class Bot:
    def __init__(self, discord, folder, module="bot", **settings):
        self.discord, self.folder, self.module = discord, folder, module
        self.settings = {"DISCORD_TOKEN": TOKEN, "PICTURES": "off"} | settings
        self.process = None
        self._log = folder / f"{id(self)}.log"

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self.process and self.process.returncode is None:
            await self.kill()

    async def start(self, *, wait=True, **settings):
        self.discord.identified.clear()
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", "tests.support.loopback.launch", str(self.discord.port), self.module,
                cwd=self.folder, env=environment(**self.settings | settings),
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )  # fmt: skip
        if wait:
            await asyncio.wait_for(self.discord.identified.wait(), 60)

    async def kill(self):
        self.process.kill()
        await self.process.wait()

    async def exit_code(self, signal=None):
        if signal:
            send_signal(self.process, signal)
        return await asyncio.wait_for(self.process.wait(), 20)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "twentyfour.db")) as connection:
            return connection.execute(sql).fetchall()

    def toplist(self):
        """The player and score of each line."""
        lines = (self.folder / "TopList.txt").read_text("utf-8").splitlines()
        return [(fields[1], int(fields[2])) for fields in (line.split("\t") for line in lines) if len(fields) == 7]

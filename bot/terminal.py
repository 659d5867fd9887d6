"""The same matches at a keyboard."""

import asyncio
import sys
import threading
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import chain, count
from math import ceil
from random import SystemRandom

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

from bot.config import Config
from bot.console import printable
from bot.display import boards, narration
from bot.host import Host, News, Table
from bot.storage import open_store
from bot.storage.database import claim
from bot.storage.matches import TERMINAL, Place
from bot.words import Voice, keyword
from game.cards import Card, label
from game.play.events import Action, Dealt, Ended, Player, Rejected, Verb
from game.play.rules import Mode, with_options


def _player(name: str) -> Player:
    return Player(-1 - zlib.crc32(name.encode(errors="replace")), name)  # below zero, so never a Discord id


async def play(config: Config, say: Voice, name: str, mode: Mode, options: list[str]) -> None:
    """One game, or the rest of one that a crash cut short. Leaving it in any way records the score."""
    async with open_store(config) as store:
        # Each terminal takes the first free channel, so it never takes up a game that another is playing.
        channel, lock = next((n, lock) for n in count() if (lock := claim(config.database, f"terminal-{n}")))
        player, screen = _player(name), _Screen(say)
        rules = with_options(store.servers[TERMINAL].rules(mode), options)
        host = Host(store, screen, time.time, SystemRandom())
        try:
            await host.load(terminal=True)
            if table := host.find(channel, player.id):
                await host.resume([table])
            if table is None or table.match.over:
                table = await host.open(rules, Place(TERMINAL, channel, "terminal", say.language), player)
            screen.typing = asyncio.create_task(_take_turns(host, table, screen, config.prefix))
            with suppress(asyncio.CancelledError):
                await screen.typing
            if not table.match.over:
                await host.act(table, Action(Verb.STOP, player))
        finally:
            await host.close()
            lock.release()


async def top(config: Config, say: Voice, name: str, mode: Mode, period: str) -> None:
    standings = []
    if config.database.exists():
        async with open_store(config) as store:
            standings = await store.boards.top(TERMINAL, mode, period, time.time(), _player(name).id)
    print(boards.top(say, mode, period, standings))


class _Screen:
    """The host's stage."""

    def __init__(self, say: Voice) -> None:
        self.say = say
        self._greeting = say("terminal.welcome")
        self.session: PromptSession[str] | None = None
        self.typing: asyncio.Task[None] | None = None

    async def announce(self, news: News) -> None:
        say, match, last = self.say, news.match, news.events[-1]
        if isinstance(last, Rejected) and last.quiet:
            return
        lines, self._greeting = [self._greeting, narration.tell(say, news)], ""
        if isinstance(last, Dealt):
            if self.session:  # what was half typed belongs to the hand before
                self.session.default_buffer.reset()
            hand = [_drawn(match.hand.cards), narration.cards(match), narration.status(say, match)]
            lines += ["\n" + "\n".join(hand), *narration.notes(say, match)]
        print(printable("\n".join(filter(None, lines))), flush=True)
        if isinstance(last, Ended) and self.typing:
            self.typing.cancel()

    async def caught_up(self, table: Table) -> bool:
        return True


def _drawn(cards: tuple[Card, ...]) -> str:
    rows = ("╭───────╮", "│ {0:<2}    │", "│   {1}   │", "│    {0:>2} │", "╰───────╯")
    return "\n".join(" ".join(row.format(label(card.rank), card.suit) for card in cards) for row in rows)


async def _take_turns(host: Host, table: Table, screen: _Screen, prefix: str) -> None:
    player = table.match.owner
    async for line in _typed(table, screen) if sys.stdin.isatty() and sys.stdout.isatty() else _piped():
        word = keyword(line.strip().removeprefix(prefix).lstrip("!/！"))[0]
        if word in (Verb.HINT, Verb.SKIP, Verb.STOP):
            await host.act(table, Action(Verb(word), player))
        elif word == "help":
            print(screen.say("terminal.welcome"))
        elif word:
            await host.act(table, Action(Verb.ANSWER, player, text=line))
        if table.match.over:
            return


async def _typed(table: Table, screen: _Screen) -> AsyncIterator[str]:
    def prompt() -> str:
        if table.deadline is None or not table.match.rules.clock:
            return "> "
        return printable(
            screen.say("terminal.clock", seconds=f"{max(ceil(table.deadline - time.time()), 0):>2}") + " > "
        )

    session = screen.session = PromptSession[str](prompt, refresh_interval=0.25)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            with patch_stdout():
                line = await session.prompt_async(handle_sigint=False)
            yield line


async def _piped() -> AsyncIterator[str]:
    lines: asyncio.Queue[bytes | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def read() -> None:
        # Unbuffered, because a thread that is blocked inside sys.stdin would abort the interpreter's exit.
        with suppress(RuntimeError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
            for line in chain(pipe, [None]):
                loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line.decode(sys.stdin.encoding, "replace")

"""Playing in the terminal, through the same engine and rules as on Discord."""

import asyncio
import signal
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

from bot.cli.console import is_terminal, printable
from bot.config import Config
from bot.display import boards, endings, hands, narration, progress
from bot.engine.active_game import ActiveGame, GameUpdate
from bot.engine.engine import Engine
from bot.engine.registry import GameRegistry
from bot.place import TERMINAL, Place
from bot.storage import Store, open_store
from bot.storage.database import StorageError, claim
from bot.storage.hands import read_timings
from bot.words import Translator, keywords
from bot.words.moves import bare_move, plea_in
from game.cards import Card, label
from game.play import pace
from game.play.events import Action, Phase, Rejected, Verb
from game.play.options import with_chosen_hand, with_options
from game.play.rules import Clock, Mode, Rules
from game.play.state import Player
from game.refusal import RefusalError


def _player(name: str) -> Player:
    return Player(-1 - zlib.crc32(name.encode(errors="replace")), name)  # below zero, so never a Discord id


async def play(config: Config, tr: Translator, name: str, mode: Mode, options: list[str]) -> None:
    async with open_store(config) as store:
        read = with_chosen_hand if mode is Mode.PRACTICE else with_options
        await _play(store, config, tr, _player(name), read(store.servers[TERMINAL].rules(mode), options))


async def review(config: Config, tr: Translator, name: str) -> None:
    async with open_store(config) as store:
        series = await store.hands.to_review(_player(name).id, time.time())
        if not series:
            raise RefusalError("nothing_to_review")
        await _play(store, config, tr, _player(name), store.servers[TERMINAL].rules(Mode.PRACTICE).over(series))


async def _play(store: Store, config: Config, tr: Translator, player: Player, rules: Rules) -> None:
    """Play a game. Ctrl-C, the end of input and closing the terminal record the score too.

    A game that a crash cut short goes on if it is the kind that is asked for, and otherwise is recorded as it stands.
    """
    # Each terminal takes the first free channel, so it never takes up a game that another is playing.
    channel, lock = next((n, lock) for n in count() if (lock := claim(config.database, f"terminal-{n}")))
    printer = _Printer(tr)
    engine = Engine(store, GameRegistry(), printer, time.time, SystemRandom())
    try:
        await engine.load(terminal=True)
        game = engine.registry.find(channel, player.id)
        if game and _asked_for(game.match.rules) == _asked_for(rules):
            await engine.timekeeper.resume([game])
        elif game:
            await engine.abandon([game])
        if game is None or game.match.over:
            game = await engine.open(rules, Place(TERMINAL, channel, "terminal", tr.language), player)
        printer.typing = asyncio.create_task(_take_turns(engine, game, printer, config.prefix))
        if sys.platform != "win32":
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, printer.typing.cancel)
        with suppress(asyncio.CancelledError, OSError):  # a closed terminal may fail a read before its signal comes
            await printer.typing
        if not game.match.over:
            await engine.act(game, Action(Verb.STOP, player, time.time()))
        print(tr("terminal.results_kept", database=config.database.resolve(), toplist=config.toplist.resolve()))
    finally:
        await engine.close()
        lock.release()


def _asked_for(rules: Rules) -> tuple[object, ...]:
    """What the command line chose. A review is one kind of game, whichever hands are on its list by now."""
    return rules.mode, rules.options, rules.is_review or rules.series


async def top(config: Config, tr: Translator, name: str, mode: Mode, period: str) -> None:
    if mode is not Mode.SOLO:
        print(tr("terminal.only_solo"))
        return
    if not config.database.exists():
        print(boards.top(tr, mode, period, []))
        return
    async with open_store(config) as store:
        asker = _player(name).id
        standings = await store.boards.top(TERMINAL, mode, period, time.time(), asker)
        print(boards.top(tr, mode, period, standings, asker=asker))
        await _mention_discord_results(store, config, tr)


async def stats(config: Config, tr: Translator, name: str) -> None:
    if not config.database.exists():
        print(tr("stats.none", name=tr.name(name)))
        return
    async with open_store(config) as store:
        player = _player(name).id
        figures = await store.boards.stats(TERMINAL, player)
        print(boards.stats(tr, name, figures))
        if figures:
            timings = pace.comparable(read_timings(config.database, player))
            lines = [progress.pace(tr, pace.progress(timings), len(timings))]
            lines.append(progress.techniques(tr, pace.strengths(timings[-pace.RECENT_HANDS :])))
            lines += progress.reviews(tr, await store.hands.due(player, time.time(), with_private=True), time.time())
            print(printable("\n".join(filter(None, lines))))
        await _mention_discord_results(store, config, tr)


async def _mention_discord_results(store: Store, config: Config, tr: Translator) -> None:
    """Say that there are results from Discord too, since the terminal's figures leave them out."""
    if await store.matches.has_discord_results():
        print(tr("terminal.only_terminal", toplist=config.toplist.resolve()))


class _Printer:
    """The terminal's `Presenter`: it prints each update."""

    def __init__(self, tr: Translator) -> None:
        self.tr = tr
        self._greeting = tr("terminal.welcome")
        self.session: PromptSession[str] | None = None
        self.typing: asyncio.Task[None] | None = None

    async def announce(self, update: GameUpdate) -> float | None:
        tr, match, event, phase = self.tr, update.match, update.outcome.event, update.outcome.phase
        if isinstance(event, Rejected) and event.quiet:
            return None
        lines, self._greeting = [self._greeting, narration.tell(tr, update)], ""
        if phase in (Phase.NEW_HAND, Phase.SHOWN_AGAIN):
            if self.session:  # clear a half-typed answer, which was meant for the last hand
                self.session.default_buffer.reset()
            lines += ["\n" + _drawn(match.hand.cards), hands.cards(match.hand)]
            lines += [hands.goal(tr, match, hands.grade(tr, match)), *hands.standing(tr, match)]
            for notes in (hands.faces_note, hands.lives_note, hands.notes, hands.own_working):
                lines += notes(tr, match)
        if endings.offers_practice(update):
            lines.append(tr("end.run_practice"))
        if update.summary.due.now:
            lines.append(tr("end.review"))
        print(printable("\n".join(filter(None, lines))), flush=True)
        if phase is Phase.OVER and self.typing:
            self.typing.cancel()
        return time.time()

    def warn(self, game: ActiveGame, seconds: int) -> None:
        """Do nothing, since the prompt already counts down."""

    async def catch_up(self, game: ActiveGame) -> bool:
        return True


def _drawn(cards: tuple[Card, ...]) -> str:
    rows = ("╭───────╮", "│ {0:<2}    │", "│   {1}   │", "│    {0:>2} │", "╰───────╯")
    return "\n".join(" ".join(row.format(label(card.rank), card.suit) for card in cards) for row in rows)


async def _take_turns(engine: Engine, game: ActiveGame, printer: _Printer, prefix: str) -> None:
    player = game.match.owner
    async for line in _typed(game, printer) if is_terminal(sys.stdin) and is_terminal(sys.stdout) else _piped():
        typed = line.strip().removeprefix(prefix).lstrip("!/！")
        words = keywords(typed)
        try:
            if words in (["techniques"], ["help", "techniques"]):
                print(printer.tr("help.techniques"))
            elif not bare_move(typed) and plea_in(typed, game.match.hand, player.id):
                print(printer.tr("terminal.welcome"))
            elif words:
                await engine.act(game, Action(bare_move(typed) or Verb.ANSWER, player, time.time(), text=line))
        except StorageError:
            raise
        except RefusalError as error:
            print(printer.tr.refusal(error))
        if game.match.over:
            return


async def _typed(game: ActiveGame, printer: _Printer) -> AsyncIterator[str]:
    def prompt() -> str:
        if game.clock.deadline is None or game.match.rules.clock is not Clock.DEADLINE:
            return "> "
        return printable(
            printer.tr("terminal.clock", seconds=f"{max(ceil(game.clock.deadline - time.time()), 0):>2}") + " > "
        )

    session = printer.session = PromptSession[str](prompt, refresh_interval=0.25)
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

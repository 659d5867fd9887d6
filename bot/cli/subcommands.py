"""What each subcommand does. Each imports what it needs, so that `solve` starts at once."""

import argparse
import json
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress

import game
from bot.cli.console import explain, storable
from bot.display import solutions
from bot.words import Translator, keywords
from game.cards import Card, ranks, read_puzzle
from game.refusal import MistypedError, RefusalError
from game.solving.difficulty import level


def _words(options: argparse.Namespace) -> str:
    return " ".join(options.words) + ("" if options.target is None else f" = {options.target}")


def solve(say: Translator, options: argparse.Namespace) -> None:
    try:
        numbers, target = read_puzzle(_words(options))
    except RefusalError as error:
        error.add_note(say("terminal.example"))
        raise
    dealt: tuple[Card, ...] = ()
    if not numbers:
        from random import Random

        from game.play.dealer import Deck, deal

        dealt, _ = deal(Deck(target=target), 0, None, Random())
        numbers = ranks(dealt)
    found = game.solve(numbers, target)
    if options.json:
        grade = level(game.difficulty(numbers, target)) if found else None
        texts = [str(solution) for solution in found]
        print(json.dumps({"cards": numbers, "target": target, "count": len(found), "level": grade, "solutions": texts}))
    elif not found:
        print(solutions.heading(say, numbers, target, 0), file=sys.stderr)
    else:
        if dealt or sys.stdout.isatty():  # a person is reading. Standard output holds only solutions, for scripts
            print(solutions.heading(say, numbers, target, len(found), dealt), file=sys.stderr)
        print(solutions.listing(found, target))


def play(say: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.cli import terminal
    from game.play.rules import Mode

    mode = Mode.PRACTICE if options.command == "practice" else Mode.SOLO
    try:
        _until_stopped(terminal.play(config.load(), say, options.name or _user(), mode, keywords(_words(options))))
    except MistypedError as error:
        error.add_note(say("terminal.play_usage"))
        raise


def top(say: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.cli import terminal
    from bot.storage.boards import read_board

    try:
        mode, period = read_board(keywords(" ".join(options.words)))
    except RefusalError as error:
        error.add_note(say("terminal.top_usage"))
        raise
    _until_stopped(terminal.top(config.load(), say, options.name or _user(), mode, period))


def review_or_stats(say: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.cli import terminal

    run = terminal.review if options.command == "review" else terminal.stats
    _until_stopped(run(config.load(), say, options.name or _user()))


def demo(say: Translator, _: argparse.Namespace) -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, ("simcord", "linkify_it", "markdown_it", "regex"))):
        raise RefusalError("no_demo", python=sys.executable)
    from bot.chat.demo import run_demo

    _until_stopped(run_demo(say))


def backup(say: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.storage.database import back_up

    back_up(config.load().database, options.file)
    print(say("terminal.backed_up", path=options.file))


def restore(say: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.storage import backups

    settings = config.load()
    replaced = backups.restore(settings.database, settings.toplist, options.file)
    print(say("terminal.restored", path=options.file))
    if replaced:
        print(say("terminal.kept_aside", path=replaced))


def run_bot(say: Translator, options: argparse.Namespace) -> None:
    """Run the bot. At a terminal, ask for a token until Discord accepts one."""
    from bot import config
    from bot.cli import token_prompt

    settings = config.load()
    if not settings.token:
        if not token_prompt.can_ask():
            raise RefusalError("no_token")
        print(say("terminal.no_token"))
    stored = settings.token
    while token := stored or token_prompt.ask(say):
        if not stored and token.lower() == "demo":
            demo(say, options)
            return
        try:
            _connect(say, token, save=not stored)
            return
        except config.TokenError as error:
            if stored:
                error.add_note(token_prompt.source(say))
            if not token_prompt.can_ask():
                raise
            explain(say, error)
        stored = ""
    play(say, argparse.Namespace(command="play", words=[], target=None, name=None))


def _connect(say: Translator, token: str, *, save: bool) -> None:
    """Run the bot with this token, and with `save` write it to .env once Discord has accepted it."""
    import logging
    from dataclasses import replace

    from bot import config
    from bot.chat.run import serve
    from bot.cli import token_prompt

    def accepted() -> None:
        if save:
            token_prompt.save(say, token)

    token_prompt.check_shape(token)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    _until_stopped(serve(replace(config.load(), token=token), accepted))


def _user() -> str:
    from getpass import getuser

    try:
        return storable(getuser())
    except (KeyError, OSError):  # an account with no name
        return "player"


def _until_stopped(work: Coroutine[None, None, None]) -> None:
    """Run a coroutine to its end. Ctrl-C and SIGTERM cancel it, which lets it close what it has open."""
    import asyncio

    async def run() -> None:
        task = asyncio.ensure_future(work)
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # on Windows, asyncio.run itself cancels on Ctrl-C
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run())

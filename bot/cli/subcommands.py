"""What each subcommand does. Each imports what it needs, so that `solve` starts at once."""

import argparse
import json
import re
import signal
import sys
import time
from collections.abc import Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import game
from bot.cli.console import explain, is_terminal, storable
from bot.display import solutions
from bot.text import one_line
from bot.words import Translator, keywords, normal
from game.cards import Card, ranks, read_puzzle
from game.refusal import MistypedError, RefusalError
from game.solving.difficulty import level

_LARGEST_SNOWFLAKE = 2**63 - 1


def _with_target(text: str, options: argparse.Namespace) -> str:
    return text if options.target is None else f"{text} = {options.target}"


def solve(tr: Translator, options: argparse.Namespace) -> int:
    """Solve the hand that is given, or each line that is piped in, or else a random hand."""
    is_piped = not options.words and sys.stdin and not is_terminal(sys.stdin)
    outcomes = {
        _solve_line(tr, options, number, line)
        for number, line in enumerate(map(one_line, sys.stdin if is_piped else ()), 1)
        if line
    }
    if outcomes:
        return 0 if all(outcomes) else 1
    try:
        numbers, target = read_puzzle(_with_target(" ".join(options.words), options))
    except RefusalError as error:
        error.add_note(tr("terminal.example"))
        raise
    dealt: tuple[Card, ...] = ()
    if not numbers:
        from random import Random

        from game.play.dealer import Deck, deal

        dealt, _ = deal(Deck(target=target), 0, None, Random())
    _print_solutions(tr, options, numbers or ranks(dealt), target, dealt)
    return 0


def _solve_line(tr: Translator, options: argparse.Namespace, number: int, line: str) -> bool:
    """Solve one piped line, or say what is wrong with it. Return whether it was a hand."""
    try:
        _print_solutions(tr, options, *read_puzzle(_with_target(line, options)))
    except RefusalError as error:
        print(tr("terminal.bad_line", line=number, reason=tr.refusal(error)), file=sys.stderr)
        return False
    sys.stdout.flush()  # the other program may wait for this answer before it sends the next hand
    return True


def _print_solutions(
    tr: Translator, options: argparse.Namespace, numbers: tuple[int, ...], target: int, dealt: tuple[Card, ...] = ()
) -> None:
    found = game.solve(numbers, target)
    if options.json:
        grade = level(game.difficulty(numbers, target)) if found else None
        texts = [str(solution) for solution in found]
        print(json.dumps({"cards": numbers, "target": target, "count": len(found), "level": grade, "solutions": texts}))
    elif not found:
        print(solutions.heading(tr, numbers, target, 0), file=sys.stderr)
    else:
        if dealt or sys.stdout.isatty():  # a person is reading. Standard output holds only solutions, for scripts
            print(solutions.heading(tr, numbers, target, len(found), dealt), file=sys.stderr)
        print(solutions.listing(found, target))


def play(tr: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.cli import terminal
    from game.play.rules import Mode

    mode = Mode.PRACTICE if options.command == "practice" else Mode.SOLO
    words = keywords(_with_target(" ".join(options.words), options))
    try:
        _until_stopped(terminal.play(config.load(), tr, options.name or _user(), mode, words))
    except MistypedError as error:
        error.add_note(tr("terminal.play_usage"))
        raise


def top(tr: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.cli import terminal
    from bot.storage.boards import read_board
    from game.play.rules import Mode

    try:
        mode, period = read_board(keywords(" ".join(options.words)))
    except RefusalError as error:
        error.add_note(tr("terminal.top_usage"))
        raise
    _until_stopped(terminal.top(config.load(), tr, options.name or _user(), mode or Mode.SOLO, period or "all"))


def review_or_stats(tr: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.cli import terminal

    run = terminal.review if options.command == "review" else terminal.stats
    _until_stopped(run(config.load(), tr, options.name or _user()))


def demo(tr: Translator, _: argparse.Namespace) -> None:
    from importlib import import_module
    from importlib.util import find_spec

    try:
        import_module("PIL.Image")  # simcord's page needs Pillow, even with no pictures
    except ImportError as error:
        raise RefusalError("no_pillow", reason=error, python=sys.executable) from None
    if not all(map(find_spec, ("simcord", "linkify_it", "markdown_it", "regex"))):
        raise RefusalError("no_demo", python=sys.executable)
    from bot.demo import run_demo

    _until_stopped(run_demo(tr))


def status(tr: Translator, _: argparse.Namespace) -> int:
    """Print what the bot is doing. The exit status is 0 only if it is running and connected."""
    from bot import config
    from bot.storage.backups import day_written
    from bot.storage.status import read_status

    database = config.load().database
    found = read_status(database, time.time())
    if not found.is_running:
        print(tr("terminal.not_running", path=database.resolve()))
    elif found.guilds is None:
        print(tr("terminal.not_connected"))
    else:
        print(tr("terminal.connected", servers=found.guilds))
    if found.version:
        print(tr("terminal.version", version=found.version))
    print(tr("terminal.open_games", games=found.open_games))
    if latest := found.latest:
        shown = latest._replace(name=tr.name(latest.name), place=tr.name(latest.place))
        print(tr("terminal.latest_result", **shown._asdict()))
    else:
        print(tr("terminal.no_latest_result"))
    if copy := found.latest_copy:
        print(tr("terminal.latest_copy", date=str(day_written(copy)), path=copy))
    else:
        print(tr("terminal.no_latest_copy"))
    return 1 if found.guilds is None else 0


def forget(tr: Translator, options: argparse.Namespace) -> None:
    import asyncio

    from bot import config
    from bot.storage import erasing
    from bot.storage.database import upgrade

    if not (re.fullmatch("[0-9]{1,19}", options.server) and 0 < int(options.server) <= _LARGEST_SNOWFLAKE):
        raise RefusalError("bad_server", text=options.server)
    settings, guild_id = config.load(), int(options.server)
    with erasing.bot_stopped(settings.database):
        results, place = erasing.holdings(settings.database, guild_id)
    if not options.yes:  # no lock is held meanwhile, so that a question left unanswered cannot keep the bot out
        if place:
            print(tr("terminal.server_results", server=guild_id, results=results, place=tr.name(place)))
        else:
            print(tr("terminal.server_has_no_results", server=guild_id))
        if not _agrees(tr("terminal.ask_forget", server=guild_id)):
            raise RefusalError("not_erased")
    upgrade(settings.database)
    with erasing.bot_stopped(settings.database):
        asyncio.run(erasing.erase_guild(settings, guild_id))
    print(tr("terminal.erased", server=guild_id, database=settings.database, toplist=settings.toplist))


def _agrees(question: str) -> bool:
    try:
        return normal(input(question)).strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


def backup(tr: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.storage import backups

    if options.file.endswith(("/", "\\")) and not Path(options.file).is_dir():  # as when its disk is not plugged in
        raise RefusalError("no_folder", path=options.file)
    copy = backups.back_up_to(config.load().database, Path(options.file), datetime.now(UTC).date())
    print(tr("terminal.backed_up", path=copy))


def restore(tr: Translator, options: argparse.Namespace) -> None:
    from bot import config
    from bot.storage import backups

    settings = config.load()
    replaced = backups.restore(settings, options.file)
    print(tr("terminal.restored", path=options.file))
    if replaced:
        print(tr("terminal.kept_aside", path=replaced))


def run_bot(tr: Translator, options: argparse.Namespace) -> None:
    """Run the bot. At a terminal, ask for a token until Discord accepts one."""
    from bot import config
    from bot.cli import token_prompt

    settings = config.load()
    if not settings.token:
        if not is_terminal(sys.stdin):
            refusal = RefusalError("no_token")
            for hint in token_prompt.misplaced(tr):
                refusal.add_note(hint)
            raise refusal
        print(tr("terminal.no_token"), *token_prompt.misplaced(tr), sep="\n")
    stored = settings.token
    while token := stored or token_prompt.ask(tr):
        if not stored and token.lower() == "demo":
            demo(tr, options)
            return
        try:
            _connect(tr, token, save=not stored)
            return
        except config.TokenError as error:
            if stored:
                error.add_note(token_prompt.source(tr))
            if not is_terminal(sys.stdin):
                raise
            explain(tr, error)
        stored = ""
    play(tr, argparse.Namespace(command="play", words=[], target=None, name=None))


def _connect(tr: Translator, token: str, *, save: bool) -> None:
    """Run the bot with this token, and with `save` write it to .env once Discord has accepted it."""
    import logging
    from dataclasses import replace

    from bot import config
    from bot.cli import token_prompt
    from bot.run import serve

    def accepted() -> None:
        if save:
            token_prompt.save(tr, token)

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

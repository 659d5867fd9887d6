"""The `twentyfour` command. Each subcommand imports what it needs, so that `solve` starts at once."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from pathlib import Path

from bot import __version__
from bot.console import mended, survive_any_encoding, system_language
from bot.display import solutions
from bot.words import LANGUAGES, Voice, keywords, language_for
from game import difficulty, solve
from game.cards import Card, ranks, read_puzzle
from game.refusal import MistypedError, RefusalError
from game.solving.difficulty import level


def main(arguments: Sequence[str] | None = None) -> int:
    survive_any_encoding()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say = Voice(system_language())
    try:
        early = argparse.ArgumentParser(prog="twentyfour", add_help=False, allow_abbrev=False)
        early.add_argument("--language")
        chosen, rest = early.parse_known_args(arguments)
        if chosen.language:
            if not (language := language_for(chosen.language)):
                raise RefusalError("language", text=chosen.language, choices=", ".join(LANGUAGES))
            say = Voice(language)
        options = _parser(say).parse_args(rest)
        _mend(options)
        options.run(say, options)
        sys.stdout.flush()
    except RefusalError as error:
        _explain(say, error)
        return 1
    except BrokenPipeError:  # as in `twentyfour solve … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (KeyboardInterrupt, EOFError):  # Ctrl-C, or Ctrl-D at a question
        pass
    return 0


def _explain(say: Voice, error: RefusalError) -> None:
    print(say.refusal(error), *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)


def _parser(say: Voice) -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("-h", "--help", action="help", help=say("cli.help"))
    common.add_argument("--language", help=say("cli.language", choices=", ".join(LANGUAGES)))
    parser = argparse.ArgumentParser(
        "twentyfour", description=say("cli.about"), epilog=say("cli.settings"), parents=[common], add_help=False
    )
    parser.add_argument("--version", action="version", version=f"twentyfour {__version__}", help=say("cli.version"))
    parser.set_defaults(run=_serve)
    commands = parser.add_subparsers()

    def command(name: str, about: str, run: object) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=say(about), description=say(about), parents=[common], add_help=False)
        added.set_defaults(run=run, command=name)
        return added

    for name in ("play", "practice"):
        play = command(name, f"command.{name}", _play)
        play.add_argument("words", nargs="*", metavar="OPTION", help=say("cli.options"))
        play.add_argument("--target", help=say("option.target"))
        play.add_argument("--name", help=say("cli.name"))
    solver = command("solve", "command.solve", _solve)
    solver.add_argument("words", nargs="*", metavar="CARD", help=say("cli.cards"))
    solver.add_argument("--target", help=say("option.target"))
    solver.add_argument("--json", action="store_true", help=say("cli.json"))
    top = command("top", "command.top", _top)
    top.add_argument("words", nargs="*", metavar="PERIOD", help=say("cli.period"))
    top.add_argument("--name", help=say("cli.name"))
    for name in ("review", "stats"):
        command(name, f"command.{name}", _own).add_argument("--name", help=say("cli.name"))
    command("backup", "cli.backup", _backup).add_argument("file", type=Path, metavar="FILE", help=say("cli.file"))
    command("restore", "cli.restore", _restore).add_argument("file", type=Path, metavar="FILE", help=say("cli.copy"))
    return parser


def _mend(options: argparse.Namespace) -> None:
    """Make every argument text that can be stored. A path keeps its bytes, or it would name another file."""
    for name, value in vars(options).items():
        if isinstance(value, str):
            setattr(options, name, mended(value))
        elif isinstance(value, list):
            setattr(options, name, [mended(word) for word in value])


def _words(options: argparse.Namespace) -> str:
    return " ".join(options.words) + ("" if options.target is None else f" = {options.target}")


def _solve(say: Voice, options: argparse.Namespace) -> None:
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
    found = solve(numbers, target)
    if options.json:
        grade = level(difficulty(numbers, target)) if found else None
        texts = [str(solution) for solution in found]
        print(json.dumps({"cards": numbers, "target": target, "count": len(found), "level": grade, "solutions": texts}))
    elif not found:
        print(solutions.heading(say, numbers, target, 0), file=sys.stderr)
    else:
        if dealt or sys.stdout.isatty():  # for a person; standard output holds only the solutions
            print(solutions.heading(say, numbers, target, len(found), dealt), file=sys.stderr)
        print(solutions.listing(found, target))


def _play(say: Voice, options: argparse.Namespace) -> None:
    from bot import config, terminal
    from game.play.rules import Mode

    mode = Mode.PRACTICE if options.command == "practice" else Mode.SOLO
    try:
        _until_stopped(terminal.play(config.load(), say, options.name or _user(), mode, keywords(_words(options))))
    except MistypedError as error:
        error.add_note(say("terminal.play_usage"))
        raise


def _top(say: Voice, options: argparse.Namespace) -> None:
    from bot import config, terminal
    from bot.storage.boards import read_board

    try:
        mode, period = read_board(keywords(" ".join(options.words)))
    except RefusalError as error:
        error.add_note(say("terminal.top_usage"))
        raise
    _until_stopped(terminal.top(config.load(), say, options.name or _user(), mode, period))


def _own(say: Voice, options: argparse.Namespace) -> None:
    from bot import config, terminal

    run = terminal.review if options.command == "review" else terminal.stats
    _until_stopped(run(config.load(), say, options.name or _user()))


def _backup(say: Voice, options: argparse.Namespace) -> None:
    from bot import config
    from bot.storage.database import back_up

    back_up(config.load().database, options.file)
    print(say("terminal.backed_up", path=options.file))


def _restore(say: Voice, options: argparse.Namespace) -> None:
    from bot import config
    from bot.storage.backups import restore

    settings = config.load()
    aside = restore(settings.database, settings.toplist, options.file)
    print(say("terminal.restored", path=options.file))
    if aside:
        print(say("terminal.kept_aside", path=aside))


def _serve(say: Voice, _: argparse.Namespace) -> None:
    """Run the bot. At a terminal, ask for a token until Discord accepts one."""
    from bot import config, token_prompt

    settings = config.load()
    if not settings.token:
        if not token_prompt.can_ask():
            raise RefusalError("no_token")
        print(say("terminal.no_token"))
    stored = settings.token
    while token := stored or token_prompt.ask(say):
        try:
            _run_bot(say, token, save=not stored)
            return
        except config.TokenError as error:
            if stored:
                error.add_note(token_prompt.source(say))
            if not token_prompt.can_ask():
                raise
            _explain(say, error)
        stored = ""
    _play(say, _parser(say).parse_args(["play"]))


def _run_bot(say: Voice, token: str, *, save: bool) -> None:
    import logging
    from dataclasses import replace

    from bot import config, token_prompt
    from bot.chat.run import serve

    def accepted() -> None:
        if save:
            token_prompt.save(say, token)

    token_prompt.check_shape(token)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    _until_stopped(serve(replace(config.load(), token=token), accepted))


def _user() -> str:
    from getpass import getuser

    try:
        return mended(getuser())
    except (KeyError, OSError):  # an account with no name
        return "player"


def _until_stopped(work: Coroutine[None, None, None]) -> None:
    """Run it to its end. Ctrl-C and SIGTERM cancel it, which lets it close what it has open."""
    import asyncio

    async def run() -> None:
        task = asyncio.ensure_future(work)
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # on Windows, asyncio.run itself cancels on Ctrl-C
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run())

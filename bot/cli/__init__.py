"""The `twentyfour` command: reading its arguments, and choosing the subcommand."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from bot import __version__
from bot.cli import subcommands
from bot.cli.console import explain, set_encoding_errors, storable, system_language
from bot.words import LANGUAGES, Translator, language_for
from game.refusal import RefusalError


def main(arguments: Sequence[str] | None = None) -> int:
    set_encoding_errors()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tr = Translator(system_language())
    exit_status = 0
    try:
        early = argparse.ArgumentParser(prog="twentyfour", add_help=False, allow_abbrev=False)
        early.add_argument("--language")
        chosen, rest = early.parse_known_args(arguments)
        if chosen.language:
            if not (language := language_for(chosen.language)):
                raise RefusalError("language", text=chosen.language, choices=", ".join(LANGUAGES))
            tr = Translator(language)
        options = _parser(tr).parse_args(rest)
        exit_status = options.run(tr, options) or 0
        sys.stdout.flush()
    except RefusalError as error:
        explain(tr, error)
        return 1
    except ModuleNotFoundError as error:  # as after a pull that added a dependency
        package = (error.name or "bot").partition(".")[0]
        if package in {"bot", "game", *sys.stdlib_module_names}:
            raise
        explain(tr, RefusalError("no_package", package=package, python=sys.executable))
        return 1
    except BrokenPipeError:  # as in `twentyfour solve … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:  # even asking whether a file exists fails, in a folder that this account may not enter
        if not error.filename:
            raise
        explain(tr, RefusalError("file", path=error.filename, reason=error.strerror))
        return 1
    except KeyboardInterrupt:  # Ctrl-C or SIGTERM. The bot and the games catch these, and stop in good order
        explain(tr, RefusalError("interrupted"))
        return 128 + signal.SIGINT
    return exit_status


def _parser(tr: Translator) -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("-h", "--help", action="help", help=tr("cli.help"))
    common.add_argument("--language", help=tr("cli.language", choices=", ".join(LANGUAGES)))
    parser = argparse.ArgumentParser(
        "twentyfour", description=tr("cli.about"), epilog=tr("cli.settings"), parents=[common], add_help=False
    )
    parser.add_argument("--version", action="version", version=f"twentyfour {__version__}", help=tr("cli.version"))
    parser.set_defaults(run=subcommands.run_bot)
    commands = parser.add_subparsers()

    def command(name: str, about: str, run: object) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=tr(about), description=tr(about), parents=[common], add_help=False)
        added.register("type", None, storable)  # for every argument with no type of its own
        added.set_defaults(run=run, command=name)
        return added

    for name in ("play", "practice"):
        play = command(name, f"command.{name}", subcommands.play)
        play.add_argument("words", nargs="*", metavar="OPTION", help=tr("cli.options"))
        play.add_argument("--target", help=tr("option.target"))
        play.add_argument("--name", help=tr("cli.name"))
    solver = command("solve", "command.solve", subcommands.solve)
    solver.add_argument("words", nargs="*", metavar="CARD", help=tr("cli.cards"))
    solver.add_argument("--target", help=tr("option.target"))
    solver.add_argument("--json", action="store_true", help=tr("cli.json"))
    top = command("top", "command.top", subcommands.top)
    top.add_argument("words", nargs="*", metavar="PERIOD", help=tr("cli.period"))
    top.add_argument("--name", help=tr("cli.name"))
    for name in ("review", "stats"):
        command(name, f"command.{name}", subcommands.review_or_stats).add_argument("--name", help=tr("cli.name"))
    command("demo", "cli.demo", subcommands.demo)
    command("status", "cli.status", subcommands.status)
    backup = command("backup", "cli.backup", subcommands.backup)
    backup.add_argument("file", type=str, metavar="PATH", help=tr("cli.file"))
    restore = command("restore", "cli.restore", subcommands.restore)
    restore.add_argument("file", type=Path, metavar="FILE", help=tr("cli.copy"))
    forget = command("forget", "cli.forget", subcommands.forget)
    forget.add_argument("--server", required=True, metavar="ID", help=tr("cli.server"))
    forget.add_argument("--yes", action="store_true", help=tr("cli.yes"))
    return parser

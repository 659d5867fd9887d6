"""The console that the program was started in: its encoding and its language."""

import codecs
import io
import locale
import os
import re
import sys
import unicodedata
from typing import TextIO

from bot.words import ENGLISH, Translator, language_for
from game.refusal import RefusalError

_LOOKALIKES = dict(zip("♠♥♦♣×÷−–·“”╭╮╰╯─│", 'SHDCx/---""++++-|', strict=True)) | {"…": "..."}


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    decoration = ("So", "Mn")  # emoji, and their variation selectors
    return "".join(_LOOKALIKES.get(c, "" if unicodedata.category(c) in decoration else "?") for c in missing), error.end


def set_encoding_errors() -> None:
    """Print a look-alike for any character that the console's encoding lacks, instead of raising."""
    codecs.register_error("lookalike", _lookalike)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "lookalike"), (sys.stderr, "lookalike")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a person is at the other end. Windows calls `nul` a terminal too, so there the console is asked."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def storable(text: str) -> str:
    """Spell out each undecodable byte in text from the system, so that SQLite takes it and names stay distinct."""
    return re.sub("[\ud800-\udfff]", lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", text)


def printable(text: str) -> str:
    """Return the text as standard output will show it."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "lookalike").decode(encoding)


def system_language() -> str:
    """Return the system's language if there is a catalogue for it and the console can show it, or else English."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    language = language_for(next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)) or ENGLISH
    name = Translator(language)("language.name")
    return language if printable(name) == name else ENGLISH


def explain(tr: Translator, error: RefusalError) -> None:
    """Print a refusal, and any notes that were added to it, to standard error."""
    print(tr.refusal(error), *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)

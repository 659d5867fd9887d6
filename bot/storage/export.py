"""A guild's results, hands and marks as files for a spreadsheet. The first two are streamed, as they may be huge."""

import csv
import io
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime, tzinfo
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bot.challenges.terms import Challenge
from bot.place import Place
from bot.storage.challenges import SELECT_CHALLENGES
from bot.storage.codec import UNREADABLE, decode
from bot.storage.database import connect, explained
from bot.text import cell
from game.play.state import Match

MOST_PARTS = 10  # of each table
_PART_BYTES = 8 * 2**20  # Discord takes 10 MiB

# Excel reads this form of time as a date, and would round an id that it took for a number.
# An open duel's results are left out, since a manager may be one of the two.
_RESULTS = """
    SELECT datetime(time) AS time_utc, name AS player, score, mode, place, options, ranked, season, misses,
           round(typical, 2) AS typical_seconds, fastest AS fastest_seconds, 'id' || player AS player_id,
           lives, seconds, highest, fractions, hints, 'game ' || match AS game
    FROM results WHERE board = :board AND ifnull(challenge, '') NOT IN (
        SELECT id FROM challenges WHERE board = :board AND NOT closed AND instr(terms, '"kind":"duel"')
    ) ORDER BY id
"""
# The hands of the daily puzzle in play are still secret, as are those of an open challenge.
# An answer gets its "= 24", or Excel would take 48/2/1 for a date.
_HANDS = """
    SELECT datetime(time, 'unixepoch') AS time_utc, name AS player, mode, number AS hand, cards, target, result,
           seconds, timed, hints, answer || ' = ' || target AS answer, 'id' || player AS player_id,
           'game ' || match AS game
    FROM hands WHERE board = :board AND ifnull(challenge, '') NOT IN (
        SELECT id FROM challenges WHERE board = :board AND (day >= :today OR (day IS NULL AND NOT closed))
    ) ORDER BY id
"""
# Counted from hands, so that an unfinished attempt has its mark so far. Oldest first, so that the latest name wins.
_SOLVED = """
    SELECT challenge, player, name, solved, unaided FROM (
        SELECT challenge, player, name, max(id) AS latest,
               sum(result = 'solved') AS solved, sum(result = 'solved' AND NOT hints) AS unaided
        FROM hands WHERE board = ? AND mode = 'challenge' GROUP BY challenge, player
    ) ORDER BY latest
"""


class Sheet(NamedTuple):
    """One table, in as many files as Discord needs."""

    files: list[Path]
    rows: int
    whole: bool


def export(database: Path, scope_id: int, today: str, folder: Path) -> tuple[Sheet, Sheet]:
    """Write the results and the hands into a folder. Slow for a large guild: use a thread."""
    with explained(database), closing(connect(database)) as connection:
        values = {"board": scope_id, "today": today}
        results = _write(_with_header(connection.execute(_RESULTS, values)), folder, "results")
        return results, _write(_with_header(connection.execute(_HANDS, values)), folder, "hands")


def export_marks(database: Path, scope_id: int, zone: tzinfo, folder: Path) -> Sheet | None:
    """Write a row for each person, and for each challenge the hands solved and then those solved with no hint.

    Duels are left out, as is whatever closed unplayed. Return None if nothing is left.
    """
    with explained(database), closing(connect(database)) as connection:
        challenges = {each.id: each for each in _challenges(connection, scope_id) if not each.is_duel}
        attempts = [*_open_attempts(connection, scope_id), *connection.execute(_SOLVED, (scope_id,))]
    names = {
        player.id: player.name for each in challenges.values() for player in each.invited if each.competes(player.id)
    }
    solved: dict[tuple[int, str], int] = {}
    unaided: dict[tuple[int, str], int] = {}
    for key, player, name, score, without_hints in attempts:
        if key in challenges and challenges[key].competes(player):
            names[player], solved[player, key], unaided[player, key] = name, score, without_hints
    played = {key for _, key in solved}
    columns = [each for each in challenges.values() if each.id in played or not each.closed]
    if not columns:
        return None
    titles = list(zip(_column_titles(columns, zone), columns, strict=True))
    header = ["player", "player_id"]
    header += [f"{title} (out of {len(each.series)})" for title, each in titles]
    header += [f"{title} (unaided, out of {len(each.series)})" for title, each in titles]
    rows = (
        [
            names[player],
            f"id{player}",
            *(marks.get((player, each.id), "") for marks in (solved, unaided) for each in columns),
        ]
        for player in sorted(names, key=lambda player: names[player].casefold())
    )
    return _write(chain([header], rows), folder, "marks")


def _open_attempts(connection: sqlite3.Connection, scope_id: int) -> Iterator[tuple[str | None, int, str, int, int]]:
    """Yield a row like those of _SOLVED, with no marks, for each open game. Its first hand may have no record yet."""
    for place, state in connection.execute("SELECT place, state FROM matches WHERE board = ?", (scope_id,)):
        with suppress(*UNREADABLE):
            owner = decode(Match, state).owner
            yield decode(Place, place).challenge, owner.id, owner.name, 0, 0


def _challenges(connection: sqlite3.Connection, scope_id: int) -> list[Challenge]:
    """Read a guild's set challenges, the oldest first."""
    challenges = []
    for key, terms in connection.execute(f"{SELECT_CHALLENGES} AND board = ? ORDER BY rowid", (scope_id,)):
        with suppress(*UNREADABLE):
            challenges.append(decode(Challenge, terms, id=key))
    return challenges


def _column_titles(challenges: Iterable[Challenge], zone: tzinfo) -> Iterator[str]:
    """Yield each challenge's title, numbered if an earlier column has its name, which gradebooks refuse in any case."""
    taken: set[tuple[str, int]] = set()
    numbers: Counter[tuple[str, int]] = Counter()  # the last that each title was given
    for challenge in challenges:
        plain = challenge.title or f"{datetime.fromtimestamp(challenge.began, zone):%Y-%m-%d %H:%M}"
        title, size = plain, len(challenge.series)
        namesakes = cell(plain).casefold(), size
        while (cell(title).casefold(), size) in taken:
            numbers[namesakes] += 1
            title = f"{plain} #{numbers[namesakes] + 1}"
        taken.add((cell(title).casefold(), size))
        yield title


def as_text(row: Iterable[object]) -> list[object]:
    """Escape a row's text, so that a spreadsheet takes none of it for a formula."""
    return [cell(value) if isinstance(value, str) else value for value in row]


def _with_header(cursor: sqlite3.Cursor) -> Iterator[Iterable[object]]:
    return chain([[column[0] for column in cursor.description]], cursor)


def _write(table: Iterator[Iterable[object]], folder: Path, name: str) -> Sheet:
    """Write a table as one CSV file or, if it is too large, as zipped parts that each repeat its first row."""
    header = as_text(next(table))
    files, rows, waiting = [], 0, list(islice(table, 1))
    for part in count(1):
        files.append(folder / (f"{name}.zip" if part == 1 else f"{name}-{part}.zip"))
        rows += _write_part(files[-1], header, chain(waiting, table))
        waiting = list(islice(table, 1))
        if not waiting or part == MOST_PARTS:
            break
    with ZipFile(files[0]) as archive:
        (member,) = archive.infolist()
        if len(files) == 1 and member.file_size <= _PART_BYTES:
            files = [Path(archive.extract(member, folder))]
    return Sheet(files, rows, whole=not waiting)


def _write_part(path: Path, header: list[object], rows: Iterable[Iterable[object]]) -> int:
    """Write rows until the file is full, and return their number."""
    written = 0
    with (
        path.open("wb") as file,
        ZipFile(file, "w", ZIP_DEFLATED) as archive,
        # Without the byte order mark, Excel garbles Chinese.
        io.TextIOWrapper(archive.open(f"{path.stem}.csv", "w"), "utf-8-sig", newline="") as text,
    ):
        writer = csv.writer(text)
        writer.writerow(header)
        for row in rows:
            writer.writerow(as_text(row))
            written += 1
            if written % 100 == 0 and file.tell() > _PART_BYTES:
                break
    return written

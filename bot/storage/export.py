"""A board's results and hands as files for a spreadsheet. They are streamed, so their size costs no memory."""

import csv
import io
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bot.storage.database import connect, explained
from bot.text import cell

MOST_PARTS = 10  # of each table
_PART_BYTES = 8 * 2**20  # Discord takes 10 MiB

# Excel reads this form of time as a date, and would round an id that it took for a number.
_RESULTS = """
    SELECT datetime(time) AS time_utc, name AS player, score, mode, place, options, ranked, season, misses,
           round(typical, 2) AS typical_seconds, fastest AS fastest_seconds, 'id' || player AS player_id,
           lives, seconds, highest, fractions, hints, 'game ' || match AS game
    FROM results WHERE board = :board ORDER BY id
"""
# The hands of an open challenge, and of the daily puzzle in play, are still secret.
# An answer gets its "= 24", or Excel would take 48/2/1 for a date.
_HANDS = """
    SELECT datetime(time, 'unixepoch') AS time_utc, name AS player, mode, number AS hand, cards, target, result,
           seconds, timed, hints, answer || ' = ' || target AS answer, 'id' || player AS player_id,
           'game ' || match AS game
    FROM hands WHERE board = :board AND ifnull(challenge, '') NOT IN (
        SELECT id FROM challenges WHERE board = :board AND (day >= :today OR (day IS NULL AND NOT closed))
    ) ORDER BY id
"""


class Sheet(NamedTuple):
    """One table, in as many files as Discord needs."""

    files: list[Path]
    rows: int
    whole: bool


def export(database: Path, board: int, today: str, folder: Path) -> tuple[Sheet, Sheet]:
    """The results and the hands, written into a folder. Slow for a large board: use a thread."""
    with explained(database), closing(connect(database)) as connection:
        values = {"board": board, "today": today}
        results = _write(connection.execute(_RESULTS, values), folder, "results")
        return results, _write(connection.execute(_HANDS, values), folder, "hands")


def as_text(row: Iterable[object]) -> list[object]:
    """A row in which a spreadsheet will take no text for a formula."""
    return [cell(value) if isinstance(value, str) else value for value in row]


def _write(cursor: sqlite3.Cursor, folder: Path, name: str) -> Sheet:
    """One CSV file if that is small enough. Otherwise zipped parts, each a whole CSV file with its own header."""
    header = [column[0] for column in cursor.description]
    files, rows, waiting = [], 0, cursor.fetchmany(1)
    for part in count(1):
        files.append(folder / (f"{name}.zip" if part == 1 else f"{name}-{part}.zip"))
        rows += _write_part(files[-1], header, chain(waiting, cursor))
        waiting = cursor.fetchmany(1)
        if not waiting or part == MOST_PARTS:
            break
    with ZipFile(files[0]) as archive:
        (table,) = archive.infolist()
        if len(files) == 1 and table.file_size <= _PART_BYTES:
            files = [Path(archive.extract(table, folder))]
    return Sheet(files, rows, whole=not waiting)


def _write_part(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> int:
    """Write rows until the file is full, and give their number."""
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

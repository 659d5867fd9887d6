"""A guild's results, hands and marks as files for a spreadsheet. The first two are streamed, as they may be huge."""

import csv
import io
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime, tzinfo
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bot.challenges.kinds import Sharing
from bot.challenges.terms import Challenge
from bot.storage.challenge_codec import decode_challenge
from bot.storage.challenges import SELECT_CHALLENGES
from bot.storage.codec import UNREADABLE
from bot.storage.database import connect, explained
from bot.text import cell

MOST_PARTS = 10  # of each table
_PART_BYTES = 8 * 2**20  # Discord takes 10 MiB

# Excel reads this form of time as a date, and would round an id that it took for a number.
_RESULTS = """
    SELECT datetime(time) AS time_utc, name AS player, score, mode, place, options, ranked, season, misses,
           round(typical, 2) AS typical_seconds, fastest AS fastest_seconds, 'id' || player AS player_id,
           lives, seconds, highest, fractions, hints, 'game ' || match AS game
    FROM results WHERE board = :board AND ifnull(challenge, '') NOT IN sealed ORDER BY id
"""
# The hands of the daily puzzle in play are still secret, as are those of a challenge while any copy of it is open.
# An answer gets its "= 24", or Excel would take 48/2/1 for a date.
_HANDS = """
    SELECT datetime(time, 'unixepoch') AS time_utc, name AS player, mode, number AS hand, cards, target, result,
           seconds, timed, hints, answer || ' = ' || target AS answer, 'id' || player AS player_id,
           'game ' || match AS game
    FROM hands WHERE board = :board AND ifnull(challenge, '') NOT IN (
        SELECT id FROM challenges WHERE board = :board AND day >= :today UNION ALL SELECT id FROM secret
    ) ORDER BY id
"""
# Counted from hands, so that an unfinished attempt has its mark so far. Oldest first, so that the latest name wins.
_SOLVED = """
    SELECT challenge, player, name, sum(result = 'solved'), max(id) AS latest FROM hands
    WHERE board = ? AND mode = 'challenge' GROUP BY challenge, player ORDER BY latest
"""


class Sheet(NamedTuple):
    """One table, in as many files as Discord needs."""

    files: list[Path]
    rows: int
    whole: bool


def export(database: Path, scope_id: int, today: str, folder: Path) -> tuple[Sheet, Sheet]:
    """The results and the hands, written into a folder. Slow for a large guild: use a thread."""
    with explained(database), closing(connect(database)) as connection:
        challenges = _challenges(connection, scope_id)
        still_open = {each.original for each in challenges if not each.closed}
        _make_list(connection, "secret", [each.id for each in challenges if each.original in still_open])
        # A manager may be one of the two, so an open duel's results are left out too.
        sealed = [each for each in challenges if each.kind.sharing is Sharing.ONCE_BOTH_HAVE_FINISHED]
        _make_list(connection, "sealed", [each.id for each in sealed if not each.closed])
        values = {"board": scope_id, "today": today}
        results = _write(_with_header(connection.execute(_RESULTS, values)), folder, "results")
        return results, _write(_with_header(connection.execute(_HANDS, values)), folder, "hands")


def export_marks(database: Path, scope_id: int, zone: tzinfo, folder: Path) -> Sheet | None:
    """A row for each person and a column for each challenge that is no duel. None if there is no such challenge."""
    with explained(database), closing(connect(database)) as connection:
        challenges = {each.id: each for each in _challenges(connection, scope_id) if each.kind.is_coursework}
        solved = connection.execute(_SOLVED, (scope_id,)).fetchall()
    columns: dict[str, str] = {}  # a challenge that was set again shares the column of its original
    names: dict[int, str] = {}
    for challenge in challenges.values():
        if challenge.original not in columns:
            columns[challenge.original] = _column_name(challenge, zone, columns.values())
        names |= {player.id: player.name for player in challenge.invited if challenge.competes(player.id)}
    marks: dict[tuple[int, str], int] = {}
    for key, player, name, score, _ in solved:
        if key in challenges and challenges[key].competes(player):
            names[player], column = name, challenges[key].original
            marks[player, column] = marks.get((player, column), 0) + score  # they may have gone on in a copy
    rows = (
        [names[player], f"id{player}", *(marks.get((player, column), "") for column in columns)]
        for player in sorted(names, key=lambda player: names[player].casefold())
    )
    return _write(chain([["player", "player_id", *columns.values()]], rows), folder, "marks") if columns else None


def _challenges(connection: sqlite3.Connection, scope_id: int) -> list[Challenge]:
    """A guild's set challenges, the oldest first."""
    challenges = []
    for row in connection.execute(f"{SELECT_CHALLENGES} AND board = ? ORDER BY rowid", (scope_id,)):
        with suppress(*UNREADABLE):
            challenges.append(decode_challenge(*row))
    return challenges


def _make_list(connection: sqlite3.Connection, name: str, keys: Iterable[str]) -> None:
    """A temporary table of challenges' ids, for this connection's queries."""
    connection.execute(f"CREATE TEMP TABLE {name} (id TEXT PRIMARY KEY)")
    connection.executemany(f"INSERT INTO {name} (id) VALUES (?)", [(key,) for key in keys])


def _column_name(challenge: Challenge, zone: tzinfo, earlier: Collection[str]) -> str:
    """Gradebooks refuse a repeated name, in any case, so the later column is numbered and the earlier keeps its own."""
    title = challenge.title or f"{datetime.fromtimestamp(challenge.began, zone):%Y-%m-%d %H:%M}"
    taken = {cell(name).casefold() for name in earlier}
    titles = chain([title], (f"{title} #{number}" for number in count(2)))
    names = (f"{each} (out of {len(challenge.series)})" for each in titles)
    return next(name for name in names if cell(name).casefold() not in taken)


def as_text(row: Iterable[object]) -> list[object]:
    """A row in which a spreadsheet will take no text for a formula."""
    return [cell(value) if isinstance(value, str) else value for value in row]


def _with_header(cursor: sqlite3.Cursor) -> Iterator[Iterable[object]]:
    return chain([[column[0] for column in cursor.description]], cursor)


def _write(table: Iterator[Iterable[object]], folder: Path, name: str) -> Sheet:
    """One CSV file if that is small enough. Otherwise zipped parts, each of which repeats the header, the first row."""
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

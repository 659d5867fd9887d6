"""A board's results as a file for a spreadsheet."""

import csv
import io
import zipfile
from contextlib import closing
from pathlib import Path

from bot.storage.database import connect, explained
from bot.text import cell

_ZIP_ABOVE = 8 * 2**20  # Discord takes 10 MiB

# Excel reads this form of time as a date, and would round an id that it took for a number.
_RESULTS = """
    SELECT datetime(time) AS time_utc, name AS player, score, mode, place, options, ranked, season, misses,
           round(typical, 2) AS typical_seconds, fastest AS fastest_seconds, 'id' || player AS player_id
    FROM results WHERE board = ? ORDER BY id
"""


def export(database: Path, board: int) -> tuple[str, bytes, int]:
    """A file's name, its content, and the number of results in it. Slow for a large board: use a thread."""
    text, count = io.StringIO(), 0
    writer = csv.writer(text)
    with explained(database), closing(connect(database)) as connection:
        rows = connection.execute(_RESULTS, (board,))
        writer.writerow(column[0] for column in rows.description)
        for row in rows:
            writer.writerow(cell(value) if isinstance(value, str) else value for value in row)
            count += 1
    content = text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Chinese
    if len(content) <= _ZIP_ABOVE:
        return "results.csv", content, count
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results.csv", content)
    return "results.zip", packed.getvalue(), count

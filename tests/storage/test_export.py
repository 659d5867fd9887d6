import asyncio
import csv
import io
import secrets
from zipfile import ZipFile

import pytest

from bot.storage import export
from tests.support.playing import record


@pytest.fixture
async def names(store, monkeypatch):
    """Of results that do not compress, and that need several parts."""
    monkeypatch.setattr(export, "_PART_BYTES", 20_000)
    names = [secrets.token_hex(250) for _ in range(350)]
    await asyncio.gather(*(record(store, name, 1) for name in names))
    return names


def rows_in(files):
    for path in files:
        with ZipFile(path) as archive:
            (name,) = archive.namelist()
            yield from csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig")))


async def test_a_large_export_comes_in_zipped_parts_that_each_stand_alone(names, config, tmp_path):
    results, hands = export.export(config.database, 1, "2027-01-15", tmp_path)
    assert [path.name for path in results.files[:2] + hands.files] == ["results.zip", "results-2.zip", "hands.csv"]
    assert [row["player"] for row in rows_in(results.files)] == names
    assert results.rows == 350
    assert results.whole


async def test_one_too_large_even_for_that_says_so(names, config, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MOST_PARTS", 2)
    results, _ = export.export(config.database, 1, "2027-01-15", tmp_path)
    assert len(results.files) == 2
    assert not results.whole
    assert [row["player"] for row in rows_in(results.files)] == names[: results.rows]

import os
import re

import pytest

from bot.storage import open_store
from bot.storage.export import export
from bot.storage.toplist import TopList
from tests.support.playing import record

ANN = "2027-01-15T12:00:00Z\tAnn\t3\tsolo\tClub #games\t\t1\n"
MING = "2027-01-15T12:00:00Z\t小明\t5\tsolo\tClub #games\t\t2\n"


@pytest.fixture
async def path(store, config):
    await record(store, "Ann", 3)
    await record(store, "小明", 5)
    await store.toplist.update()
    return config.toplist


def kept(path):
    return [aside.read_bytes() for aside in path.parent.glob("TopList.kept-*.txt")]


async def test_results_are_appended_without_reading_the_file(store, path, monkeypatch):
    monkeypatch.delattr(TopList, "_save_unknown_lines")
    await record(store, "Ann", 3, target=36)
    await store.toplist.update()
    assert path.read_bytes().decode() == ANN + MING + ANN.replace("\t\t1", "\t=36\t3").replace("\t=", "\t'=")


@pytest.mark.parametrize("name", ["a\tb\nc", "a\r\x0b\x0c\x1c\x85\u2028\u2029b", "=1+1", '"open', "\u202eevil"])
async def test_no_name_can_break_or_forge_a_line(store, path, name):
    await record(store, name, 7)
    await store.toplist.update()
    fields = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    assert [(len(line), line[2]) for line in fields] == [(7, "3"), (7, "5"), (7, "7")]
    assert fields[2][1].isprintable()
    assert fields[2][1][0] not in '="'


@pytest.mark.parametrize(
    "content",
    [
        None,
        b"",
        ANN.encode(),
        (ANN + MING[:12]).encode(),
        (ANN + MING).encode()[: len(ANN) + 23],  # in the middle of a character
        (ANN + MING + MING).encode(),
        (ANN + MING).rstrip().encode(),
        (ANN + MING).replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
async def test_it_catches_up_and_doubles_nothing(store, path, content):
    path.unlink() if content is None else path.write_bytes(content)
    await store.toplist.update()
    assert (path.read_bytes().decode(), kept(path)) == (ANN + MING, [])


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le", "utf-8"])
async def test_another_programs_lines_are_kept_aside_byte_for_byte(store, path, encoding):
    old = "张三 12分\r\n\r\n李四 9分".encode(encoding)
    path.write_bytes(old)
    await store.toplist.update()
    assert (path.read_bytes().decode(), kept(path)) == (ANN + MING, [old])


async def test_the_lines_of_a_removed_database_are_kept_aside(config):
    for name in ("Ann", "Bob"):
        async with open_store(config) as store:
            await record(store, name, 3)
        config.database.unlink()
    assert config.toplist.read_text("utf-8") == ANN.replace("Ann", "Bob")
    assert kept(config.toplist) == [ANN.encode()]


async def test_it_waits_out_an_unwritable_spell_with_one_warning(store, path, caplog):
    path.unlink()
    path.mkdir()
    player = await record(store, "Cy", 1)
    await store.toplist.update()
    await store.forget(player)
    assert await store.scrub() is False
    assert len(caplog.records) == 1
    path.rmdir()
    path.write_text(ANN + "2027-01-15T12:00:00Z\tCy\t1\tsolo\tClub #games\t\t3\n")
    assert await store.scrub() is True
    assert (path.read_bytes().decode(), kept(path)) == (ANN + MING, [])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
@pytest.mark.parametrize("mode", [0o600, 0o640])
@pytest.mark.parametrize("is_cloned", [False, True])
async def test_a_new_file_is_as_private_as_the_database_and_an_old_one_keeps_its_mode(store, config, mode, is_cloned):
    config.database.chmod(mode)
    if is_cloned:
        config.toplist.touch()
        config.toplist.chmod(0o644)
    await record(store, "Ann", 3)
    await store.toplist.update()
    assert config.toplist.stat().st_mode & 0o777 == mode

    config.toplist.chmod(0o644)
    config.toplist.write_text("Bob 5")
    await store.toplist.update()
    (aside,) = config.toplist.parent.glob("TopList.kept-*")
    assert aside.stat().st_mode & 0o777 == mode
    assert config.toplist.stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize("name", ["x;=1+1;", "x,+1,", "x; @A1", 'x;"=1', "x;;-1", 'x;"open'])
async def test_a_name_is_no_formula_wherever_a_spreadsheet_splits_it(store, config, tmp_path, name):
    await record(store, name, 7)
    await store.toplist.update()
    (results,) = export(config.database, 1, "2027-01-15", tmp_path)[0].files
    for file in (config.toplist, results):
        text = file.read_text("utf-8")
        assert name in text.replace("'", "").replace('""', '"')
        assert not re.search('[;,\t] *[-=+@]|;"', text)


async def test_a_line_that_an_older_release_did_not_escape_is_known(store, config):
    await record(store, "x;=1+1;", 3)
    config.toplist.write_text(ANN.replace("Ann", "x;=1+1;"))
    await store.toplist.update()
    assert (config.toplist.read_text(), kept(config.toplist)) == (ANN.replace("Ann", "x;'=1+1;"), [])

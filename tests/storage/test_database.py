import asyncio
import json
import os
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import bot
from bot.place import Place
from bot.settings import SETTINGS
from bot.storage import open_store
from bot.storage.database import StorageError, back_up, explained
from bot.words import Translator
from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.rules import Mode, rules_for
from game.play.state import Player
from game.play.step import step
from game.play.turns import start
from tests.support.playing import NOON, record, right

DAY = 24 * 3600


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


async def test_a_dump_of_format_1_opens_whole(config):
    run_sql(config.database, Path(__file__).with_name("format_1.sql").read_text("utf-8"))
    async with open_store(config) as store:
        assert (store.servers[1].prefix, store.servers[1].channels) == ("?", (9,))
        top = await store.boards.top(1, Mode.SOLO, "all", NOON, 0)
        assert [(standing.name, standing.points) for standing in top] == [("小明", 5), ("Ann", 3)]
        matches = {match.rules.mode: match for _, _, match, _ in await store.matches.load(terminal=False)}
        solo, hunt = matches[Mode.SOLO], matches[Mode.HUNT]
        assert step(solo, Action(Verb.ANSWER, solo.owner, NOON, text=right(solo.ranks))).match.score == 2
        assert [find.player.name for _, find in hunt.hand.finders() if find] == ["Ann"]
    assert len(config.toplist.read_text("utf-8").splitlines()) == 3


def _scribble(path):
    content = bytearray(path.read_bytes())
    content[8192:16384] = b"\xff" * 8192
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10000]), "damaged"),
        (_scribble, "damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer"),
        (lambda path: (path.unlink(), run_sql(path, "CREATE TABLE recipes (name)")), "foreign"),
    ],
)
async def test_a_database_that_cannot_be_used_is_named_and_left_alone(config, harm, cause):
    async with open_store(config) as store:
        await record(store, "Ann", 3)
    harm(config.database)
    before = config.database.read_bytes(), config.toplist.read_bytes()
    with pytest.raises(StorageError) as error:
        await open_store(config).__aenter__()
    assert error.value.cause == cause
    assert (config.database.read_bytes(), config.toplist.read_bytes()) == before


async def test_a_full_disk_is_named_and_loses_nothing(store):
    await record(store, "Ann", 3)
    await store.database.write("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk_full"):
        await record(store, "B" * 100_000, 9)
    await store.database.write("PRAGMA max_page_count = 100000")
    await record(store, "Cy", 1)
    assert await store.database.read("SELECT name FROM results") == [("Ann",), ("Cy",)]


async def test_behind_another_programs_lock_only_the_first_write_waits(config, monkeypatch):
    async def write():
        async with store.database.transaction() as connection:
            waits.extend(wait for (wait,) in await connection.execute_fetchall("PRAGMA busy_timeout"))
            await connection.execute("DELETE FROM notes")

    monkeypatch.setattr("bot.storage.database.BUSY_SECONDS", 0.05)
    waits = []
    async with open_store(config) as store:
        with closing(sqlite3.connect(config.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            failures = await asyncio.gather(write(), write(), record(store, "Ann", 3), write(), return_exceptions=True)
            # This one stands for a write that was queued elsewhere, as a race's answers are at their table.
            failures += await asyncio.gather(write(), return_exceptions=True)
        assert [failure.cause for failure in failures] == ["locked"] * 5
        await asyncio.gather(write(), write(), record(store, "Bob", 3))
        assert waits == [50, 0, 0, 0, 0, 50]
        assert await store.database.read("SELECT name FROM results") == [("Bob",)]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
async def test_a_new_database_and_any_backup_are_for_their_owner_alone(store, config, tmp_path):
    assert [path.stat().st_mode & 0o777 for path in (*tmp_path.glob("*.db"), *tmp_path.glob("*.db-*"))] == [0o600] * 3
    config.database.chmod(0o664)
    back_up(config.database, tmp_path / "copy.db")
    async with open_store(config):
        assert [path.stat().st_mode & 0o777 for path in (config.database, tmp_path / "copy.db")] == [0o664, 0o600]


@pytest.mark.parametrize(("free", "cause"), [(0, "disk_full"), (10**9, "database")])
def test_an_io_error_is_blamed_on_the_disk_only_when_it_is_full(tmp_path, monkeypatch, free, cause):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
    with pytest.raises(StorageError) as explanation, explained(tmp_path / "twentyfour.db"):
        raise error
    assert explanation.value.cause == cause


async def test_a_failed_transaction_takes_nobody_elses_rows_with_it(store):
    async def fail():
        async with store.database.transaction() as connection:
            await connection.execute("INSERT INTO notes VALUES ('half', 'done')")
            raise KeyError

    outcomes = await asyncio.gather(fail(), *(record(store, f"P{n}", n) for n in range(20)), return_exceptions=True)
    assert isinstance(outcomes[0], KeyError)
    assert await store.database.read("SELECT count(*) FROM results") == [(20,)]
    assert await store.database.note("half") is None


async def test_a_backup_is_whole(store, config, tmp_path):
    await record(store, "Ann", 3)
    copy = replace(config, database=tmp_path / "copy.db", toplist=tmp_path / "copy.txt")
    back_up(config.database, copy.database)
    async with open_store(copy) as restored:
        assert await restored.database.read("SELECT name, score FROM results") == [("Ann", 3)]


async def test_boards_by_mode_and_period(store):
    for name, score, days_ago in (("Ann", 9, 40), ("Bob", 7, 10), ("Cy", 2, 1), ("Ann", 2, 0), ("Cy", 2, 0)):
        for mode in (Mode.SOLO, Mode.RACE):
            await record(store, name, score, mode=mode, now=NOON - days_ago * DAY)

    async def scope_id(mode, period):
        return [(standing.name, standing.points) for standing in await store.boards.top(1, mode, period, NOON, 0)]

    assert await scope_id(Mode.SOLO, "all") == [("Ann", 9), ("Bob", 7), ("Cy", 2)]
    assert await scope_id(Mode.SOLO, "month") == [("Bob", 7), ("Cy", 2), ("Ann", 2)]
    assert await scope_id(Mode.SOLO, "week") == [("Cy", 2), ("Ann", 2)]
    assert await scope_id(Mode.RACE, "all") == [("Ann", 11), ("Bob", 7), ("Cy", 4)]


async def test_a_commit_waits_for_the_disk(store):
    async with store.database.transaction() as connection:
        assert await connection.execute_fetchall("PRAGMA synchronous") == [(2,)]  # FULL


async def test_a_game_in_a_language_that_has_gone_goes_on_in_english(store):
    match = start(rules_for(Mode.SOLO, Deck()), Player(7, "Zed"), 1, NOON)
    await store.matches.save("key", Place(1, 9, "Club #games", "eo", True), match, (), NOON)
    (saved,) = await store.matches.load(terminal=False)
    assert Translator(saved.place.language)("button.hint") == "Hint"


@pytest.mark.parametrize(
    "harm",
    [
        "state = substr(state, 1, 50)",
        "state = '[]'",
        "state = CAST(x'ff00fe' AS TEXT)",
        "state = replace(state, '\"solo\"', '\"bingo\"')",
        'state = replace(state, \'"cards":[[\', \'"cards":[[0,"x"],[\')',
        'state = replace(state, \'"lives":3\', \'"lives":"many"\')',
        "place = '{}'",
        """state = replace(state, '"working":[]', '"working":[{"player":7,"steps":["2"]}]')""",
    ],
)
async def test_one_damaged_game_is_set_aside_once_and_the_rest_load(store, caplog, harm):
    for key in ("good", "bad"):
        match = start(rules_for(Mode.SOLO, Deck()), Player(7, "Zed"), 1, NOON)
        await store.matches.save(key, Place(1, 9, "Club #games", "en", True), match, (), NOON)
    await store.database.write(f"UPDATE matches SET {harm} WHERE id = 'bad'")
    for _ in range(2):
        assert [saved.id for saved in await store.matches.load(terminal=False)] == ["good"]
    assert await store.database.read("SELECT kind, key FROM set_aside") == [("matches", "bad")]
    assert len(caplog.records) == 1
    await store.forget(7)
    assert await store.database.read("SELECT 1 FROM set_aside WHERE content LIKE '%Zed%'") == []


@pytest.mark.parametrize(
    ("stored", "lives", "season"),
    [
        ('{"lives": 5', 3, 1),
        ("7", 3, 1),
        ('{"lives": 5, "season": 4, "timezone": "Mars/Olympus"}', 5, 4),
        ('{"lives": "many", "season": 4, "colour": "red"}', 3, 4),
    ],
)
async def test_unreadable_settings_are_set_aside_once_and_the_rest_kept(store, caplog, stored, lives, season):
    await store.servers.change(2, "lives", 9)
    await store.database.write("INSERT INTO servers VALUES (1, ?)", stored)
    for _ in range(2):
        await store.servers.load()
    settings = store.servers[1]
    assert (settings.lives, settings.season, settings.timezone, store.servers[2].lives) == (lives, season, "UTC", 9)
    assert (await store.database.read("SELECT content FROM set_aside"), len(caplog.records)) == ([(stored,)], 1)


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_a_setting_reads_back_each_value_as_it_is_stored(setting):
    values = [value for text in (*setting.suggestions(), "123", "UTC+8") if (value := setting.read(text)) is not None]
    assert values
    assert [setting.read(str(json.loads(json.dumps(value)))) for value in values] == values


async def test_saving_still_works_after_a_column_is_added_to_every_table(config):
    async with open_store(config) as store:
        tables = await store.database.read(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        )
    run_sql(config.database, "".join(f"ALTER TABLE {table} ADD COLUMN added TEXT;" for (table,) in tables))
    async with open_store(config) as store:
        match = start(rules_for(Mode.SOLO, Deck()), Player(7, "Zed"), 1, NOON)
        for action in (Action(Verb.SKIP, match.owner, NOON + 1), Action(Verb.STOP, match.owner, NOON + 2)):
            outcome = step(match, action)
            await store.matches.save("key", Place(1, 9, "Club #games", "en", True), outcome.match, outcome.played, NOON)
        await record(store, "Ann", 3)
        await store.servers.change(1, "lives", "unreadable")
        await store.servers.load()
        await store.uptime.note(NOON)
        await store.boards.excuse_change_of_zone(1, store.servers[1], NOON)
        await store.database.set_note("name", "value")
        assert (await store.hands.due(7, 0, with_private=False)).now == 1
        await store.forget(7)
        await store.scrub()
        assert [standing.name for standing in await store.boards.top(1, Mode.SOLO, "all", NOON, 0)] == ["Ann"]
    assert len(config.toplist.read_text("utf-8").splitlines()) == 1


async def test_every_insert_in_the_source_and_in_a_trigger_names_its_columns(store):
    texts = [path.read_text("utf-8") for path in Path(bot.__file__).parent.rglob("*.py")]
    texts += [sql for (sql,) in await store.database.read("SELECT sql FROM sqlite_master WHERE type = 'trigger'")]
    inserts = [found for text in texts for found in re.findall(r"(?:INSERT|REPLACE|IGNORE) INTO \w+[\s\"]*.", text)]
    assert len(inserts) > 10
    assert [insert for insert in inserts if not insert.endswith("(")] == []


async def test_more_saves_at_once_than_one_statement_holds_are_all_kept(store):
    match, place = start(rules_for(Mode.SOLO, Deck()), Player(1, "Ann"), 1, NOON), Place(1, 9, "Club", "en", True)
    await asyncio.gather(*(store.matches.save(str(number), place, match, (), NOON) for number in range(120)))
    assert {saved.id for saved in await store.matches.load(terminal=False)} == set(map(str, range(120)))

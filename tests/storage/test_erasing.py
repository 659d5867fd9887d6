import asyncio
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from bot.challenges.terms import Challenge, Daily, Deadline
from bot.place import Place, daily_id
from bot.storage import open_store
from bot.storage.backups import restore
from bot.storage.database import StorageError, back_up
from bot.storage.erasing import erase_guild, holdings
from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.options import as_puzzle
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.step import step
from game.play.turns import start
from tests.support.playing import NOON, record
from tests.support.releases import FORMAT_3B

GONE, KEPT = 987654321, 9876543210  # one id opens with the other
# Every other table must get a row from `fill`, and lose it to `erase_guild`.
NOT_A_GUILDS = {"uptime", "forgotten", "erasures", "sqlite_sequence"}


async def fill(store, guild, name):
    """Put something of a guild's in every table. The same person plays in each guild, under another name."""
    player, place = Player(7, name), Place(guild, 9, f"{name} #games", "en", True)
    await record(store, name, 3, player=player.id, scope_id=guild)
    match = start(rules_for(Mode.SOLO, Deck()), player, guild, NOON)
    skipped = step(match, Action(Verb.SKIP, player, NOON + 1))
    for key in (f"open {name}", f"damaged {name}"):
        await store.matches.save(key, place, skipped.match, skipped.played, NOON)
    series, day = (as_puzzle((3, 8, 12, 13), 24),), date(2027, 1, 15)
    await store.challenges.add_daily(guild, Daily(daily_id(guild, day), Deck(), series, day))
    challenge = Challenge(name, Deck(), series, place, player, NOON, (Deadline(9, NOON + 60),), excluded=(8,))
    await store.challenges.add(challenge)
    await store.forget(8)  # which leaves a digest
    await store.scrub()
    await store.boards.excuse_change_of_zone(guild, store.servers[guild], NOON)
    await store.database.set_note(f"welcomed {guild}", "yes")

    await store.servers.change(guild, "lives", "damaged")
    await store.servers.load()
    await store.database.write("UPDATE matches SET state = '' WHERE id = ?", f"damaged {name}")
    await store.matches.load(terminal=False)
    await store.database.write("UPDATE challenges SET terms = '' WHERE day NOTNULL AND board = ?", guild)
    await store.challenges.daily(guild, day)


def contents(config):
    with closing(sqlite3.connect(config.database)) as connection:
        names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        tables = {name: set(connection.execute(f"SELECT * FROM {name}")) for name in names - NOT_A_GUILDS}
    tables["notes"] = {note for note in tables["notes"] if note[0] != "toplist"}
    return tables | {"TopList.txt": set(config.toplist.read_text("utf-8").splitlines())}


@pytest.fixture
async def without_it(config):
    """Fills the files with two guilds, and gives what they held before the second came."""
    async with open_store(config) as store:
        await fill(store, KEPT, "Stayer")
    before = contents(config)
    async with open_store(config) as store:
        await fill(store, GONE, "Leaver")
    return before


async def test_a_guild_goes_from_every_table_and_file_and_no_other_is_touched(config, without_it, tmp_path):
    untried = [name for name, rows in contents(config).items() if not rows > without_it[name]]
    assert untried == []
    assert holdings(config.database, GONE) == (1, "Club #games")
    await erase_guild(config, GONE)
    assert contents(config) == without_it
    assert [path.name for path in tmp_path.iterdir() if b"Leaver" in path.read_bytes()] == []
    with pytest.raises(StorageError, match="no_server"):
        await erase_guild(config, GONE)


async def test_a_failure_half_way_erases_nothing(config, without_it):
    with closing(sqlite3.connect(config.database)) as connection:
        connection.execute("CREATE TRIGGER fail BEFORE DELETE ON servers BEGIN SELECT RAISE(ABORT, 'no'); END")
    before = contents(config)
    with pytest.raises(StorageError):
        await erase_guild(config, GONE)
    assert contents(config) == before


async def test_a_top_list_that_cannot_be_written_is_named_and_catches_up(config, without_it, tmp_path):
    with pytest.raises(StorageError, match="toplist_behind"):
        await erase_guild(replace(config, toplist=tmp_path), GONE)
    async with open_store(config):
        pass
    assert contents(config) == without_it


def holding_a_name(config, name):
    """The database and the TopList files that hold a name."""
    files = [config.database, *config.toplist.parent.glob("TopList*")]
    return [path.name for path in files if name.encode() in path.read_bytes()]


def copied(config):
    back_up(config.database, config.database.with_name("copy.db"))
    return config.database.with_name("copy.db")


async def test_no_restore_brings_back_an_erased_guild(config, without_it):
    copy = copied(config)
    await erase_guild(config, GONE)
    for _ in range(2):  # the restored database remembers the erasure too
        await asyncio.to_thread(restore, config, copy)
        assert contents(config) == without_it
        assert holding_a_name(config, "Leaver") == []


async def test_no_restore_brings_back_a_forgotten_player_even_one_with_no_result(config):
    gone, stayer = Player(123456789, "Leaver"), Player(5, "Stayer")
    place, series = Place(1, 9, "Club #games", "en", True), (as_puzzle((3, 8, 12, 13), 24),)
    async with open_store(config) as store:
        await record(store, stayer.name, 3, player=stayer.id)
        await store.matches.save("own", place, start(rules_for(Mode.SOLO, Deck()), gone, 1, NOON), (), NOON)
        race = start(rules_for(Mode.RACE, Deck()), gone, 1, NOON)
        await store.matches.save("race", place, replace(race, tallies=(Tally(gone, 1), Tally(stayer, 2))), (), NOON)
        await store.challenges.add(Challenge("set", Deck(), series, place, gone, NOON, (Deadline(9, NOON + 60),)))
        copy = copied(config)
        await store.forget(gone.id)
    await asyncio.to_thread(restore, config, copy)
    assert holding_a_name(config, gone.name) == holding_a_name(config, str(gone.id)) == []
    async with open_store(config) as store:
        assert [game.match.tallies for game in await store.matches.load(terminal=False)] == [(Tally(stayer, 2),)]
        assert await store.database.read("SELECT name FROM results") == [("Stayer",)]


async def test_what_someone_played_after_being_forgotten_is_restored_unless_they_ask_again(config, tmp_path):
    async with open_store(config) as store:
        player = await record(store, "Ann", 3)
        earlier = copied(config).rename(tmp_path / "earlier.db")
        await store.forget(player)
        await record(store, "Ann", 4)
    copy = copied(config)
    await asyncio.to_thread(restore, config, earlier)
    await asyncio.to_thread(restore, config, copy)
    assert "\tAnn\t4\t" in config.toplist.read_text("utf-8")
    async with open_store(config) as store:
        await store.forget(player)
    await asyncio.to_thread(restore, config, copy)
    assert config.toplist.read_text("utf-8") == ""


@pytest.mark.parametrize("is_replaced", [False, True])
async def test_an_erasure_from_before_format_5_is_repeated_but_a_replaced_result_is_none(config, is_replaced):
    async with open_store(config) as store:
        await record(store, "Stayer", 3)
        player = await record(store, "Leaver", 3)
        copy = copied(config)
        await store.forget(player)
        await store.database.write("DELETE FROM erasures")
        await store.database.write("UPDATE forgotten SET replaced = ?", is_replaced)
    await asyncio.to_thread(restore, config, copy)
    assert bool(holding_a_name(config, "Leaver")) == is_replaced
    assert holding_a_name(config, "Stayer")


async def test_a_copy_in_an_older_format_loses_the_forgotten_too(config):
    shutil.copy(FORMAT_3B.database, config.database)
    async with open_store(config) as store:
        ((player, name),) = await store.database.read("SELECT player, name FROM results WHERE player > 0 LIMIT 1")
        await store.forget(player)
        left = await store.database.read("SELECT * FROM results")
    await asyncio.to_thread(restore, config, FORMAT_3B.database)
    async with open_store(config) as store:
        assert await store.database.read("SELECT * FROM results") == left
    assert f"\t{name}\t" not in config.toplist.read_text("utf-8")

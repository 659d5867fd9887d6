"""Slash commands, permissions, intents and abuse."""

import sqlite3

import pytest

from bot.core.cooldown import BURST, Cooldowns, SlowDownError
from tests.support.club import private
from tests.support.commands import COMMANDS
from tests.support.playing import hand_in, right

FOR_MANAGERS = {"export", "season", "unrank"}


async def test_every_command_is_a_slash_command_synced_at_each_start(club):
    assert set(club.boss.available_commands(club.channel)) == set(COMMANDS)
    assert set(club.ann.available_commands(club.channel)) == set(COMMANDS) - FOR_MANAGERS
    (sync,) = (request for request in club.env.http_requests if request.method == "PUT")
    for described in (item for command in sync.json for item in (command, *command["options"])):
        assert 0 < len(described["description"]) <= 100
        assert 0 < len(described["description_localizations"]["zh-CN"]) <= 100
        assert described["description_localizations"]["zh-TW"] == described["description_localizations"]["zh-CN"]
    await club.restart()
    assert sum(request.method == "PUT" for request in club.env.http_requests) == 2


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("answer", "duel")])
async def test_every_slash_command_answers_in_a_server_and_in_a_dm(club, name):
    assert (await club.boss.slash(club.channel, name)).response.content
    if name not in FOR_MANAGERS:
        assert (await club.boss.user.slash(name)).response.content


async def test_slash_options_help_and_errors(club):
    race = await club.ann.slash(club.channel, "race", hands=2, level="hard", target=36, five=False)
    for shown in ("hand 1 of 2", "**Make 36**", "-# Hard"):
        assert shown in race.response.content
    assert "Make 24" in private(await club.bob.slash(club.channel, "help"))
    assert "not a card" in private(await club.bob.slash(club.channel, "solve", cards="1 2 z"))
    assert "Usage: `!hunt`" in await club.say(club.bob, "!hunt hard")


async def test_a_hand_has_a_picture_with_alt_text_unless_turned_off(club):
    await club.say(club.ann, "!play")
    (picture,) = club.last.attachments
    assert (await picture.read()).startswith(b"\x89PNG")
    assert hand_in(picture.description) == club.hand()
    await club.say(club.boss, "!settings pictures off")
    await club.win(club.ann)
    assert club.last.attachments == []


async def test_missing_permissions_leave_plain_text(club):
    bare = club.channel_without("embed_links", "attach_files", "add_reactions", "read_message_history")
    await club.say(club.ann, "!play", bare)
    answer = right(club.hand(bare))
    await club.wait(62)
    assert "already over" in await club.say(club.ann, answer, bare)
    assert "2 lives · Score **1**" in await club.win(club.ann, channel=bare)
    assert not any(post.attachments or post.embeds or post.reference for post in club.posts(bare))


async def test_where_the_bot_cannot_speak_no_game_starts(club):
    mute = club.channel_without("send_messages")
    assert await club.say(club.ann, "!play", mute) == ""
    assert "no game was started" in private(await club.ann.slash(mute, "play"))
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=2)
    await club.say(club.ann, "!play")
    await club.wait(300)
    assert (list(club.env.bot.engine.registry), club.results(), club.posts()) == ([], [], [])


@pytest.mark.parametrize("deleted", [False, True])
async def test_a_lost_permission_or_channel_ends_the_game_with_its_score(club, deleted):
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    if deleted:
        club.env.backend.delete_channel(club.channel.id)
        await club.env.settle()
    else:
        club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
        await club.win(club.ann)
    assert club.results() == [("Ann", "1" if deleted else "2", "solo")]


async def test_without_the_message_content_intent(club):
    await club.restart(reads_text=False)
    bot = club.env.bot.user.mention
    assert f"`@{club.env.bot.user.name} play`" in private(await club.ann.slash(club.channel, "stop"))
    assert "I can't read typing here" in await club.say(club.ann, f"{bot} play")
    assert await club.say(club.ann, right(club.hand())) == ""
    assert "Score **1**" in await club.say(club.ann, f"{bot} {right(club.hand())}")
    assert "Score **2**" in (await club.fill(club.ann, club.last, right(club.hand()))).response.content


async def test_a_full_disk_costs_no_life(club, monkeypatch, caplog):
    await club.say(club.ann, "!play")

    async def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr("aiosqlite.Connection.commit", full)
        assert "no life is lost" in await club.win(club.ann)
        assert await club.wait(120) == ""
    assert "disk is full" in caplog.text
    caplog.clear()
    assert "3 lives · Score **0**" in await club.wait(10)
    assert "Score **1**" in await club.win(club.ann)


async def test_a_spammer_is_told_once_and_still_plays(club):
    await club.say(club.ann, "!play")
    replies = [await club.say(club.ann, "!top") for _ in range(BURST + 5)]
    assert ["slow down" in reply for reply in replies if reply] == [False] * (BURST - 1) + [True]
    assert "slow down" in private(await club.ann.slash(club.channel, "top"))
    assert "Score **1**" in await club.win(club.ann)
    assert "Solo" in await club.say(club.bob, "!top")
    await club.wait(6)
    assert "Solo" in await club.say(club.ann, "!top")


def test_the_cooldown_forgets_idle_people_and_survives_a_clock_put_back():
    throttle = Cooldowns()
    for user in range(1000):
        throttle.charge(user, user)
    assert len(throttle._debts) < 10
    with pytest.raises(SlowDownError) as slowed:
        throttle.charge(999, -3600)
    throttle.charge(999, -3600 + slowed.value.details["seconds"])


async def test_an_unrelated_message_reads_nothing(club, monkeypatch):
    await club.say(club.ann, "!play")
    monkeypatch.setattr("aiosqlite.Connection._execute", None)
    assert await club.say(club.bob, "what is 3*8?") == ""
    monkeypatch.undo()


async def test_too_long_a_text_is_refused_before_it_is_read(club):
    assert "up to 2000 characters" in await club.say(club.ann, "!challenge " + "ﷺ" * 1980)
    assert "up to 2000 characters" in private(await club.ann.slash(club.channel, "solve", cards="a " * 3000))
    await club.say(club.ann, "!practice")
    assert "up to 2000 characters" in private(await club.fill(club.ann, club.last, "ﷺ" * 200))

import re
import sqlite3
from asyncio import sleep
from dataclasses import replace
from functools import partial

import discord
import pytest

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN
from bot.transport.post import length
from bot.words.challenges import read_minutes
from game.play.state import Player
from tests.support.challenges import DAY, attempt, close, offer, sheet
from tests.support.club import labels, private
from tests.support.playing import hand_in, right, wrong

pytestmark = pytest.mark.usefixtures("fewer_checks")


async def test_everyone_gets_the_same_hands_in_private_and_the_channel_sees_two_posts(club):
    post = await offer(club)
    assert labels(post) == ["Play", "Manage"]
    hands, end = await attempt(club, club.bob, post, "rhs")
    assert "You solved 2 of 3\n✅💡❌" in end
    assert "One way" not in end
    assert (await attempt(club, club.cy, post, "srr", seconds=9))[0] == hands
    assert "🥇 **2** · Cy · 28.0 s\n🥈 **2 · Bob** (you) · 5.0 s · 1 hint" in private(
        await club.bob.click(post, label="Play")
    )
    await attempt(club, club.boss, post, "")
    assert club.posts() == [post]

    told = await club.wait(DAY)
    assert "3 played.\n🥇 **2** · Cy · 28.0 s\n🥈 **2** · Bob" in told
    assert "Boss" not in told
    assert re.findall(r"(?m)^`(\d)` .* · (\d+)%$", told) == [("1", "33"), ("2", "67"), ("3", "33")]
    assert len(club.posts()) == 2
    assert club.results() == [("Bob", "2", "challenge"), ("Cy", "2", "challenge"), ("Boss", "0", "challenge")]
    assert "you have no result" in private(await club.ann.click(post, label="My result"))
    assert "Final standings" in private(await club.bob.click(club.last, label="My result"))


async def test_slash_moves_and_wrong_answers(club):
    post = (await club.ann.slash(club.channel, "challenge", hands=2, level="easy", duration="20m")).response.message
    assert f"<t:{club.env.now().timestamp() + 1200:.0f}:R>" in post.content
    hand = hand_in(private(await club.bob.click(post, label="Play")))
    retry = private(await club.bob.slash(club.channel, "answer", answer=wrong(hand)))
    assert "✏️ That makes" in retry
    assert hand_in(retry) == hand
    assert "💡" in private(await club.bob.slash(club.channel, "hint"))
    assert "on its keypad" in await club.say(club.bob, right(hand))
    assert hand_in(private(await club.bob.click(club.last, label="Show my hand"))) == hand
    assert "Hand 2 of 2" in private(await club.bob.slash(club.channel, "answer", answer=right(hand)))
    assert "💡❌" in private(await club.bob.slash(club.channel, "skip"))


async def test_a_player_comes_back_days_later_across_a_restart(club):
    post = await offer(club, "2 3d")
    _, left = await attempt(club, club.bob, post, "r", seconds=10)
    await club.wait(DAY)
    await club.restart()
    await club.wait(DAY)
    hands, end = await attempt(club, club.bob, post, "r")
    assert hands == [hand_in(left)]
    assert "(you) · 310.0 s" in end
    assert "challenge is over" in await club.wait(DAY)


async def test_one_that_fell_due_while_the_bot_was_off_closes_once(club):
    await attempt(club, club.bob, await offer(club, "2 1h"), "r")
    await club.env.bot.engine.close()
    await club.wait(DAY)
    for _ in range(2):
        await club.restart()
        await club.wait(1)
    assert ["is over" in post.content for post in club.posts()] == [False, True]
    assert club.results() == [("Bob", "1", "challenge")]


async def test_only_its_starter_or_a_moderator_closes_it(club):
    mod = club.join(
        "Mod", roles=[club.guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True))]
    )
    assert "No challenge is open" in await club.say(club.ann, "!challenge close")
    post = await offer(club)
    assert "whoever started" in private(await club.bob.click(post, label="Manage"))
    asked = await mod.click(post, label="Manage")
    assert (labels(asked.response.message), asked.response.message.attachments) == (["Close it now", "Cancel"], [])
    assert "or a moderator" in await club.say(club.bob, "!challenge close")
    assert "challenge is over" in await club.say(mod, "!challenge close")
    assert "has closed" in private(await mod.click(asked.response.message, label="Close it now"))
    assert "is closed" in private(await close(club.ann, await offer(club)))
    assert await club.wait(DAY) == ""


async def test_a_moderator_of_one_channel_closes_nothing_in_another(club):
    own = club.guild.create_text_channel("own", overwrites={club.cy: discord.PermissionOverwrite(manage_messages=True)})
    await offer(club)
    await club.say(club.ann, "!challenge close", own)
    assert "or a moderator" in private(await club.cy.click(club.posts(own)[-1], label="Close"))


async def test_its_hands_stay_secret_until_it_closes(club):
    (hand,), _ = await attempt(club, club.bob, await offer(club, "1"), "s")
    cards = " ".join(map(str, hand))

    async def exported():
        files = (await club.boss.slash(club.channel, "export")).response.message.attachments
        return b"skipped" in await files[1].read()

    for command in (f"!solve {cards}", f"!practice {cards}"):
        assert "in an open challenge" in await club.say(club.cy, command)
    assert "no hands to review just now" in private(await club.bob.slash(club.channel, "review"))
    await club.bob.send_dm("!review")
    assert "no hands to review" in club.bob.user.dm_channel.last_message.content
    assert not await exported()
    await club.say(club.ann, "!challenge close")
    assert " = 24" in await club.say(club.cy, f"!solve {cards}")
    assert sorted(hand_in(private(await club.bob.slash(club.channel, "review")))) == sorted(hand)
    assert await exported()


async def test_the_starter_chooses_hands_through_a_form_and_does_not_compete(club):
    ask = await offer(club, "choose 2h")
    assert "for someone else" in private(await club.bob.click(ask, label="Choose the hands"))
    fault = await club.fill(club.ann, ask, "3 8 Q K\n1 1 1 1", "Choose the hands")
    assert "`A A A A` has no solution for 24." in private(fault)
    form = await club.ann.click(fault.response.message, label="Mend the hands")
    assert form.modal["components"][0]["component"]["value"] == "3 8 Q K\n1 1 1 1"
    post = (await club.ann.submit_modal(form, {"text": "1. 3 8 Q K\n\n1555"})).response.message
    assert "2 hands" in post.content
    for member in (club.ann, club.bob):
        hands, end = await attempt(club, member, post, "rr")
    assert hands == [(3, 8, 12, 13), (1, 5, 5, 5)]
    assert "Ann" not in end
    assert (await club.ann.slash(club.channel, "challenge", choose=True)).modal


@pytest.mark.parametrize(
    "numbered", ["1、3 8 Q K", "（1）3 8 Q K", "1.3 8 Q K", "第1题：3 8 Q K", "①3 8 Q K", "3、8、Q、K"]
)
async def test_the_number_of_a_chosen_hand_is_no_card(club, numbered):
    post = (await club.fill(club.ann, await offer(club, "choose"), numbered, "Choose the hands")).response.message
    assert hand_in(private(await club.bob.click(post, label="Play"))) == (3, 8, 12, 13)


async def test_the_offer_is_true_of_chosen_hands(club):
    ask = await offer(club, f"choose easy {club.bob.mention}, {club.cy.mention}")
    told = (await club.fill(club.ann, ask, "1 3 8 Q K", "Choose the hands")).response.content
    assert "1 hand · Five cards\n" in told
    assert f"For {club.bob.mention} {club.cy.mention} ·" in told


async def test_a_typed_none_in_a_classic_challenge_is_pointed_to_the_buttons(club):
    await attempt(club, club.bob, await offer(club, "classic"), "")
    assert "on its keypad" in await club.say(club.bob, "none")


async def test_the_report(club):
    post = await offer(club)
    await attempt(club, club.join("x", nick="=SUM(1)"), post, "rsh")
    await attempt(club, club.bob, post, "rs")
    assert "is for whoever started" in private(await club.bob.click(post, label="Manage"))
    report = await club.boss.click(post, label="Manage")
    assert "Players: 2 · Finished: 1" in private(report)
    assert "**Most missed**\nHand 2: 2 of 2" in private(report)
    assert "✅❌💡 =SUM(1)\n✅❌⬜ Bob" in private(report)
    rows = [list(row.values()) for row in await sheet(report)]
    assert [(row[1], row[2], row[5], row[7::2]) for row in rows] == [
        ("'=SUM(1)", "2", "1", ["solved", "missed", "hinted"]),
        ("Bob", "1", "0", ["solved", "missed", ""]),
    ]
    await club.say(club.ann, "!challenge report")
    assert private(await club.ann.click(club.last, label="Report")) == private(report)
    assert private(await club.ann.slash(club.channel, "challenge", action="report")) == private(report)


async def test_five_hundred_players_and_fifty_hands_fit_discords_sizes(club):
    post = await offer(club, "50")
    app = club.env.bot
    (challenge,) = app.challenges.in_guild(club.guild.id)
    rows = [(f"m{n}", challenge.id, 1000 + n, "*" * 32) for n in range(500)]
    async with club.store.database.transaction() as connection:
        await connection.executemany(
            "INSERT INTO results (match, challenge, player, name, time, board, place, season, week, month, mode,"
            " options, ranked, score, misses, hints, spent, hardest, hardest_seconds)"
            " VALUES (?, ?, ?, ?, '', 1, '', 1, '', '', 'challenge', '', 0, 50, 0, 100, 15000, '', 0)",
            rows,
        )
    report = await club.ann.click(post, label="Manage")
    assert "who are all in the file" in private(report)
    assert len(await sheet(report)) == 500
    assert length(private(report)) <= 2000
    assert "All 50 hands are in the file" in await club.say(club.ann, "!challenge close")
    assert len((await club.last.attachments[0].read()).splitlines()) == 50


async def test_each_kind_has_limits_of_its_own(club):
    challenge_service = club.env.bot.challenge_service
    for _ in range(5):
        await offer(club, "1")
    assert "You have 5 challenges open" in (await offer(club)).content
    assert "You have 5 challenges open" in (await offer(club, "choose")).content
    model = club.env.bot.challenges.in_guild(club.guild.id)[0]

    async def fill(kind, count):
        for number in range(1, count + 1):
            deadline = replace(model.deadlines[0], invited=(Player(100 + number, "B"),))
            people = {"starter": Player(number, "A"), "deadlines": (deadline,)}
            await challenge_service.create(
                replace(model, id=f"{kind.name}{number}", kind=kind, **people), partial(sleep, 0, 0)
            )

    await fill(OPEN, 15)
    assert "This server has 20 challenges" in (await offer(club, "1", club.bob)).content
    await fill(DUEL, 49)
    assert "Ann's duel" in await club.say(club.ann, f"!duel {club.bob.mention}")
    assert "This server has 50 duels" in await club.say(club.bob, f"!duel {club.cy.mention}")
    await fill(HOMEWORK, 19)
    assert "Marks are private" in (await offer(club, '1 "Week 1"', club.cy)).content
    assert "This server has 20 pieces of homework" in (await offer(club, '1 "Week 2"', club.bob)).content
    assert "Week 1" in private(await club.cy.slash(club.channel, "challenge", action="report"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("51", "1 to 50"),
        ("15d", "14 days"),
        ("0m", "14 days"),
        ("30s", "14 days"),
        ("1,5h", "Is `1,5h` one length of time"),
        ("1h 30", "Is `1h 30` one length of time"),
        ("1 hour 30 easy", "Is `1 hour 30` one length of time"),
        ("banana", "`banana`"),
        ("@Bob", "pick them from the list"),
        ('"Week 2', "at each end"),
        (f'"{"x" * 61}"', "60 characters"),
    ],
)
async def test_bad_options_start_nothing(club, options, cause):
    assert cause in (await offer(club, options)).content
    assert "Usage: `!challenge" in club.last.content
    assert club.env.bot.challenges.in_guild(club.guild.id) == []


async def test_in_chinese(club):
    post = await offer(club, "")
    assert "10 hands" in post.content
    assert "发起的挑战** · 5 题 · 简单" in await club.say(club.bob, "！挑战5题简单20分钟")
    assert f"<t:{club.env.now().timestamp() + 1200:.0f}:R>" in club.last.content
    assert "Bob 发起的挑战结束了" in await club.say(club.bob, "！挑战 结束")


async def test_being_forgotten_leaves_no_trace_and_earns_no_second_attempt(club):
    zed = club.join("Zebedee")
    post = await offer(club, f"2 {club.bob.mention}", zed)
    await attempt(club, zed, post, "s")
    await club.say(zed, "!forgetme")
    await zed.click(club.last, label="Forget me")
    files = [path.read_bytes() for path in club.config.toplist.parent.iterdir()]
    assert not any(
        trace in content for content in files for trace in (b"Zebedee", str(zed.id).encode(), zed.id.to_bytes(8))
    )
    await club.restart()
    assert not hand_in(private(await zed.click(post, label="Play")))
    await attempt(club, club.bob, post, "rr")
    assert "The duel by someone who has left is over" in club.last.content


async def test_only_the_bare_word_closes_and_never_someone_elses_in_another_channel(club):
    await offer(club)
    for words in ("10 easy fractions off", "5 close in 2h", "10题 3天截止"):
        assert "don't understand" in await club.say(club.ann, f"!challenge {words}")
    other = club.guild.create_text_channel("other")
    assert "No challenge is open in this channel" in await club.say(club.boss, "!challenge close", other)
    assert "Close **Ann's challenge**, in" in await club.say(club.ann, "!challenge close", other)
    assert "is over" not in club.last.content
    asked = await club.ann.click(club.posts(other)[-1], label="Close")
    assert "is closed" in private(await club.ann.click(asked.response.message, label="Close it now"))
    assert "challenge is over" in club.last.content


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        ("1h30m", 90),
        ("1h30", 90),
        ("1h30 min", 90),
        ("1h 30 hands", 60),
        ("1h 30m", 90),
        ("1.5h", 90),
        ("1.5小时", 90),
        ("8,20m", 20),
        ("8，2小时", 120),
        ("十题半小时", 30),
        ("一周", 10080),
        ("一个半小时", 90),
        ("2 weeks", 20160),
        ("1 week", 10080),
        ("2个小时", 120),
        ("10 hands, easy, 1h and 5m", 65),
        ("8道，简单、20分", 20),
        ("1个星期", 10080),
    ],
)
async def test_durations(club, typed, minutes):
    assert f"<t:{club.env.now().timestamp() + 60 * minutes:.0f}:R>" in (await offer(club, typed)).content


@pytest.mark.parametrize("typed", ["1,5h", "1h 30", "1.5 hours"])
def test_a_duration_by_itself_is_in_no_doubt(typed):
    assert read_minutes(typed) == 90


async def test_a_hand_left_open_at_the_close_counts_its_time_and_is_reviewed(club):
    post = await offer(club, "2 10m")
    await attempt(club, club.cy, post, "rs", seconds=20)
    await attempt(club, club.bob, post, "r", seconds=25)
    stuck = hand_in(private(await club.bob.click(post, label="Play")))
    assert "🥇 **1** · Cy · 41.0 s\n🥈 **1** · Bob · 325.0 s" in await club.wait(600)
    report = await club.ann.click(post, label="Manage")
    assert "Finished: 1" in private(report)
    assert report.response.message.attachments[1].filename == "hands.txt"
    assert sorted(hand_in(private(await club.bob.slash(club.channel, "review")))) == sorted(stuck)


async def test_stop_goes_to_the_channels_game_and_never_to_an_attempt(club):
    await attempt(club, club.boss, await offer(club), "")
    await club.say(club.cy, "!race")
    assert "race is over" in await club.say(club.boss, "!stop")


async def test_one_that_could_not_be_offered_is_gone(club):
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await club.say(club.ann, "!challenge 1 1h")
    await club.restart()
    assert (await club.wait(DAY), club.posts()) == ("", [])


async def test_a_failing_disk_closes_nothing_and_forgets_nothing(club, monkeypatch, caplog):
    post = await offer(club, "2")
    await attempt(club, club.bob, post, "r")
    await club.say(club.bob, "!forgetme")

    async def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr("aiosqlite.Connection.commit", full)
        assert "nothing has been removed" in private(await club.bob.click(club.last, label="Forget me"))
        assert "nothing has changed" in private(await close(club.ann, post))
    caplog.clear()
    assert "You solved 2 of 2" in (await attempt(club, club.bob, post, "r"))[1]
    assert hand_in(private(await club.cy.click(post, label="Play")))


async def test_chosen_hands_are_given_back_after_a_restart(club):
    form = await club.ann.click(await offer(club, "choose"), label="Choose the hands")
    await club.restart()
    assert "3 8 Q K" in private(await club.ann.submit_modal(form, {"text": "3 8 Q K"}))

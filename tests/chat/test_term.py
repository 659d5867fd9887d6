"""A term of homework: titles, roles, the panel, and marks."""

import discord
import pytest

from bot.challenges.terms import Closing
from bot.transport.post import length
from bot.words.challenges import read_challenge
from tests.support.challenges import (
    DAY,
    attempt,
    close,
    forget,
    notified,
    offer,
    press,
    set_again,
    sheet,
)
from tests.support.club import private
from tests.support.exports import exported, rows_of
from tests.support.playing import hand_in

pytestmark = pytest.mark.usefixtures("fewer_checks")


@pytest.mark.parametrize("quotes", ['""', "“”", "''", "‘’", "「」", "«»", "„“", "《》"])
def test_a_title_is_text_in_any_quotes(quotes):
    typed = f"10 {quotes[0]}Ann's 2h close <@5>{quotes[1]} 3d"
    assert read_challenge(typed) == {"hands": 10, "title": "Ann's 2h close <@5>", "duration": "4320m"}


async def test_a_slash_option_means_itself(club):
    for options, hands in (({"hands": 5}, 5), ({}, 10)):
        told = (await club.ann.slash(club.channel, "challenge", duration="1h30", **options)).response.content
        assert f"** · {hands} hands\n" in told
        assert f"<t:{club.env.now().timestamp() + 5400:.0f}:R>" in told
    assert "14 days" in private(await club.ann.slash(club.channel, "challenge", duration="30"))
    assert "`hard` is only text" in private(await club.ann.slash(club.channel, "challenge", people="hard"))


async def test_a_title_names_the_post_the_report_its_file_and_its_column(club):
    post = (await club.ann.slash(club.channel, "challenge", title="=Week *2* @everyone/..")).response.message
    await attempt(club, club.bob, post, "")
    shown = "=Week \\*2\\* @\u200beveryone/.."
    panel = await club.ann.click(post, label="Manage")
    assert shown in post.content
    assert shown in private(panel)
    assert panel.response.message.attachments[0].filename == "Week-2-everyone.csv"
    assert "'=Week *2* @everyone/.. (out of 10)" in (await exported(club))["marks.csv"]


async def test_a_role_is_admitted_and_never_pinged(club):
    role = club.guild.create_role("Class")
    post = await offer(club, f"1 <@&{role.id}>")
    assert notified(club) == set()
    assert "for other people" in private(await club.bob.click(post, label="Play"))
    await attempt(club, club.join("Pupil", roles=[role]), post, "r")
    assert club.last == post


async def test_fifty_people_are_notified_and_those_who_have_not_begun_are_listed(club):
    others = [f"<@{10**18 + number}>" for number in range(50)]
    assert "1 to 50" in (await offer(club, " ".join([club.bob.mention, *others]))).content
    post = await offer(club, " ".join(["50", f'"{"*" * 60}"', club.bob.mention, *others[1:]]))
    assert len(notified(club)) == 50
    await attempt(club, club.bob, post, "sssss")
    report = private(await club.ann.click(post, label="Manage"))
    assert f"**Not begun:** {' '.join(others[1:])}\n" in report
    assert length(report) <= 2000


async def test_closing_by_button_asks_first_and_says_who_is_part_way(club):
    post = await offer(club)
    await attempt(club, club.bob, post, "r")
    asked = await press(club.ann, post, "Close")
    assert "1 person is part-way:** Bob" in private(asked)
    await club.ann.click(asked.response.message, label="Cancel")
    assert club.posts() == [post]
    await close(club.ann, post)
    assert "is over" in club.last.content


async def test_the_cards_are_hidden_until_one_has_played_or_has_chosen_to_see_them(club):
    post = await offer(club, "1")
    await attempt(club, club.bob, post, "s")
    for member in (club.ann, club.boss):
        panel = await member.click(post, label="Manage")
        assert "Hand 1: 1 of 1" in private(panel)
        assert "hand 1" in (await sheet(panel))[0]
    assert "Hand 1 `" in private(await press(club.ann, post, "Show the cards"))
    await club.restart()
    for member in (club.ann, club.boss):
        _, end = await attempt(club, member, post, "r")
    assert "Ann" not in end
    assert "🥇 **1 · Boss**" in end
    assert "Hand 1 `" in private(await club.boss.click(post, label="Manage"))


async def test_more_time(club):
    post, began = await offer(club, "1 1h"), club.env.now().timestamp()
    for typed, cause in (("soon", "such as 20m"), ("14d", "14 days from now")):
        assert cause in private(await club.ann.submit_modal(await press(club.ann, post, "More time"), {"text": typed}))
    await club.ann.submit_modal(await press(club.ann, post, "More time"), {"text": "1h"})
    assert f"<t:{began + 7200:.0f}:R>" in club.last.content
    assert await club.wait(3700) == ""
    await club.restart()
    assert hand_in(private(await club.bob.click(club.last, label="Play")))
    assert "is over" in await club.wait(3600)


async def test_set_again_shares_a_column_keeps_the_secret_and_gives_no_second_attempt(club):
    second, dee, eve = club.guild.create_text_channel("second"), club.join("Dee"), club.join("Eve")
    first = await offer(club, '2 "Week 1"')
    hands, _ = await attempt(club, club.bob, first, "rs")
    await attempt(club, club.cy, first, "r")
    assert f"For everyone · <#{second.id}>" in private(await set_again(club.ann, first, channel=[second], text="3d"))
    (again,) = club.posts(second)
    assert "You solved 1 of 2" in private(await club.bob.click(again, label="Play"))
    assert hand_in(private(await club.cy.click(again, label="Play"))) == hands[1]
    await club.wait(DAY)
    assert "in an open challenge" in await club.say(dee, "!solve " + " ".join(map(str, hands[0])))
    assert (await attempt(club, dee, again, "rr"))[0] == hands
    await close(club.ann, again)

    await set_again(club.ann, first, user=[eve, dee])
    assert notified(club) == {eve.id, dee.id}
    assert "You solved 2 of 2" in private(await dee.click(club.last, label="Play"))
    await attempt(club, eve, club.last, "ss")
    await attempt(club, dee, await offer(club, f"3 {dee.mention} {club.join('Fay').mention}"), "r")
    await attempt(club, club.bob, await offer(club, f"1 {club.bob.mention}"), "r")
    rows = rows_of((await exported(club))["marks.csv"])
    assert list(rows[0])[2:4] == ["Week 1 (out of 2)", f"{club.env.now():%Y-%m-%d %H:%M} (out of 3)"]
    assert [(name, *marks[:2]) for name, _, *marks in map(dict.values, rows)] == [
        ("Bob", "1", ""),
        ("Cy", "1", ""),
        ("Dee", "2", "1"),
        ("Eve", "0", ""),
        ("Fay", "", ""),
    ]


async def test_it_is_not_set_again_where_either_cannot_post(club):
    post, denied = await offer(club, '"Week 1"'), discord.PermissionOverwrite(send_messages=False)
    news = club.guild.create_text_channel("news", overwrites={club.ann: denied})
    for channel in (news, club.channel_without("send_messages")):
        assert "Nothing was set" in private(await set_again(club.ann, post, channel=[channel]))
    assert [len(each.deadlines) for each in club.env.bot.challenges] == [1]


@pytest.mark.parametrize("named", [1, 3])
async def test_homework_for_named_pupils_publishes_no_failure(club, named):
    pupils = [club.bob, club.cy, club.boss][:named]
    ask = await offer(club, "choose " + " ".join(pupil.mention for pupil in pupils))
    post = (await club.fill(club.ann, ask, "3 8 Q K\n1 5 5 5", "Choose the hands")).response.message
    for pupil in pupils:
        await attempt(club, pupil, post, "rs" if pupil is club.bob else "ss")
    told = club.last.content
    assert "is over" in told
    assert [word for word in ("Bob", "Cy", "Boss", "%", "played") if word in told] == (["Bob"] if named > 1 else [])


async def test_a_lone_players_marks_are_not_published_hand_by_hand(club):
    await attempt(club, club.bob, await offer(club, "2"), "rs")
    assert "%" not in await club.wait(DAY)


async def test_whoever_knows_the_hands_and_is_forgotten_stays_out_until_the_close(club):
    post = (await club.fill(club.ann, await offer(club, "choose"), "3 8 Q K", "Choose the hands")).response.message
    await attempt(club, club.bob, post, "")
    await attempt(club, club.cy, post, "s")
    await club.store.database.write(
        "INSERT INTO challenges (id, board, terms) VALUES ('bad', 1, ?)", f'{{"excluded":[{club.ann.id}'
    )
    for member in (club.ann, club.bob, club.cy, club.boss):
        await forget(club, member)
        assert "have been removed" in club.last.content
    await club.restart()
    for member in (club.ann, club.bob, club.cy):
        assert "already seen" in private(await member.click(post, label="Play"))
    assert hand_in(private(await club.boss.click(post, label="Play")))
    await club.wait(DAY)
    for table in ("used_attempts", "set_aside"):
        assert await club.store.database.read(f"SELECT * FROM {table}") == []


async def test_being_forgotten_ends_a_race_in_ones_dm(club):
    await club.bob.send_dm("!race")
    assert len(list(club.env.bot.engine.registry)) == 1
    await forget(club, club.bob)
    assert (list(club.env.bot.engine.registry), await club.store.database.read("SELECT id FROM matches")) == ([], [])


async def test_results_that_discord_refuses_are_tried_again_after_an_hour(club):
    post = await offer(club, "1 1m")
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await club.wait(3000)
    assert club.posts() == [post]
    assert "is over" in await club.wait(700)


@pytest.mark.parametrize(("lost_for", "posts"), [(600, 2), (8 * DAY, 1)])
async def test_results_wait_a_week_for_the_permission_to_post(fewer_checks, club, monkeypatch, lost_for, posts):
    monkeypatch.setattr("bot.challenges.service._CHECK_SECONDS", lost_for // 10)
    await offer(club, "1 1m")
    with monkeypatch.context() as patch:
        patch.setattr(club.env.bot, "own_permissions", lambda *_: discord.Permissions.none())
        for _ in range(10):
            assert await club.wait(lost_for // 10) == ""
    await club.wait(lost_for // 5)
    assert (len(club.posts()), await club.store.challenges.running()) == (posts, [])


async def test_one_that_was_closed_but_not_posted_is_finished_at_the_start(club):
    await attempt(club, club.bob, await offer(club, "2"), "r")
    (challenge,) = club.env.bot.challenges
    await club.env.bot.challenges.close(challenge.id, [0], Closing.EARLY)
    await club.restart()
    assert "is over" in club.last.content
    assert club.results() == [("Bob", "1", "challenge")]


async def test_a_duel_that_only_one_played_shows_no_marks(club):
    await club.say(club.boss, f"!challenge 1 1h {club.bob.mention}")
    await club.tap(club.bob, await club.keypad(club.bob), "skip", "skip!")
    closing = await club.wait(3601)
    assert "no winner" in closing
    assert "❌" not in closing


async def test_a_title_is_never_taken_for_a_time_or_passed_over_in_closing(club):
    assert "understand `Week`" in await club.say(club.boss, "!challenge 1 1d Week 2")
    assert "press **Manage**" in await club.say(club.boss, '!challenge close "Week 1"')


async def test_whoever_played_it_where_it_was_set_again_has_begun(club):
    await club.say(club.boss, f'!challenge 1 "Week 1" {club.bob.mention} {club.cy.mention}')
    first = club.last
    panel = (await club.boss.click(first, label="Manage")).response.message
    await club.boss.submit_modal(await club.boss.click(panel, label="Set again"), {})
    await club.tap_out(club.bob, await club.keypad(club.bob))
    assert f"**Not begun:** {club.cy.mention}" in private(await club.boss.click(first, label="Manage"))


async def test_an_export_is_not_posted_where_a_class_can_read_it(club):
    pupils, see = club.guild.create_role("Class"), discord.PermissionOverwrite(view_channel=True)
    hidden = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False), pupils: see, club.boss: see}
    hidden[club.env.bot.user] = see
    assert "press the button" in await club.say(
        club.boss, "!export", club.guild.create_text_channel("7b", overwrites=hidden)
    )

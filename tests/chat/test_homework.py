"""Homework: marks that stay private, and the same hands set again."""

import re
from dataclasses import replace

import pytest

from game.play.state import Player
from tests.support.challenges import EVERYONE, attempt, close, offer, press, sent_to_each, set_again, sheet, text_of
from tests.support.club import labels, private
from tests.support.exports import exported, rows_of
from tests.support.playing import hand_in

pytestmark = pytest.mark.usefixtures("fewer_checks")


async def test_through_a_term_a_pupil_is_sent_no_mark_but_their_own(club):
    role, second = club.guild.create_role("Class"), club.guild.create_text_channel("second")
    teacher, pupils = club.ann, [club.join(name, roles=[role]) for name in ("Pia", "Quin", "Ravi")]
    pia, quin, ravi = pupils
    grids = {pia: "✅✅✅", quin: "💡❌✅", ravi: "❌✅❌"}

    async def look_around(post):
        """Each pupil presses every button of a post, and asks for all that might tell them more."""
        for pupil in pupils:
            for label in labels(club.now(post)):
                await pupil.click(post, label=label)
            await pupil.slash(club.channel, "challenge", action="report")
            await pupil.slash(club.channel, "top")
        await club.wait(60)  # for their allowance of commands

    for terms in ('"Week 1"', f"<@&{role.id}>"):
        post = await offer(club, f"3 {terms}")
        assert "Marks are private" in post.content
        for pupil, moves in ((pia, "rrr"), (quin, "hsr"), (ravi, "s")):
            await attempt(club, pupil, post, moves)
        await teacher.submit_modal(await press(teacher, post, "More time"), {"text": "1h"})
        await look_around(post)
        await close(teacher, post)
        await set_again(teacher, post, user=[ravi, quin], channel=[second], text="1h")
        await attempt(club, ravi, club.posts(second)[-1], "rs")
        await club.wait(3600)
        assert "is over" in club.posts(second)[-1].content
        await look_around(post)
        report = private(await teacher.click(post, label="Manage"))
        assert [line for line in report.splitlines() if re.match("[✅💡❌]", line)] == [
            f"{grids[pupil]} {pupil.name}" for pupil in pupils
        ]

    sent = sent_to_each(club)
    assert "This challenge has closed" in text_of(sent[ravi.id])  # which the teacher's press brought about
    for pupil in pupils:
        told = text_of(sent[pupil.id])
        assert set(re.findall("[✅💡❌⬜]{2,}", told)) == {grids[pupil]}
        assert not re.search(r"🥇|#\d+\b(?!>)|%|Players", told)
        assert not any(other.name in told or other.mention in told for other in pupils if other is not pupil)
    public = text_of(sent[EVERYONE])
    assert public.count("is over") == 4
    assert not re.search(r"Pia|Quin|Ravi|[✅💡❌🥇]|#\d+\b(?!>)|%|played|Solutions", public)
    for line in public.splitlines():
        if re.search(r"<@\d", line):
            assert f"or {ravi.mention} {quin.mention}" in line  # only as those whom a deadline is for
    assert "no games to show" in await club.say(quin, f"!stats {pia.mention}")


async def test_only_whoever_runs_it_can_post_the_standings_and_is_asked_first(club):
    post = await offer(club, '1 "Week 1"')
    assert "Nobody has scored" in private(await press(club.ann, post, "Standings"))
    for member, move in ((club.bob, "r"), (club.cy, "s")):
        await attempt(club, member, post, move)
    asked = await press(club.ann, post, "Standings")
    assert "🥇 **1** · Bob" in private(asked)
    assert club.posts() == [post]
    await club.ann.click(asked.response.message, label="Post them")
    assert club.last.content == "🏆 **Week 1** · Standings\n🥇 **1** · Bob · 1.0 s"


@pytest.mark.parametrize("label", ["Show the cards", "More time", "Set again", "Standings", "Close"])
async def test_a_panel_stops_working_for_a_manager_who_is_one_no_more(club, label):
    post, role = await offer(club, '1 "Week 1"'), club.env.bot.get_guild(club.guild.id).roles[1]
    panel = (await club.boss.click(post, label="Manage")).response.message
    club.env.backend.remove_member_role(club.guild.id, club.boss.id, role.id)
    assert "whoever started" in private(await club.boss.click(panel, label=label))


async def test_a_pupil_who_was_cut_off_goes_on_with_their_score_hints_and_time(club):
    role = club.guild.create_role("Class")
    pia = club.join("Pia", roles=[role])
    first = await offer(club, f"3 <@&{role.id}>")
    _, left = await attempt(club, pia, first, "h", seconds=10)
    await pia.slash(club.channel, "hint")
    await club.wait(20)
    await close(club.ann, first)
    assert "✅" not in private(await pia.click(first, label="My result")).splitlines()[1]
    assert "Done" in private(await set_again(club.ann, first, role=[role]))
    again = club.last
    resumed = private(await pia.click(again, label="Play"))
    assert hand_in(resumed) == hand_in(left)
    assert "Hand 2 of 3" in resumed
    assert "Solved **1**" in resumed
    assert "💡⬜⬜ Pia" in private(await club.ann.click(first, label="Manage"))
    await club.restart()
    assert "You solved 3 of 3\n💡💡✅" in (await attempt(club, pia, again, "rr", seconds=5))[1]
    for post in (first, again):
        (row,) = await sheet(await club.ann.click(post, label="Manage"))
        assert [row[column] for column in ("solved", "hints", "seconds", "finished")] == ["3", "2", "43.0", "1"]
    assert "You solved 3 of 3" in private(await pia.click(again, label="Play"))
    await close(club.ann, again)
    files = {name: rows_of(text) for name, text in (await exported(club)).items()}
    assert [list(row.values())[2:] for row in files["marks.csv"]] == [["3", "1"]]
    (result,) = files["results.csv"]
    assert [(row["hand"], row["game"]) for row in files["hands.csv"]] == [(hand, result["game"]) for hand in "123"]
    assert club.results() == [("Pia", "3", "challenge")]
    assert list(club.config.toplist.parent.glob("*.kept-*")) == []
    assert (await club.store.hands.due(pia.id, 0, with_private=False)).now == 0


async def test_an_open_attempt_outlasts_the_first_close_only_if_its_pupil_has_a_later_end(club):
    second, dee = club.guild.create_text_channel("second"), club.join("Dee")
    first = await offer(club, '2 1h "Week 1"')
    keypads = {member: await club.keypad(member, first) for member in (club.bob, club.cy, dee)}
    await set_again(club.ann, first, user=[club.bob])
    await set_again(club.ann, first, channel=[second])
    keypads[club.cy] = await club.keypad(club.cy, club.posts(second)[0])
    await club.restart()
    await club.wait(3600)
    assert club.results() == [("Dee", "0", "challenge")]
    for member in (club.bob, club.cy):
        assert "Hand 2 of 2" in await club.tap_out(member, keypads[member])
    assert "You solved 0 of 2" in private(await dee.click(first, label="My result"))


async def test_no_export_has_hands_that_are_open_for_anyone(club):
    first = await offer(club, '1 "Week 1"')
    await attempt(club, club.bob, first, "r")
    await close(club.ann, first)
    await set_again(club.ann, first, text="1h")
    assert rows_of((await exported(club))["hands.csv"]) == []
    await club.wait(3600)
    assert len(rows_of((await exported(club))["hands.csv"])) == 1


async def test_the_first_post_shows_the_new_end_and_the_close(club):
    post = (await club.ann.slash(club.channel, "challenge", title="Week 1", duration="1h")).response.message
    ends = club.env.now().timestamp() + 7200
    await club.restart()
    await club.ann.submit_modal(await press(club.ann, post, "More time"), {"text": "1h"})
    assert re.findall(r"<t:(\d+):R>", club.now(post).content) == [f"{ends:.0f}"]
    await club.wait(7200)
    assert club.now(post).content.splitlines()[1:] == ["Closed"]
    assert labels(club.now(post)) == ["My result", "Manage"]


async def test_each_column_of_marks_has_its_own_name(club):
    for title in ("Homework", "Homework #2", "homework", "", ""):
        await club.say(club.ann if title else club.bob, f'!challenge 1 "{title}"')
    now = f"{club.env.now():%Y-%m-%d %H:%M}"
    assert (await exported(club))["marks.csv"].strip().split(",")[2:7] == [
        f"{title} (out of 1)" for title in ("Homework", "Homework #2", "homework #3", now, f"{now} #2")
    ]


async def test_marks_have_a_row_for_whoever_has_begun_and_no_column_for_what_closed_unplayed(club):
    unplayed = await offer(club, '1 "Week 1"')
    await attempt(club, club.ann, unplayed, "r")
    await close(club.ann, unplayed)
    post = await offer(club, '2 "Week 2"')
    for member, moves in ((club.ann, "rr"), (club.bob, "hr"), (club.cy, "")):
        await attempt(club, member, post, moves)
    assert rows_of((await exported(club))["marks.csv"]) == [
        {"player": name, "player_id": f"id{who.id}", "Week 2 (out of 2)": mark, "Week 2 (unaided, out of 2)": unaided}
        for name, who, mark, unaided in (("Bob", club.bob, "2", "1"), ("Cy", club.cy, "0", "0"))
    ]


async def test_a_title_makes_homework_even_for_one_pupil_but_not_of_a_duel(club):
    await attempt(club, club.bob, await offer(club, f'1 "Week 2" {club.bob.mention}'), "r")
    assert club.last.content.startswith(f"🎯 **Week 2 is over** for {club.bob.mention}.\n-# **My result**")
    await club.say(club.ann, f'!duel {club.bob.mention} "Final"')
    assert "Decline" in labels(club.last)


async def test_the_report_command_finds_homework_behind_any_number_of_challenges(club):
    await offer(club, '1 "Week 1"', club.boss)
    (homework,) = club.env.bot.challenges
    for number in range(30):
        await club.store.challenges.add(replace(homework, id=str(number), starter=Player(5, "Eve"), title="Other"))
    assert "Week 1" in private(await club.boss.slash(club.channel, "challenge", action="report"))


async def test_forgetme_warns_of_open_homework_and_says_what_it_cannot_remove(club):
    dee = club.join("Dee")
    await attempt(club, club.bob, await offer(club, '1 "Week 1"'), "r")
    await attempt(club, club.cy, club.last, "")
    await offer(club, f'1 "Week 2" {club.bob.mention} {club.boss.mention}')
    await attempt(club, dee, await offer(club, "1"), "r")
    for member, count in ((club.bob, ["2"]), (club.cy, ["1"]), (club.boss, ["1"]), (dee, [])):
        question = await club.say(member, "!forgetme")
        assert re.findall(r"in (\d) pieces? of open homework", question) == count
        assert "Messages already posted" in question
        assert "Week" not in question

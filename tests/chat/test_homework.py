"""Homework: marks that stay private, and the same hands set again."""

import re
from collections import defaultdict

import discord
import pytest

from tests.support.challenges import DAY, attempt, close, offer, press, set_again, sheet
from tests.support.club import labels, private
from tests.support.exports import exported, rows_of
from tests.support.playing import hand_in

EVERYONE = None

pytestmark = pytest.mark.usefixtures("fewer_checks")


def sent_to_each(club):
    """All that the bot has sent or edited, as the bodies of its requests, by the id of whoever could see it.

    It goes by each request's address, so it includes what a timer or someone else's press brought about.
    """
    interactions, sent = club.env.backend.interactions.values(), defaultdict(list)
    ephemeral = {each.message_id for each in interactions if each.ephemeral}
    for request in club.env.http_requests:
        if request.method not in ("POST", "PATCH") or not request.json:
            continue
        body = request.json.get("data", request.json)
        answered = next((each for each in interactions if each.token in request.path.split("/")), None)
        if answered is None:
            is_private = False
        elif (
            request.method == "PATCH"
            or request.json.get("type") == discord.InteractionResponseType.message_update.value
        ):
            edited = request.path.rpartition("/")[2]
            message = int(edited) if edited.isdigit() else answered.message_id or answered.source_message_id
            is_private = message in ephemeral
        else:
            is_private = "content" not in body or body.get("flags", 0) & discord.MessageFlags.ephemeral.flag
        sent[answered.user_id if is_private else EVERYONE].append(body)
    return sent


def text_of(bodies):
    assert not any(body.get("attachments") or body.get("embeds") for body in bodies)
    return "\n".join(body.get("content") or "" for body in bodies)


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
            await pupil.slash(club.channel, "export")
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
        assert "Solutions" in club.posts(second)[-1].content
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
    assert not re.search(r"Pia|Quin|Ravi|[✅💡❌🥇]|#\d+\b(?!>)|%|played", public)
    for line in public.splitlines():
        if re.search(r"<@\d", line):
            assert f"or {ravi.mention} {quin.mention}" in line  # only as those whom a copy is for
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
    resumed = private(await pia.click(first, label="My result"))
    assert hand_in(resumed) == hand_in(left)
    assert "Hand 2 of 3" in resumed
    assert "Solved **1**" in resumed
    assert "💡⬜⬜ Pia" in private(await club.ann.click(first, label="Manage"))
    await club.restart()
    assert "You solved 3 of 3\n💡💡✅" in (await attempt(club, pia, again, "rr", seconds=5))[1]
    for post in (first, again):
        (row,) = await sheet(await club.ann.click(post, label="Manage"))
        assert [row[column] for column in ("solved", "hints", "seconds", "finished")] == ["3", "2", "43.0", "1"]
    assert [list(row.values())[2:] for row in rows_of((await exported(club))["marks.csv"])] == [["3"]]
    assert "You solved 3 of 3" in private(await pia.click(again, label="Play"))


async def test_an_open_attempt_outlasts_the_first_close_only_if_a_copy_is_for_its_pupil(club):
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


async def test_the_starter_of_an_open_challenge_is_not_shown_homework_that_was_made_of_it(club):
    role = club.guild.create_role("Class")
    first = await offer(club, "1")
    await set_again(club.boss, first, role=[role])
    homework = club.last
    await attempt(club, club.join("Pia", roles=[role]), homework, "r")
    await attempt(club, club.join("Quin", roles=[role]), homework, "")
    await close(club.boss, homework)
    assert "Players: 0" in private(await club.ann.click(first, label="Manage"))
    assert "✅ Pia" in private(await club.boss.click(first, label="Manage"))


async def test_homework_does_not_go_on_where_its_marks_would_be_public(club):
    role = club.guild.create_role("Class")
    pia, public = club.join("Pia", roles=[role]), await offer(club, "2")
    await set_again(club.ann, public, role=[role], text="1h")
    await attempt(club, pia, club.last, "r")
    assert "Hand 2 of 2" in private(await pia.click(public, label="Play"))
    await club.wait(3600)
    assert "You solved 1 of 2" in private(await pia.click(public, label="Play"))
    told = await club.wait(DAY)
    assert "is over" in told
    assert "Pia" not in told


async def test_whoever_could_read_the_report_does_not_compete_in_a_copy(club):
    dee = club.join("Dee")
    first = await offer(club, "1")
    heads = club.guild.create_role("Heads", permissions=discord.Permissions(manage_guild=True))
    head = club.join("Head", roles=[heads])
    await press(head, first, "Show the cards")
    await set_again(club.boss, first)
    again = club.last
    for member in (club.ann, club.boss, head, dee):
        await attempt(club, member, again, "r")
    assert [row["player"] for row in await sheet(await club.boss.click(again, label="Manage"))] == ["Dee"]


async def test_no_export_has_hands_that_are_open_in_a_copy(club):
    first = await offer(club, '1 "Week 1"')
    await attempt(club, club.bob, first, "r")
    await set_again(club.ann, first, text="1h")
    await close(club.ann, first)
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
    assert (await exported(club))["marks.csv"].strip().split(",")[2:] == [
        f"{title} (out of 1)" for title in ("Homework", "Homework #2", "homework #3", now, f"{now} #2")
    ]


async def test_forgetme_warns_of_open_homework_and_says_what_it_cannot_remove(club):
    dee = club.join("Dee")
    await attempt(club, club.bob, await offer(club, '1 "Week 1"'), "r")
    await attempt(club, club.cy, club.last, "")
    await offer(club, f'1 "Week 2" {club.bob.mention} {club.boss.mention}')
    await attempt(club, dee, await offer(club, "1"), "r")
    for member, count in ((club.bob, ["2"]), (club.cy, ["1"]), (club.boss, ["1"]), (dee, [])):
        question = await club.say(member, "!forgetme")
        assert re.findall(r"in (\d) pieces? of open homework", question) == count
        assert "messages already posted" in question
        assert "Week" not in question

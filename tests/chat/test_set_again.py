"""Homework with several deadlines: whom each post is for, and one attempt and one result for each pupil."""

import re

import pytest

from bot.transport.post import length
from tests.support.challenges import DAY, attempt, forget, offer, set_again, sheet
from tests.support.club import labels, private
from tests.support.playing import hand_in

pytestmark = pytest.mark.usefixtures("fewer_checks")


class Week:
    """Ann has set "Week 5" for a class for an hour, and then again for Pia alone, for two."""

    @classmethod
    async def set(cls, club, channel=None):
        week = cls()
        week.role = club.guild.create_role("Class")
        week.pia, week.quin = (club.join(name, roles=[week.role]) for name in ("Pia", "Quin"))
        week.everyone = f"<@&{week.role.id}>"
        week.first = await offer(club, f'2 1h "Week 5" {week.everyone}')
        await set_again(club.ann, week.first, user=[week.pia], text="2h", channel=[channel or club.channel])
        week.again = club.posts(channel)[-1]
        return week


def ends_in(text):
    return [int(moment) for moment in re.findall(r"<t:(\d+):R>", text)]


async def test_more_time_moves_every_end_and_each_post_says_whom_it_is_for(club):
    week = await Week.set(club)
    (class_ends,), (pias_ends,) = ends_in(week.first.content), ends_in(week.again.content)
    panel = await club.ann.click(week.first, label="Manage")
    assert f"{week.everyone} · Closes <t:{class_ends}:R>\nFor {week.pia.mention} · Closes" in private(panel)
    await club.fill(club.ann, panel.response.message, "1h", "More time")
    for_class, for_pia = club.posts()[-2:]
    for post in (week.first, for_class):
        assert f"For {week.everyone} · Closes <t:{class_ends + 3600}:R>" in club.now(post).content
    for post in (week.again, for_pia):
        assert f"For {week.pia.mention} · Closes <t:{pias_ends + 3600}:R>" in club.now(post).content
    await club.wait(7200)
    assert [labels(post)[0] for post in club.posts()] == ["My result", "Play", "My result", "Play", "My result"]


async def test_each_deadline_has_one_closing_post_and_none_gives_a_solution(club):
    week = await Week.set(club)
    over, more, _ = (await club.wait(3600)).splitlines()
    assert over == f"🎯 **Week 5 is over** for {week.everyone}."
    assert "given more time" in more
    await attempt(club, week.pia, week.again, "rr")
    over, see_result = club.last.content.splitlines()
    assert over == f"🎯 **Week 5 is over** for {week.pia.mention}."
    assert "My result" in see_result
    assert await club.wait(DAY) == ""
    assert len(club.posts()) == 4


async def test_a_class_that_has_a_later_end_is_not_told_that_it_is_over(club):
    week = await Week.set(club)
    await attempt(club, week.quin, week.first, "r")
    await set_again(club.ann, week.first, role=[week.role], text="3h")
    assert await club.wait(3600) == ""
    assert "You solved 2 of 2" in (await attempt(club, week.quin, club.last, "r"))[1]
    assert club.results() == [("Quin", "2", "challenge")]


async def test_a_result_gives_solutions_to_finished_hands_once_its_pupils_time_is_over(club):
    week = await Week.set(club)
    await attempt(club, week.quin, week.first, "s")
    await attempt(club, week.pia, week.again, "")
    rui = club.join("Rui", roles=[week.role])
    await attempt(club, rui, week.first, "ss")

    async def solved_for(pupil):
        told = private(await pupil.click(week.first, label=labels(club.now(week.first))[0]))
        return re.findall(r"(?m)^`(\d)` .*[+×−÷]", told)

    assert await solved_for(rui) == []
    await club.wait(3600)
    assert [await solved_for(pupil) for pupil in (rui, week.quin, week.pia)] == [["1", "2"], ["1"], []]
    (_, hands) = (await club.ann.click(week.first, label="Manage")).response.message.attachments
    assert len((await hands.read()).splitlines()) == 2


async def test_a_typed_close_asks_first_names_no_pupil_and_closes_every_deadline(club):
    support = club.guild.create_text_channel("support")
    week = await Week.set(club, support)
    await attempt(club, week.quin, week.first, "r")
    asked = await club.say(club.ann, "!challenge close")
    assert asked.endswith("**1 person is part-way.**")
    question = club.last
    assert "Only whoever started" in private(await week.quin.click(question, label="Close it now"))
    await club.ann.click(question, label="Close it now")
    assert f"is over** for {week.everyone}." in club.last.content
    assert f"is over** for {week.pia.mention}." in club.posts(support)[-1].content
    assert not any(week.pia.mention in post.content for post in club.posts())
    assert list(club.env.bot.challenges) == []


async def test_any_post_gives_a_pupil_their_own_attempt_or_result(club):
    week = await Week.set(club)
    assert "for other people" in private(await club.bob.click(week.again, label="Play"))
    _, left = await attempt(club, week.quin, week.again, "r")
    assert hand_in(private(await week.quin.click(week.again, label="Play"))) == hand_in(left)
    await club.wait(3600)
    assert club.results() == [("Quin", "1", "challenge")]  # Pia's post gave him no more time
    assert "You solved 1 of 2" in private(await week.quin.click(week.again, label="Play"))

    led = await week.pia.click(week.first, label="My result")
    assert "You can still play" in private(led)
    assert list(club.env.bot.engine.registry) == []  # no clock starts until she presses Play
    await attempt(club, week.pia, led.response.message, "rr")
    assert "You solved 2 of 2" in private(await week.pia.click(week.first, label="My result"))


async def test_a_second_class_plays_on_past_the_firsts_end_and_a_restart(club):
    week, role = await Week.set(club), club.guild.create_role("Other class")
    rui = club.join("Rui", roles=[role])
    assert "give them longer" in private(await set_again(club.ann, week.first, role=[role], text="20m"))
    await set_again(club.ann, week.first, role=[role], text="3h")
    keypad = await club.keypad(rui)
    await club.restart()
    await club.wait(7200)
    assert "Hand 2 of 2" in await club.tap_out(rui, keypad)


async def test_only_homework_is_set_again_and_a_manager_who_does_changes_nobodys_view(club):
    assert "Set again" not in labels((await club.ann.click(await offer(club), label="Manage")).response.message)
    first = await offer(club, '1 1h "Fun"')
    await club.wait(3600)
    await set_again(club.boss, first)
    again = club.last
    for member in (club.ann, club.boss):
        assert "not in the marks" in (await attempt(club, member, again, "r"))[1]
    await attempt(club, club.bob, again, "s")
    for member in (club.ann, club.boss):
        assert [row["player"] for row in await sheet(await member.click(again, label="Manage"))] == ["Bob"]
    assert "whoever started" in private(await club.bob.click(again, label="Manage"))


async def test_a_deadline_whose_post_is_refused_stands_and_its_setter_is_told(club):
    first = await offer(club, f'1 1h "Week 1" {club.cy.mention}')
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    assert "please tell them" in private(await set_again(club.ann, first, user=[club.bob]))
    assert hand_in(private(await club.bob.click(first, label="Play")))


async def test_long_lists_of_people_and_of_deadlines_fit_a_message(club):
    people = [club.join(f"P{number}") for number in range(25)]
    others = " ".join(f"<@{10**18 + number}>" for number in range(50))
    first = await offer(club, f'5 1h "{"*" * 60}" {others}')
    for _ in range(5):
        await set_again(club.ann, first, user=people)
    await attempt(club, people[0], club.last, "sssss")
    panel = private(await club.boss.click(first, label="Manage"))
    assert "and 45 more" in panel
    assert "and 3 more." in panel
    assert 500 < length(panel) < 2000


async def test_a_forgotten_pupil_is_in_no_title_list_or_plan_and_their_deadline_is_not_for_everyone(club):
    zed = club.join("Zebedee")
    first = await offer(club, f'1 1h "For {zed.mention}" {zed.mention} {club.cy.mention}')
    await set_again(club.ann, first, user=[zed])
    again = club.last
    form = await club.ann.click(await offer(club, f'choose "{zed.mention}" {zed.mention}'), label="Choose the hands")
    own_form = await zed.click(await offer(club, "choose", zed), label="Choose the hands")
    await forget(club, zed)
    assert "For nobody ·" in (await club.ann.submit_modal(form, {"text": "3 8 Q K"})).response.content
    assert "nothing is set" in private(await zed.submit_modal(own_form, {"text": "3 8 Q K"}))
    stored = str(await club.store.database.read("SELECT * FROM challenges"))
    assert str(zed.id) not in stored
    assert "Zebedee" not in stored
    await club.restart()
    assert f"is over** for {club.cy.mention}." in await club.wait(3600)
    assert f"For {club.cy.mention} · Closed" in club.now(first).content
    assert "for other people" in private(await club.bob.click(again, label="Play"))


async def test_a_pupil_who_is_playing_goes_on_past_the_first_end_if_his_role_has_a_later_one(club):
    pupils = club.guild.create_role("Class")
    quin = club.join("Quin", roles=[pupils])
    post = await offer(club, f'2 10m "Week 2" {pupils.mention}', club.boss)
    keypad = await club.keypad(quin, post)
    await set_again(club.boss, post, text="2h", role=[pupils])
    await club.tap_out(quin, keypad)
    assert await club.wait(700) == ""
    assert "You solved 2 of 2" in await club.tap_out(quin, keypad)


async def test_it_is_not_set_again_for_those_who_have_finished_and_its_setter_keeps_an_earned_mark(club):
    post = await offer(club, '1 "Fun"')
    await attempt(club, club.boss, post, "r")
    await attempt(club, club.bob, post, "s")
    assert "Nothing was set" in private(await set_again(club.ann, post, user=[club.bob]))
    assert club.posts() == [post]
    await set_again(club.boss, post, user=[club.cy])
    assert "✅ Boss" in private(await club.ann.click(post, label="Manage"))


async def test_a_closing_post_leaves_out_whoever_has_a_later_end(club):
    post = await offer(club, f'2 10m "W" {club.bob.mention} {club.cy.mention}')
    await set_again(club.ann, post, text="2h", user=[club.bob])
    over = await club.wait(700)
    assert (club.cy.mention in over, club.bob.mention in over) == (True, False)


async def test_the_report_offers_homework_that_the_teachers_own_challenges_came_after(club):
    await offer(club, '1 "Week 2"')
    await offer(club, "1")
    await club.say(club.ann, "!challenge report")
    assert "Week 2" in private(await club.ann.click(club.last, label="Latest homework"))


@pytest.mark.parametrize("typed", ["1h,30", "1 hour and 30"])
async def test_a_duration_that_could_be_a_length_too_is_asked_about(club, typed):
    await club.say(club.ann, f"!challenge {typed}")
    assert not list(club.env.bot.challenges)
    assert "1h30" in club.last.content

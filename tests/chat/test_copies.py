"""The same hands under several posts: whom each is for, whose attempt a press leads to, and who sees which marks."""

import re

import pytest

from bot.chat.wire.post import length
from tests.support.challenges import attempt, forget, offer, press, set_again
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
        week.copy = club.posts(channel)[-1]
        return week


def ends_in(text):
    return [int(moment) for moment in re.findall(r"<t:(\d+):R>", text)]


async def test_more_time_asks_which_copy_and_tells_the_channel_whom_it_is_for(club):
    week = await Week.set(club)
    (class_ends,), (pias_ends,) = ends_in(week.first.content), ends_in(week.copy.content)
    panel = private(await club.ann.click(week.first, label="Manage"))
    assert f"For {week.everyone} · Closes <t:{class_ends}:R>\nFor {week.pia.mention} · Closes <t:{pias_ends}" in panel
    asked = await press(club.ann, week.first, "More time")
    assert f"`2` **Week 5** · For {week.pia.mention}" in private(asked)
    await club.fill(club.ann, asked.response.message, "1h", "2")
    assert f"More time for {week.pia.mention}" in club.last.content
    assert ends_in(club.last.content) == [pias_ends + 3600]
    assert ends_in(club.now(week.first).content) == [class_ends]


async def test_a_closing_post_says_whom_it_is_over_for_and_who_may_still_play(club):
    week = await Week.set(club)
    await attempt(club, week.pia, week.copy, "rr")
    over, still_open, secret = club.last.content.splitlines()
    assert over == f"🎯 **Week 5 is over** for {week.pia.mention}."
    assert f"still open for {week.everyone}" in still_open
    assert ends_in(still_open) == ends_in(week.first.content)
    assert "2 hands stay secret" in secret
    assert f"For {week.pia.mention} · Closed" in club.now(week.copy).content
    asked = private(await press(club.ann, week.copy, "Close"))  # the panel acts on the one that is left open
    assert f"Close **Week 5** for {week.everyone}" in asked
    assert "solutions will be posted" in asked
    assert "secret" not in asked


async def test_a_pupils_copy_is_over_when_she_finishes_from_the_classs_post(club):
    week = await Week.set(club)
    await attempt(club, week.pia, week.first, "rr")
    assert club.last.content.startswith(f"🎯 **Week 5 is over** for {week.pia.mention}.")
    closing = await club.wait(3601)
    assert "still open" not in closing
    assert "secret" not in closing


async def test_the_close_command_asks_which_and_the_question_tells_one_story(club):
    week = await Week.set(club)
    for pupil in (week.pia, week.quin):
        await attempt(club, pupil, week.first, "r")
    assert f"`2` **Week 5** · For {week.everyone}" in await club.say(club.ann, "!challenge close")
    chooser = club.last
    assert "Only whoever started" in private(await week.quin.click(chooser, label="2"))
    asked = await club.ann.click(chooser, label="2")
    assert "solutions stay secret" in private(asked)
    assert "will be posted" not in private(asked)
    assert private(asked).endswith("1 person is part-way:** Quin")  # Pia goes on
    assert week.everyone in private(await club.ann.click(asked.response.message, label="Close it now"))
    assert [each.invited[0].name for each in club.env.bot.app.challenges] == ["Pia"]


async def test_a_channel_is_not_told_whom_a_copy_in_another_channel_is_for(club):
    support = club.guild.create_text_channel("support")
    week = await Week.set(club, support)
    told = await club.say(club.ann, "!challenge close") + await club.wait(3600)
    assert f"<#{support.id}>" in told
    assert "is over" in told
    assert week.pia.mention not in told


async def test_any_post_gives_a_pupil_their_own_attempt_or_result(club):
    week = await Week.set(club)
    assert "for other people" in private(await club.bob.click(week.copy, label="Play"))
    _, left = await attempt(club, week.quin, week.copy, "r")
    assert hand_in(private(await week.quin.click(week.copy, label="Play"))) == hand_in(left)
    await club.wait(3600)
    assert club.results() == [("Quin", "1", "challenge")]  # Pia's post gave him no more time
    assert "You solved 1 of 2" in private(await week.quin.click(week.copy, label="Play"))

    led = await week.pia.click(week.first, label="My result")
    assert f"still open for {week.pia.mention}" in private(led)
    assert list(club.env.bot.host.seats) == []  # no clock starts until she presses Play
    await attempt(club, week.pia, led.response.message, "rr")
    assert "You solved 1 of 2" in private(await week.quin.click(club.last, label="My result"))
    assert "You solved 2 of 2" in private(await week.pia.click(week.first, label="My result"))


async def test_a_pupil_reads_no_marks_by_setting_her_challenge_again(club):
    role = club.guild.create_role("Class")
    pia, quin = (club.join(name, roles=[role]) for name in ("Pia", "Quin"))
    first = await offer(club, "2 1h")
    await set_again(club.boss, first, role=[role], text="2h")
    homework = club.last
    await attempt(club, pia, homework, "sr")
    await attempt(club, quin, homework, "s")
    await set_again(club.ann, first, role=[role], user=[pia, quin], text="3h")
    hers = club.last
    await club.restart()
    await attempt(club, quin, hers, "")  # which would take his marks to her copy, as would the close
    await club.wait(7200)
    await quin.click(hers, label="Play")
    panel = await club.ann.click(hers, label="Manage")
    assert f"Players: 0 · Finished: 0\n**Not begun:** {pia.mention} {quin.mention}" in private(panel)
    assert "not shown here" in private(panel)
    assert panel.response.message.attachments == []
    assert "❌✅ Pia\n❌⬜ Quin" in private(await club.boss.click(hers, label="Manage"))


async def test_homework_goes_on_in_a_managers_copy_whose_marks_its_first_starter_does_not_see(club):
    first = await offer(club, '2 1h "Fun"')
    await attempt(club, club.bob, first, "r")
    await club.wait(3600)
    await set_again(club.boss, first, user=[club.bob, club.cy])
    homework = club.last
    await club.restart()
    await attempt(club, club.cy, homework, "s")
    assert "✅❌" in (await attempt(club, club.bob, homework, "s"))[1]
    panel = private(await club.ann.click(first, label="Manage"))
    assert "✅⬜ Bob" in panel
    assert "Cy" not in panel


async def test_long_lists_of_people_and_of_copies_fit_a_message(club):
    people = [club.join(f"P{number}") for number in range(25)]
    others = " ".join(f"<@{10**18 + number}>" for number in range(50))
    first = await offer(club, f'5 1h "{"*" * 60}" {others}')
    for starter in [club.ann] * 4 + [club.boss] * 5:
        await club.wait(30)  # for their allowance of commands
        await set_again(starter, first, user=people)
    await attempt(club, people[0], club.last, "sssss")
    await club.wait(60)
    panel = await club.boss.click(first, label="Manage")
    asked = await club.boss.click(panel.response.message, label="Close")
    assert "and 45 more" in private(asked)
    assert len(labels(asked.response.message)) == len(private(asked).splitlines()) - 1
    for text in (private(panel), private(asked), await club.wait(3600)):
        assert 500 < length(text) < 2000


async def test_a_forgotten_pupil_is_in_no_title_and_no_plan_and_their_copy_is_not_for_everyone(club):
    zed = club.join("Zebedee")
    first = await offer(club, f'1 1h "For {zed.mention}"')
    await set_again(club.ann, first, user=[zed])
    copy = club.last
    form = await club.ann.click(await offer(club, f'choose "{zed.mention}" {zed.mention}'), label="Choose the hands")
    own_form = await zed.click(await offer(club, "choose", zed), label="Choose the hands")
    await forget(club, zed)
    assert "For someone who has left ·" in (await club.ann.submit_modal(form, {"text": "3 8 Q K"})).response.content
    assert "nothing is set" in private(await zed.submit_modal(own_form, {"text": "3 8 Q K"}))
    stored = str(await club.store.database.read("SELECT * FROM challenges"))
    assert str(zed.id) not in stored
    assert "Zebedee" not in stored
    await club.restart()
    await club.wait(3600)
    assert "still open for someone who has left" in club.last.content
    assert "for other people" in private(await club.bob.click(copy, label="Play"))

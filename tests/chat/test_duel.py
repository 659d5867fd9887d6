import re

import pytest

from bot.words import Translator
from tests.support.challenges import DAY, attempt, close, notified, press, sheet
from tests.support.club import labels, private
from tests.support.exports import exported

pytestmark = pytest.mark.usefixtures("fewer_checks")


async def duel(club, options="2", by=None, against=None):
    await club.say(by or club.ann, f"!duel {(against or club.bob).mention} {options}")
    return club.last


async def test_a_duel_notifies_names_its_winner_and_keeps_a_tally_over_rematches(club):
    post = await duel(club)
    assert notified(club) == {club.bob.id}
    assert "for other people" in private(await club.cy.click(post, label="Play"))
    await attempt(club, club.bob, post, "ss")
    await attempt(club, club.ann, post, "rh")
    result, ann, bob = club.last, club.ann.mention, club.bob.mention
    assert f"**Ann** wins!\n✅💡 {ann} · **2** · 3.0 s · 1 hint\n❌❌ {bob} · **0** · 4.0 s\n" in result.content
    assert f"{ann} leads {bob} **1 – 0**" in result.content
    assert notified(club) == {club.ann.id, club.bob.id}

    await club.say(club.cy, f"!duel {ann} 1")
    for member, move in ((club.ann, "r"), (club.cy, "s")):
        await attempt(club, member, club.posts()[2], move)
    await club.restart()
    assert "for those two" in private(await club.cy.click(result, label="Rematch"))
    again = (await club.bob.click(result, label="Rematch")).response.message
    assert "Bob's duel** · 2 hands" in again.content
    assert notified(club) == {club.ann.id}
    pointer = (await club.ann.click(result, label="Rematch")).response.message
    await attempt(club, club.ann, pointer, "rr", seconds=9)
    await attempt(club, club.bob, again, "rr")
    assert "**Bob** wins" in club.last.content
    assert f"{ann} and {bob} are level at **1 – 1**" in club.last.content


@pytest.mark.parametrize(("bobs_moves", "verdict"), [("", "It takes two"), ("rr", "draw"), ("r", "**Ann** wins")])
async def test_how_a_duel_can_run_out(club, bobs_moves, verdict):
    post = await duel(club)
    await attempt(club, club.ann, post, "rr")
    if bobs_moves:
        await attempt(club, club.bob, post, bobs_moves)
    await club.wait(DAY)
    assert verdict in club.last.content
    assert ("**1 – 0**" if "wins" in verdict else "**0 – 0**") in club.last.content


@pytest.mark.parametrize("loser", ["ann", "bob", "boss"])
async def test_closing_a_duel_that_the_other_has_begun_is_resigning(club, loser):
    """Ann starts a duel with Bob, and Boss, who has Manage Server, starts one with Ann."""
    loser, other = getattr(club, loser), club.bob if loser == "ann" else club.ann
    post = await duel(club) if loser is not club.boss else await duel(club, by=club.boss, against=club.ann)
    await attempt(club, loser, post, "rr")
    unaware = await press(loser, post, "Close")
    await attempt(club, other, post, "s")
    assert "is to resign" in private(await loser.click(unaware.response.message, label="Close it now"))
    assert "is to resign" in await club.say(loser, "!challenge close")
    question = club.last
    assert "for someone else" in private(await other.click(question, label="Resign"))
    await loser.click(question, label="Resign")
    assert f"resigned, so 🏆 **{other.name}** wins" in club.last.content
    assert f"{other.mention} leads {loser.mention} **1 – 0**" in club.last.content


async def test_a_duel_is_called_off_before_the_other_begins_or_by_a_moderator(club):
    post = await duel(club)
    await attempt(club, club.ann, post, "r")
    await close(club.ann, post)
    assert "closed early" in club.last.content
    post = await duel(club)
    for member, move in ((club.ann, "r"), (club.bob, "s")):
        await attempt(club, member, post, move)
    assert "That duel is for other people" in await club.say(club.cy, "!challenge close")
    await close(club.boss, post)
    assert "closed early" in club.last.content
    assert "**0 – 0**" in club.last.content


async def test_only_the_challenged_can_decline_and_only_before_they_begin(club):
    post = await duel(club)
    await attempt(club, club.ann, post, "rr")
    assert "You started this duel" in private(await club.ann.click(post, label="Decline"))
    assert "for other people" in private(await club.cy.click(post, label="Decline"))
    assert "You have declined" in private(await club.bob.click(post, label="Decline"))
    assert club.last.content == f"⚔️ {club.ann.mention}, **Bob** declined your duel."
    assert notified(club) == {club.ann.id}
    assert "Closed" in club.now(post).content
    assert labels(club.now(post)) == ["My result", "Manage"]
    assert "✅" not in private(await club.bob.click(post, label="Manage"))

    post = await duel(club)
    await attempt(club, club.ann, post, "r")
    await attempt(club, club.bob, post, "")
    asked = (await club.bob.click(post, label="Decline")).response.message
    assert labels(asked) == ["Resign", "Cancel"]
    await club.bob.click(asked, label="Resign")
    assert "**1 – 0**" in club.last.content


async def test_neither_sees_the_others_marks_before_both_have_finished(club):
    post = await duel(club, by=club.boss)
    _, end = await attempt(club, club.bob, post, "rh", seconds=7)
    assert "up to **Boss**" in end
    assert "Standings" not in end
    await attempt(club, club.boss, post, "s")
    panel = await club.boss.click(post, label="Manage")
    assert private(panel).splitlines()[1:] == ["Boss is part-way.", "Bob has finished."]
    assert panel.response.message.attachments == []
    assert private(await club.boss.slash(club.channel, "challenge", action="report")) == private(panel)
    assert "Boss ·" not in private(await club.bob.click(post, label="Play"))
    assert not any("Bob" in text for text in (await exported(club)).values())
    _, end = await attempt(club, club.boss, post, "s")
    assert "Bob · **2** · 15.0 s · 1 hint\nBoss · **0**" in end
    await club.wait(60)
    assert "Bob" in (await exported(club))["results.csv"]


async def test_a_manager_who_is_not_in_it_is_told_of_both_players_and_not_offered_the_cards(club):
    panel = await club.boss.click(await duel(club), label="Manage")
    assert private(panel).endswith(f"**Not begun:** {club.ann.mention} {club.bob.mention}")
    assert labels(panel.response.message) == ["More time", "Close"]


async def test_whoever_is_waited_for_cannot_put_off_the_end(club):
    post = await duel(club)
    form = await press(club.ann, post, "More time")
    await attempt(club, club.bob, post, "rr")
    assert "only they can" in private(await club.ann.submit_modal(form, {"text": "1d"}))
    assert labels((await club.ann.click(post, label="Manage")).response.message) == ["Resign"]
    await club.bob.submit_modal(await press(club.bob, post, "More time"), {"text": "1d"})
    assert "More time" in club.last.content


async def test_a_pair_has_one_duel_open_and_only_they_can_ask_for_a_rematch(club):
    await club.say(club.ann, f"!challenge 1 1m {club.bob.mention} {club.cy.mention}")
    await duel(club, "1 1m", against=club.cy)
    assert "Ann's duel" in (await duel(club, "1 2m")).content
    for member, typed in ((club.ann, f"!duel {club.bob.mention}"), (club.bob, f"!challenge {club.ann.mention}")):
        assert "already have a duel open" in await club.say(member, typed)
    await club.wait(121)
    result = club.last
    await club.say(club.bob, "!forgetme")
    await club.bob.click(club.last, label="Forget me")
    assert "for those two" in private(await club.bob.click(result, label="Rematch"))
    assert private(await club.ann.click(result, label="Rematch")) == Translator(prefix="!", markdown=True)(
        "refusal.used_button"
    )
    assert club.env.bot.challenges.in_guild(club.guild.id) == []


async def test_homework_for_the_same_two_is_no_duel_of_theirs(club):
    for starter, people in ((club.boss, f"{club.ann.mention} {club.bob.mention}"), (club.ann, club.bob.mention)):
        await club.say(starter, f'!challenge choose "From {starter.name}" {people}')
        await club.fill(starter, club.last, "3 8 Q K", "Choose the hands")
        assert f"**From {starter.name}** · 1 hand" in club.last.content
    assert "Ann's duel" in (await duel(club)).content


async def test_its_keypad_names_the_opponent_and_its_end_says_duel(club):
    post = await duel(club, "2 1m")
    keypad = await club.keypad(club.bob, post)
    await club.restart()
    assert "⚔️ against Ann\nHand 2 of 2" in await club.tap(club.bob, keypad, "skip", "skip!")
    await club.wait(61)
    assert "This duel has ended" in club.now(keypad).content


async def test_a_right_to_left_name_rearranges_neither_its_row_nor_the_tally(club):
    sara = club.join("سارة")
    post = await duel(club, "1", against=sara)
    for member, move in ((club.ann, "r"), (sara, "s")):
        await attempt(club, member, post, move)
    isolated = f"\u2068{sara.mention}\u2069"
    assert (
        f"❌ {isolated} · **0** · 2.0 s\nDuels won: {club.ann.mention} leads {isolated} **1 – 0**" in club.last.content
    )


async def test_skipping_every_hand_faster_wins_nothing(club):
    post = await duel(club, "1")
    for member, seconds in ((club.ann, 1), (club.bob, 2)):
        await attempt(club, member, post, "s", seconds)
    assert "draw" in club.last.content


async def test_every_way_to_start_one(club):
    assert "Ann's duel** · 5 hands" in (await duel(club, "")).content
    assert "发起的对战** · 5 题" in await club.say(club.ann, f"！对战{club.cy.mention}")
    assert "duel** · 5 hands" in (await club.cy.slash(club.channel, "duel", opponent=club.bob)).response.content
    assert "duel** · 10 hands" in await club.say(club.ann, f"!challenge {club.boss.mention}")


async def test_a_duel_needs_one_other_person(club):
    robot = club.guild.add_member(club.env.create_user("Robot", bot=True))
    for typed, cause in (
        (f"duel {robot.mention}", "A bot can't"),
        (f"challenge {club.bob.mention} {robot.mention}", "A bot can't"),
        (f"challenge {club.env.bot.user.mention}", "A bot can't"),
        (f"duel {club.env.bot.user.mention}", "who is no bot"),
        (f"duel {club.ann.mention}", "one other person"),
        (f"duel {club.bob.mention} {club.cy.mention}", "one other person"),
        ("duel @Bob", "pick them from the list"),
    ):
        assert cause in await club.say(club.ann, f"!{typed}")
    assert "A bot can't" in private(await club.ann.slash(club.channel, "duel", opponent=robot))
    assert club.env.bot.challenges.in_guild(club.guild.id) == []


async def test_a_hand_that_a_resignation_cut_short_is_no_miss(club):
    post = await duel(club)
    for member, move in ((club.ann, "r"), (club.bob, "s")):
        await attempt(club, member, post, move)
    await club.bob.click((await press(club.bob, post, "Resign")).response.message, label="Resign")
    assert f"✅⬜ {club.ann.mention}" in club.last.content
    assert f"❌⬜ {club.bob.mention}" in club.last.content
    panel = await club.boss.click(post, label="Manage")
    assert "Hand 2" not in private(panel)
    assert [list(row.values())[7::2] for row in await sheet(panel)] == [
        ["solved", "unfinished"],
        ["missed", "unfinished"],
    ]


async def test_duel_close_closes_the_callers_duel_and_nothing_else(club):
    await club.say(club.ann, "!challenge 1")
    assert "no duel open" in await club.say(club.ann, "!duel close")
    await duel(club)
    await duel(club, by=club.cy, against=club.boss)
    await club.say(club.ann, "!duel report")
    assert "Bob has not begun" in private(await club.ann.click(club.last, label="Report"))
    assert "Ann's duel is over" in await club.say(club.ann, "!duel close")
    assert "for other people" in await club.say(club.ann, "!duel close")
    assert len(club.env.bot.challenges.in_guild(club.guild.id)) == 2


async def test_a_rematch_deals_no_hand_of_the_duel_before_it(club):
    """Of 50 hands, some would be all but certain to come again by chance."""
    await duel(club, "50 1m")
    dealt = []
    for _ in range(3):
        (latest,) = club.env.bot.challenges
        dealt.append(latest.hands)
        await club.wait(61)
        first_result = next(post for post in club.posts() if "Rematch" in labels(post))
        await club.bob.click(first_result, label="Rematch")
    assert dealt[0] & dealt[1] == set()
    assert dealt[1] & dealt[2] == set()


async def test_a_duel_is_in_its_own_language_in_public_and_in_each_players_in_private(club):
    await club.say(club.ann, f"！对战 {club.bob.mention}")
    post = club.last
    own, friends = [await club.keypad(member, post) for member in (club.ann, club.bob)]
    assert ("算出 24" in own.content, "Make 24" in friends.content) == (True, True)
    await club.bob.submit_modal(await press_in(club.bob, post, "管理", "More time"), {"text": "1h"})
    await club.say(club.bob, "!duel close")
    assert "Resign" in labels(club.last)
    await club.bob.click(club.last, label="Resign")
    first, extended, _question, result = club.posts()
    for each in (first, extended, result):
        assert set(re.findall("[A-Za-z]{3,}", each.content)) <= {"Ann", "Bob"}


async def press_in(member, post, panel, button):
    return await member.click((await member.click(post, label=panel)).response.message, label=button)


async def test_a_forgotten_opponent_is_in_no_list_and_gets_no_rematch(club):
    post = await duel(club)
    await club.env.bot.challenge_service.forget(club.ann.id)
    assert private(await club.bob.click(post, label="Manage")).splitlines()[1:] == ["Bob has not begun."]
    assert "up to" not in (await attempt(club, club.bob, post, "rr"))[1]
    assert "is over" in club.last.content
    assert labels(club.last) == []


async def test_a_keypad_stops_naming_an_opponent_who_has_been_forgotten(club):
    keypad = await club.keypad(club.bob, await duel(club))
    await club.env.bot.challenge_service.forget(club.ann.id)
    assert "against someone who has left" in await club.tap(club.bob, keypad, 0)

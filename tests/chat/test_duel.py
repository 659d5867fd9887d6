import re

import discord
import pytest

from tests.chat.conftest import labels, private
from tests.chat.test_challenge import DAY, attempt, close, fewer_checks  # noqa: F401


def notified(club):
    """The users who get a push notification from the latest message that offers a challenge or a rematch."""
    sent = (request.json for request in club.env.http_requests if re.search("'(challenge|rematch):", str(request.json)))
    *_, body = (body.get("data", body) for body in sent)
    is_silent = body.get("flags", 0) & discord.MessageFlags.suppress_notifications.flag
    return set() if is_silent else {int(user) for user in body["allowed_mentions"].get("users", ())}


async def duel(club, options="2"):
    await club.say(club.ann, f"!duel {club.bob.mention} {options}")
    return club.last


async def test_a_duel_notifies_names_its_winner_and_keeps_a_tally_over_rematches(club):
    post = await duel(club)
    assert notified(club) == {club.bob.id}
    assert "for other people" in private(await club.cy.click(post, label="Play"))
    await attempt(club, club.bob, post, "ss")
    panel = await club.ann.click(post, label="Manage")
    assert ("`?`" in private(panel), labels(panel.response.message)) == (True, ["More time", "Close"])
    await attempt(club, club.ann, post, "rh")
    result, ann, bob = club.last, club.ann.mention, club.bob.mention
    assert f"**Ann** wins!\n✅💡 {ann} · **2** · 2.0 s · 1 hint\n❌❌ {bob} · **0** · 2.0 s\n" in result.content
    assert f"{ann} **1 – 0** {bob}" in result.content
    assert notified(club) == {club.ann.id, club.bob.id}

    await club.say(club.cy, f"!duel {ann} 1")
    for member, move in ((club.ann, "r"), (club.cy, "s")):
        await attempt(club, member, club.posts()[2], move)
    await club.restart()
    assert "for those two" in private(await club.cy.click(result, label="Rematch"))
    again = (await club.bob.click(result, label="Rematch")).response.message
    assert ("Bob's duel** · 2 hands" in again.content, notified(club)) == (True, {club.ann.id})
    pointer = (await club.ann.click(result, label="Rematch")).response.message
    await attempt(club, club.ann, pointer, "rr", seconds=9)
    await attempt(club, club.bob, again, "rr")
    assert "**Bob** wins" in club.last.content
    assert f"{bob} **1 – 1** {ann}" in club.last.content


@pytest.mark.parametrize(
    ("bobs_moves", "ending", "verdict"),
    [("s", close, "closed early"), (None, None, "It takes two"), ("rr", None, "draw"), ("r", None, "**Ann** wins")],
)
async def test_how_a_duel_can_end(club, bobs_moves, ending, verdict):
    post = await duel(club)
    await attempt(club, club.ann, post, "rr")
    if bobs_moves:
        await attempt(club, club.bob, post, bobs_moves)
    await (ending(club.ann, post) if ending else club.wait(DAY))
    assert verdict in club.last.content
    assert ("**1 – 0**" if "wins" in verdict else "**0 – 0**") in club.last.content


async def test_skipping_every_hand_faster_wins_nothing(club):
    post = await duel(club, "1")
    for member, seconds in ((club.ann, 1), (club.bob, 2)):
        await attempt(club, member, post, "s", seconds)
    assert "draw" in club.last.content


async def test_every_way_to_start_one(club):
    assert "Ann's duel** · 5 hands" in (await duel(club, "")).content
    assert "发起的对战** · 5 题" in await club.say(club.ann, f"！对战{club.bob.mention}")
    assert "duel** · 5 hands" in (await club.ann.slash(club.channel, "duel", opponent=club.bob)).response.content
    assert "duel** · 10 hands" in await club.say(club.ann, f"!challenge {club.bob.mention}")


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
    assert club.env.bot.app.organiser.open_on(club.guild.id) == []

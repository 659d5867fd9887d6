import re

import discord
import pytest

from bot.core.cooldown import BURST
from bot.words import Translator
from game import solve
from tests.support.club import labels, private, reactions
from tests.support.playing import right, wrong


async def test_a_race(club):
    assert "hand 1 of 3" in await club.say(club.ann, "!race 3")
    assert labels(club.last) == ["Keypad", "Type", "Stop"]
    answer = right(club.hand())
    assert await club.say(club.cy, "good luck everyone") == ""
    assert reactions(club, await club.cy.send(club.channel, wrong(club.hand()))) == ["❌"]
    assert "**Bob** scores" in await club.say(club.bob, answer)
    assert reactions(club, await club.ann.send(club.channel, answer)) == ["⌛"]
    assert len(club.posts()) == 2
    await club.fill(club.ann, club.last, right(club.hand()))
    end = await club.win(club.ann)
    assert re.search(r"race is over.*\n## 🥇 \*\*2\*\* · Ann\n🥈 \*\*1\*\* · Bob\nAnn is .*$", end)
    assert club.results() == [("Ann", "2", "race"), ("Bob", "1", "race"), ("Cy", "0", "race")]
    assert "**2** · Ann" in await club.say(club.cy, "!top race")
    assert "100%" in await club.say(club.ann, "!stats")
    assert "hand 1 of 3" in (await club.cy.click(club.posts()[-3], label="Play again")).response.content


async def test_wrong_answers_do_not_flood_a_channel_without_reactions(club):
    bare = club.channel_without("add_reactions")
    await club.say(club.ann, "!race", bare)
    for member in [club.ann, club.ann, *(club.join(f"Guest{n}") for n in range(6))]:
        await club.say(member, wrong(club.hand(bare)), bare)
    assert len(club.posts(bare)) == 1 + 3


async def test_a_race_that_nobody_tries_ends(club):
    assert "hand 1 of 10" in await club.say(club.ann, "!race")
    told = await club.wait(185)
    assert told.count("Time's up") == 3
    assert "Nobody scored" in told
    assert club.results() == []


async def test_only_its_starter_or_a_moderator_stops_a_race(club):
    moderators = club.guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True))
    for stopper in (club.ann, club.join("Mod", roles=[moderators])):
        await club.say(club.ann, "!race")
        assert "or a moderator" in private(await club.bob.click(club.last, label="Stop"))
        assert "or a moderator" in await club.say(club.bob, "!stop")
        assert "no hints" in await club.say(club.bob, "!hint")
        assert "can't be skipped" in await club.say(club.bob, "!skip")
        assert "race is over" in await club.say(stopper, "!stop")
        await club.wait(1)


async def test_clashes_are_explained(club):
    await club.say(club.ann, "!play")
    own = club.hand()
    assert "already have a game" in await club.say(club.ann, "!race")
    assert "already have a game" in await club.say(club.ann, "!practice")
    await club.say(club.bob, "!race")
    race, hand = club.last, club.hand()
    assert "already on" in await club.say(club.cy, "!hunt")
    assert "3 lives" in await club.say(club.bob, "!play")
    assert "already have a game" in private(await club.fill(club.ann, race, right(hand)))
    assert "already have a game" in await club.say(club.ann, right(hand))
    assert "3 lives · Score **1**" in await club.say(club.ann, right(own))


async def test_a_hunt_ends_when_every_solution_is_found(club):
    await club.say(club.ann, "!hunt")
    first, second, *rest = solve(club.hand())
    assert len(rest) >= 2
    assert f"(1 of {len(rest) + 2}" in await club.say(club.ann, str(first))
    assert re.search(r"Bob, that is \*\*Ann\*\*'s .* signs flipped", await club.say(club.bob, f"-(-({first}))"))
    assert "Ann, that is your " in await club.say(club.ann, str(first))
    steps = [f"({s.operands[0].value}){s.sign}({s.operands[1].value})={s.value}" for s in second.steps()]
    assert "**Bob** found" in await club.say(club.bob, ", ".join(steps))
    await club.restart()
    assert "every way: **2** of" in club.last.content
    for solution in rest:
        end = await club.say(club.bob, str(solution))
    assert "hunt is over" in end
    assert "not found" not in end
    assert club.results() == [("Bob", str(len(rest) + 1), "hunt"), ("Ann", "1", "hunt")]


async def test_a_hunt_shows_what_was_missed_when_time_is_up(club):
    await club.say(club.ann, "!hunt")
    found, *missed = solve(club.hand())
    await club.wait(100)
    await club.say(club.bob, str(found))
    end, spelt = await club.wait(82), Translator(markdown=True).sum
    assert f"✅ {spelt(found)} · Bob" in end
    assert all(f"{spelt(solution)} · not found" in end for solution in missed)


async def test_talk_by_slash_command_gets_a_private_word(club):
    await club.say(club.ann, "!race")
    assert "Talk is free" in private(await club.bob.slash(club.channel, "answer", answer="24"))


@pytest.mark.parametrize("spam", ["!hint", "!stop", "!answer", "{found}"])
async def test_a_bystander_cannot_flood_a_shared_game(club, spam):
    await club.say(club.ann, "!hunt")
    found, other, *_ = solve(club.hand())
    await club.say(club.ann, str(found))
    replies = [await club.say(club.bob, spam.format(found=found)) for _ in range(BURST + 3)]
    assert "slow down" in replies[BURST]
    assert replies[-2:] == ["", ""]
    assert "**Bob** found" in await club.say(club.bob, str(other))

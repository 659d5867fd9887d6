import re

import pytest

from bot.words import Translator
from game import solve
from game.solving.techniques import likeliest
from tests.support.club import labels, private
from tests.support.playing import hand_in, right, wrong


async def test_a_whole_game(club):
    ann = club.ann
    first = await club.say(ann, "!play")
    assert "3 lives · Score **0**\n-# Ann · Easy" in first
    assert int(re.search(r"<t:(\d+):R>", first)[1]) == pytest.approx(club.env.now().timestamp() + 60, abs=1)

    requests = len(club.env.http_requests)
    reply = await club.win(ann)
    assert "Correct!" in reply
    assert "3 lives · Score **1**" in reply
    assert len(club.env.http_requests) == requests + 1

    hand = club.hand()
    reply = await club.say(ann, wrong(hand))
    assert "That makes" in reply
    assert Translator(markdown=True).sum(likeliest(tuple(sorted(hand)), 24)) in reply
    assert "2 lives · Score **1**" in reply

    assert await club.wait(59) == ""
    assert re.search(r"Time's up.*1 life · Score \*\*1", await club.wait(3), re.DOTALL)

    assert "That hand is over" in await club.say(ann, "!skip")  # it came too soon to be for the new hand
    await club.wait(2)
    end = await club.say(ann, "!skip")
    assert "# Score 1" in end
    assert "New best!\n✅❌❌❌\n**#1** this week" in end
    assert club.results() == [("Ann", "1", "solo")]
    assert await club.wait(120) == ""


async def test_only_a_better_game_is_a_personal_best(club):
    await club.game(club.bob, 3)
    assert "New best!\n✅✅\n**#2** this week" in await club.game(club.ann, 2)
    assert "# Score 2\n✅✅\n**#2** this week" in await club.game(club.ann, 2)


async def test_typos_and_talk_are_free_while_the_clock_runs(club):
    await club.say(club.ann, "!play")
    await club.wait(30)
    assert "brackets don't match" in await club.say(club.ann, "(" + right(club.hand()))
    assert "Talk is free" in await club.say(club.ann, "24")
    assert await club.say(club.ann, "brb 5-10 min") == ""
    assert "2 lives" in await club.wait(32)


async def test_commands_others_bots_edits_and_other_channels_are_never_answers(club):
    await club.say(club.ann, "!play")
    answer, elsewhere = right(club.hand()), club.guild.create_text_channel("other")
    robot = club.guild.add_member(club.env.create_user("Robot", bot=True))
    assert await club.say(club.bob, answer) == ""
    assert await club.say(robot, "!play") == ""
    assert await club.say(club.ann, answer, elsewhere) == ""
    assert await club.say(club.ann, f"!roll {answer}") == ""
    assert await club.say(club.ann, "!d20") == ""
    await club.ann.edit(await club.ann.send(club.channel, "!top"), answer)
    again = await club.say(club.ann, "!play")
    assert "3 lives · Score **0**" in again
    assert right(hand_in(again)) == answer


async def test_a_second_play_leaves_the_clock_alone(club):
    first = await club.say(club.ann, "!play")
    await club.wait(40)
    assert first.partition("\n\n")[2] in await club.say(club.ann, "!play")
    assert "Time's up" in await club.wait(22)


async def test_people_play_side_by_side(club):
    hands = {member: hand_in(await club.say(member, "!play")) for member in (club.ann, club.bob)}
    missed = await club.say(club.bob, wrong(hands[club.bob]))
    assert missed.startswith(club.bob.mention)
    assert "2 lives" in missed
    solved = await club.say(club.ann, right(hands[club.ann]))
    assert solved.startswith(club.ann.mention)
    assert "3 lives · Score **1**" in solved


async def test_a_dm_has_a_board_of_its_own(club):
    user = club.ann.user
    await user.send_dm("!play")
    await user.send_dm(right(club.hand(user.dm_channel)))
    await user.send_dm("!stop")
    await user.send_dm("!top")
    assert "**1 · Ann**" in user.dm_channel.last_message.content
    assert "No results yet" in await club.say(club.ann, "!top")


async def test_a_thread_is_a_place_to_play(club):
    made = await club.env.bot.get_channel(club.channel.id).create_thread(
        name="side", message=await club.ann.send(club.channel, "hi")
    )
    await club.env.settle()
    thread = next(thread for thread in club.channel.threads if thread.id == made.id)
    assert "# Score 1" in await club.game(club.ann, 1, channel=thread)


async def test_a_game_with_options_is_recorded_but_not_ranked(club):
    assert re.search("(?s)Make 36.*Hard", await club.say(club.ann, "!play hard 36"))
    await club.say(club.ann, right(club.hand(), 36))
    assert "not ranked" in await club.say(club.ann, "!stop")
    assert club.results() == [("Ann", "1", "solo")]
    assert re.search("(?s)Make 36.*Hard", (await club.ann.click(club.last, label="Play again")).response.content)
    assert "No results yet" in await club.say(club.ann, "!top")


async def test_five_cards_and_classic(club):
    assert len(hand_in(await club.say(club.ann, "!play five"))) == 5
    assert "Score **1**" in await club.win(club.ann)
    await club.say(club.bob, "!play classic")
    while solve(club.hand()):
        await club.win(club.bob)
    assert "Correct!" in await club.say(club.bob, "none")


async def test_bad_options_start_nothing(club):
    assert "no hand that fits" in await club.say(club.ann, "!play easy 997")
    assert "`banana`" in (reply := await club.say(club.ann, "!play banana"))
    assert "Usage: `!play" in reply
    assert "no game here" in await club.say(club.ann, "!stop")


async def test_practice_has_no_clock_or_lives_and_closes_when_abandoned(club):
    assert "<t:" not in await club.say(club.ann, "!practice")
    for _ in range(4):
        assert "💡 Make" in await club.say(club.ann, "!hint")
        assert "Try again" in await club.say(club.ann, wrong(club.hand()))
        assert await club.wait(500) == ""
        assert "One way" in await club.say(club.ann, "!skip")
    await club.win(club.ann)
    await club.say(club.ann, "back soon")
    await club.wait(300)
    await club.say(club.ann, "nice weather")
    assert "# Solved 1" in await club.wait(302)
    assert "No results yet" in await club.say(club.ann, "!top")


async def test_a_game_by_slash_command_and_buttons(club):
    ann = club.ann
    first = (await ann.slash(club.channel, "play")).response.message
    assert labels(first) == ["Keypad", "Type", "Hint", "Skip", "Stop"]
    assert "2 hints left" in private(await ann.click(first, label="Hint"))
    assert "someone else's game" in private(await club.bob.click(first, label="Skip"))
    assert "brackets" in private(await club.fill(ann, first, "(1+2"))
    assert "Score **1**" in (await club.fill(ann, first, right(club.hand()))).response.content
    for label in ("Type", "Hint", "Skip"):
        assert "That hand is over" in private(await ann.click(first, label=label))
    await club.wait(1)
    assert "2 lives" in (await ann.click(club.last, label="Skip")).response.content
    assert "Score **2**" in (await ann.slash(club.channel, "answer", answer=right(club.hand()))).response.content
    await club.confirm(ann, await ann.click(club.last, label="Stop"))
    end = club.last
    assert "# Score 2" in end.content
    for member in (club.bob, ann):
        fresh = (await member.click(end, label="Play again")).response.content
        assert "3 lives · Score **0**" in fresh
        assert member.name in fresh or member.mention in fresh


async def test_a_restart_resumes_the_hand_with_a_fresh_clock_and_its_buttons(club):
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    before, hand = club.last, club.hand()
    form = await club.ann.click(before, label="Type")
    await club.wait(50)
    await club.restart()
    assert club.last.id != before.id
    assert club.hand() == hand
    assert "3 lives · Score **1**" in club.last.content
    assert await club.wait(55) == ""
    assert "💡 Make" in private(await club.ann.click(before, label="Hint"))
    assert "Score **2**" in (await club.ann.submit_modal(form, {"text": right(hand)})).response.content


async def test_a_game_long_abandoned_is_closed_and_recorded(club):
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    await club.env.bot.engine.close()
    await club.wait(2 * 3600)
    await club.restart()
    assert "Its score is kept" in club.last.content
    assert club.results() == [("Ann", "1", "solo")]

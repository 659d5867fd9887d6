import re

import pytest

from game import solve
from tests.support.club import ids, labels, private
from tests.support.keypads import forged, numbers_on, practising, typed_in
from tests.support.playing import hand_in, keys_for, right, wrong


async def test_a_public_hand_opens_a_private_keypad_with_no_picture(club):
    await club.say(club.ann, "!practice K Q 8 3")
    assert labels(club.last) == ["Keypad", "Type", "Hint", "Skip", "Stop"]
    assert "someone else's game" in private(await club.bob.click(club.last, label="Keypad"))
    keypad = await club.keypad(club.ann)
    assert keypad.flags.ephemeral
    assert keypad.attachments == []
    assert [[key.label for key in row.children] for row in keypad.components] == [
        ["13", "12", "8", "3"],
        ["+", "−", "×", "÷"],
        ["Undo", "Type"],
        ["Hint", "Skip", "Stop"],
    ]


async def test_a_keypad_that_has_scrolled_away_comes_back_from_any_hand_in_the_channel(club):
    await club.tap(club.ann, await practising(club, "K Q 8 3"), 0, "-", 1)
    await club.say(club.bob, "!play")
    assert numbers_on(await club.keypad(club.ann)) == ["1", "8", "3"]


async def test_a_tap_is_one_first_response_and_is_never_slowed_down(club):
    keypad = await practising(club, "K Q 8 3")
    before = len(club.env.http_requests)
    for _ in range(10):
        await club.tap(club.ann, keypad, 0, "-", 1, "u")
    sent = club.env.http_requests[before:]
    assert [(request.method, request.json["type"]) for request in sent] == [("POST", 7)] * 40


async def test_a_wrong_end_is_free_and_zero_is_refused_in_place(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    total = sum(club.hand()[:3]) * club.hand()[3]
    text = await club.tap(club.ann, keypad, 0, "+", 1, "+", 1, "*", 1)
    assert f"= {total}, not 24" in text
    assert "3 lives" in text
    assert "not 24" in await club.tap(club.ann, keypad, 1)  # the second half of a double tap
    assert "not 24" not in await club.tap(club.ann, keypad, "u", "u")
    assert "Correct" in await club.tap_out(club.ann, keypad)
    await club.tap(club.ann, keypad, "stop", "stop!")
    keypad = await practising(club, "5 5 4 6")
    assert "divide by zero" in await club.tap(club.ann, keypad, 0, "-", 1, 1, "/", 0)
    assert numbers_on(club.now(keypad)) == ["0", "4", "6"]


async def test_the_channel_hears_only_the_score_of_a_game_on_the_keypad(club):
    await club.say(club.ann, "!play")
    post, keypad = club.last, await club.keypad(club.ann)
    assert "Score **1**" in await club.tap_out(club.ann, keypad)
    retired = club.now(post)
    assert (retired.content, retired.attachments) == ("🃏 **Ann** went on with the keypad.", [])
    assert "Correct" in await club.tap(club.ann, keypad, 0, "+")
    assert "Correct" not in await club.tap(club.ann, keypad, 1)
    assert "2 hints left" in await club.tap(club.ann, keypad, "hint", "+")
    assert "2 lives" in await club.tap(club.ann, keypad, "skip")
    assert "1 life" in await club.tap(club.ann, keypad, "skip")
    await club.tap(club.ann, keypad, "skip")
    assert club.last.content == "🃏 **Ann** scored **1**."
    assert "Game over" in club.now(keypad).content
    edits = [each for each in club.env.http_requests if each.method == "PATCH" and each.path.startswith("/channels")]
    assert len(edits) == 1
    await club.ann.click(keypad, label="Play again")
    assert "Score **1**" in await club.tap_out(club.ann, keypad)
    assert len(club.posts()) == 2
    assert "Score **1**" in (await club.keypad(club.ann, retired)).content


async def test_a_player_has_one_keypad(club):
    await practising(club, "K Q 8 3")
    newer = await club.keypad(club.ann)
    assert [each.id for each in club.channel.history(viewer=club.ann) if each.flags.ephemeral] == [newer.id]


async def test_a_keypad_follows_a_game_that_is_typed(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.tap_out(club.ann, keypad)
    await club.tap(club.ann, keypad, 0)
    assert "Score **2**" in await club.say(club.ann, right(hand_in(club.now(keypad).content)))
    (outdated,) = (each for each in ids(club.now(keypad)) if each.endswith(":skip"))
    assert "2 lives" in await club.wait(67)
    assert "2 lives" in club.now(keypad).content
    redrawn = (await forged(club, club.ann, outdated)).response.content
    assert hand_in(redrawn) == club.hand()
    assert "2 lives" in redrawn


async def test_an_answer_to_the_hand_that_the_channel_still_shows_is_free_and_brings_the_open_one(club):
    await club.say(club.ann, "!play")
    answer, keypad = right(club.hand()), await club.keypad(club.ann)
    await club.tap(club.ann, keypad, "skip", "skip")
    reply = await club.say(club.ann, answer)
    assert hand_in(reply) == hand_in(club.now(keypad).content)
    assert "1 life" in reply


async def test_a_typed_hint_brings_a_hand_that_was_only_on_the_keypad(club):
    keypad = await practising(club, "K Q 8 3")
    await club.tap(club.ann, keypad, "skip")
    assert hand_in(await club.say(club.ann, "hint")) == hand_in(club.now(keypad).content)
    assert hand_in(await club.say(club.ann, "hint")) == ()


async def test_quick_taps_on_one_drawing_all_count(club):
    keypad = await practising(club, "K Q 8 3")
    for key in ("0", "-", "1"):
        (custom_id,) = (each for each in ids(keypad) if each.endswith(f":{key}"))
        text = (await forged(club, club.ann, custom_id)).response.content
    assert "13 − 12 = 1" in text


async def test_stop_works_on_an_outdated_keypad(club):
    keypad = await practising(club, "K Q 8 3")
    await club.tap(club.ann, keypad, "skip")
    assert "Practice is over" in (await forged(club, club.ann, ids(keypad)[-1])).response.content


async def test_a_wrong_sum_that_was_tapped_is_one_to_review(club):
    await club.tap(club.ann, await practising(club, "K Q 8 3"), 0, "+", 1, "+", 1, "+", 1, "stop")
    assert "hand 1 of 1" in await club.say(club.ann, "!review")


async def test_a_step_joins_a_race_and_play_again_joins_the_next(club):
    await club.say(club.ann, "!race 1")
    post = club.last
    anns, bobs = await club.keypad(club.ann, post), await club.keypad(club.bob, post)
    await club.tap(club.bob, bobs, 0, "+", 1)
    assert "ranked" not in await club.tap_out(club.ann, anns)
    for member, keypad in ((club.ann, anns), (club.bob, bobs)):
        await member.click(keypad, label="Play again")
        assert hand_in(club.now(keypad).content) == club.hand()


async def test_a_latecomer_on_a_keypad_is_told_that_the_race_is_ranked(club):
    await club.say(club.ann, "!race 1")
    answer, bobs = right(club.hand()), await club.keypad(club.bob)
    form = await club.bob.click(bobs, label="Type")
    await club.say(club.ann, answer)
    await club.bob.submit_modal(form, {"text": answer})
    assert all("the race is ranked" in message.content for message in (club.last, club.now(bobs)))


async def test_the_form_opens_with_the_tapped_steps_and_speaks_the_games_language(club):
    await club.say(club.ann, "!练习 K Q 8 3")
    keypad = await club.keypad(club.ann)
    await club.tap(club.ann, keypad, 0, "-", 1)
    await club.fill(club.ann, keypad, "?", "打字")
    assert "每张牌用一次" in club.now(keypad).content
    form = await club.ann.click(keypad, label="打字")
    await club.ann.submit_modal(form, {"text": typed_in(form) + "1*8*3"})
    assert "答对了" in club.now(keypad).content


async def test_a_keypad_that_is_out_of_reach_gives_way_to_a_post(club):
    await club.say(club.boss, "!settings seconds 1000")  # longer than a token lasts
    await club.say(club.ann, "!play")
    await club.keypad(club.ann)
    assert "2 lives" in await club.wait(1007)


async def test_practice_is_not_put_away_while_its_player_is_tapping(club):
    keypad = await practising(club, "K Q 8 3")
    for key in (0, 1):
        assert await club.wait(500) == ""
        await club.tap(club.ann, keypad, key)
    assert "solved **0**" in await club.wait(610)
    assert "put the cards away" in club.now(keypad).content


async def test_a_keypad_outlives_a_restart(club):
    keypad = await practising(club, "K Q 8 3")
    await club.tap(club.ann, keypad, 0, "-", 1, "*")
    await club.restart()
    assert "Correct" in await club.tap(club.ann, keypad, 1, "*", 1)


async def test_a_double_tap_scores_once_and_keeps_the_verdict_and_the_ending(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    *keys, last = keys_for(club.hand(), solve(club.hand())[0])
    await club.tap(club.ann, keypad, *keys)
    (again,) = (each for each in ids(club.now(keypad)) if each.endswith(f":{last}"))
    await club.tap(club.ann, keypad, last)
    text = (await forged(club, club.ann, again)).response.content
    assert "Correct" in text
    assert "3 lives · Score **1**" in text
    await club.tap(club.ann, keypad, "stop", "stop!")
    assert "# Score 1" in (await forged(club, club.ann, again)).response.content


@pytest.mark.parametrize("tail", ["0+10+10+:1", "0*0*0*0:0", "24:=", "0+1:none", ":"])
async def test_no_id_scores_without_a_solution(club, tail):
    keypad = await practising(club, "K Q 8 3")
    stem = ids(keypad)[0].rsplit(":", 2)[0]
    assert "Score **0**" in (await forged(club, club.ann, f"{stem}:{tail}")).response.content


async def test_in_a_race_each_has_a_keypad_and_none_misses_a_hand(club):
    await club.say(club.ann, "!race 3")
    post = club.last
    anns, bobs = await club.keypad(club.ann, post), await club.keypad(club.bob, post)
    assert "Stop" in labels(anns)
    assert "Stop" not in labels(bobs)
    await club.tap(club.bob, bobs, 0, "+", 1)
    await club.tap_out(club.ann, anns)
    for message in (club.last, club.now(anns), club.now(bobs)):
        assert re.search(r"✅.*\*\*Ann\*\*", message.content)
        assert hand_in(message.content) == club.hand()
    await club.wait(67)
    assert "hand 3 of 3" in club.now(bobs).content
    await club.tap_out(club.bob, bobs)
    for message in (club.last, club.now(anns), club.now(bobs)):
        assert "The race is over" in message.content
    assert len(club.posts()) == 4


async def test_a_late_tap_in_a_race_still_takes_part_and_shows_the_channels_hand_and_deadline(club):
    await club.say(club.ann, "!race 2")
    bobs = await club.keypad(club.bob)
    *keys, last = keys_for(club.hand(), solve(club.hand())[0])
    await club.tap(club.bob, bobs, *keys)
    (late,) = (each for each in ids(club.now(bobs)) if each.endswith(f":{last}"))
    posted = await club.win(club.ann)
    shown = [club.now(bobs).content]
    await club.wait(5)
    shown.append((await forged(club, club.bob, late)).response.content)
    for text in shown:
        assert hand_in(text) == hand_in(posted)
        assert re.search("<t:.*>", posted)[0] in text
        assert "A point to **Ann**" in text
    await club.say(club.ann, "!stop")
    assert "· Ann** (you)" in await club.say(club.ann, "!top race")


async def test_one_game_in_a_channel_at_a_time(club):
    await club.say(club.ann, "!race")
    race = club.last
    await club.say(club.bob, "!play")
    assert "already have a game" in private(await club.bob.click(race, label="Keypad"))


async def test_a_keypad_is_still_rewritten_after_a_long_think_beside_newer_ones(club):
    await club.say(club.boss, "!settings seconds 600")
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.tap(club.ann, keypad, 0)
    await club.wait(590)
    await club.say(club.bob, "!play")
    await club.keypad(club.bob)
    await club.wait(17)
    assert "2 lives" in club.now(keypad).content


async def test_a_whole_hunt_by_tapping(club):
    await club.say(club.ann, "!hunt")
    total, keypad = len(solve(club.hand())), await club.keypad(club.bob)
    assert f"every way: **1** of {total}" in await club.tap_out(club.bob, keypad)
    assert "**Bob** found" in club.last.content
    assert club.now(keypad).content.endswith("? ? ?")
    assert "again" in await club.tap_out(club.bob, keypad)
    for which in range(1, total):
        await club.tap_out(club.bob, keypad, which=which)
    assert f"**{total}** · Bob" in club.last.content
    assert "hunt is over" in club.now(keypad).content


async def test_no_solution_is_a_key_in_classic(club):
    keypad = await practising(club, "classic 1 1 1 1")
    assert "Correct" in await club.tap(club.ann, keypad, "none")


@pytest.mark.parametrize("hand", ["2 3 4", "2 3 4 5 5"])
async def test_three_and_five_cards(club, hand):
    assert "Correct" in await club.tap_out(club.ann, await practising(club, hand))


@pytest.mark.parametrize("reads_text", [True, False])
@pytest.mark.parametrize("language", ["en", "zh-CN"])
async def test_every_mode_can_be_played_with_no_keyboard(club, language, reads_text):
    await club.store.servers.change(club.guild.id, "language", language)
    await club.restart(reads_text=reads_text)
    for name, options in [("play", {}), ("practice", {}), ("race", {"hands": 1}), ("hunt", {})]:
        keypad = await club.keypad(club.ann, (await club.ann.slash(club.channel, name, **options)).response.message)
        await club.tap_out(club.ann, keypad)
        if name != "race":
            await club.tap(club.ann, keypad, *(["skip"] if name == "practice" else []), "stop", "stop!")
    for name, options in [("review", {}), ("daily", {}), ("challenge", {"hands": 1})]:
        keypad = await club.keypad(club.ann, (await club.ann.slash(club.channel, name, **options)).response.message)
        await club.tap_out(club.ann, keypad)
    await club.store.toplist.update()
    modes = ["solo", "practice", "race", "hunt", "practice", "daily", "challenge"]
    assert club.results() == [("Ann", "1", mode) for mode in modes]


async def test_a_private_keypad_says_when_time_is_up_or_its_challenge_has_closed(club):
    await club.say(club.ann, "!daily")
    daily = await club.keypad(club.ann)
    assert "Don't type your answer in the channel" in daily.content
    assert await club.wait(310) == ""
    assert "Time's up" in club.now(daily).content
    await club.say(club.boss, "!challenge 3")
    homework = await club.keypad(club.ann)
    assert "can't be stopped" in (await forged(club, club.ann, ids(homework)[0][:-1] + "stop")).response.content
    await club.tap_out(club.ann, homework)
    await club.say(club.boss, "!challenge close")
    await club.boss.click(club.last, label="Close it now")
    assert "challenge has closed" in club.now(homework).content
    assert "You solved 1 of 3" in private(await club.ann.click(homework, label="My result"))


async def test_a_wrong_answer_from_the_form_is_quoted_and_the_form_reopens_with_it(club):
    await club.say(club.ann, "!practice K Q 8 3")
    post = club.last
    reply = await club.fill(club.ann, post, "3*8*(K-Q`")
    assert "You typed `3*8*(K-Q'`" in private(reply)
    for message in (post, reply.response.message):
        assert typed_in(await club.ann.click(message, label="Type")) == "3*8*(K-Q`"
    keypad = await club.keypad(club.ann, post)
    await club.fill(club.ann, keypad, wrong(club.hand()))
    assert "You typed `13+12+8+3`" in club.now(keypad).content
    assert typed_in(await club.ann.click(keypad, label="Type")) == "13+12+8+3"
    await club.fill(club.ann, keypad, "hint")
    assert "💡" in club.now(keypad).content
    await club.fill(club.ann, keypad, "skip")
    assert "Skipped" in club.now(keypad).content
    assert not typed_in(await club.ann.click(keypad, label="Type"))

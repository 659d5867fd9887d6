"""A slip of the finger costs nothing."""

import pytest

from bot.transport.post import Button, in_rows
from tests.support.club import ids, labels, private
from tests.support.keypads import forged, numbers_on, practising
from tests.support.playing import hand_in


async def press_twice(club, message, label, pause=0.25):
    """The second press lands on the message as it is redrawn, or on the post that has taken its place."""
    for at_once in (False, True):
        pressed = await club.ann.click(message if message.flags.ephemeral else club.last, label=label, at_once=at_once)
        assert pressed.acknowledged
        await club.wait(pause)


@pytest.mark.parametrize("on_keypad", [True, False])
@pytest.mark.parametrize(("pause", "lives"), [(0.25, 2), (1, 1)])
async def test_a_double_tap_on_skip_takes_one_life(club, on_keypad, pause, lives):
    await club.say(club.ann, "!play")
    message = await club.keypad(club.ann) if on_keypad else club.last
    await press_twice(club, message, "Skip", pause)
    assert club.env.bot.engine.registry.find(club.channel.id, club.ann.id).match.lives == lives


async def test_a_double_tap_on_hint_or_undo_counts_once(club):
    keypad = await practising(club, "2 5 7 9")
    await press_twice(club, keypad, "Hint")
    assert club.now(keypad).content.count("💡") == 1
    await club.tap(club.ann, keypad, 0, "+", 1, "+", 1)
    await press_twice(club, keypad, "Undo")
    assert numbers_on(club.now(keypad)) == ["7", "7", "9"]


async def test_typed_and_slash_moves_are_deliberate(club):
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    for _ in range(2):
        await club.ann.slash(club.channel, "skip")
    assert "1 life" in club.last.content
    assert "Game over" in await club.say(club.ann, "!stop")


async def test_a_double_tap_on_the_last_skip_does_not_start_another_game(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.tap(club.ann, keypad, "skip", "skip")
    await club.ann.click(keypad, label="Skip")
    await club.wait(0.25)
    await club.ann.click(keypad, label="Play again", at_once=True)
    assert "Game over" in club.now(keypad).content


@pytest.mark.parametrize("under_the_finger", ["Hint", "Skip", "Stop"])
async def test_a_double_tap_that_lands_on_the_message_that_it_opened_costs_nothing(club, under_the_finger):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.wait(0.25)
    await club.ann.click(keypad, label=under_the_finger, at_once=True)
    assert club.now(keypad).content == keypad.content


async def test_a_double_tap_on_stop_does_not_answer_its_own_question(club):
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    asked = await club.ann.click(club.last, label="Stop")
    await club.ann.click(asked.response.message, label="Yes, stop", at_once=True)
    assert club.results() == []


async def test_stop_asks_first_only_when_there_are_points_or_other_players(club):
    await club.say(club.ann, "!play")
    assert "Game over" in await club.tap(club.ann, await club.keypad(club.ann), "stop")
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.tap_out(club.ann, keypad)
    moves = labels(club.now(keypad))[-3:]
    assert "Stop now, with a score of 1?" in await club.tap(club.ann, keypad, "stop")
    assert labels(club.now(keypad))[-5:] == ["Keep playing", "Yes, stop", *moves]
    assert "❓" not in await club.tap(club.ann, keypad, "keep")
    assert "Game over" in await club.tap(club.ann, keypad, "stop", "stop!")

    await club.say(club.ann, "!race")
    race = club.last
    await club.tap(club.bob, await club.keypad(club.bob), 0, "+", 1)
    asked = await club.ann.click(race, label="Stop")
    assert "for everyone" in private(asked)
    await club.ann.click(asked.response.message, label="Keep playing")
    await club.wait(1)
    await club.confirm(club.ann, await club.ann.click(race, label="Stop"))
    assert "race is over" in club.last.content
    assert not any("❓" in message.content for message in club.channel.history(viewer=club.ann))


async def test_skip_in_a_challenge_asks_first_and_skips_one_hand(club):
    await club.say(club.boss, "!challenge 3")
    keypad = await club.keypad(club.ann)
    assert "Hand 1 of 3" in await club.tap(club.ann, keypad, "skip")
    (sure,) = (each for each in ids(club.now(keypad)) if each.endswith("skip!"))
    assert "Hand 2 of 3" in await club.tap(club.ann, keypad, "skip!")
    assert "Hand 2 of 3" in (await forged(club, club.ann, sure)).response.content


@pytest.mark.parametrize(
    ("keys", "row", "prompt"),
    [
        (["1", "*"], ["1", "8", "3"], "## 1 × ?"),
        (["1", "*", "3"], ["8", "3"], "## 3 ? ?"),
        (["u", "u"], ["13", "12"], "## 13 ? ?"),
    ],
)
async def test_taps_on_one_drawing_all_count_and_none_undoes_another(club, keys, row, prompt):
    keypad = await practising(club, "K Q 8 3")
    await club.tap(club.ann, keypad, 0, "-")
    drawn = {each.rpartition(":")[2]: each for each in ids(club.now(keypad))}
    for key in keys:
        shown = (await forged(club, club.ann, drawn[key])).response.message
        await club.wait(0.5)
    assert numbers_on(shown)[: len(row)] == row
    assert shown.content.splitlines()[-1].startswith(prompt)


async def test_a_key_on_a_public_message_is_answered_in_private(club):
    await club.say(club.ann, "!daily")
    key = ids(await club.keypad(club.ann))[0]
    assert hand_in(private(await forged(club, club.ann, key)))
    assert club.last.content == "An old message"


@pytest.mark.parametrize(
    ("names", "sizes"),
    [
        (["Keypad", "Type", "Hint", "Skip", "Stop"], [4, 1]),
        (["Play again", "Practise", "Review my misses"], [2, 1]),
        (["点按作答", "打字", "提示", "跳过", "结束"], [4, 1]),
        (["A label of some length"] * 7, [5, 2]),
    ],
)
def test_a_row_of_buttons_fits_a_phone_unless_there_would_be_too_many_rows(names, sizes):
    assert [len(row) for row in in_rows([Button(name, "id") for name in names])] == sizes


async def test_a_double_tap_on_manage_does_not_show_the_cards(club):
    await club.say(club.ann, "!challenge 3")
    panel = (await club.ann.click(club.last, label="Manage")).response.message
    await club.wait(0.25)
    await club.ann.click(panel, label="Show the cards", at_once=True)
    (challenge,) = club.env.bot.challenges.in_guild(club.guild.id)
    assert challenge.excluded == ()


async def test_a_double_tap_on_a_races_winning_key_does_not_start_another(club):
    await club.say(club.ann, "!race 1")
    keypad = await club.keypad(club.ann)
    await club.wait(5)
    await club.tap_out(club.ann, keypad)
    await club.wait(0.25)
    await club.ann.click(keypad, label="Play again", at_once=True)
    assert list(club.env.bot.engine.registry) == []


async def test_a_double_tap_on_resign_does_not_answer_its_own_question(club):
    await club.say(club.ann, f"!duel {club.bob.mention}")
    post = club.last
    await club.keypad(club.bob, post)
    panel = (await club.ann.click(post, label="Manage")).response.message
    question = (await club.ann.click(panel, label="Resign")).response.message
    await club.wait(0.25)
    await club.ann.click(question, label="Resign", at_once=True)
    assert club.posts() == [post]
    await club.ann.click(question, label="Resign")
    assert "resigned" in club.last.content


async def test_undo_may_follow_a_number_at_once(club):
    keypad = await practising(club, "2 5 7 9")
    await club.wait(1)
    await club.tap(club.ann, keypad, 0, "+", 1)
    await club.ann.click(keypad, label="Undo", at_once=True)
    assert numbers_on(club.now(keypad)) == ["2", "5", "7", "9"]

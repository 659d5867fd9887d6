"""A slow player loses one life at most, and a plain request is heard."""

import pytest

from tests.support.club import ids, labels, private, reactions
from tests.support.keypads import forged, practising
from tests.support.playing import hand_in, right


async def timed_out(club, options=""):
    """Ann opens her keypad, and lets the hand time out. Gives the keypad as it first was."""
    await club.say(club.ann, f"!play {options}")
    keypad = await club.keypad(club.ann)
    assert await club.wait(70) == ""
    return keypad


def rows(message):
    return [[key.label for key in row.children] for row in message.components]


async def hands_played(club):
    return [result for (result,) in await club.store.database.read("SELECT result FROM hands")]


@pytest.mark.parametrize("options", ["", "five", "classic"])
async def test_the_keypad_gives_the_solution_and_waits_with_no_key_moved(club, options):
    before = await timed_out(club, options)
    after = club.now(before)
    assert "Time's up" in after.content
    assert "2 lives" in after.content
    assert after.content.count("\n") == before.content.count("\n")
    row = ["Next hand", "Undo", "Type"] if options == "classic" else ["Undo", "Type", "Next hand"]
    assert rows(after) == [*rows(before)[:-2], row, ["Hint", "Skip", "Stop"]]
    assert [key.label for row in after.components for key in row.children if not key.disabled] == ["Next hand", "Stop"]
    assert hand_in(after.content) == hand_in(before.content)


async def test_the_solution_on_the_keypad_is_right_and_the_miss_can_be_solved(club):
    keypad = club.now(await timed_out(club))
    cards = " ".join(map(str, hand_in(keypad.content)))
    assert keypad.content.rpartition("## ")[2] in await club.say(club.ann, f"!solve {cards}")


@pytest.mark.parametrize("way", ["key", "post", "!play", "/play", "hint", "skip", "1+1"])
async def test_the_next_hand_comes_when_it_is_asked_for_and_costs_nothing(club, way):
    keypad = await timed_out(club)
    assert await club.wait(300) == await club.say(club.ann, "hello all") == ""
    if way == "key":
        shown = await club.tap(club.ann, keypad, "next")
    elif way == "post":
        shown = (await club.keypad(club.ann, club.posts()[0])).content
    else:
        shown = private(await club.ann.slash(club.channel, "play")) if way == "/play" else await club.say(club.ann, way)
    assert "2 lives" in shown
    assert ("Time's up" in shown and "One way" in shown) is (way not in ("key", "post", "/play"))
    assert f"<t:{club.env.now().timestamp() + 60:.0f}:R>" in shown
    assert await hands_played(club) == ["timeout"]
    assert "Score **1**" in await club.say(club.ann, right(hand_in(shown)))


@pytest.mark.parametrize("key", ["skip", "hint", "0"])
async def test_a_key_that_was_meant_for_the_old_hand_neither_costs_nor_deals(club, key):
    keypad = await timed_out(club)
    (late,) = (each for each in ids(keypad) if each.endswith(f":{key}"))
    redrawn = (await forged(club, club.ann, late)).response.message
    assert "2 lives" in redrawn.content
    assert "Next hand" in labels(redrawn)


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_dismissed_keypad_costs_one_life_and_its_game_is_recorded_after_ten_minutes(club, restarts):
    await timed_out(club)
    if restarts:
        await club.restart()
    assert await club.wait(570) == ""
    assert "Ann" in await club.wait(40)
    assert (await hands_played(club), club.results()) == (["timeout"], [("Ann", "0", "solo")])


async def test_a_waiting_keypad_goes_on_after_a_restart(club):
    keypad = await timed_out(club)
    await club.restart()
    assert "⏱️" in await club.tap(club.ann, keypad, "next")


async def test_a_keypad_that_a_restart_put_out_of_reach_waits_in_the_channel(club):
    await club.say(club.ann, "!play")
    await club.keypad(club.ann)
    await club.restart()
    assert "Time's up" in await club.wait(70)
    assert labels(club.last) == ["Next hand"]
    assert "2 lives" in (await club.keypad(club.ann)).content


async def test_talk_leaves_a_player_on_the_keypad_and_a_typed_step_takes_them_off(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.say(club.ann, "hmm")
    assert await club.wait(70) == ""
    a, b, *_ = hand_in(await club.tap(club.ann, keypad, "next"))
    await club.say(club.ann, f"{a}+{b}={a + b}")
    assert hand_in(await club.wait(70))


async def test_an_open_question_outlasts_the_warning_and_the_timeout(club):
    await club.say(club.ann, "!play")
    keypad = await club.keypad(club.ann)
    await club.tap_out(club.ann, keypad)
    await club.tap(club.ann, keypad, "stop")
    for seconds, text in ((50, "Under 15 s"), (20, "Time's up")):
        await club.wait(seconds)
        assert text in club.now(keypad).content
        assert rows(club.now(keypad))[2] == ["Keep playing", "Yes, stop"]
    assert "Score 1" in await club.tap(club.ann, keypad, "stop!")


@pytest.mark.parametrize("said", ["hint", "help", "1+1"])
async def test_the_warning_goes_on_the_newest_message(club, said):
    await club.say(club.ann, "!play")
    await club.say(club.ann, said)
    await club.wait(50)
    assert ["Under 15 s" in post.content for post in club.posts()] == [False, True]


async def test_the_warning_goes_on_a_private_hint(club):
    await club.say(club.ann, "!play")
    hint = (await club.ann.click(club.last, label="Hint")).response.message
    await club.wait(50)
    assert "Under 15 s" in club.now(hint).content


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("give me a hint", "💡 Make"),
        ("Can I have a hint?", "💡 Make"),
        ("给我一个提示吧", "💡 Make"),
        ("3*8=24, hint please", "💡 From 12, 13, 24"),
        ("三乘八等于二十四，给我一个提示", "💡 From 12, 13, 24"),
        ("3*8*(13-12), hint please", "Correct!"),
        ("!pass", "Skipped"),
        ("!giveup", "Skipped"),
        ("!end", "Practice is over"),
        ("!score", "the hand in play"),
        ("!lives", "the hand in play"),
    ],
)
async def test_a_plain_request_is_the_move(club, said, reply):
    await club.say(club.ann, "!practice 3 8 Q K")
    assert reply in await club.say(club.ann, said)


async def test_talk_that_ends_in_a_move_is_no_move_and_outside_a_game_those_words_are_not_ours(club):
    assert [await club.say(club.ann, word) for word in ("!end", "!pass", "!score")] == ["", "", ""]
    await club.say(club.ann, "!play")
    await club.say(club.ann, "see you at 5, stop")
    assert "3 lives" in await club.say(club.ann, "!lives")


async def test_undo_is_a_slash_command(club):
    keypad = await practising(club, "3 8 Q K")
    await club.tap(club.ann, keypad, 0, "*", 1)
    assert "No steps yet" in private(await club.ann.slash(club.channel, "undo"))


async def test_a_slash_move_leaves_a_player_on_the_keypad(club):
    await club.say(club.ann, "!play")
    await club.keypad(club.ann)
    await club.ann.slash(club.channel, "hint")
    assert await club.wait(70) == ""


async def test_advice_offers_only_what_can_be_had(club):
    await timed_out(club)
    assert "Time is up" in await club.say(club.ann, "I give up")
    await club.say(club.ann, "!play")
    for _ in range(3):
        assert "**Hint**" in await club.say(club.ann, "help")
        await club.say(club.ann, "hint")
        await club.win(club.ann)
    assert "Hint" not in await club.say(club.ann, "help") + await club.say(club.ann, "I give up")


async def test_a_remark_is_a_reaction_in_company(club):
    a, b, *_ = hand_in(await club.say(club.ann, "!race"))
    said = [await club.bob.send(club.channel, text) for text in (f"{a}+{b}={a + b}", "undo", "(3+", "lunch?")]
    assert [reactions(club, each) for each in said] == [["👍"], ["↩️"], ["🤔"], []]
    assert len(club.posts()) == 1

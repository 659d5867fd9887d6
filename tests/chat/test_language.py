"""A public post is in its game's language. A private message, or a reply to a command, is in its reader's."""

import pytest

from bot.words import written_in
from tests.support.loopback.games import ANN
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running


@pytest.mark.parametrize("move", ["!hint", "!skip", "!answer", "!stop"])
async def test_a_chinese_race_refuses_an_english_move_in_english(club, move):
    await club.say(club.ann, "!抢答")
    assert written_in(await club.say(club.bob, move)) is None
    assert written_in(await club.win(club.bob)) == "zh-CN"


async def test_a_keypad_is_in_the_language_of_its_players_latest_command(club):
    await club.say(club.ann, "!race")
    post = club.last
    for command, goal in (("!帮助", "算出 24"), ("!help", "Make 24")):
        await club.say(club.bob, command)
        assert goal in (await club.keypad(club.bob, post)).content


@in_virtual_time
async def test_a_chinese_discord_beats_an_english_command(config):
    async with running(config) as (fake, _):
        await fake.ask(ANN, HERE, "!race")
        keypad = await reply_to(await fake.press(7, fake.posts[-1], "Keypad", locale="zh-TW"))
        assert "算出 24" in keypad.text
        assert written_in(await fake.ask(7, HERE, "!top")) == "zh-CN"


async def test_a_language_that_the_server_has_set_beats_each_persons(club):
    await club.say(club.boss, "!settings language en")
    await club.say(club.ann, "!玩")
    assert "Make 24" in (await club.keypad(club.ann)).content


async def test_a_player_keeps_their_language_through_a_restart(club):
    await club.say(club.ann, "!玩")
    await club.restart()
    assert "算出 24" in (await club.keypad(club.ann)).content


@pytest.mark.parametrize("move", ["提示", "!提示", "撤销", "不会"])
async def test_an_english_game_answers_a_chinese_move_in_english(club, move):
    await club.say(club.ann, "!play")
    reply = await club.say(club.ann, move)
    assert reply
    assert written_in(reply) is None


async def test_a_button_is_not_answered_in_the_language_of_its_neighbour(club):
    await club.say(club.boss, "!settings")
    picker = (await club.boss.click(club.last, label="Language")).response.message
    chosen = await club.boss.click(picker, custom_id="set:language:auto")
    assert written_in(chosen.response.content) is None


@pytest.mark.parametrize(("typed", "named"), [("!复习 x", "`!复习`"), ("!帮助 skip", "`!跳过`")])
async def test_a_chinese_usage_line_names_the_chinese_command(club, typed, named):
    assert named in await club.say(club.ann, typed)


@pytest.mark.parametrize(("typed", "told"), [("!help undo", "takes back"), ("!幫助 撤銷", "退回")])
async def test_help_explains_undo(club, typed, told):
    assert told in await club.say(club.ann, typed)

"""A game keeps its language, and a button has that of its own label."""

import pytest

from bot.words import written_in
from tests.support.club import private


@pytest.mark.parametrize("move", ["!hint", "!skip", "!answer", "!stop"])
async def test_a_chinese_race_refuses_an_english_move_in_chinese(club, move):
    await club.say(club.ann, "!抢答")
    assert written_in(await club.say(club.bob, move)) == "zh-CN"


async def test_a_chinese_race_refuses_a_slash_command_in_chinese(club):
    await club.say(club.ann, "!搶答")
    assert written_in(private(await club.bob.slash(club.channel, "hint"))) == "zh-CN"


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

"""What a beginner is told, and how an expert's game ends."""

import re

import pytest

from tests.support.playing import right


@pytest.mark.parametrize("plea", ["any hints", "help me", "how do i play", "I'm so stuck", "帮帮我"])
async def test_a_short_plea_gets_the_reply_that_help_does_and_spends_nothing(club, plea):
    await club.say(club.ann, "!play" if plea.isascii() else "!玩")
    before = club.env.bot.engine.registry.find(club.channel.id, club.ann.id).match
    expected = await club.say(club.ann, "help")
    assert [await club.say(club.ann, plea) for _ in range(2)] == [expected] * 2
    assert club.env.bot.engine.registry.find(club.channel.id, club.ann.id).match == before


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("what is Q", "🃏 Q is 12."),
        ("what's a king worth", "🃏 K is 13."),
        ("what does A mean", "🃏 A is 1."),
        ("j and k?", "🃏 J is 11, K is 13."),
        ("is Q 12?", "🃏 Q is 12."),
        ("Q是几", "🃏 Q 是 12。"),
        ("Ａ代表多少", "🃏 A 是 1。"),
    ],
)
async def test_a_question_about_a_face_card_gets_its_value(club, question, reply):
    await club.say(club.ann, "!play" if question.isascii() else "!玩")
    assert await club.say(club.ann, question) == reply


@pytest.mark.parametrize(
    "talk",
    ["what a day", "ok", "thanks for the hint", "不用提示", "my brother said he would help me move house on Sunday"],
)
async def test_other_talk_stays_unanswered(club, talk):
    await club.say(club.ann, "!play")
    await club.say(club.ann, "hello all")
    assert await club.say(club.ann, talk) == ""


async def test_a_plea_beside_a_race_is_talk(club):
    await club.say(club.ann, "!race")
    assert [await club.say(club.ann, plea) for plea in ("help me", "what is Q")] == ["", ""]


async def test_an_answer_or_a_step_with_a_question_mark_is_no_plea(club):
    await club.say(club.ann, "!practice A Q 2")
    assert "Left to use" in await club.say(club.ann, "Q*2=24?")
    assert "Correct" in await club.say(club.ann, "A*Q*2?")


async def test_a_beginner_is_told_the_lives_once_and_a_regular_is_not(club):
    assert "costs a life" in await club.say(club.ann, "!play")
    for _ in range(19):
        assert "costs a life" not in await club.win(club.ann)
    await club.say(club.ann, "!stop")
    assert "costs a life" not in await club.say(club.ann, "!play")


async def test_a_late_answer_is_not_told_that_there_was_no_penalty(club):
    await club.say(club.ann, "!play")
    answer = right(club.hand())
    assert "2 lives" in await club.wait(62)
    late = await club.ann.slash(club.channel, "answer", answer=answer)
    assert late.response.content == "⌛ Ann, that hand was already over."


async def test_from_25_points_the_clock_shortens_which_is_said_once(club):
    def seconds():
        return int(re.findall(r"<t:(\d+):R>", club.last.content)[-1]) - round(club.env.now().timestamp())

    await club.say(club.ann, "!play")
    await club.win(club.ann, 24)
    assert seconds() == 60
    await club.win(club.ann)
    assert seconds() == 58
    assert "Time's up" in await club.wait(59.5)
    await club.win(club.ann, 2)
    assert seconds() == 54
    assert sum("off your clock" in post.content for post in club.posts()) == 1

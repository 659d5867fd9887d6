"""Working aloud, edits, and commands as people type them."""

import pytest

from game import solve
from game.play import turns
from game.play.options import as_puzzle
from tests.support.club import private, reactions
from tests.support.playing import hand_in, right, wrong


@pytest.fixture
def fixed_hand(monkeypatch):
    """Every match begins with 3 8 Q K."""
    deal = turns.deal_opener
    first = as_puzzle((3, 8, 12, 13), 24).cards, 1
    monkeypatch.setattr(turns, "deal_opener", lambda deck, seen, rng: deal(deck, seen, rng) if seen else first)


async def test_steps_get_a_reply_outlive_a_restart_and_score(club, fixed_hand):
    await club.say(club.ann, "!play")
    assert "Left to use: 1, 3, 8" in await club.say(club.ann, "13-12=1")
    assert "There is no 2 to use. That cost nothing" in await club.say(club.ann, "2+2")
    await club.restart()
    assert "Left to use: 1, 24" in await club.say(club.ann, "3*8=24")
    assert "3 lives · Score **1**" in await club.say(club.ann, "24*1=24")


async def test_practice_shows_what_is_left_unless_the_channel_is_crowded(club):
    await club.say(club.ann, "!practice 2 3 5 9")
    assert "Left to use: 2, 3, 4" in await club.say(club.ann, "9-5=4")
    for member in (club.bob, club.cy, club.boss):
        await club.say(member, "!play")
    posts = len(club.posts())
    for text, emoji in (("*3=12", "👍"), ("50+50", "🤔")):
        assert reactions(club, await club.ann.send(club.channel, text)) == [emoji]
    assert len(club.posts()) == posts
    assert "Score **1**" in await club.say(club.ann, "*2=24")


async def test_a_sum_for_someone_else_is_free(club):
    await club.say(club.ann, "!play")
    question, sum_ = await club.bob.send(club.channel, "what do they add up to?"), wrong(club.hand())
    await club.ann.send(club.channel, sum_, reply_to=question)
    assert await club.say(club.ann, f"{club.bob.mention} {sum_}") == ""
    assert len(club.posts()) == 1
    await club.ann.send(club.channel, sum_, reply_to=club.last)
    assert "2 lives" in club.last.content


async def test_solving_a_neighbours_hand_shows_ones_own_and_leaves_the_clock(club):
    own = hand_in(await club.say(club.ann, "!play"))
    theirs = hand_in(await club.say(club.bob, "!play hard"))
    await club.wait(40)
    reply = await club.say(club.ann, right(theirs))
    assert reply.startswith(f"{club.ann.mention} 👀 That was for another hand")
    assert hand_in(reply) == own
    assert "3 lives" in reply
    assert (await club.wait(22)).count("Time's up") == 2


async def test_an_edit_is_a_new_message_that_counts_once(club):
    await club.say(club.ann, "!play")
    answer = right(club.hand())
    typo = await club.ann.send(club.channel, "(" + answer)
    await club.wait(20)
    await club.ann.edit(typo, answer)
    assert await club.store.database.read("SELECT round(seconds) FROM hands") == [(20,)]
    for text in (right(club.hand()), wrong(club.hand()), "skip"):
        await club.ann.edit(typo, text)
    assert len(club.posts()) == 3
    assert "3 lives · Score **1**" in club.last.content


async def test_an_edit_changes_no_verdict_and_wins_no_race_backwards(club):
    await club.say(club.ann, "!race 2")
    answer = right(club.hand())
    early = await club.ann.send(club.channel, "hmm")
    await club.say(club.bob, answer)
    for text in (answer, right(club.hand())):
        await club.ann.edit(early, text)
    assert "**Bob** scores" in club.last.content


async def test_a_message_that_scored_in_a_hunt_cannot_score_again(club):
    await club.say(club.ann, "!hunt")
    first, second, *_ = map(str, solve(club.hand()))
    await club.ann.edit(await club.ann.send(club.channel, first), second)
    assert "(1 of" in club.last.content


@pytest.mark.parametrize("mistyped", ["!sovle 3 8 Q K", "!solve 3 8 Z K", "solve 3 8 Q K"])
async def test_a_command_mended_by_an_edit_runs_once(club, mistyped):
    message = await club.ann.send(club.channel, mistyped)
    for text in ("!solve 3 8 Q K", "!solve 1 2 3 4"):
        await club.ann.edit(message, text)
    assert [post.content[:12] for post in club.posts() if "solutions" in post.content] == ["## 3 8 Q K m"]


async def test_an_old_message_is_not_made_a_command(club):
    message = await club.ann.send(club.channel, "!plya")
    await club.wait(301)
    await club.ann.edit(message, "!play")
    assert club.posts() == []


async def test_bare_moves_work_in_ones_own_game_only(club):
    await club.say(club.ann, "!race")
    assert await club.say(club.ann, "stop") == ""
    await club.say(club.bob, "!play")
    assert "Game over" not in await club.say(club.bob, "stop it")
    assert "💡 Make" in await club.say(club.bob, "Hint?")
    assert "Skipped" in await club.say(club.bob, "跳过")
    assert "Game over, Bob" in await club.say(club.bob, "stop")


async def test_a_skip_in_practice_is_slowed_down_and_a_private_answer_is_not(club):
    await club.say(club.ann, "!daily")
    hand = hand_in((await club.keypad(club.ann)).content)
    elsewhere = club.guild.create_text_channel("other")
    await club.say(club.ann, "!practice", elsewhere)
    replies = [await club.ann.slash(elsewhere, "skip") for _ in range(19)]
    assert "slow down" in private(replies[-1])
    assert "Correct" in private(await club.ann.slash(club.channel, "answer", answer=right(hand)))


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("！24点简单", "Boss · 简单"),
        ("！24 点 简单", "Boss · 简单"),
        ("！24點", "**算出 24**"),
        ("！抢答 5题", "第 1/5 题"),
        ("！抢答5题困难", "第 1/5 题\n最先答对的人得分。\n-# 困难"),
        ("！设置语言中文", "语言：简体中文"),
        ("！设置时区北京", "Asia/Shanghai"),
        ("！设置 时区 上海", "Asia/Shanghai"),
        ("!settings timezone Beijing", "Asia/Shanghai"),
        ("!settings tz utc+8", "`UTC+8`"),
        ("!settings tz GMT-5", "`UTC-5`"),
        ("！设置 生命 0", "“生命”不能设为"),
        ("！排行榜每日今天", "每日一题 · 今天"),
        ("！帮助技巧", "六种技巧"),
        ("!solve 25 50 75 100 3 6 = 952", "makes 952"),
        ("!solve 3 8 Q K", "13 − 12 = 1"),
        ("！求解ＡＡ４６", "1 种解法"),
        ("！排行榜 分数", "我不明白这里的 `分数`"),
        ("！开始游戏", "3 条命"),
        ("!24", "3 lives"),
        ("!start hard", "Hard"),
        ("!rules", "Use each card once"),
    ],
)
async def test_commands_as_people_type_them(club, typed, reply):
    assert reply in await club.say(club.boss, typed)


async def test_a_chinese_word_that_only_begins_like_a_command_is_none(club):
    assert await club.say(club.ann, "！玩家好") == await club.say(club.ann, "!解释一下") == ""


async def test_the_servers_language_beats_that_of_a_command(club):
    await club.say(club.boss, "!settings language en")
    assert "3 lives" in await club.say(club.ann, "！24点")


async def test_a_calculation_that_gets_nowhere_always_has_its_own_reply(club, fixed_hand):
    await club.say(club.ann, "!play")
    for text, reply in (
        ("hmm", "Talk is free"),
        ("24/3", "Working back from 24"),
        ("24/8=3", "Working back from 24"),
        ("9-5=4", "There is no 9 to use"),
        ("13-12=1", ""),
        ("1+1", "The 1 is used too often"),
    ):
        assert reply in await club.say(club.ann, text)
    assert await club.say(club.ann, "10/10") == ""


async def test_an_edited_move_is_for_the_hand_that_it_was_sent_to(club):
    await club.say(club.ann, "!play")
    skip, hint = [await club.ann.send(club.channel, text) for text in ("!skpi", "hint")]
    await club.ann.edit(hint, "hint.")
    assert "2 hints left" in club.last.content
    typo = await club.ann.send(club.channel, f"!answer ({right(club.hand())}")
    await club.ann.edit(typo, f"!answer {right(club.hand())}")
    await club.ann.edit(skip, "!skip")
    assert "3 lives · Score **1**" in club.last.content


async def test_an_edit_counts_after_a_restart(club):
    await club.say(club.ann, "!play")
    await club.wait(5)
    typo = await club.ann.send(club.channel, "(" + right(club.hand()))
    await club.restart()
    await club.ann.edit(typo, right(club.hand()))
    assert "Score **1**" in club.last.content

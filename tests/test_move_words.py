"""Which messages are moves."""

import pytest

from bot.words import keywords, language_for
from bot.words.moves import bare_move, closing_move
from game.play.events import Verb


@pytest.mark.parametrize(
    ("verb", "texts"),
    [
        (Verb.UNDO, ["undo please", "Please undo.", "undo, pls", "请撤销", "撤銷", "復原一下"]),
        (Verb.HINT, ["hint please", "hint plz?", "hint please, thanks", "麻烦提示一下，谢谢", "請提示"]),
        (Verb.SKIP, ["skip please!", "跳过吧", "跳過"]),
        (Verb.STOP, ["quit please", "結束"]),
        (None, ["please", "thanks for the hint", "谢谢提示", "no hint please", "please don't stop", "~~skip~~"]),
    ],
)
def test_a_move_with_a_word_of_politeness_is_that_move(verb, texts):
    assert {text: bare_move(text) for text in texts} == dict.fromkeys(texts, verb)


@pytest.mark.parametrize(
    ("text", "working", "verb"),
    [
        ("9 − 5 = 4, hint please", "9 − 5 = 4", Verb.HINT),
        ("K-Q undo", "K-Q", Verb.UNDO),
        ("3*（9-5），请提示", "3*（9-5）", Verb.HINT),
        ("skip", "", Verb.SKIP),
        ("9-5=4, don't stop", "9-5=4, don't stop", None),
        ("hint 9-5=4", "hint 9-5=4", None),
    ],
)
def test_a_move_may_follow_working(text, working, verb):
    assert closing_move(text) == (working, verb)


@pytest.mark.parametrize(
    ("traditional", "meant"),
    [
        ("開始 困難五張", ["play", "hard", "five"]),
        ("24點", ["play"]),
        ("複習", ["review"]),
        ("挑戰兩週", ["challenge", "2", "weeks"]),
        ("設置 時區 臺北", ["settings", "timezone", "asia/taipei"]),
        ("每日一題", ["daily"]),
    ],
)
def test_traditional_characters_are_read_through_the_aliases(traditional, meant):
    assert keywords(traditional) == meant


def test_a_language_may_be_named_in_traditional_characters():
    assert language_for("簡體中文") == "zh-CN"

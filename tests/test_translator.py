import pytest

from bot.words import Translator
from game import judge, solve
from game.play.state import NOBODY

ON_DISCORD = Translator(markdown=True)


@pytest.mark.parametrize(
    ("typed", "cards", "spelt"),
    [
        ("3*8*(K-Q)", "3 8 Q K", "3 × 8 × (13 − 12)"),
        ("8/(3-8/3)", "3 3 8 8", "8 ÷ (3 − 8 ÷ 3)"),
        ("(-3+9)*2*2", "2 2 3 9", "(−3 + 9) × 2 × 2"),
    ],
)
def test_a_sum_has_one_spelling_on_discord(typed, cards, spelt):
    assert ON_DISCORD.sum(judge(typed, cards).expression) == spelt


def test_a_sum_is_plain_in_the_terminal():
    assert Translator().sum(judge("3 × 8 × (K − Q)", "3 8 Q K").expression) == "3*8*(13-12)"


@pytest.mark.parametrize("cards", ["2 4 8 10", "3 3 8 8", "1 5 5 5", "1 2 3 4 6", "2 Q"])
def test_the_judge_reads_a_sum_back(cards):
    for solution in solve(cards):
        assert judge(ON_DISCORD.sum(solution), cards).expression.text == solution.text


def test_a_forgotten_player_is_named_in_words():
    assert ON_DISCORD.name(NOBODY.name) == "someone who has left"
    assert Translator("zh-CN").name(NOBODY.name) == "已离开的玩家"


def test_someone_may_be_called_a_question_mark():
    assert ON_DISCORD.name("?") == "?"

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import game
from game import Kind, judge
from game.reading.judge import says_none
from game.reading.vocabulary import LANGUAGES, merged, words

HAND = (2, 3, 5, 9)


def test_every_rejection_frees_a_try_and_no_look_alike_does():
    for word in words(lambda language: language.rejections):
        assert not judge(f"9+5+3+2=24, {word}", HAND).costs_life, word
    for word in words(lambda language: language.denials):
        assert not judge(f"{word} 9+5+3+2", HAND).costs_life, word
    for word in words(lambda language: language.not_rejections):
        assert judge(f"9+5+3+2=24, {word}", HAND).costs_life, word


def test_every_line_of_a_times_table_is_a_step():
    for line, (left, right) in merged(lambda language: language.times_table).items():
        assert judge(line, (left, right), left * right).kind is Kind.CORRECT, line


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_language_can_count_and_say_none(language):
    assert set(language.numerals.values()) == set(range(1, 100))
    assert all(map(says_none, language.none.split("|")))


FRENCH = """
LANGUAGES["French"] = Language(
    numerals={"deux": 2, "huit": 8}, faces={"dame": 12}, signs={"*": "fois", "/": "divisé par", "=": "égale"},
    next_step="puis", forbidden="carré", none="pas de solution", rejections="raté", step_labels="étape",
)
"""
IN_FRENCH = """
from game.reading.judge import judge, says_none
print(judge("étape 1: dame divisé par deux égale 6, puis fois huit égale 48, puis divisé par 2", "2 2 8 Q").kind)
print(judge("2+2+8*12, raté", "2 2 8 Q").costs_life, says_none("Pas de solution !"))
"""


def test_one_entry_adds_a_language(tmp_path):
    shutil.copytree(Path(game.__file__).parent, tmp_path / "game", copy_function=shutil.copy)
    with (tmp_path / "game/reading/vocabulary.py").open("a", encoding="utf-8") as vocabulary:
        vocabulary.write(FRENCH)
    (tmp_path / "ask.py").write_text(IN_FRENCH, "utf-8")
    assert subprocess.check_output([sys.executable, tmp_path / "ask.py"], text=True).split() == [
        "correct",
        "False",
        "True",
    ]

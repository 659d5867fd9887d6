import re

import pytest

from bot.display.boards import techniques
from bot.storage.hands import Strength
from bot.words import LANGUAGES, Translator, keywords
from game.solving.techniques import Technique


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_terminal_is_sent_to_its_own_commands(language):
    strengths = {Technique.FACTORS: Strength(5, 5), Technique.FRACTIONS: Strength(0, 5)}
    assert techniques(Translator(language), strengths).endswith("twentyfour review")
    assert "twentyfour" not in techniques(Translator(language, "!", markdown=True), strengths)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("weakest", Technique)
def test_the_weakest_technique_comes_with_its_command_in_the_players_language(language, weakest):
    strengths = dict.fromkeys(Technique, Strength(5, 5)) | {weakest: Strength(0, 5)}
    (command,) = re.findall(r"`!(.+?)`", techniques(Translator(language, "!", markdown=True), strengths))
    assert keywords(command) == ["practice", weakest]
    assert {word.isascii() for word in command.split()} == {language == "en"}


def test_a_technique_that_was_never_met_is_left_out():
    sheet = techniques(Translator(), dict.fromkeys(Technique, Strength(0, 0)) | {Technique.FRACTIONS: Strength(1, 2)})
    assert sheet.splitlines()[2:] == ["▰▰▱▱▱ Fractions · 1/2"]

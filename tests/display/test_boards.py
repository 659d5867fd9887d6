import pytest

from bot.display.boards import techniques
from bot.storage.hands import Strength
from bot.words import LANGUAGES, Voice
from game.solving.techniques import Technique


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_terminal_is_sent_to_its_own_commands(language):
    strengths = {Technique.FACTORS: Strength(5, 5), Technique.FRACTIONS: Strength(0, 5)}
    assert techniques(Voice(language), strengths).endswith("twentyfour review")
    assert "twentyfour" not in techniques(Voice(language, "!", markdown=True), strengths)

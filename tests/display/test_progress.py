import io

from PIL import Image

from bot.display import progress
from bot.views.chart import chart
from bot.words import Translator
from game.play.pace import Progress

HISTORY = [(10 * number, 40 - number) for number in range(1, 31)]


def test_without_a_chart_the_history_is_a_line_of_bars():
    text = progress.pace(Translator(), Progress(4, HISTORY, 3.9), 300)
    assert text.splitlines()[2:] == ["39.0 s █▇▇▇▆▆▆▅▅▅▄▄▄▃▃ 10.0 s", "⚡ 3.9× as quick as at first!"]


def test_a_player_who_has_slowed_is_told_so():
    assert "2.0× as long" in progress.pace(Translator(), Progress(4, HISTORY[::-1], 0.5), 300)


def test_the_chart_has_its_own_background_and_falls_as_the_pace_does():
    image = Image.open(io.BytesIO(chart(HISTORY)))
    filled = [sum(image.getpixel((x, y)) == (228, 230, 251, 255) for y in range(image.height)) for x in (120, 500)]
    assert filled[0] > 2 * filled[1] > 0
    assert image.getpixel((20, 150))[3] == 255

import io

from PIL import Image

from bot.views.pictures import picture
from game.cards import SUITS, Card

DECK = [Card(rank, suit) for rank in range(1, 14) for suit in SUITS]


def test_every_card_differs_by_shape_alone_and_hands_stay_small():
    pictures = {card: picture([card]) for card in DECK}
    inked = {
        Image.open(io.BytesIO(png)).convert("RGBA").convert("L").point([0] * 140 + [255] * 116).tobytes()
        for png in pictures.values()
    }
    assert len(inked) == 52
    assert len(picture(sorted(DECK, key=lambda card: len(pictures[card]))[-5:])) < 20_000


def test_the_background_is_clear_and_the_cards_are_not():
    image = Image.open(io.BytesIO(picture(DECK[:4]))).convert("RGBA")
    assert (image.getpixel((0, 0))[3], image.getpixel((20, image.height // 2))[3]) == (0, 255)

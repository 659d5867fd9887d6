"""A hand as a PNG.

Each card is drawn once, large, and shrunk into one fixed palette. A hand is then only pasting and
compressing, which keeps it quick and small. The type is Pillow's own and the suits are curves, so
no system font is needed.
"""

import io
from collections.abc import Sequence
from functools import cache
from math import cos, sin, tau

from PIL import Image, ImageDraw, ImageFont

from game.cards import SUITS, Card, label

_WIDTH, _HEIGHT, _CORNER = 168, 236, 18  # in drawing units
_ZOOM, _SHRINK = 5, 4  # a unit is drawn as 5 pixels, and 4 of those make one of the picture's
_GAP = 14
_SHADES = 8

_PAPER, _EDGE = (255, 254, 250, 255), (150, 154, 166, 255)
_RED, _BLACK = (208, 32, 48, 255), (28, 30, 40, 255)
# The palette is these blends, each in _SHADES steps. Its first entry is clear, to suit any theme.
_BLENDS = [((*_EDGE[:3], 0), _EDGE), (_EDGE, _PAPER), (_PAPER, _RED), (_PAPER, _BLACK)]
_PALETTE = [
    round(a + (b - a) * shade / (_SHADES - 1))
    for start, end in _BLENDS
    for shade in range(_SHADES)
    for a, b in zip(start, end, strict=True)
]

Point = tuple[float, float]


def picture(cards: Sequence[Card]) -> bytes:
    width, height = _card(cards[0]).size
    sheet = Image.new("P", (len(cards) * (width + _GAP) - _GAP, height))
    for at, card in enumerate(cards):
        sheet.paste(_card(card), (at * (width + _GAP), 0))
    sheet.putpalette(_PALETTE, "RGBA")
    png = io.BytesIO()
    sheet.save(png, "PNG", compress_level=3)
    return png.getvalue()


def draw_deck() -> None:
    """Draw every card now, so that no player waits for one."""
    for suit in SUITS:
        for rank in range(1, 14):
            _card(Card(rank, suit))


@cache
def _card(card: Card) -> Image.Image:
    face = Image.new("P", (_WIDTH * _ZOOM // _SHRINK, _HEIGHT * _ZOOM // _SHRINK))
    for blend, layer in ((0, _outline(0)), (1, _outline(2)), (2 if card.suit in "♥♦" else 3, _ink(card))):
        shades = layer.reduce(_SHRINK).point([round(level * (_SHADES - 1) / 255) for level in range(256)])
        indices = shades.point([(blend * _SHADES + shade) % 256 for shade in range(256)])
        face.paste(Image.frombytes("P", face.size, indices.tobytes()), mask=shades.point([0] + [255] * 255))
    return face


def _layer() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    layer = Image.new("L", (_WIDTH * _ZOOM, _HEIGHT * _ZOOM))
    return layer, ImageDraw.Draw(layer)


def _zoomed(*lengths: float) -> list[float]:
    return [length * _ZOOM for length in lengths]


def _outline(inset: int) -> Image.Image:
    layer, pen = _layer()
    pen.rounded_rectangle(_zoomed(inset, inset, _WIDTH - inset, _HEIGHT - inset), (_CORNER - inset) * _ZOOM, 255)
    return layer


def _ink(card: Card) -> Image.Image:
    layer, pen = _layer()
    middle, name = _WIDTH / 2, label(card.rank)
    _suit(pen, card.suit, 25, 27, 14)
    layer.paste(255, mask=layer.rotate(180))
    _write(pen, name, middle, 119, 96, 255)
    if name.isdigit():
        _suit(pen, card.suit, middle, 168, 32)
    else:
        pen.rounded_rectangle(_zoomed(middle - 42, 139, middle + 42, 193), 27 * _ZOOM, 255)
        _write(pen, str(card.rank), middle, 182, 46, 0)
    return layer


def _write(pen: ImageDraw.ImageDraw, text: str, x: float, baseline: float, size: int, shade: int) -> None:
    font = ImageFont.load_default(size * _ZOOM)
    pen.text((x * _ZOOM, baseline * _ZOOM), text, shade, font, anchor="ms", stroke_width=size * _ZOOM / 44)


def _suit(pen: ImageDraw.ImageDraw, suit: str, x: float, y: float, radius: float) -> None:
    for shape in _shapes(suit):
        pen.polygon([((x + dx * radius) * _ZOOM, (y + dy * radius) * _ZOOM) for dx, dy in shape], 255)


def _shapes(suit: str) -> list[list[Point]]:
    """A suit's filled outlines, within a square from -1 to 1."""
    if suit == "♦":
        return [
            _mirrored(
                [(0, -1.05), (0.2, -0.66), (0.5, -0.28), (0.82, 0)], [(0.82, 0), (0.5, 0.28), (0.2, 0.66), (0, 1.05)]
            )
        ]
    heart = _mirrored(
        [(0, -0.48), (0.16, -1.1), (0.98, -1.06), (0.98, -0.36)], [(0.98, -0.36), (0.98, 0.14), (0.32, 0.5), (0, 0.98)]
    )
    if suit == "♥":
        return [heart]
    stem = _mirrored([(0.05, -0.1), (0.05, 0.6), (0.15, 0.85), (0.4, 1)])
    if suit == "♠":
        return [[(x * 0.92, -y * 0.88 - 0.16) for x, y in heart], stem]
    turns = [tau * at / 48 for at in range(48)]
    leaves = (0, -0.56, 0.45), (-0.52, 0.17, 0.45), (0.52, 0.17, 0.45), (0, 0, 0.25)
    return [*([(x + r * cos(turn), y + r * sin(turn)) for turn in turns] for x, y, r in leaves), stem]


def _mirrored(*curves: list[Point]) -> list[Point]:
    """The outline whose right half is these cubic Bézier curves."""
    half = []
    for curve in curves:
        for t in (at / 20 for at in range(21)):
            weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
            x, y = (sum(w * point[axis] for w, point in zip(weights, curve, strict=True)) for axis in (0, 1))
            half.append((x, y))
    return half + [(-x, y) for x, y in reversed(half)]

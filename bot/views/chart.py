"""A player's pace as a PNG. It has its own background, to suit any theme, and only numbers, to suit any language."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

_WIDTH, _HEIGHT, _ZOOM = 620, 300, 3  # it is drawn larger and shrunk, since Pillow's lines are not smooth
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 564, 56, 246
_PAPER, _GRID, _TEXT, _LINE, _FILL = "#fffefa", "#969aa6", "#1c1e28", "#4752c4", "#e4e6fb"


def chart(history: Sequence[tuple[int, float]]) -> bytes:
    """Draw seconds against hands played. The scale begins at zero, so a small change looks small."""
    image = Image.new("RGBA", (_WIDTH * _ZOOM, _HEIGHT * _ZOOM))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(28 * _ZOOM)
    draw.rounded_rectangle((0, 0, image.width - 1, image.height - 1), 20 * _ZOOM, _PAPER, _GRID, 2 * _ZOOM)
    first, last, slowest = history[0][0], history[-1][0], max(seconds for _, seconds in history)
    points = [
        (
            _ZOOM * (_LEFT + (_RIGHT - _LEFT) * (hands - first) / (last - first)),
            _ZOOM * (_BOTTOM - (_BOTTOM - _TOP) * seconds / slowest),
        )
        for hands, seconds in history
    ]
    axis = [(_RIGHT * _ZOOM, _BOTTOM * _ZOOM), (_LEFT * _ZOOM, _BOTTOM * _ZOOM)]
    draw.polygon([*points, *axis], _FILL)
    draw.line(axis, _GRID, 2 * _ZOOM)
    draw.line(points, _LINE, 5 * _ZOOM, joint="curve")
    for at, near in ((0, points[:4]), (-1, points[-4:])):
        (x, y), (hands, seconds), radius = points[at], history[at], 8 * _ZOOM
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), _LINE)
        above = min(height for _, height in near) - 14 * _ZOOM
        draw.text((x, above), f"{seconds:.1f} s", _TEXT, font, anchor="ms")
        draw.text((x, (_BOTTOM + 14) * _ZOOM), f"#{hands}", _TEXT, font, anchor="mt")
    png = io.BytesIO()
    image.reduce(_ZOOM).save(png, "PNG")
    return png.getvalue()

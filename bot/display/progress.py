"""A player's pace, techniques and review list, in words. These show weaknesses, so they are for that player alone."""

from collections.abc import Mapping
from math import ceil

from bot.storage.hands import Due
from bot.text import relative
from bot.words import Translator
from game.play.pace import LEAST_HANDS, Progress, Strength, weakest
from game.solving.techniques import Technique

_HEIGHTS = "▁▂▃▄▅▆▇█"


def pace(tr: Translator, made: Progress | None, hands: int, *, has_chart: bool = False) -> str:
    """Give the pace and its change, or say how many more hands that needs."""
    if made is None:
        return tr("progress.too_few", count=LEAST_HANDS - hands)
    paces = [seconds for _, seconds in made.history]
    lines = [tr("progress.pace", seconds=tr.seconds(paces[-1])), tr(f"progress.meaning_{made.cards}")]
    if not has_chart:
        bars = "".join(_HEIGHTS[round(seconds / max(paces) * (len(_HEIGHTS) - 1))] for seconds in paces[1::2])
        lines.append(tr("progress.line", first=tr.seconds(paces[0]), bars=bars, last=tr.seconds(paces[-1])))
    return "\n".join([*lines, _change(tr, made)])


def chart_description(tr: Translator, made: Progress) -> str:
    (_, first), *_, (hands, last) = made.history
    return tr("progress.chart", hands=hands, first=tr.seconds(first), last=tr.seconds(last))


def _change(tr: Translator, made: Progress) -> str:
    if made.change is None:
        return tr("progress.steady")
    return tr(
        "progress.quicker" if made.change > 1 else "progress.slower", times=f"{max(made.change, 1 / made.change):.1f}"
    )


def techniques(tr: Translator, strengths: Mapping[Technique, Strength]) -> str:
    lines = [tr("progress.techniques")] if strengths else []
    for technique, (unaided, met, _) in strengths.items():
        lines.append(tr("progress.technique", solved=unaided, met=met, technique=tr(f"technique.{technique}")))
    if worst := weakest(strengths):
        lines.append(tr("progress.weakest", technique=tr(f"technique.{worst}"), times=f"{strengths[worst].lag:.1f}"))
    return "\n".join(lines)


def reviews(tr: Translator, due: Due, now: float) -> list[str]:
    """Say how many hands can be reviewed now, and when more will come back."""
    lines = [tr("end.left_to_review", count=due.now)] if due.now else []
    if due.later:
        when = relative(due.next_at) if tr.markdown else tr("end.in_hours", count=ceil((due.next_at - now) / 3600))
        lines.append(tr("end.review_later", count=due.later, when=when))
    return lines

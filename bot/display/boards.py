"""Leaderboards and statistics, in words."""

from collections.abc import Sequence

from bot.storage.boards import Standing, Stats
from bot.words import Voice
from game.cards import label
from game.play.rules import Mode


def top(say: Voice, mode: Mode, period: str, standings: Sequence[Standing], season: int = 1) -> str:
    lines = [say("top.heading", mode=say(f"choice.{mode}"), period=say(f"choice.{period}"))]
    for at, standing in enumerate(standings, 1):
        if standing.rank > at:
            lines.append("…")
        lines.append(say("top.row", rank=standing.rank, name=say.name(standing.name), points=standing.points))
    if not standings:
        lines.append(say("top.empty"))
    else:
        lines.append(say(f"top.{mode}") + (" " + say("top.season", season=season) if season > 1 else ""))
    return "\n".join(lines)


def stats(say: Voice, name: str, figures: Stats | None, streak: int) -> str:
    if figures is None:
        return say("stats.none", name=say.name(name))
    tries = figures.right + figures.misses

    def seconds(value: float | None) -> str:
        return "–" if value is None else say("stats.seconds", seconds=f"{value:.1f}")

    return say(
        "stats.sheet",
        name=say.name(name),
        games=figures.games,
        best=figures.best,
        accuracy=f"{figures.right / tries:.0%}" if tries else "–",
        right=figures.right,
        tries=tries,
        typical=seconds(figures.typical),
        fastest=seconds(figures.fastest),
        streak=streak,
        hardest=" ".join(map(label, figures.hardest)) or "–",
    )

"""Leaderboards and statistics, in words."""

from collections.abc import Mapping, Sequence

from bot.storage.boards import TOP, DailyTime, Standing, Stats
from bot.storage.hands import Pace, Strength
from bot.words import Voice
from game.cards import label
from game.play.rules import Mode
from game.solving.techniques import Technique

_BAR = 5
_ENOUGH = 5  # hands of a technique, before it can be called the weakest


def top(say: Voice, mode: Mode, period: str, standings: Sequence[Standing], season: int = 1) -> str:
    rows = {row.rank: say("top.row", rank=row.rank, name=say.name(row.name), points=row.points) for row in standings}
    note = say(f"top.{mode}")
    if season > 1:
        note += " " + say("top.season", season=season)
    return _board(say, mode, period, rows, note)


def today(say: Voice, times: Sequence[DailyTime], asker: int) -> str:
    rows = {}
    for row in times:
        if row.rank <= TOP or row.player == asker:
            rows[row.rank] = say("top.row", rank=row.rank, name=say.name(row.name), points=say.seconds(row.seconds))
            if row.hints:
                rows[row.rank] += " · " + say("top.hints", count=row.hints)
    return _board(say, Mode.DAILY, "today", rows, say("top.today"))


def _board(say: Voice, mode: Mode, period: str, rows: Mapping[int, str], note: str) -> str:
    lines = [say("top.heading", mode=say(f"choice.{mode}"), period=say(f"choice.{period}"))]
    if not rows:
        return "\n".join([*lines, say("top.empty"), say(f"top.counts_{mode}")])
    for at, (rank, row) in enumerate(rows.items(), 1):
        if rank > at:
            lines.append("…")
        lines.append(row)
    return "\n".join([*lines, note])


def stats(say: Voice, name: str, figures: Stats | None, streak: int, pace: Pace) -> str:
    if figures is None:
        return say("stats.none", name=say.name(name))
    tries = figures.right + figures.misses
    sheet = say(
        "stats.sheet",
        name=say.name(name),
        games=figures.games,
        best=figures.best,
        accuracy=f"{figures.right / tries:.0%}" if tries else "–",
        right=figures.right,
        tries=tries,
        typical=say.seconds(figures.typical),
        fastest=say.seconds(figures.fastest),
        streak=streak,
        hardest=" ".join(map(label, figures.hardest)) or "–",
    )
    if pace == (None, None):
        return sheet
    return sheet + "\n" + say("stats.pace", this=say.seconds(pace.this_week), last=say.seconds(pace.last_week))


def techniques(say: Voice, strengths: Mapping[Technique, Strength]) -> str:
    """For the player's eyes only."""
    lines = [say("stats.techniques")]
    for technique, (solved, met) in strengths.items():
        filled = round(_BAR * solved / met) if met else 0
        bar = "▰" * filled + "▱" * (_BAR - filled)
        lines.append(say("stats.bar", bar=bar, solved=solved, met=met, technique=say(f"technique.{technique}")))
    shares = {technique: solved / met for technique, (solved, met) in strengths.items() if met >= _ENOUGH}
    if len(set(shares.values())) > 1:
        weakest = min(shares, key=lambda technique: shares[technique])
        lines.append(
            say("stats.weakest" if say.markdown else "terminal.weakest", technique=say(f"technique.{weakest}"))
        )
    return "\n".join(lines)

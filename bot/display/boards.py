"""Leaderboards and statistics, in words."""

from collections.abc import Mapping, Sequence

from bot.storage.boards import TOP, DailyTime, Standing, Stats
from bot.storage.hands import Strength
from bot.words import Translator, keyword
from game.cards import label
from game.play.rules import Mode
from game.solving.techniques import Technique

_BAR = 5  # the width of a technique's bar, in characters
_ENOUGH = 5  # how many hands of a technique a player must meet before it can be called their weakest


def top(
    say: Translator,
    mode: Mode,
    period: str,
    standings: Sequence[Standing],
    season: int = 1,
    others: Sequence[Mode] = (),
) -> str:
    """An empty leaderboard points to `others`, the modes that have results."""
    rows = {row.rank: say("top.row", rank=row.rank, name=say.name(row.name), points=row.points) for row in standings}
    note = say(f"top.{mode}")
    if season > 1:
        note += " " + say("top.season", season=season)
    return _board(say, mode, period, rows, note, others)


def today(say: Translator, times: Sequence[DailyTime], asker: int, others: Sequence[Mode] = ()) -> str:
    rows = {}
    for row in times:
        if row.rank <= TOP or row.player == asker:
            rows[row.rank] = say("top.row", rank=row.rank, name=say.name(row.name), points=say.seconds(row.seconds))
            if row.hints:
                rows[row.rank] += " · " + say("top.hints", count=row.hints)
    return _board(say, Mode.DAILY, "today", rows, say("top.today"), others)


def _board(say: Translator, mode: Mode, period: str, rows: Mapping[int, str], note: str, others: Sequence[Mode]) -> str:
    lines = [say("top.heading", mode=say(f"choice.{mode}"), period=say(f"choice.{period}"))]
    for at, (rank, row) in enumerate(rows.items(), 1):
        if rank > at:
            lines.append("…")
        lines.append(row)
    if rows:
        lines.append(note)
    elif others:
        commands = (say("top.command", mode=say(f"choice.{other}").lower()) for other in others)
        lines.append(say("top.elsewhere", commands=say.listed(commands)))
    else:
        lines.append(say("top.empty"))
    return "\n".join(lines)


def stats(say: Translator, name: str, figures: Stats | None, streak: int = 0) -> str:
    if figures is None:
        return say("stats.none", name=say.name(name))
    right, tries = figures.right, figures.right + figures.misses
    return say(
        "stats.sheet",
        name=say.name(name),
        games=figures.games,
        best=figures.best,
        # Anyone can ask for this sheet, so it never says "0 of 3".
        accuracy=say("stats.accuracy", share=f"{right / tries:.0%}", right=right, tries=tries) if right else "–",
        typical=say.seconds(figures.typical),
        fastest=say.seconds(figures.fastest),
        streak=streak,
        hardest=" ".join(map(label, figures.hardest)) or "–",
    )


def weakest(strengths: Mapping[Technique, Strength]) -> Technique | None:
    """None until a player has met enough hands to tell their techniques apart."""
    shares = {technique: solved / met for technique, (solved, met) in strengths.items() if met >= _ENOUGH}
    return min(shares, key=lambda technique: shares[technique]) if len(set(shares.values())) > 1 else None


def techniques(say: Translator, strengths: Mapping[Technique, Strength]) -> str:
    """This shows a player's weaknesses, so it must be sent to them alone."""
    lines = [say("stats.techniques")]
    for technique, (solved, met) in strengths.items():
        filled = round(_BAR * solved / met) if met else 0
        bar = "▰" * filled + "▱" * (_BAR - filled)
        lines.append(say("stats.bar", bar=bar, solved=solved, met=met, technique=say(f"technique.{technique}")))
    if worst := weakest(strengths):
        name = say(f"technique.{worst}")
        word = name.lower() if keyword(name) == worst else worst  # `!practice` may not know its printed name
        lines.append(say("stats.weakest" if say.markdown else "terminal.weakest", technique=name, word=word))
    return "\n".join(lines)

"""Leaderboards and statistics, in words."""

from collections.abc import Mapping, Sequence

from bot.storage.boards import TOP, DailyTime, Standing, Stats, WeeklyPlace
from bot.storage.hands import Strength
from bot.words import Translator, keyword
from game.cards import label
from game.play.rules import Mode
from game.solving.techniques import Technique

_BADGES = ("🥇", "🥈", "🥉", *(f"{rank}\ufe0f\u20e3" for rank in range(4, 10)), "🔟")
_BAR = 5  # the width of a technique's bar, in characters
_ENOUGH = 5  # how many hands of a technique a player must meet before it can be called their weakest


def top(
    tr: Translator, mode: Mode, period: str, standings: Sequence[Standing], season: int = 1, asker: int | None = None
) -> str:
    rows = {each.rank: row(tr, each.rank, each.name, each.points, is_own=each.player == asker) for each in standings}
    lines = _board(tr, tr(f"top.{mode}"), mode, period, rows, season)
    if len({each.points for each in standings}) < len(standings):
        lines.append(tr("top.daily_tie" if mode is Mode.DAILY else "top.tie"))
    return "\n".join(lines)


def today(tr: Translator, times: Sequence[DailyTime], asker: int) -> str:
    rows = {time.rank: time_row(tr, time, asker) for time in times if time.rank <= TOP or time.player == asker}
    lines = _board(tr, tr("top.today"), Mode.DAILY, "today", rows)
    if any(time.hints for time in times if time.rank in rows):
        lines.append(tr("top.hints_first"))
    return "\n".join(lines)


def _board(tr: Translator, title: str, mode: Mode, period: str, rows: Mapping[int, str], season: int = 1) -> list[str]:
    lines = [tr("top.heading", title=title, mode=tr(f"choice.{mode}"), period=period_name(tr, period, season))]
    for at, (rank, line) in enumerate(rows.items(), 1):
        if rank > at:
            lines.append("…")
        lines.append(line)
    if period == "last_season" and season == 1:
        lines.append(tr("top.first_season"))
    elif not rows:
        lines.append(tr("top.was_empty" if period.startswith("last_") else "top.empty"))
    return lines


def period_name(tr: Translator, period: str, season: int) -> str:
    """Once a server has begun a second season, no board covers all time."""
    if period == "all":
        return tr("top.season", season=season) if season > 1 else tr("top.all_time")
    if period == "last_season" and season > 1:
        return tr("top.season", season=season - 1)
    return tr(f"choice.{period}")


def row(tr: Translator, rank: int, name: str, points: int | str, *, is_own: bool = False) -> str:
    """One line of any standings. A terminal gets plain numbers, since few draw a keycap emoji well."""
    badge = _BADGES[rank - 1] if tr.markdown and rank <= len(_BADGES) else f"#{rank}"
    return tr("top.own_standing" if is_own else "top.standing", badge=badge, points=points, name=tr.name(name))


def time_row(tr: Translator, time: DailyTime, asker: int | None = None) -> str:
    line = row(tr, time.rank, time.name, tr.seconds(time.seconds), is_own=time.player == asker)
    return line + " · " + tr("top.hints", count=time.hints) if time.hints else line


def weekly_place(tr: Translator, place: WeeklyPlace) -> str:
    """Such as "#2 this week, 3 behind Mei"."""
    own, rival = place
    if rival is None:
        return tr("week.alone", rank=own.rank)
    name, gap = tr.name(rival.name), abs(own.points - rival.points)
    if not gap:
        return tr("week.level", rank=own.rank, name=name)
    return tr("week.behind" if rival.rank < own.rank else "week.ahead", rank=own.rank, gap=gap, name=name)


def winners(tr: Translator, podiums: Mapping[Mode, Sequence[Standing]]) -> str:
    """Who won last week, each named once, with the modes that they won."""
    won: dict[tuple[int, str], list[str]] = {}
    for mode, (first, *_) in podiums.items():
        won.setdefault((first.player, first.name), []).append(tr(f"choice.{mode}"))
    named = [tr("week.winner", name=tr.name(name), modes=tr.listed(modes)) for (_, name), modes in won.items()]
    return tr("week.winners", count=len(named), winners=tr.listed(named))


def season_podium(tr: Translator, season: int, podiums: Mapping[Mode, Sequence[Standing]]) -> str:
    lines = [tr("top.season_podium", season=season)]
    for mode, podium in podiums.items():
        lines.append(tr("top.podium_of", mode=tr(f"choice.{mode}"), title=tr(f"top.{mode}")))
        lines += [row(tr, each.rank, each.name, each.points) for each in podium]
    return "\n".join(lines)


def stats(tr: Translator, name: str, figures: Stats | None, streak: int = 0) -> str:
    """A figure that a player has yet to earn is left out. Anyone can ask for this sheet, so it never says "0 of 3"."""
    if figures is None:
        return tr("stats.none", name=tr.name(name))
    right, tries = figures.right, figures.right + figures.misses
    lines = [tr("stats.heading", name=tr.name(name), count=figures.games)]
    if figures.best:
        lines.append(tr("stats.best", best=figures.best))
    if right:
        lines.append(tr("stats.accuracy", share=f"{right / tries:.0%}", right=right, tries=tries))
    if figures.fastest is not None:
        lines.append(tr("stats.times", typical=tr.seconds(figures.typical), fastest=tr.seconds(figures.fastest)))
    if figures.hardest:
        lines.append(tr("stats.hardest", hand=" ".join(map(label, figures.hardest))))
    if streak:
        lines.append(tr("stats.streak", streak=streak))
    return "\n".join(lines)


def weakest(strengths: Mapping[Technique, Strength]) -> Technique | None:
    """None until a player has met enough hands to tell their techniques apart."""
    shares = {technique: solved / met for technique, (solved, met) in strengths.items() if met >= _ENOUGH}
    return min(shares, key=lambda technique: shares[technique]) if len(set(shares.values())) > 1 else None


def techniques(tr: Translator, strengths: Mapping[Technique, Strength]) -> str:
    """This shows a player's weaknesses, so it must be sent to them alone."""
    lines = [tr("stats.techniques")]
    known = {technique: strength for technique, strength in strengths.items() if strength.met}
    for technique, (solved, met) in (known or strengths).items():
        filled = round(_BAR * solved / met) if met else 0
        bar = "▰" * filled + "▱" * (_BAR - filled)
        lines.append(tr("stats.bar", bar=bar, solved=solved, met=met, technique=tr(f"technique.{technique}")))
    if worst := weakest(strengths):
        name = tr(f"technique.{worst}")
        word = name.lower() if keyword(name) == worst else worst  # `!practice` may not know its printed name
        lines.append(tr("stats.weakest" if tr.markdown else "terminal.weakest", technique=name, word=word))
    return "\n".join(lines)

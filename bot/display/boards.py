"""Leaderboards and statistics, in words."""

from collections.abc import Mapping, Sequence

from bot.storage.boards import TOP, DailyTime, Standing, Stats, WeeklyPlace, season_of
from bot.words import Translator
from game.cards import label
from game.play.rules import Mode

_BADGES = ("🥇", "🥈", "🥉", *(f"{rank}\ufe0f\u20e3" for rank in range(4, 10)), "🔟")


def top(
    tr: Translator, mode: Mode, period: str, standings: Sequence[Standing], season: int = 1, asker: int | None = None
) -> str:
    rows = {each.rank: row(tr, each.rank, each.name, each.points, is_own=each.player == asker) for each in standings}
    lines = _board(tr, tr(f"top.{mode}"), mode, period, rows, season)
    return "\n".join([*lines, *tie_note(tr, mode, [each.points for each in standings])])


def tie_note(tr: Translator, mode: Mode, points: Sequence[int]) -> list[str]:
    """Say what breaks a tie, if any of these points are level."""
    key = "top.daily_tie" if mode in (Mode.DAILY, Mode.CHALLENGE) else "top.tie"
    return [tr(key)] if len(set(points)) < len(points) else []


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
    shown = season_of(period, season)
    if shown is not None and not 0 < shown <= season:
        lines.append(tr("top.no_season", season=season))
    elif not rows:
        lines.append(tr("top.was_empty" if period.startswith("last_") or shown not in (None, season) else "top.empty"))
    return lines


def period_name(tr: Translator, period: str, season: int) -> str:
    """Name a period. Until a guild begins a second season, its first is all time."""
    shown = season_of(period, season)
    if shown == season == 1:
        return tr("top.all_time")
    return tr("top.season", season=shown) if shown else tr(f"choice.{period}")


def row(tr: Translator, rank: int, name: str, points: int | str, *, is_own: bool = False) -> str:
    """Write one line of any standings. A terminal gets plain numbers, since few draw a keycap emoji well."""
    badge = _BADGES[rank - 1] if tr.markdown and rank <= len(_BADGES) else f"#{rank}"
    return tr("top.own_standing" if is_own else "top.standing", badge=badge, points=points, name=tr.name(name))


def time_row(tr: Translator, time: DailyTime, asker: int | None = None) -> str:
    line = row(tr, time.rank, time.name, tr.seconds(time.seconds), is_own=time.player == asker)
    return line + " · " + tr("top.hints", count=time.hints) if time.hints else line


def weekly_place(tr: Translator, mode: Mode, place: WeeklyPlace) -> str:
    """Write a player's place, such as "#2 this week, 3 behind Mei"."""
    own, rival = place
    if rival is None:
        return tr("week.alone", rank=own.rank)
    name, gap = tr.name(rival.name), abs(own.points - rival.points)
    if not gap:
        return "\n".join([tr("week.level", rank=own.rank, name=name), *tie_note(tr, mode, [own.points, rival.points])])
    return tr("week.behind" if rival.rank < own.rank else "week.ahead", rank=own.rank, gap=gap, name=name)


def winners(tr: Translator, podiums: Mapping[Mode, Sequence[Standing]]) -> str:
    """Who won last week, each named once, with the modes that they won."""
    won: dict[tuple[int, str], list[str]] = {}
    for mode, (first, *_) in podiums.items():
        won.setdefault((first.player, first.name), []).append(tr(f"choice.{mode}"))
    named = [tr("week.winner", name=tr.name(name), modes=tr.listed(modes)) for (_, name), modes in won.items()]
    ties = (
        note for mode, podium in podiums.items() for note in tie_note(tr, mode, [each.points for each in podium[:2]])
    )
    return "\n".join([tr("week.winners", count=len(named), winners=tr.listed(named)), *dict.fromkeys(ties)])


def season_podium(tr: Translator, season: int, podiums: Mapping[Mode, Sequence[Standing]]) -> str:
    lines = [tr("top.season_podium", season=season)]
    for mode, podium in podiums.items():
        lines.append(tr("top.podium_of", mode=tr(f"choice.{mode}"), title=tr(f"top.{mode}")))
        lines += [row(tr, each.rank, each.name, each.points) for each in podium]
        lines += tie_note(tr, mode, [each.points for each in podium])
    return "\n".join(lines)


def stats(tr: Translator, name: str, figures: Stats | None, streak: int = 0) -> str:
    """Write a player's public figures, leaving out any that they have yet to earn, such as "0 of 3"."""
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

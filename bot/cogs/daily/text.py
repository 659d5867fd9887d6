"""The daily puzzle in words: its offer, a player's own result, the channel's line about it, and yesterday's hand."""

from collections.abc import Sequence
from datetime import date

from bot.challenges.dailies import DailyResult
from bot.challenges.terms import Daily
from bot.display import boards, solutions
from bot.engine.active_game import GameUpdate
from bot.storage.boards import PODIUM, DailyTime
from bot.text import relative
from bot.words import Translator
from game.cards import label, ranks
from game.play.events import Ending
from game.play.records import Result
from game.play.rules import Mode
from game.solving.techniques import likeliest_first


def offer(tr: Translator, day: date, *, with_rules: bool) -> str:
    heading = tr("daily.offer", day=day)
    return heading + "\n" + tr("daily.rules") if with_rules else heading


def own_result(tr: Translator, result: DailyResult) -> str:
    """Write a result for its player alone. Its line to share names no card."""
    mark, when = result.mark, relative(result.next_at) if result.next_at else None
    if mark is None or mark.result is not Result.SOLVED:
        return tr("daily.used", when=when) if when else tr("daily.ready")
    seconds = tr.seconds(mark.seconds)
    lines = [tr("daily.rank", seconds=seconds, rank=result.rank, players=len(result.times))] if result.rank else []
    if result.week:
        lines.append(boards.weekly_place(tr, Mode.DAILY, result.week))
    streak = tr("daily.own_streak", count=result.streak)
    lines.append(
        tr("daily.best_streak", streak=streak, best=result.best_streak)
        if result.best_streak > result.streak
        else streak
    )
    lines.append(
        tr("daily.paste", day=result.day, symbol="💡" if mark.hints else "✅", seconds=seconds, streak=result.streak)
    )
    return "\n".join([*lines, tr("daily.tomorrow", when=when) if when else tr("daily.ready")])


def announcement(tr: Translator, update: GameUpdate, streak: int) -> str | None:
    """Write the channel's line about a finished attempt. None for a failure, for which nobody is named."""
    name, tally = tr.name(update.match.owner.name), update.match.tally(update.match.owner)
    if update.outcome.ending is Ending.CLOSED:
        return tr("daily.closed", name=name)
    if not tally.score:
        return None
    solved = tr("daily.hinted" if tally.hints else "daily.solved", name=name, seconds=tr.seconds(tally.spent))
    return tr("daily.streak", solved=solved, count=streak) if streak > 1 else solved


def yesterday(tr: Translator, daily: Daily, most_solutions: int | None = None) -> str:
    """List yesterday's hand and its solutions, the easiest to find first."""
    ((cards, target),) = daily.series
    heading = tr("daily.yesterday", cards=" ".join(label(card.rank) for card in cards))
    return heading + "\n" + solutions.quoted(tr, likeliest_first(ranks(cards), target)[:most_solutions])


def fastest(tr: Translator, times: Sequence[DailyTime]) -> str:
    return "\n".join(boards.time_row(tr, time) for time in times[:PODIUM])

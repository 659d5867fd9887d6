"""The daily puzzle in words: its offer, a player's own result, the channel's news of it, and yesterday's hand."""

from collections.abc import Sequence
from datetime import date

from bot.challenges.terms import Daily
from bot.display import boards, solutions
from bot.display.challenges import SYMBOLS, relative
from bot.hosting.report import grade
from bot.hosting.summary import DailyResult
from bot.hosting.table import News
from bot.storage.boards import PODIUM, DailyTime
from bot.words import Translator
from game.cards import label, ranks
from game.play.events import Ending
from game.play.records import Result
from game.solving.techniques import likeliest_first


def offer(say: Translator, day: date, *, with_rules: bool) -> str:
    heading = say("daily.offer", day=day)
    return heading + "\n" + say("daily.rules") if with_rules else heading


def own_result(say: Translator, result: DailyResult) -> str:
    """For its player alone. The line to paste names no card."""
    mark, when = result.mark, relative(result.next_at)
    if mark is None or mark.result is not Result.SOLVED:
        return say("daily.used", when=when)
    seconds = say.seconds(mark.seconds)
    lines = [say("daily.rank", seconds=seconds, rank=result.rank, players=len(result.times))] if result.rank else []
    if result.week:
        lines.append(boards.weekly_place(say, result.week))
    streak = say("daily.own_streak", count=result.streak)
    lines.append(
        say("daily.best_streak", streak=streak, best=result.best_streak)
        if result.best_streak > result.streak
        else streak
    )
    lines.append(say("daily.paste", day=result.day, symbol=SYMBOLS[grade(mark)], seconds=seconds, streak=result.streak))
    return "\n".join([*lines, say("daily.tomorrow", when=when)])


def news(say: Translator, news: News) -> str | None:
    """What the channel hears of a finished attempt. Nobody is named for failing."""
    match, result = news.match, news.summary.daily
    name, tally = say.name(match.owner.name), match.tally(match.owner)
    if news.outcome.ending is Ending.CLOSED:
        return say("daily.closed", name=name)
    if not tally.score:
        return None
    solved = say("daily.hinted" if tally.hints else "daily.solved", name=name, seconds=say.seconds(tally.spent))
    return say("daily.streak", solved=solved, count=result.streak) if result and result.streak > 1 else solved


def yesterday(say: Translator, daily: Daily, most_solutions: int | None = None) -> str:
    """Its hand and its solutions, the easiest to find first."""
    ((cards, target),) = daily.series
    heading = say("daily.yesterday", cards=" ".join(label(card.rank) for card in cards))
    return heading + "\n" + solutions.quoted(say, likeliest_first(ranks(cards), target)[:most_solutions])


def fastest(say: Translator, times: Sequence[DailyTime]) -> str:
    return "\n".join(boards.time_row(say, time) for time in times[:PODIUM])

"""The daily puzzle in words: a player's own result, the channel's news of it, and yesterday's hand."""

from collections.abc import Sequence

from bot.challenges.terms import Daily
from bot.display import solutions
from bot.display.challenges import SYMBOLS, relative
from bot.hosting.report import grade
from bot.hosting.summary import DailyResult
from bot.hosting.table import News
from bot.storage.boards import DailyTime
from bot.words import Translator
from game.cards import ranks
from game.play.events import Ending
from game.play.records import Result
from game.solving.solver import solve
from game.solving.techniques import likeliest

_PODIUM = 3


def own_result(say: Translator, result: DailyResult) -> str:
    """For its player alone. The line to paste names no card."""
    mark, lines = result.mark, []
    streaks = say("daily.streaks", count=result.streak, best=result.best_streak)
    tomorrow = say("daily.tomorrow", when=relative(result.next_at))
    if mark is None or mark.result is not Result.SOLVED:
        return "\n".join([say("daily.used"), streaks, tomorrow])
    if result.rank:
        lines.append(say("daily.rank", rank=result.rank, players=len(result.times)))
    seconds = say.seconds(mark.seconds)
    to_paste = say("daily.paste", day=result.day, symbol=SYMBOLS[grade(mark)], seconds=seconds, streak=result.streak)
    return "\n".join([*lines, streaks, to_paste, tomorrow])


def news(say: Translator, news: News) -> str | None:
    """What the channel hears of a finished attempt. Nobody is named for failing."""
    match, result = news.match, news.summary.daily
    name, tally = say.name(match.owner.name), match.tally(match.owner)
    if news.outcome.ending is Ending.CLOSED:
        return say("daily.closed", name=name)
    if not tally.score:
        return None
    solved = say("daily.hinted" if tally.hints else "daily.solved", name=name, seconds=say.seconds(tally.spent))
    return say("daily.streak", solved=solved, count=result.streak) if result else solved


def yesterday_briefly(say: Translator, daily: Daily) -> str:
    """Its hand, and one solution."""
    ((cards, target),) = daily.series
    solution = likeliest(ranks(cards), target)
    return say("daily.yesterday", cards=" ".join(map(str, cards))) + "\n" + say.code(f"{solution} = {target}")


def yesterday_in_full(say: Translator, daily: Daily, times: Sequence[DailyTime]) -> str:
    """Its hand, every solution, and its fastest players."""
    ((cards, target),) = daily.series
    fastest = [
        say(
            "daily.hinted_time" if time.hints else "daily.time",
            name=say.name(time.name),
            seconds=say.seconds(time.seconds),
        )
        for time in times[:_PODIUM]
    ]
    return "\n".join(
        [
            say("daily.yesterday", cards=" ".join(map(str, cards))),
            solutions.block(solve(ranks(cards), target), target),
            say("daily.fastest", players=say.listed(fastest)) if fastest else say("daily.unsolved"),
        ]
    )

"""How a match ended, in words."""

from collections.abc import Iterator

from bot.display import boards, challenges, daily
from bot.hosting.table import News
from bot.storage.boards import TOP, WeeklyPlace
from bot.words import Translator
from game.play.events import Ending
from game.play.records import Unranked
from game.play.state import Match


def ending(say: Translator, news: News) -> Iterator[str]:
    """The text that ends a match, the score first. Only its player may see that of a private match."""
    match, summary, how = news.match, news.summary, news.outcome.ending
    rules = match.rules
    if summary.report:
        yield challenges.own_result(say, summary.report, match.owner.id)
    if rules.private:
        if how is Ending.CLOSED:
            yield say("end.cut_short")
        elif summary.daily:
            yield daily.own_result(say, summary.daily)
        return
    if rules.shared:
        yield from _standings(say, match)
    else:
        yield _score(say, news)
    if summary.week:
        yield _place(say, match, summary.week)
    if rules.collects:
        yield from _finders(say, match)
    if rules.is_review:
        yield say("end.left_to_review", count=summary.to_review) if summary.to_review else say("end.all_reviewed")
    if how is Ending.CLOSED:
        yield say("end.closed")
    elif how is Ending.IDLE:
        yield say("end.untried" if rules.shared else "end.idle")
    if summary.unranked not in (None, Unranked.UNTIMED) and match.score:  # nobody expects practice to be ranked
        yield say(f"unranked.{summary.unranked}")
    if offers_practice(news):
        yield say("end.try_practice")


def offers_practice(news: News) -> bool:
    """Whether a game with lives has ended with hardly a point."""
    return news.outcome.ending not in (None, Ending.CLOSED) and news.match.lives is not None and news.match.score <= 1


def _score(say: Translator, news: News) -> str:
    match, rules = news.match, news.match.rules
    name = say.name(match.owner.name)
    if rules.is_review:
        return say("end.reviewed", name=name, score=match.score, hands=rules.hands)
    score = say(f"end.{rules.mode}", name=name, score=match.score)
    return say("end.best", score=score) if news.summary.best_game == news.table.id else score


def _standings(say: Translator, match: Match) -> Iterator[str]:
    yield say(f"end.{match.rules.mode}")
    scorers = [tally for tally in match.results if tally.score]
    if not scorers:
        yield say("end.nobody")
    for rank, tally in enumerate(scorers[:TOP], 1):
        row = boards.row(say, rank, tally.player.name, tally.score)
        yield say("end.winner", row=row) if rank == 1 else row
    if len(scorers) > TOP:
        yield say("end.others", count=len(scorers) - TOP)


def _place(say: Translator, match: Match, week: WeeklyPlace) -> str:
    """It names whose place this is, or which score holds it, unless that is the score just above."""
    place = boards.weekly_place(say, week)
    if match.rules.shared:
        return say("week.of_winner", name=say.name(week.own.name), place=place)
    return place if week.own.points == match.score else say("week.of_best", best=week.own.points, place=place)


def _finders(say: Translator, match: Match) -> Iterator[str]:
    for solution, find in match.hand.finders():
        if find:
            yield say("end.found", answer=say.sum(solution), name=say.name(find.player.name))
        else:
            yield say("end.missed", answer=say.sum(solution))

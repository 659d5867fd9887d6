"""How a match ended, in words."""

from collections.abc import Iterator

from bot.display import challenges, daily
from bot.hosting.table import News
from bot.storage.boards import TOP
from bot.words import Translator
from game.play.events import Ending
from game.play.state import Match


def ending(say: Translator, news: News) -> Iterator[str]:
    """The text that ends a match. Only its player may see that of a private match."""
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
    if how is Ending.CLOSED:
        yield say("end.closed")
    elif how is Ending.IDLE:
        yield say("end.untried" if rules.shared else "end.idle")
    name = say.name(match.owner.name)
    if rules.is_review:
        yield say("end.reviewed", name=name, score=match.score, hands=rules.hands)
        yield say("end.left_to_review", count=summary.to_review) if summary.to_review else say("end.all_reviewed")
        return
    yield say(f"end.{rules.mode}", name=name, score=match.score)
    if rules.collects:
        yield from _finders(say, match)
    if rules.shared:
        yield from _standings(say, match)
    if standing := summary.standing:
        key = "end.best" if standing.match == news.table.id else "end.rank"
        yield say(key, rank=standing.rank, best=standing.points)
    elif summary.unranked and match.score:
        yield say(f"unranked.{summary.unranked}")
    if offers_practice(news):
        yield say("end.try_practice")


def offers_practice(news: News) -> bool:
    """Whether a game with lives has ended with hardly a point."""
    return news.outcome.ending not in (None, Ending.CLOSED) and news.match.lives is not None and news.match.score <= 1


def _finders(say: Translator, match: Match) -> Iterator[str]:
    for solution, find in match.hand.finders():
        if find:
            yield say("end.found", answer=solution, name=say.name(find.player.name))
        else:
            yield say("end.missed", answer=solution)


def _standings(say: Translator, match: Match) -> Iterator[str]:
    scorers = [tally for tally in match.results if tally.score]
    if not scorers:
        yield say("end.nobody")
    for rank, tally in enumerate(scorers[:TOP], 1):
        yield say("top.row", rank=rank, name=say.name(tally.player.name), points=tally.score)
    if len(scorers) > TOP:
        yield say("end.others", count=len(scorers) - TOP)

"""How a match ended, in words."""

from collections.abc import Iterator

from bot.display import boards, progress
from bot.engine.active_game import GameUpdate
from bot.engine.summary import ROW, Summary
from bot.storage.boards import TOP, WeeklyPlace
from bot.words import Translator
from game.play.events import Ending
from game.play.records import Result, Unranked
from game.play.state import Match


def ending(tr: Translator, update: GameUpdate) -> Iterator[str]:
    """Yield the lines that end a match, the score first. A private match's result comes from its cog."""
    match, summary, how = update.match, update.summary, update.outcome.ending
    rules = match.rules
    if rules.private:
        if how is Ending.CLOSED:
            yield tr("end.cut_short")
        return
    if rules.shared:
        yield from _standings(tr, match)
    else:
        yield _score(tr, update)
        yield from _how_it_went(tr, summary)
    if summary.week:
        yield _place(tr, match, summary.week)
    if rules.collects:
        yield from _finders(tr, match)
    if rules.is_review:
        yield from progress.reviews(tr, summary.due, update.at) or [tr("end.all_reviewed")]
    if how is Ending.CLOSED:
        yield tr("end.closed")
    elif how is Ending.IDLE:
        yield tr("end.untried" if rules.shared else "end.idle")
    if summary.unranked not in (None, Unranked.UNTIMED) and match.score:  # nobody expects practice to be ranked
        yield tr(f"unranked.{summary.unranked}")
    if offers_practice(update):
        yield tr("end.try_practice")


def offers_practice(update: GameUpdate) -> bool:
    """Whether a game with lives has ended with hardly a point."""
    return (
        update.outcome.ending not in (None, Ending.CLOSED)
        and update.match.lives is not None
        and update.match.score <= 1
    )


def _score(tr: Translator, update: GameUpdate) -> str:
    match, rules = update.match, update.match.rules
    name = tr.name(match.owner.name)
    if rules.is_review:
        return tr("end.reviewed", name=name, score=match.score, hands=rules.hands)
    score = tr(f"end.{rules.mode}", name=name, score=match.score)
    return tr("end.best", score=score) if update.summary.is_best else score


def _how_it_went(tr: Translator, summary: Summary) -> Iterator[str]:
    row = ["❌" if result is not Result.SOLVED else "💡" if hints else "✅" for result, hints in summary.hands]
    if row:
        yield "".join(row if len(row) <= ROW else ["…", *row[1 - ROW :]])
    if summary.speed_up:
        yield tr("end.quicker", times=f"{summary.speed_up:.1f}")


def _standings(tr: Translator, match: Match) -> Iterator[str]:
    yield tr(f"end.{match.rules.mode}")
    scorers = [tally for tally in match.results if tally.score]
    if not scorers:
        yield tr("end.nobody")
    for rank, tally in enumerate(scorers[:TOP], 1):
        row = boards.row(tr, rank, tally.player.name, tally.score)
        yield tr("end.winner", row=row) if rank == 1 else row
    if len(scorers) > TOP:
        yield tr("end.others", count=len(scorers) - TOP)
    yield from boards.tie_note(tr, match.rules.mode, [tally.score for tally in scorers[:TOP]])


def _place(tr: Translator, match: Match, week: WeeklyPlace) -> str:
    """Write the week's place, saying whose it is or which score holds it, unless that is the score just above."""
    place = boards.weekly_place(tr, match.rules.mode, week)
    if match.rules.shared:
        return tr("week.of_winner", name=tr.name(week.own.name), place=place)
    return place if week.own.points == match.score else tr("week.of_best", best=week.own.points, place=place)


def _finders(tr: Translator, match: Match) -> Iterator[str]:
    for solution, find in match.hand.finders():
        if find:
            yield tr("end.found", answer=tr.sum(solution), name=tr.name(find.player.name))
        else:
            yield tr("end.missed", answer=tr.sum(solution))

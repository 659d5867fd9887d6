"""What has happened at a table, in words."""

from collections.abc import Iterator

from bot.host import News
from bot.words import Voice
from game.cards import label, ranks
from game.expression import Expression, Number
from game.play.events import Dealt, Ended, Ending, Event, Hinted, Late, Missed, Refused, Rejected, Repeated, Solved
from game.play.match import Match
from game.reading.grammar import MAX_NESTING
from game.reading.judge import MAX_LENGTH, MAX_NUMBERS
from game.reading.verdict import Cause, Verdict
from game.solving.difficulty import level, rate
from game.solving.hints import working
from game.solving.solver import solve

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_STANDINGS = 10
_LONGEST_NUMBER = 30


def tell(say: Voice, news: News) -> str:
    """Everything but the hand itself, which each stage lays out for itself."""
    return "\n".join(line for event in news.events for line in _lines(say, news, event))


def cards(match: Match) -> str:
    return " ".join(map(str, match.hand.cards))


def status(say: Voice, match: Match) -> str:
    """Whose hand this is, what it asks, and how the match stands."""
    rules, deck = match.rules, match.rules.deck
    # In a classic game the level would give away a hand with no solution.
    grade = "classic" if deck.classic else level(rate(match.ranks, deck.target))
    return say(
        f"status.{rules.mode}",
        name=say.name(match.owner.name),
        target=deck.target,
        level=say(f"level.{grade}"),
        lives=match.lives,
        score=match.score,
        number=match.hand.number,
        hands=rules.hands,
        found=len(match.hand.finds),
        total=len(match.solutions()) if rules.collects else 0,
    )


def notes(say: Voice, match: Match) -> list[str]:
    return [say("game.classic")] if match.rules.deck.classic and match.hand.number == 1 else []


def _lines(say: Voice, news: News, event: Event) -> Iterator[str]:
    match = news.match
    rules, target = match.rules, match.rules.deck.target
    match event:
        case Dealt(again=True):
            yield say("game.again")
        case Solved(player, seconds, expression):
            key = "found" if rules.collects else "first" if rules.shared else "right"
            yield say(
                f"game.{key}",
                name=say.name(player.name),
                answer=f"{expression} = {target}" if expression else say("game.none"),
                seconds=f"{seconds:.1f}",
                found=len(match.hand.finds),
                total=len(match.solutions()) if rules.collects else 0,
            )
        case Missed(missed, why):
            if isinstance(why, Verdict):
                yield say("game.wrong", reason=_reason(say, why, match))
            else:
                yield say(f"game.{why}")
            if not rules.collects and not rules.private:
                yield _worked(say, ranks(missed), target)
        case Rejected(player, verdict):
            key = "talk" if verdict.cause is None else "retry" if verdict.wrong else "typo"
            line = say(f"game.{key}", reason=_reason(say, verdict, match))
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Late(player):
            yield say("game.late", name=say.name(player.name))
        case Repeated(player, finder, original, likeness):
            why_same = say(f"same.{likeness}")
            yield say(
                "game.repeated", name=say.name(player.name), finder=say.name(finder.name), answer=original, why=why_same
            )
        case Hinted(step, last):
            key = "hint_none" if step is None else "hint_last" if last else "hint_first"
            yield say(f"game.{key}", step=step and _step(step))
            if match.hints is not None:
                yield say("game.hints_left", count=match.hints)
        case Refused(cause):
            yield say(f"refusal.{cause}")
        case Ended(how):
            yield from _ending(say, news, how)


def _reason(say: Voice, verdict: Verdict, match: Match) -> str:
    if verdict.cause is None:
        return ""
    about_cards = verdict.cause in (Cause.UNUSED, Cause.OVERUSED)
    numbers = [label(int(n)) if about_cards else _number(n) for n in verdict.numbers] or [""]
    return say(
        f"reason.{verdict.cause}",
        value=numbers[0],
        claim=numbers[-1],
        cards=say.listed(numbers),
        count=len(numbers),
        step=verdict.expression,
        target=match.rules.deck.target,
        length=MAX_LENGTH,
        numbers=MAX_NUMBERS,
        depth=MAX_NESTING,
    )


def _number(value: Number) -> str:
    text = str(value)
    return text if len(text) <= _LONGEST_NUMBER else text[:_LONGEST_NUMBER] + "…"


def _step(step: Expression) -> str:
    left, right = (f"({part.value})" if part.value.denominator > 1 else part.value for part in step.operands)
    return f"{left} {_SIGNS[step.sign]} {right} = {step.value}"


def _worked(say: Voice, hand: tuple[int, ...], target: int) -> str:
    solutions = solve(hand, target)
    if not solutions:
        return say("game.unsolvable")
    steps = say("language.comma").join(map(_step, working(solutions[0], hand)))
    return say("game.solution", answer=f"{solutions[0]} = {target}", steps=steps)


def _ending(say: Voice, news: News, how: Ending) -> Iterator[str]:
    match, rules = news.match, news.match.rules
    name = say.name(match.owner.name)
    if rules.private:
        if match.score:
            yield say("daily.solved", name=name, seconds=f"{match.tallies[0].fastest:.1f}", count=news.streak)
        else:
            yield say("daily.closed" if how is Ending.CLOSED else "daily.failed", name=name)
        return
    if how is Ending.CLOSED or how is Ending.IDLE:
        yield say("end.closed" if how is Ending.CLOSED else "end.untried" if rules.shared else "end.idle")
    yield say(f"end.{rules.mode}", name=name, score=match.score)
    if rules.collects:
        for solution, find in match.finders():
            yield say("end.found" if find else "end.missed", answer=solution, name=find and say.name(find.player.name))
    if rules.shared:
        yield from _standings(say, match)
    if standing := news.standing:
        best = standing.match == news.table.id and match.score > 0
        yield say("end.best" if best else "end.rank", rank=standing.rank, best=standing.points)
    elif rules.clock and not rules.ranked:
        yield say("end.unranked")


def _standings(say: Voice, match: Match) -> Iterator[str]:
    scorers = match.results
    if not scorers:
        yield say("end.nobody")
    for rank, tally in enumerate(scorers[:_STANDINGS], 1):
        yield say("top.row", rank=rank, name=say.name(tally.player.name), points=tally.score)
    if len(scorers) > _STANDINGS:
        yield say("end.others", count=len(scorers) - _STANDINGS)

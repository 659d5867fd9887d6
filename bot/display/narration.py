"""What has happened at a table, in words."""

from collections.abc import Iterator

from bot.display import endings, hands, solutions
from bot.display.reasons import reason
from bot.hosting.table import News
from bot.words import Translator
from game.expression import Expression
from game.play.coaching import Advice
from game.play.events import (
    Ending,
    Event,
    Hinted,
    Late,
    Missed,
    Mistaken,
    Phase,
    Rejected,
    Repeated,
    Several,
    Solved,
    Stepped,
    Undone,
)
from game.play.records import Result
from game.play.rules import Mode
from game.play.state import Hand, Match
from game.reading.verdict import Cause, Verdict


def tell(say: Translator, news: News) -> str:
    """Everything but the hand itself, which each presenter lays out for itself."""
    outcome = news.outcome
    lines: list[str] = []
    if outcome.ending is Ending.STOPPED and outcome.match.rules.private:  # only the closing of its challenge does that
        return say("end.duel_closed" if outcome.match.rules.is_duel else "end.challenge_closed")
    if outcome.event:
        lines += _event(say, outcome.match, outcome.event)
    elif outcome.phase is Phase.SHOWN_AGAIN:
        lines.append(say("game.again"))
    if outcome.phase is Phase.OVER:
        lines += endings.ending(say, news)
    return "\n".join(lines)


def _event(say: Translator, match: Match, event: Event) -> Iterator[str]:
    rules = match.rules
    match event:
        case Solved():
            yield _solved(say, match, event)
            if rules.first_shortens_at(match.score):
                yield say("game.shortens")
        case Missed(hand, result, verdict):
            if verdict is not None:
                yield say("game.wrong", reason=reason(say, verdict, hand))
            elif result is not Result.STOPPED:  # the ending says so
                yield say(f"game.{result}")
            if not (rules.collects or rules.private):
                yield solutions.worked(say, hand.ranks, hand.target, teaches=rules.mode is Mode.PRACTICE)
        case Rejected(player, verdict):
            line = _rejected(say, verdict, match.hand)
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Stepped(player, left):
            line = say("game.left", numbers=hands.numbers(say, left))
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Undone(step, left):
            yield say("game.undone", step=solutions.operation(step), numbers=hands.numbers(say, left))
        case Late(player):
            yield say("game.late", name=say.name(player.name))
            if event.ranks_it:
                yield say("game.now_ranked")
        case Mistaken():
            yield say("game.mistaken")
        case Repeated(player, finder, original, likeness):
            names = {"name": say.name(player.name), "finder": say.name(finder.name)}
            yield say("game.repeated", answer=say.sum(original), why=say(f"same.{likeness}"), **names)
        case Several(player, new, repeated):
            name, found, total = say.name(player.name), len(match.hand.finds), hands.solution_count(match)
            if new:
                yield say("game.found_all", name=name, answers=say.listed(map(say.sum, new)), found=found, total=total)
            if repeated:
                yield say("game.repeated_all", name=name, answers=say.listed(map(say.sum, repeated)))
        case Hinted(advice):
            yield from _hint(say, match, advice)
            if advice.take_back:
                yield say("game.type_undo")


def _solved(say: Translator, match: Match, event: Solved) -> str:
    key = "game.right"
    if match.rules.collects:
        key = "game.found"
    elif match.rules.shared:
        key = "game.first"
    return say(
        key,
        name=say.name(event.player.name),
        answer=answer(say, event.expression),
        found=len(match.hand.finds),
        total=hands.solution_count(match),
    )


def answer(say: Translator, expression: Expression | None) -> str:
    """A right answer, which may be "none"."""
    return f"{say.sum(expression)} = {expression.value}" if expression else say("game.none")


def _rejected(say: Translator, verdict: Verdict, hand: Hand) -> str:
    if verdict.cause is None:
        return say("game.talk")
    if verdict.cause is Cause.NOT_A_CARD and verdict.numbers == (hand.target,):
        return say("game.backwards", target=hand.target)
    return say("game.retry" if verdict.costs_life else "game.free", reason=reason(say, verdict, hand))


def _hint(say: Translator, match: Match, advice: Advice) -> Iterator[str]:
    left = hands.numbers(say, advice.left)
    if advice == Advice():
        yield say("game.hint_none")
    if advice.take_back:
        steps = say("language.then").join(solutions.operation(step) for step in advice.take_back)
        yield say(
            "game.hint_dead_end" if left else "game.hint_undo", numbers=left, target=match.hand.target, steps=steps
        )
    if advice.goal:
        yield say(
            "game.hint_goal_from" if left else "game.hint_goal", numbers=left, goal=solutions.operation(advice.goal)
        )
    if advice.goal and advice.technique:
        yield say("game.hint_technique", technique=say(f"advice.{advice.technique}"))
    if advice.next_step:
        yield say("game.hint_next" if left else "game.hint_first", step=solutions.equation(advice.next_step))
    if left := hints_left(say, match):
        yield left


def hints_left(say: Translator, match: Match) -> str:
    return "" if match.hints is None else say("game.hints_left", count=match.hints)

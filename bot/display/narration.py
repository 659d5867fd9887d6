"""What has happened in a game, in words."""

from collections.abc import Iterator

from bot.display import endings, hands, solutions
from bot.display.reasons import reason
from bot.engine.active_game import GameUpdate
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


def tell(tr: Translator, update: GameUpdate) -> str:
    """Write what has happened, without the open hand, which each presenter lays out for itself."""
    outcome = update.outcome
    lines: list[str] = []
    if outcome.ending is Ending.STOPPED and outcome.match.rules.private:  # only the closing of its challenge does that
        return tr("end.duel_closed" if outcome.match.rules.is_duel else "end.challenge_closed")
    if outcome.event:
        lines += _event(tr, outcome.match, outcome.event)
    elif outcome.phase is Phase.SHOWN_AGAIN:
        lines.append(tr("game.again"))
    if outcome.phase is Phase.OVER:
        lines += dict.fromkeys("\n".join(endings.ending(tr, update)).splitlines())  # so two ties have one note
    return "\n".join(lines)


def _event(tr: Translator, match: Match, event: Event) -> Iterator[str]:
    rules = match.rules
    match event:
        case Solved():
            yield _solved(tr, match, event)
            if rules.first_shortens_at(match.score):
                yield tr("game.shortens")
        case Missed(hand, result, verdict):
            if verdict is not None:
                yield tr("game.wrong", reason=reason(tr, verdict, hand))
            elif result is not Result.STOPPED:  # the ending says so
                yield tr(f"game.{result}")
            if not (rules.collects or rules.private):
                yield solutions.worked(tr, hand.ranks, hand.target, teaches=rules.mode is Mode.PRACTICE)
        case Rejected(player, verdict):
            line = _rejected(tr, verdict, match.hand)
            yield tr("game.to", name=tr.name(player.name), line=line) if rules.shared else line
        case Stepped(player, left):
            line = tr("game.left", numbers=hands.numbers(tr, left))
            yield tr("game.to", name=tr.name(player.name), line=line) if rules.shared else line
        case Undone(step, left):
            yield tr("game.undone", step=solutions.operation(step), numbers=hands.numbers(tr, left))
        case Late(player):
            yield tr("game.late", name=tr.name(player.name))
            if event.ranks_it:
                yield tr("game.now_ranked")
        case Mistaken():
            yield tr("game.mistaken")
        case Repeated(player, finder, original, likeness):
            names = {"name": tr.name(player.name), "finder": tr.name(finder.name)}
            key = "game.repeated_own" if finder.id == player.id else "game.repeated"
            yield tr(key, answer=tr.sum(original), why=tr(f"same.{likeness}"), **names)
        case Several(player, new, repeated):
            name, found, total = tr.name(player.name), len(match.hand.finds), hands.solution_count(match)
            if new:
                yield tr("game.found_all", name=name, answers=tr.listed(map(tr.sum, new)), found=found, total=total)
            if repeated:
                yield tr("game.repeated_all", name=name, answers=tr.listed(map(tr.sum, repeated)))
        case Hinted(advice):
            yield from _hint(tr, match, advice)
            if advice.take_back:
                yield tr("game.type_undo")


def _solved(tr: Translator, match: Match, event: Solved) -> str:
    key = "game.right"
    if match.rules.collects:
        key = "game.found"
    elif match.rules.shared:
        key = "game.first"
    return tr(
        key,
        name=tr.name(event.player.name),
        answer=answer(tr, event.expression),
        found=len(match.hand.finds),
        total=hands.solution_count(match),
    )


def answer(tr: Translator, expression: Expression | None) -> str:
    """Write a right answer, which may be "none"."""
    return f"{tr.sum(expression)} = {expression.value}" if expression else tr("game.none")


def _rejected(tr: Translator, verdict: Verdict, hand: Hand) -> str:
    if verdict.cause is None:
        return tr("game.talk")
    if verdict.cause is Cause.NOT_A_CARD and verdict.numbers == (hand.target,):
        return tr("game.backwards", target=hand.target)
    return tr("game.retry" if verdict.costs_life else "game.free", reason=reason(tr, verdict, hand))


def _hint(tr: Translator, match: Match, advice: Advice) -> Iterator[str]:
    left = hands.numbers(tr, advice.left)
    if advice == Advice():
        yield tr("game.hint_none")
    if advice.take_back:
        steps = tr("language.then").join(solutions.operation(step) for step in advice.take_back)
        yield tr(
            "game.hint_dead_end" if left else "game.hint_undo", numbers=left, target=match.hand.target, steps=steps
        )
    if advice.goal:
        yield tr(
            "game.hint_goal_from" if left else "game.hint_goal", numbers=left, goal=solutions.operation(advice.goal)
        )
    if advice.goal and advice.technique:
        yield tr("game.hint_technique", technique=tr(f"advice.{advice.technique}"))
    if advice.next_step:
        yield tr("game.hint_next" if left else "game.hint_first", step=solutions.equation(advice.next_step))
    if left := hints_left(tr, match):
        yield left


def hints_left(tr: Translator, match: Match) -> str:
    return "" if match.hints is None else tr("game.hints_left", count=match.hints)

"""What has happened at a table, in words."""

from collections.abc import Iterator

from bot.display import endings, solutions
from bot.hosting.table import News
from bot.text import shortened
from bot.words import Translator
from game.cards import label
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
)
from game.play.state import Hand, Match
from game.reading.grammar import MAX_NESTING
from game.reading.judge import MAX_LENGTH, MAX_NUMBERS
from game.reading.verdict import Cause, Verdict
from game.solving.difficulty import level, rate
from game.solving.hints import goal, opening

_LONGEST_NUMBER = 30


def tell(say: Translator, news: News) -> str:
    """Everything but the hand itself, which each presenter lays out for itself."""
    outcome = news.outcome
    lines: list[str] = []
    if outcome.ending is Ending.STOPPED and outcome.match.rules.private:  # only the closing of its challenge does that
        return say("end.challenge_closed")
    if outcome.event:
        lines += _event(say, outcome.match, outcome.event)
    elif outcome.phase is Phase.SHOWN_AGAIN:
        lines.append(say("game.again"))
    if outcome.phase is Phase.OVER:
        lines += endings.ending(say, news)
    return "\n".join(lines)


def cards(hand: Hand) -> str:
    return " ".join(map(str, hand.cards))


def status(say: Translator, match: Match) -> str:
    """What the hand asks, and how the match stands."""
    rules, hand = match.rules, match.hand
    # In a classic game the level would give away a hand with no solution.
    grade = "classic" if rules.deck.classic else level(rate(hand.ranks, hand.target))
    about = say(f"level.{grade}" if len(hand.cards) > 3 else "level.three")
    if rules.deck.technique:
        about = say(f"technique.{rules.deck.technique}")
    kind = "review" if rules.is_review else rules.mode
    return say(
        f"status.{kind}",
        target=hand.target,
        level=about,
        lives=match.lives,
        score=match.score,
        number=hand.number,
        hands=rules.hands,
        found=len(hand.finds),
        total=_total(match),
    )


def named(say: Translator, match: Match, status: str) -> str:
    """A status, with whose game it is where that could be in doubt."""
    if match.rules.shared or match.rules.private:
        return status
    return say("status.whose", name=say.name(match.owner.name), status=status)


def notes(say: Translator, match: Match) -> list[str]:
    """What a player needs to be told once, with a new kind of hand."""
    if match.rules.deck.classic and match.hand.number == 1:
        return [say("game.classic")]
    return [say("game.three_cards")] if match.hand.number == match.first_warm_up else []


def hints(say: Translator, match: Match) -> list[str]:
    """The hints that have been given for the open hand, and how many are left."""
    hand = match.hand
    if not hand.hints:
        return []
    lines = [_hint(say, Hinted(goal(hand.ranks, hand.target), is_goal=True))]
    if hand.hints > 1 and (first_step := opening(hand.ranks, hand.target)):
        lines.append(_hint(say, Hinted(first_step, is_goal=False)))
    return lines if match.hints is None else [*lines, say("game.hints_left", count=match.hints)]


def _total(match: Match) -> int:
    return len(match.hand.solutions()) if match.rules.collects else 0


def _event(say: Translator, match: Match, event: Event) -> Iterator[str]:
    rules = match.rules
    match event:
        case Solved():
            yield _solved(say, match, event)
        case Missed(hand, result, verdict):
            yield say("game.wrong", reason=_reason(say, verdict, hand)) if verdict else say(f"game.{result}")
            if not (rules.collects or rules.private):
                yield solutions.worked(say, hand.ranks, hand.target)
        case Rejected(player, verdict):
            line = _rejected(say, verdict, match.hand)
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Stepped(player, left):
            line = say("game.left", numbers=say.listed(map(say.code, left)))
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Late(player):
            yield say("game.late", name=say.name(player.name))
            if event.ranks_it:
                yield say("game.now_ranked")
        case Mistaken():
            yield say("game.mistaken")
        case Repeated(player, finder, original, likeness):
            names = {"name": say.name(player.name), "finder": say.name(finder.name)}
            yield say("game.repeated", answer=original, why=say(f"same.{likeness}"), **names)
        case Several(player, new, repeated):
            name, found, total = say.name(player.name), len(match.hand.finds), _total(match)
            if new:
                yield say("game.found_all", name=name, answers=say.listed(map(say.code, new)), found=found, total=total)
            if repeated:
                yield say("game.repeated_all", name=name, answers=say.listed(map(say.code, repeated)))
        case Hinted():
            yield _hint(say, event)
            if match.hints is not None:
                yield say("game.hints_left", count=match.hints)


def _solved(say: Translator, match: Match, event: Solved) -> str:
    key = "game.right"
    if match.rules.collects:
        key = "game.found"
    elif match.rules.shared:
        key = "game.first"
    expression = event.expression
    return say(
        key,
        name=say.name(event.player.name),
        answer=f"{expression} = {expression.value}" if expression else say("game.none"),
        seconds=f"{event.seconds:.1f}",
        found=len(match.hand.finds),
        total=_total(match),
    )


def _rejected(say: Translator, verdict: Verdict, hand: Hand) -> str:
    if verdict.cause is None:
        return say("game.talk")
    if verdict.cause is Cause.NOT_A_CARD and verdict.numbers == (hand.target,):
        return say("game.backwards", target=hand.target)
    return say("game.retry" if verdict.costs_life else "game.free", reason=_reason(say, verdict, hand))


def _hint(say: Translator, event: Hinted) -> str:
    if event.hint is None:
        return say("game.hint_none")
    technique, step = event.hint
    if event.is_goal:
        return say("game.hint_goal", goal=solutions.operation(step), technique=say(f"advice.{technique}"))
    return say("game.hint_first", step=solutions.equation(step))


def _reason(say: Translator, verdict: Verdict, hand: Hand) -> str:
    if verdict.cause in (Cause.UNUSED, Cause.OVERUSED):
        numbers = [label(int(n)) if n in hand.ranks else str(n) for n in verdict.numbers]
    else:
        numbers = [shortened(str(number), _LONGEST_NUMBER) for number in verdict.numbers] or [""]
    return say(
        f"reason.{verdict.cause}",
        value=numbers[0],
        claim=numbers[-1],
        cards=say.listed(numbers),
        count=len(numbers),
        step=verdict.expression,
        target=hand.target,
        length=MAX_LENGTH,
        numbers=MAX_NUMBERS,
        depth=MAX_NESTING,
    )

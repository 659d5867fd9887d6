"""What has happened at a table, in words."""

from collections.abc import Iterable, Iterator

from bot.display import endings, solutions
from bot.display.reasons import reason
from bot.hosting.table import News
from bot.words import Translator
from game.cards import FACE_RANKS, label
from game.expression import Number
from game.play.coaching import Advice, advice_in_force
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
from game.play.rules import Mode
from game.play.state import Hand, Match
from game.reading.verdict import Cause, Verdict
from game.solving.difficulty import level, rate
from game.working import numbers_left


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
    kind = "review" if rules.is_review else rules.name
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
    """What a player needs to be told with a new kind of hand."""
    if match.rules.deck.classic and match.hand.number == 1:
        return [say("game.classic")]
    return [say("game.three_cards")] if match.hand.number == match.first_warm_up else []


def basics(say: Translator, match: Match, *, for_any_hand: bool = False) -> list[str]:
    """What a beginner must know to play this hand. Anyone in a race or a hunt may be one."""
    lines = []
    held = [rank for rank in FACE_RANKS if rank in match.ranks]
    if held and (match.is_beginners or match.rules.shared):
        lines.append(say("game.faces_note", values=face_values(say, FACE_RANKS if for_any_hand else held)))
    if match.hand.number == 1 and match.is_beginners and match.lives is not None:
        lines.append(say("game.lives_note"))
    return lines


def face_values(say: Translator, faces: Iterable[int]) -> str:
    return say.listed(say("game.face", card=label(rank), value=rank) for rank in faces)


def own_working(say: Translator, match: Match) -> list[str]:
    """Where a lone player's steps have brought them, for a hand that is shown again."""
    steps = match.hand.steps_of(match.owner.id)
    if match.rules.shared or not steps:
        return []
    return [say("game.left", numbers=_numbers(say, numbers_left(steps, match.ranks)))]


def finds(say: Translator, match: Match) -> list[str]:
    """The solutions that a hunt has found so far."""
    found = [say.code(find.expression) for find in match.hand.finds]
    return [say("game.finds", answers=say.listed(found))] if found else []


def hints(say: Translator, match: Match, player: int) -> list[str]:
    """What still applies of the hints that have been given for the open hand."""
    advice = advice_in_force(match.hand, match.hand.standing_steps(player))
    return [] if advice is None else list(_hint(say, match, advice))


def _total(match: Match) -> int:
    return len(match.hand.solutions()) if match.rules.collects else 0


def _event(say: Translator, match: Match, event: Event) -> Iterator[str]:
    rules = match.rules
    match event:
        case Solved():
            yield _solved(say, match, event)
            if rules.first_shortens_at(match.score):
                yield say("game.shortens")
        case Missed(hand, result, verdict):
            yield say("game.wrong", reason=reason(say, verdict, hand)) if verdict else say(f"game.{result}")
            if not (rules.collects or rules.private):
                yield solutions.worked(say, hand.ranks, hand.target, teaches=rules.mode is Mode.PRACTICE)
        case Rejected(player, verdict):
            line = _rejected(say, verdict, match.hand)
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Stepped(player, left):
            line = say("game.left", numbers=_numbers(say, left))
            yield say("game.to", name=say.name(player.name), line=line) if rules.shared else line
        case Undone(step, left):
            yield say("game.undone", step=solutions.operation(step), numbers=_numbers(say, left))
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
    return say("game.retry" if verdict.costs_life else "game.free", reason=reason(say, verdict, hand))


def _hint(say: Translator, match: Match, advice: Advice) -> Iterator[str]:
    left = _numbers(say, advice.left)
    if advice == Advice():
        yield say("game.hint_none")
    if advice.take_back:
        steps = say("language.then").join(say.code(solutions.operation(step)) for step in advice.take_back)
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
    if match.hints is not None:
        yield say("game.hints_left", count=match.hints)


def _numbers(say: Translator, numbers: tuple[Number, ...]) -> str:
    return say.listed(map(say.code, numbers))

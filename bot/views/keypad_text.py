"""What a keypad says. It has one line for the latest event and one of small print, so that its keys never move."""

from typing import NamedTuple

from bot.challenges.terms import Challenge
from bot.display import hands, narration, solutions
from bot.display.reasons import reason
from bot.engine.active_game import GameUpdate
from bot.text import SMALL_LINE, fitting, shortened, width, without_markdown
from bot.words import Translator
from game.expression import Expression, as_printed
from game.play.coaching import Advice
from game.play.events import Rejected, Solved, Verb
from game.play.keypad import Keypad
from game.play.state import Match
from game.solving.techniques import likeliest
from game.working import Steps

_LONGEST_TITLE = 14
_HEADING_LINE = 24  # how many characters of a sum fit across a phone in a heading


class Note(NamedTuple):
    line: str = ""
    small_print: str = ""  # shown until the player has steps to show there


def of_update(tr: Translator, update: GameUpdate, preface: str) -> Note:
    event, rules = update.outcome.event, update.match.rules
    if event is None:
        return Note(small_print=preface)
    line, *more = narration.tell(tr, update).split("\n")
    if isinstance(event, Solved):
        name, answer = tr.name(event.player.name), narration.answer(tr, event.expression)
        line, more = tr("keypad.point" if rules.shared else "keypad.right", name=name), [*more, answer]
    elif isinstance(event, Rejected) and event.verdict.cause:
        line = tr("keypad.rejected", reason=reason(tr, event.verdict, update.match.hand))
    return Note(line, more[0] if more else preface)


def of_miss(tr: Translator, match: Match, whole_sum: Expression) -> Note:
    return Note(tr("keypad.misses", step=solutions.equation(whole_sum), target=match.hand.target))


def of_advice(tr: Translator, match: Match, advice: Advice) -> Note:
    """The part of a hint that can be tapped next, with the rest in small print."""
    goal = solutions.operation(advice.goal) if advice.goal else ""
    if advice.take_back:
        return Note(tr("keypad.hint_undo", step=solutions.operation(advice.take_back[0])))
    if advice.next_step:
        line = tr("game.hint_next" if advice.left else "game.hint_first", step=solutions.equation(advice.next_step))
        return Note(line, tr("keypad.hint_aim", goal=goal) if goal else "")
    if goal:
        return Note(tr("game.hint_goal", goal=goal), tr(f"technique.{advice.technique}") if advice.technique else "")
    return Note(tr("game.hint_none"))


def solution(tr: Translator, match: Match) -> tuple[str, str, str]:
    """Write the three lines that give the solution of a hand whose time is up."""
    found = likeliest(match.ranks, match.hand.target)
    if found is None:
        return (
            tr("keypad.unsolvable"),
            small_print(tr("keypad.no_steps")),
            tr("keypad.solution", answer=tr("game.none")),
        )
    answer, steps = tr.sum(found), steps_so_far(tr, tuple(as_printed(found).steps()))
    answer = answer if width(answer) <= _HEADING_LINE else answer.replace(" ", "")
    return tr("keypad.next"), small_print(steps), tr("keypad.solution", answer=answer)


def question(tr: Translator, match: Match, player: int, verb: Verb) -> str:
    """Write what a button asks before a move that ends something for good. Empty for any other move."""
    if verb is Verb.STOP and any(tally.player.id != player for tally in match.tallies):
        return tr("confirm.stop_everyone")
    if verb is Verb.STOP and match.score:
        return tr("confirm.stop", score=match.score)
    return tr("confirm.skip") if verb is Verb.SKIP and match.rules.private and match.rules.skips else ""


def title(tr: Translator, challenge: Challenge, player: int) -> str:
    """Which challenge or duel this is, short enough to stand beside the target."""
    if challenge.is_duellist(player):
        return tr("keypad.duel", name=tr.name(challenge.opponent_of(player).name, _LONGEST_TITLE))
    if challenge.title:
        return tr("keypad.titled", title=without_markdown(shortened(challenge.title, _LONGEST_TITLE)))
    return tr("keypad.challenge")


def prompt(tr: Translator, match: Match, keypad: Keypad) -> str:
    if keypad.selected is None:
        return tr("keypad.begin")
    if keypad.sign:
        return tr("keypad.next_number")
    has_target = keypad.steps and keypad.numbers[keypad.selected].value == match.hand.target
    return tr("keypad.cards_left" if has_target else "keypad.next_sign")


def step_begun(tr: Translator, keypad: Keypad) -> str:
    """Write the step that is being tapped, as in `3 × ?`."""
    first = "?" if keypad.selected is None else solutions.operand(keypad.numbers[keypad.selected].value)
    return tr("keypad.step", first=first, sign=solutions.SIGNS.get(keypad.sign, "?"))


def steps_so_far(tr: Translator, steps: Steps) -> str:
    """List the steps, or only the latest if they do not all fit in the small print."""
    equations = [solutions.equation(step) for step in steps]
    while width(line := tr.listed(equations)) > SMALL_LINE:
        equations = ["…", *equations[2 if equations[0] == "…" else 1 :]]
    return line


def finds(tr: Translator, match: Match) -> str:
    """List the solutions that a hunt has found. Empty in any other game."""
    if not match.rules.collects:
        return ""
    found = [tr.sum(find.expression) for find in match.hand.finds]
    return tr("keypad.finds", answers=hands.dotted(*found)) if found else tr("keypad.no_finds")


def small_print(*parts: str) -> str:
    return "-# " + fitting([part.removeprefix("-# ") for part in parts if part], SMALL_LINE)

"""What a keypad says. It has one line for news and one of small print, so that its keys never move."""

from typing import NamedTuple

from bot.challenges.terms import Challenge
from bot.display import hands, narration, solutions
from bot.display.reasons import reason
from bot.hosting.table import News
from bot.text import SMALL_LINE, fitting, shortened, width, without_markdown
from bot.words import Translator
from game.expression import Expression
from game.play.coaching import Advice
from game.play.events import Rejected, Solved
from game.play.keypad import Keypad
from game.play.state import Match
from game.working import Steps

_LONGEST_TITLE = 14


class Note(NamedTuple):
    line: str = ""
    small_print: str = ""  # shown until the player has steps to show there


def of_news(say: Translator, news: News, preface: str) -> Note:
    event, rules = news.outcome.event, news.match.rules
    if event is None:
        return Note(small_print=preface)
    line, *more = narration.tell(say, news).split("\n")
    if isinstance(event, Solved):
        name, answer = say.name(event.player.name), narration.answer(say, event.expression)
        line, more = say("keypad.point" if rules.shared else "keypad.right", name=name), [*more, answer]
    elif isinstance(event, Rejected) and event.verdict.cause:
        line = say("keypad.rejected", reason=reason(say, event.verdict, news.match.hand))
    return Note(line, more[0] if more else preface)


def of_miss(say: Translator, match: Match, whole_sum: Expression) -> Note:
    return Note(say("keypad.misses", step=solutions.equation(whole_sum), target=match.hand.target))


def of_advice(say: Translator, match: Match, advice: Advice) -> Note:
    """The part of a hint that can be tapped next, with the rest in small print."""
    goal = solutions.operation(advice.goal) if advice.goal else ""
    if advice.take_back:
        return Note(say("keypad.hint_undo", step=solutions.operation(advice.take_back[0])))
    if advice.next_step:
        line = say("game.hint_next" if advice.left else "game.hint_first", step=solutions.equation(advice.next_step))
        return Note(line, say("keypad.hint_aim", goal=goal) if goal else "")
    if goal:
        return Note(say("game.hint_goal", goal=goal), say(f"technique.{advice.technique}") if advice.technique else "")
    return Note(say("game.hint_none"))


def title(say: Translator, challenge: Challenge, player: int) -> str:
    """Which challenge or duel this is, short enough to stand beside the target."""
    if challenge.is_duellist(player):
        return say("keypad.duel", name=say.name(challenge.opponent_of(player).name, _LONGEST_TITLE))
    if challenge.title:
        return say("keypad.titled", title=without_markdown(shortened(challenge.title, _LONGEST_TITLE)))
    return say("keypad.challenge")


def prompt(say: Translator, match: Match, keypad: Keypad) -> str:
    if keypad.selected is None:
        return say("keypad.begin")
    if keypad.sign:
        return say("keypad.next_number")
    has_target = keypad.steps and keypad.numbers[keypad.selected].value == match.hand.target
    return say("keypad.cards_left" if has_target else "keypad.next_sign")


def step_begun(say: Translator, keypad: Keypad) -> str:
    """As in `3 × ?`."""
    first = "?" if keypad.selected is None else solutions.operand(keypad.numbers[keypad.selected].value)
    return say("keypad.step", first=first, sign=solutions.SIGNS.get(keypad.sign, "?"))


def steps_so_far(say: Translator, steps: Steps) -> str:
    """All of them if they fit in the small print, and else the latest."""
    equations = [solutions.equation(step) for step in steps]
    while width(line := say.listed(equations)) > SMALL_LINE:
        equations = ["…", *equations[2 if equations[0] == "…" else 1 :]]
    return line


def finds(say: Translator, match: Match) -> str:
    """A hunt's keypad has a line for the solutions that have been found."""
    if not match.rules.collects:
        return ""
    found = [say.sum(find.expression) for find in match.hand.finds]
    return say("keypad.finds", answers=hands.dotted(*found)) if found else say("keypad.no_finds")


def small_print(*parts: str) -> str:
    return "-# " + fitting([part.removeprefix("-# ") for part in parts if part], SMALL_LINE)

"""How much is said to a typed message that leaves its hand as it was. A reaction costs the channel no post."""

from typing import NamedTuple

from bot.engine.active_game import GameUpdate
from game.play.events import Late, Phase, Rejected, Stepped, Undone
from game.play.rules import Clock
from game.play.state import Match
from game.reading.verdict import Cause, Kind


class Remark(NamedTuple):
    reaction: str = ""
    or_words: bool = True  # if there is no reaction, or the bot may not add it


def is_remark(update: GameUpdate) -> bool:
    """Whether the news leaves the hand, and its running clock, as they are."""
    phase = update.outcome.phase
    return phase is Phase.SAME_HAND or (phase is Phase.SHOWN_AGAIN and update.due is not None)


def remark_on(update: GameUpdate, *, quiet: bool) -> Remark:
    """`quiet` says that a spare post would be in nobody's way."""
    event, shared = update.outcome.event, update.match.rules.shared
    match event:
        case Late():
            return Remark("⌛", or_words=not event.quiet)
        case Stepped():
            return _on_a_step(event, update.match, may_speak=quiet and not shared)
        case Undone():
            return Remark("↩️" if shared else "")
        case Rejected():
            return _on_a_rejection(event, shared=shared, quiet=quiet)
        case _:
            return Remark()


def _on_a_step(event: Stepped, match: Match, *, may_speak: bool) -> Remark:
    # Working that has already reached the target was most likely meant as an answer.
    if may_speak and (match.rules.clock is Clock.SILENCE or match.hand.target in event.left):
        return Remark()
    return Remark("👍", or_words=may_speak)


def _on_a_rejection(event: Rejected, *, shared: bool, quiet: bool) -> Remark:
    verdict = event.verdict
    if verdict.costs_life:
        return Remark("❌" if shared else "", or_words=not event.quiet)
    if verdict.kind is Kind.UNREADABLE or verdict.cause is Cause.NEEDS_BRACKETS:
        return Remark(or_words=not event.quiet)
    if quiet and not event.quiet:
        return Remark()
    return Remark("🤔" if verdict.cause and not shared else "", or_words=False)

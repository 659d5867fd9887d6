"""Starting a game."""

from functools import partial
from typing import Any

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option, OptionType
from bot.chat.topics.solve import require_not_in_play
from bot.hosting.host import BusyError
from bot.words import keywords
from game.cards import TARGETS, ranks
from game.play.events import Action, Verb
from game.play.options import apply_options, read_options, read_practice_options
from game.play.rules import HANDS, Mode, Rules
from game.refusal import RefusalError
from game.solving.difficulty import Level

ODD_DECK_COST = 2  # in commands, on top of its own: finding a hand for one can take a while

LENGTH = Option("hands", OptionType.integer, limits=HANDS)
DECK_OPTIONS = [
    Option("level", choices=[level.value for level in Level]),
    Option("classic", OptionType.boolean),
    Option("five", OptionType.boolean),
    Option("target", OptionType.integer, limits=TARGETS),
]


def _read(mode: Mode, text: str) -> dict[str, Any]:
    if mode is Mode.PRACTICE:
        return read_practice_options(keywords(text))
    return read_options(keywords(text), has_length=mode is Mode.RACE)


async def _start(mode: Mode, call: Call, **options: Any) -> None:
    call.require_game_channel()
    rules = apply_options(call.settings.rules(mode), **options)
    for chosen in rules.series:
        await require_not_in_play(call, ranks(chosen.cards))
    await _open(call, rules)


async def _review(call: Call) -> None:
    call.require_game_channel()
    app, player = call.app, call.player.id
    series = await app.store.hands.to_review(player, await app.organiser.secret_hands(call.board, player))
    if not series:
        raise RefusalError("review_later" if await app.store.hands.any_to_review(player) else "nothing_to_review")
    await _open(call, call.settings.rules(Mode.PRACTICE).over(series))


async def _open(call: Call, rules: Rules) -> None:
    """Asking again for the kind of game that one is in shows its hand, with the clock left as it is."""
    call.require_presence()
    if not rules.deck.usual:
        call.spend(ODD_DECK_COST)
    try:
        await call.app.host.open(rules, call.place, call.player, call.announce, call.at)
    except BusyError as busy:
        other = busy.table.match.rules
        if other.shared:
            raise RefusalError("busy_channel") from None
        if not _is_same_kind(rules, other):
            raise RefusalError("busy_own") from None
        await call.app.host.act(busy.table, Action(Verb.SHOW, call.player, call.at), call.announce)


def _is_same_kind(asked: Rules, playing: Rules) -> bool:
    if asked.mode is not playing.mode or asked.options not in ((), playing.options):
        return False
    if asked.hands:  # a review
        return playing.hands is not None
    return not asked.series


async def _again(call: InteractionCall, mode: str, _owner: str, options: str) -> None:
    """The buttons of older posts name an owner, but anyone may press them."""
    await _start(Mode(mode), call, **_read(Mode(mode), options))


COMMANDS = [
    Command("play", partial(_start, Mode.SOLO), DECK_OPTIONS, partial(_read, Mode.SOLO), aliases=["24"]),
    Command(
        "practice",
        partial(_start, Mode.PRACTICE),
        [*DECK_OPTIONS[:3], Option("hand"), DECK_OPTIONS[3]],
        partial(_read, Mode.PRACTICE),
    ),
    Command("review", _review),
    Command("race", partial(_start, Mode.RACE), [LENGTH, *DECK_OPTIONS], partial(_read, Mode.RACE)),
    Command("hunt", partial(_start, Mode.HUNT)),
]
CLICKS = [Click("again", _again), Click("review", _review)]

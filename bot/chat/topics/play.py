"""Starting a game, and playing its hands."""

from functools import partial

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option, OptionType
from bot.chat.post import Post
from bot.chat.stage import announce
from bot.display import narration
from bot.host import BusyError, News, Table
from bot.words import keywords
from game.cards import TARGETS
from game.play.events import Action, Dealt, Verb
from game.play.rules import RACE_HANDS, Mode, with_options
from game.reading.judge import MAX_LENGTH
from game.refusal import RefusalError
from game.solving.difficulty import Level

_ODD_DECK_COST = 2  # in commands, on top of its own: finding a hand for one can take a while


async def start(mode: Mode, call: Call, text: str) -> None:
    call.require_game_channel()
    rules = with_options(call.settings.rules(mode), keywords(text))
    if not rules.deck.usual:
        call.spend(_ODD_DECK_COST)
    try:
        await call.bot.host.open(rules, call.place(), call.player, partial(announce, call.bot, call))
    except BusyError as busy:
        other = busy.table.match.rules
        if other.shared:
            raise RefusalError("busy_channel" if rules.shared else "busy_shared") from None
        if other.mode is not mode:
            raise RefusalError("busy_own") from None
        await show(call, busy.table)


async def show(call: Call, table: Table) -> None:
    """The hand in play, with its clock left as it is."""
    await announce(call.bot, call, News(table, table.match, [Dealt(again=True)], table.deadline))


async def act(call: Call, table: Table, verb: Verb, text: str = "", hand: int | None = None) -> None:
    if verb is Verb.STOP and table.match.owner.id != call.user.id:
        may = call.permissions
        if not (may.manage_messages or may.manage_guild or may.administrator):
            raise RefusalError("not_starter")
    action = Action(verb, call.player, hand, text)
    await call.bot.host.act(table, action, partial(announce, call.bot, call), call.source.id)


async def answer(call: Call, text: str) -> None:
    """Take an answer to the caller's game here, unless it is plainly meant for another hand."""
    host = call.bot.host
    table, shared = host.find(call.channel, call.user.id), host.find(call.channel, None)
    daily = host.private(call.board, call.user.id) if isinstance(call, InteractionCall) else None
    if daily and (table is None or daily.match.fits(text)):
        table = daily
    elif table is None:
        raise RefusalError("no_game")
    elif not text:
        raise RefusalError("no_answer")
    elif shared and shared is not table and shared.match.fits(text) and not table.match.fits(text):
        raise RefusalError("busy_own")
    await act(call, table, Verb.ANSWER, text)


async def _typed(verb: Verb, call: Call, _: str) -> None:
    table = call.bot.host.find(call.channel, call.user.id)
    if table is None:
        raise RefusalError("no_game")
    await act(call, table, verb)


def _table(call: Call, key: str, hand: str | None = None) -> Table:
    """The table that a button belongs to, if the caller may use it and, given `hand`, that is still open."""
    table = call.bot.host.tables.get(key)
    if table is None:
        raise RefusalError("stale")
    if not table.match.rules.shared and table.match.owner.id != call.user.id:
        raise RefusalError("not_yours")
    if hand is not None and int(hand) != table.match.hand.number:
        raise RefusalError("stale")
    return table


async def _pressed(verb: Verb, call: InteractionCall, key: str, hand: str) -> None:
    await act(call, _table(call, key, hand), verb, hand=int(hand))


async def _open_form(call: InteractionCall, key: str, hand: str) -> None:
    match, say = _table(call, key, hand).match, call.say
    title = say("form.title", target=match.rules.deck.target, cards=narration.cards(match))
    await call.ask(title, f"answered:{key}:{hand}", say("form.answer"), say("form.example"), MAX_LENGTH, required=True)


async def _answered(call: InteractionCall, key: str, hand: str, text: str) -> None:
    table = _table(call, key, hand)
    if table.match.rules.shared and call.bot.host.find(call.channel, call.user.id) is not table:
        raise RefusalError("busy_own")
    await act(call, table, Verb.ANSWER, text, int(hand))


async def _again(call: InteractionCall, mode: str, owner: str, options: str) -> None:
    if int(owner) not in (0, call.user.id):
        raise RefusalError("not_yours")
    await start(Mode(mode), call, options)


async def _help(call: Call, _: str) -> None:
    say, settings = call.say, call.settings
    text = say("help.text", lives=say("help.lives", count=settings.lives), seconds=settings.seconds)
    await call.reply(
        Post(text + "\n" + say("game.use_button") if call.bot.is_deaf(call.server) else text), private=True
    )


_OPTIONS = [
    Option("level", choices=[level.value for level in Level]),
    Option("classic", OptionType.boolean, "classic"),
    Option("five", OptionType.boolean, "five"),
    Option("target", OptionType.integer, "={}", limits=TARGETS),
]
_BUTTON_VERBS = (Verb.HINT, Verb.SKIP, Verb.STOP)

COMMANDS = [
    Command("play", partial(start, Mode.SOLO), _OPTIONS),
    Command("practice", partial(start, Mode.PRACTICE), _OPTIONS),
    Command("race", partial(start, Mode.RACE), [Option("hands", OptionType.integer, limits=RACE_HANDS), *_OPTIONS]),
    Command("hunt", partial(start, Mode.HUNT)),
    Command("answer", answer, [Option("answer", required=True)]),
    *(Command(verb.value, partial(_typed, verb)) for verb in _BUTTON_VERBS),
    Command("help", _help),
]
CLICKS: dict[str, Click] = {
    "answer": _open_form,
    "answered": _answered,
    "again": _again,
    **{verb.value: partial(_pressed, verb) for verb in _BUTTON_VERBS},
}

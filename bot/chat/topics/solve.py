"""Listing a hand's solutions."""

from functools import partial

from bot.chat.call import Call
from bot.chat.commands import Command, Option, OptionType
from bot.chat.wire.post import Attachment, Post
from bot.display import solutions
from bot.words import Translator
from game.cards import TARGETS, Card, Ranks, label, may_end_in_target, ranks, read_puzzle
from game.play.dealer import Deck, deal
from game.refusal import RefusalError
from game.solving.techniques import likeliest_first

_SHOWN = 15
_SIX_CARD_COST = 3  # extra commands that a slow puzzle counts as in the player's rate limit


async def _solve(call: Call, cards: str = "", target: int | None = None) -> None:
    app = call.app
    call.require_game_channel()
    numbers, named_target = read_puzzle(cards)
    in_doubt = target is None and may_end_in_target(cards)
    target = target or named_target
    dealt: tuple[Card, ...] = ()
    if not numbers:
        deck = Deck(target=target, highest=call.settings.highest)
        if not deck.usual:
            call.spend(_SIX_CARD_COST)
        dealt, _ = await app.host.workers.deal(call.player.id, deck, partial(deal, deck, 0, None, app.host.rng))
        numbers = ranks(dealt)
    await require_not_in_play(call, tuple(sorted(numbers)))
    write = partial(
        _post, call.say, numbers, target, dealt, attach=call.own_permissions.attach_files, in_doubt=in_doubt
    )
    if len(numbers) == 6:
        call.spend(_SIX_CARD_COST)
    await call.reply(write() if len(numbers) <= 4 else await call.work(write))


async def require_not_in_play(call: Call, hand: Ranks) -> None:
    """Decline a hand that the caller is playing anywhere, that this channel can see, or that is still secret."""
    app, player = call.app, call.player.id
    if hand in await app.organiser.seen_dailies(call.scope_id, player):
        raise RefusalError("daily_tomorrow")
    visible = app.host.seats.in_channel(call.channel)
    own = (table for table in app.host.seats if table.match.includes(player))
    if any(table.match.ranks == hand for table in (*visible, *own)):
        raise RefusalError("in_play")
    if hand in await app.organiser.open_hands(call.scope_id, player):
        raise RefusalError("in_challenge")


def _post(
    say: Translator, numbers: tuple[int, ...], target: int, dealt: tuple[Card, ...], *, attach: bool, in_doubt: bool
) -> Post:
    """The reply. `in_doubt` means that the last number may have been meant as the target."""
    found = likeliest_first(tuple(sorted(numbers)), target)
    lines = [solutions.heading(say, numbers, target, len(found), dealt)]
    if in_doubt:
        lines.insert(0, say("solve.last_as_target", cards=" ".join(map(label, numbers[:-1])), last=numbers[-1]))
    if found:
        lines.append(solutions.block(found[:_SHOWN], target))
        lines.append(say("solve.steps", count=len(found), working=solutions.working(say, found[0])))
    if len(found) <= _SHOWN:
        return Post("\n".join(lines))
    lines.append(say("solve.attached" if attach else "solve.cut", shown=_SHOWN, count=len(found)))
    file = Attachment("solutions.txt", (solutions.listing(found, target) + "\n").encode())
    return Post("\n".join(lines), files=[file] if attach else [])


COMMANDS = [Command("solve", _solve, [Option("cards"), Option("target", OptionType.integer, limits=TARGETS)])]

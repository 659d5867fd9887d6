"""Listing a hand's solutions."""

import asyncio
from functools import partial

from bot.chat.call import Call
from bot.chat.commands import Command, Option, OptionType
from bot.chat.post import Attachment, Post
from bot.display import solutions
from bot.host import compute
from bot.words import Voice
from game.cards import TARGETS, Card, ranks, read_puzzle
from game.play.dealer import Deck, deal
from game.refusal import RefusalError
from game.solving.solver import solve

_SHOWN = 15
_SIX_CARD_COST = 3  # in commands, on top of its own


async def _solve(call: Call, text: str) -> None:
    bot = call.bot
    call.require_game_channel()
    numbers, target = read_puzzle(text)
    dealt: tuple[Card, ...] = ()
    if not numbers:
        deck = Deck(target=target, highest=call.settings.highest)
        if not deck.usual:
            call.spend(_SIX_CARD_COST)
        dealt, _ = await compute(deck, partial(deal, deck, 0, None, bot.host.rng))
        numbers = ranks(dealt)
    if tuple(sorted(numbers)) in await _in_play(call):
        raise RefusalError("in_play")
    write = partial(_post, call.say, numbers, target, dealt, attach=call.own_permissions.attach_files)
    if len(numbers) <= 4:
        post = write()
    elif len(numbers) == 5:
        post = await asyncio.to_thread(write)
    else:
        call.spend(_SIX_CARD_COST)
        async with bot.big_puzzle:
            post = await asyncio.to_thread(write)
    await call.reply(post)


async def _in_play(call: Call) -> set[tuple[int, ...]]:
    """The hands that the caller is playing anywhere or this channel can see, and a daily hand that they have seen."""
    dailies = call.bot.store.dailies
    today = await dailies.today(call.board, call.bot.host.clock())
    # Declining the daily hand to anyone else would let them fish for it.
    seen = await dailies.cards(call.board, today) if await dailies.played(call.board, today, call.user.id) else ()
    return {ranks(seen)} | {
        table.match.ranks
        for table in call.bot.host.tables.values()
        if table.match.includes(call.user.id) or (table.place.channel == call.channel and not table.match.rules.private)
    }


def _post(say: Voice, numbers: tuple[int, ...], target: int, dealt: tuple[Card, ...], *, attach: bool) -> Post:
    found = solve(numbers, target)
    lines = [solutions.heading(say, numbers, target, len(found), dealt)]
    if found:
        lines.append(solutions.block(found[:_SHOWN], target))
    if len(found) <= _SHOWN:
        return Post("\n".join(lines))
    lines.append(say("solve.attached" if attach else "solve.cut", shown=_SHOWN, count=len(found)))
    file = Attachment("solutions.txt", (solutions.listing(found, target) + "\n").encode())
    return Post("\n".join(lines), file=file if attach else None)


COMMANDS = [Command("solve", _solve, [Option("cards"), Option("target", OptionType.integer, "= {}", limits=TARGETS)])]

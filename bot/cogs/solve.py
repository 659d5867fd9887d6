"""Listing a hand's solutions."""

from functools import partial

from discord import app_commands

from bot.core.cog import Cog, hybrid_command
from bot.core.context import Context
from bot.display import solutions
from bot.transport.post import Attachment, OutgoingMessage
from bot.words import Translator
from game.cards import TARGETS, Ranks, label, may_end_in_target, plain, ranks, read_puzzle
from game.play.dealer import Deck, deal
from game.refusal import RefusalError
from game.solving.techniques import likeliest_first

Target = app_commands.Range[int, TARGETS[0], TARGETS[-1]]

_SHOWN = 15
_SIX_CARD_COST = 3  # extra commands that a slow puzzle counts as in the player's rate limit


class Solve(Cog):
    @hybrid_command()
    async def solve(self, ctx: Context, cards: str = "", target: Target | None = None) -> None:
        bot = ctx.bot
        ctx.require_game_channel()
        numbers, named_target = read_puzzle(cards)
        in_doubt = target is None and may_end_in_target(cards)
        target = target or named_target
        if not numbers:
            deck = Deck(target=target, highest=ctx.settings.highest)
            if not deck.usual:
                ctx.charge_cooldown(_SIX_CARD_COST)
            dealt, _ = await bot.engine.workers.deal(ctx.player.id, deck, partial(deal, deck, 0, None, bot.engine.rng))
            numbers = ranks(dealt)
            cards = " ".join(map(label, numbers))
        await require_not_in_play(ctx, tuple(sorted(numbers)))
        attach = ctx.own_permissions.attach_files
        write = partial(_post, ctx.tr, numbers, target, _as_asked(numbers, cards), attach=attach, in_doubt=in_doubt)
        if len(numbers) == 6:
            ctx.charge_cooldown(_SIX_CARD_COST)
        await ctx.send(write() if len(numbers) <= 4 else await ctx.work(write))


async def require_not_in_play(ctx: Context, hand: Ranks) -> None:
    """Decline a hand that the author is playing anywhere, that this channel can see, or that is still secret."""
    bot, player = ctx.bot, ctx.player.id
    if hand in await bot.dailies.seen_by(ctx.scope_id, player):
        raise RefusalError("daily_tomorrow")
    visible = bot.registry.in_channel(ctx.channel.id)
    own = (game for game in bot.registry if game.match.includes(player))
    if any(game.match.ranks == hand and not game.match.is_waiting for game in (*visible, *own)):
        raise RefusalError("in_play")
    if hand in await bot.secrets.in_challenges(ctx.scope_id, player):
        raise RefusalError("in_challenge")


def _as_asked(numbers: tuple[int, ...], asked: str) -> list[str]:
    """Name each number as the asker did, so that a face card stays a letter."""
    letters = set(plain(asked).upper().replace("TARGET", ""))
    return [label(number) if label(number) in letters else str(number) for number in numbers]


def _post(
    tr: Translator, numbers: tuple[int, ...], target: int, shown: list[str], *, attach: bool, in_doubt: bool
) -> OutgoingMessage:
    """Write the list of solutions. `in_doubt` means that the last number may have been meant as the target."""
    found = likeliest_first(tuple(sorted(numbers)), target)
    lines = [solutions.heading(tr, numbers, target, len(found), shown)]
    if in_doubt:
        lines.append(tr("solve.last_as_target", cards=" ".join(shown[:-1]), last=numbers[-1]))
    if found:
        lines.append(solutions.quoted(tr, found[:_SHOWN]))
        lines.append(solutions.working(tr, found[0], has_others=len(found) > 1))
    if len(found) <= _SHOWN:
        return OutgoingMessage("\n".join(lines))
    lines.append(tr("solve.attached" if attach else "solve.cut", shown=_SHOWN, count=len(found)))
    file = Attachment("solutions.txt", (solutions.listing(found, target) + "\n").encode())
    return OutgoingMessage("\n".join(lines), files=[file] if attach else [])

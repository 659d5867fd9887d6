"""The buttons under a hand's post."""

from bot.cogs.moves.actions import (
    act,
    find_game,
    open_game,
    open_modal,
    question_before,
    submit_modal,
    way_back,
    why_over,
)
from bot.core.cog import Cog, on_press
from bot.core.context import Context
from bot.engine.active_game import ActiveGame
from bot.transport.clock import time_of
from bot.views.buttons import ANY_HAND, HINT, KEEP_PLAYING, SKIP, STOP, SURE_STOP, TYPE, TYPED
from game.play.events import Verb
from game.refusal import RefusalError


class PostMoves(Cog):
    @on_press(TYPE)
    async def type_answer(self, ctx: Context, game_id: str, hand: int) -> None:
        if game := await _game_at_hand(ctx, game_id, hand, Verb.ANSWER):
            await open_modal(ctx, game, TYPED)

    @on_press(TYPED)
    async def submit_answer(self, ctx: Context, game_id: str, hand: int, text: str) -> None:
        game = find_game(ctx, game_id)
        if game is None:
            raise RefusalError(await why_over(ctx, game_id))
        await submit_modal(ctx, game, hand, text)

    @on_press(HINT)
    async def hint(self, ctx: Context, game_id: str, hand: int) -> None:
        if game := await _game_at_hand(ctx, game_id, hand, Verb.HINT):
            await act(ctx, game, Verb.HINT)

    @on_press(SKIP)
    async def skip(self, ctx: Context, game_id: str, hand: int) -> None:
        """Skip at once. For a private hand this button answers "Which game?", so its player has been asked."""
        if game := await _game_at_hand(ctx, game_id, hand, Verb.SKIP):
            await act(ctx, game, Verb.SKIP)

    @on_press(STOP)
    async def stop(self, ctx: Context, game_id: str, _hand: int) -> None:
        """Stop the game, whichever hand the post shows, asking first if it has a score or other players."""
        game = await open_game(ctx, game_id)
        if question := question_before(ctx, game, Verb.STOP):
            await ctx.send(question, [KEEP_PLAYING.button(ctx.tr), SURE_STOP.button(ctx.tr, game.id)], ephemeral=True)
        else:
            await act(ctx, game, Verb.STOP)

    @on_press(SURE_STOP)
    async def confirm_stop(self, ctx: Context, game_id: str) -> None:
        await ctx.responder.dismiss()
        await act(ctx, await open_game(ctx, game_id), Verb.STOP)

    @on_press(KEEP_PLAYING)
    async def keep_playing(self, ctx: Context) -> None:
        await ctx.responder.dismiss()


async def _game_at_hand(ctx: Context, game_id: str, hand: int, verb: Verb) -> ActiveGame | None:
    """The game that a button is for. If the button's hand is over, this offers the open one, and gives None."""
    game = await open_game(ctx, game_id)
    open_hand = game.match.hand
    if hand != ANY_HAND:
        is_old = hand != open_hand.number
    elif verb is Verb.SKIP:  # it costs a life, so the hand must surely have been seen
        is_old = ctx.bot.channel_states[game].is_before(open_hand, ctx.message.id)
    else:
        is_old = time_of(ctx.message.id) < open_hand.dealt_at
    if is_old:
        await ctx.send(ctx.tr("game.old_post"), [way_back(ctx.tr, game)], ephemeral=True)
    return None if is_old else game

"""What each of a keypad's buttons does. A tap only redraws its message, unless it finishes the answer or is a move."""

from contextlib import suppress

from bot.cogs.moves.actions import (
    act,
    find_game,
    open_modal,
    play,
    question_before,
    submit_modal,
    why_over,
)
from bot.core.cog import Cog, on_press
from bot.core.context import Context
from bot.engine.active_game import ActiveGame
from bot.transport.post import OutgoingMessage
from bot.views.buttons import KEY, MINE, MOVES, OPEN_KEYPAD, TYPED_ON_KEYPAD
from bot.views.keypad_layout import NEXT_HAND, NO_SOLUTION, SURE, TYPE
from game.expression import Expression
from game.play.events import Action, Tapped, Verb
from game.play.keypad import keypad_after
from game.refusal import RefusalError


class KeypadContext(Context):
    """The Context of a button that is on a keypad, or opens one."""

    is_on_keypad = True
    _replaces_keys = False
    keypad_game: ActiveGame | None = None  # whose hand the keys are for, unless it ended some time ago

    async def find_keypad_game(self, game_id: str) -> ActiveGame:
        """The game that a key belongs to. From here on a refusal is shown on its keypad. Raises RefusalError."""
        self._replaces_keys = True
        with suppress(RefusalError):
            self.keypad_game = find_game(self, game_id)
        if self.keypad_game is None:
            raise RefusalError(await why_over(self, game_id))
        return self.keypad_game

    async def redraw(self, game: ActiveGame, notice: str = "", question: Verb | None = None) -> None:
        keypad = self.bot.presenter.keypad_of(game, self)
        keypad.notice, keypad.question = notice, question
        await keypad.redraw()

    async def explain(self, text: str) -> None:
        """Show the text as a notice above the keys or, if their game is gone, in their place."""
        if self.keypad_game:
            await self.redraw(self.keypad_game, text)
        elif self._replaces_keys:
            await self.responder.show_privately(OutgoingMessage(text), in_place=True)
        else:
            await super().explain(text)


class KeypadMoves(Cog):
    @on_press(OPEN_KEYPAD)
    async def open(self, ctx: KeypadContext, game_id: str) -> None:
        """Show the open hand of the presser's game. A keypad can scroll away, so any hand's button brings it back."""
        pressed = ctx.bot.registry.get(game_id)
        game = pressed if pressed and pressed.match.rules.shared else ctx.game or find_game(ctx, game_id)
        if game is None or game.match.over:
            raise RefusalError("no_game" if game_id == MINE else "game_over")
        ctx.bot.registry.require_free_to_join(game, ctx.player.id)
        await act(ctx, game, Verb.SHOW)

    @on_press(KEY)
    async def key(self, ctx: KeypadContext, game_id: str, hand: int, taps: str, key: str) -> None:
        game = await ctx.find_keypad_game(game_id)
        answer = await _tap(ctx, game, hand, taps, key)
        is_open = _is_open(game, hand)
        move = key.removesuffix(SURE)
        if move == Verb.STOP and not game.match.over:  # it is for the game, whichever hand the keypad shows
            await _move(ctx, game, Verb.STOP, hand, is_sure=key.endswith(SURE))
        elif not is_open:
            await _join_late(ctx, game, hand, taps + key)
        elif answer or key == NO_SOLUTION:
            await play(ctx, game, Action(Verb.ANSWER, ctx.player, ctx.at, hand, answer.text if answer else "none"))
        elif key == NEXT_HAND:
            await act(ctx, game, Verb.SHOW, hand)
        elif key == TYPE:
            await open_modal(ctx, game, TYPED_ON_KEYPAD)
        elif move in MOVES:
            await _move(ctx, game, Verb(move), hand, is_sure=key.endswith(SURE))
        if not ctx.responder.has_replied:
            await ctx.redraw(game)

    @on_press(TYPED_ON_KEYPAD)
    async def typed(self, ctx: KeypadContext, game_id: str, hand: int, text: str) -> None:
        game = await ctx.find_keypad_game(game_id)
        if game.match.rules.shared or not game.match.over:
            await submit_modal(ctx, game, hand, text)
        if not ctx.responder.has_replied:
            await ctx.redraw(game)


def _is_open(game: ActiveGame, hand: int) -> bool:
    return hand == game.match.hand.number and not game.match.over


async def _tap(ctx: KeypadContext, game: ActiveGame, hand: int, taps: str, key: str) -> Expression | None:
    """Tap a key, and return the right answer that it finishes, if any."""
    try:
        outcome = await play(ctx, game, Action(Verb.TAP, ctx.player, ctx.at, hand, key, on_keypad=True, drawn=taps))
    except RefusalError:
        if _is_open(game, hand):
            raise
        return None
    whole_sum = outcome.event.whole_sum if isinstance(outcome.event, Tapped) else None
    if whole_sum and whole_sum.value == outcome.match.hand.target:
        return whole_sum
    if whole_sum:
        ctx.bot.presenter.keypad_of(game, ctx).note_miss(whole_sum)
    return None


async def _move(ctx: KeypadContext, game: ActiveGame, verb: Verb, hand: int, *, is_sure: bool) -> None:
    if not is_sure and question_before(ctx, game, verb):
        await ctx.redraw(game, question=verb)
    else:
        await act(ctx, game, verb, hand)


async def _join_late(ctx: KeypadContext, game: ActiveGame, hand: int, taps: str) -> None:
    """Submit an answer to a race's previous hand. It cannot score, but it shows that its player took part."""
    previous = game.match.previous
    if game.match.rules.shared and previous and previous.number == hand:
        answer = keypad_after(previous.order, taps).result
        if answer and answer.value == previous.target:
            await play(ctx, game, Action(Verb.ANSWER, ctx.player, ctx.at, hand, answer.text))

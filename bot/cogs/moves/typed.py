"""Moves that name no game: messages, and the commands `answer`, `hint`, `undo`, `skip` and `stop`.

Each goes to the game that its player meant. Where that is in doubt and the move cannot be undone, they are asked.
"""

import discord

from bot.cogs.moves.actions import act, advice, play, way_back
from bot.core.cog import Cog, hybrid_command
from bot.core.context import Context
from bot.display import hands
from bot.engine.active_game import ActiveGame
from bot.transport.clock import time_of
from bot.transport.post import OutgoingMessage
from bot.views.buttons import MOVES, hand_buttons, offered_moves
from bot.words.moves import Plea, bare_move, closing_move, plea_in
from game.play.events import Action, Verb, scores
from game.play.rules import PRIVATE_SECONDS
from game.play.state import Hand
from game.reading.judge import numbers_in, says_none
from game.refusal import MistypedError, RefusalError


class TypedMoves(Cog):
    @hybrid_command(extras={"is_move": True})
    async def answer(self, ctx: Context, answer: str) -> bool:
        """Answer the hand whose cards it uses, or else the game that the author last played."""
        games = _candidates(ctx)
        fitting = (each for each in (*games, *ctx.ended, *ctx.finished_attempts) if _fits(ctx, each, answer))
        game = next(fitting, next(iter(games), None))
        if game is None:
            raise RefusalError("no_game")
        if not answer:
            raise MistypedError("no_answer")
        if ctx.is_typed and game.match.rules.private:
            await _point_to_attempt(ctx, game, spoils=True)
            return False
        return not _is_too_old(ctx, game) and await _answer(ctx, game, answer)

    @hybrid_command(extras={"is_move": True})
    async def hint(self, ctx: Context) -> bool:
        return await _move_command(Verb.HINT, ctx)

    @hybrid_command(extras={"is_move": True})
    async def undo(self, ctx: Context) -> bool:
        return await _move_command(Verb.UNDO, ctx)

    @hybrid_command(extras={"is_move": True})
    async def skip(self, ctx: Context) -> bool:
        return await _move_command(Verb.SKIP, ctx)

    @hybrid_command(extras={"is_move": True, "read": lambda _: {}})  # as in "stop the game"
    async def stop(self, ctx: Context) -> bool:
        return await _move_command(Verb.STOP, ctx)


async def handle_plain_message(ctx: Context, text: str, *, asks_bot: bool) -> bool | None:
    """Take a message that is no command as a move, and say whether it took effect. None if it is no move."""
    game, to_others = ctx.game, _is_to_others(ctx)
    if attempt := _answered_attempt(ctx, text):
        await _point_to_attempt(ctx, attempt, spoils=bool(numbers_in(text)) or says_none(text))
        return False
    game = _just_ended(ctx, text) or game
    if game is None or (asks_bot and _is_question(text)):
        return None
    if _is_too_old(ctx, game):
        return False
    is_own = not (game.match.rules.shared or to_others)
    working, verb = closing_move(text)
    if verb and working:
        verdict = game.match.hand.read(working, ctx.player.id)
        verb = verb if verdict.left or verdict.cause else None  # else it is talk, or a right answer
    undoes_a_step = verb is Verb.UNDO and not to_others and game.match.hand.standing_steps(ctx.player.id)
    if verb and (is_own or undoes_a_step):
        await act(ctx, game, verb, working=working)
        return True
    if is_own and (plea := plea_in(text, game.match.hand, ctx.player.id)):
        await _advise(ctx, game, plea)
        return True
    return await _answer(ctx, game, text, to_others=to_others)


async def make_typed_move(ctx: Context, game: ActiveGame, verb: Verb) -> bool:
    """Make a move that was typed, and say whether it took effect."""
    if _is_too_old(ctx, game):
        return False
    await act(ctx, game, verb)
    return True


def is_right(ctx: Context, text: str) -> bool:
    """Whether the text is a right answer to a hand that the author has before them, or has just had."""
    for game in filter(None, [ctx.game, *ctx.ended]):
        match = game.match
        if match.rules.deck.classic and says_none(text):
            return True
        for hand in filter(None, (match.hand, match.previous)):
            if hand.read(text, ctx.player.id).correct:
                return True
    return False


def _fits(ctx: Context, game: ActiveGame | None, text: str) -> bool:
    """Whether the author's text is made of the cards of a game's hand, with whatever steps they have made on it."""
    return game is not None and game.match.hand.read(text, ctx.player.id).fits


def _just_ended(ctx: Context, text: str) -> ActiveGame | None:
    """The game whose last hand this answers, a little too late."""
    ended = next((game for game in ctx.ended if _fits(ctx, game, text)), None)
    return None if ended and _fits(ctx, ctx.game, text) else ended


def _is_question(text: str) -> bool:
    """Whether a message to the bot holds no answer and no move. It may still name the game."""
    return set(numbers_in(text)) <= {24} and not (says_none(text) or bare_move(text))


def _is_too_old(ctx: Context, game: ActiveGame) -> bool:
    """Whether this was said before the game began, or is an edit of a message that was sent to an earlier hand."""
    sent_at = time_of(ctx.id)
    if sent_at < game.match.asked_at:
        return True
    if not (ctx.is_typed and ctx.message.edited_at):
        return False
    # After a restart only the hand's time is known, and not the post that first showed it.
    return ctx.bot.channel_states[game].is_before(game.match.hand, ctx.id) and sent_at <= game.match.hand.began


def _is_to_others(ctx: Context) -> bool:
    """Whether the message replies to someone else, or mentions them."""
    message, bot = ctx.message, ctx.bot.user
    addressees = [*message.mentions]
    replied = message.reference.resolved if message.reference else None
    if isinstance(replied, discord.Message):
        addressees.append(replied.author)
    return any(user not in (bot, message.author) for user in addressees)


async def _advise(ctx: Context, game: ActiveGame, plea: Plea) -> None:
    """Answer a plea for help. It costs no hint and no life."""
    ctx.charge_cooldown()
    tr, match = ctx.tr, game.match
    message = OutgoingMessage(advice(tr, match, plea), hand_buttons(tr, match.rules, game.id, match.hand.number))
    ctx.bot.channel_states[game].note_remark(message, await ctx.send(message))


def _answered_attempt(ctx: Context, text: str) -> ActiveGame | None:
    """The attempt whose private hand a typed message answers: the open one, or the one just played."""
    game, player = ctx.game, ctx.player.id
    for attempt in (*ctx.attempts, *ctx.finished_attempts):
        match = attempt.match
        verdict = match.hand.read(text, player)
        if verdict.fits or (match.previous and match.previous.read(text, player).fits):
            return None if _fits(ctx, game, text) else attempt
        is_move = verdict.left or bare_move(text) or (match.rules.deck.classic and says_none(text))
        if is_move and game is None and attempt.place.channel == ctx.channel.id and not match.over:
            return attempt
    return None


async def _point_to_attempt(ctx: Context, attempt: ActiveGame, *, spoils: bool = False) -> None:
    """Send the author back to their keypad. With `spoils`, ask them to delete what gave their hand away."""
    ctx.charge_cooldown()
    tr = ctx.tr
    text = tr("game.delete_it" if spoils and ctx.guild_id else "game.use_keypad", name=tr.name(ctx.player.name))
    await ctx.send(text, [way_back(tr, attempt)], ephemeral=True)


async def _move_command(verb: Verb, ctx: Context) -> bool:
    games = _candidates(ctx)
    if ctx.game and (ctx.is_typed or verb is Verb.STOP):  # neither can be meant for a private attempt
        games = [ctx.game]
    if not games or (ctx.is_typed and ctx.game is None and not ctx.is_in_game_channel()):
        raise RefusalError("no_game")
    game = games[0]
    if _is_too_old(ctx, game):
        return False
    if game.match.rules.private and (ctx.is_typed or verb is Verb.STOP):
        await _point_to_attempt(ctx, game)
    elif verb is Verb.UNDO or _is_plainly_meant(ctx, games):  # a step can be made again
        await act(ctx, game, verb)
    else:
        await _offer_choice(ctx, verb, games)
    return True


def _candidates(ctx: Context) -> list[ActiveGame]:
    """The games that a command may be for, the likeliest first."""
    game, games = ctx.game, ctx.attempts
    if game and games and not game.match.includes(ctx.player.id):
        games.append(game)
    elif game:
        is_latest = not games or ctx.is_typed or game.touched >= games[0].touched
        games.insert(0 if is_latest else 1, game)
    return games


def _is_plainly_meant(ctx: Context, games: list[ActiveGame]) -> bool:
    """Whether a hint or a skip is surely for the first of these games.

    For a private attempt, it must be the one thing that the author has been playing in the last few minutes.
    """
    first = games[0]
    if not first.match.rules.private:
        return len(games) == 1 or not first.match.rules.shared
    recent = [game for game in games if ctx.at - game.touched < PRIVATE_SECONDS]
    return recent == [first] and ctx.game is None and not ctx.ended


async def _offer_choice(ctx: Context, verb: Verb, games: list[ActiveGame]) -> None:
    tr, buttons = ctx.tr, []
    for game in games[:5]:
        match, rules = game.match, game.match.rules
        if verb in offered_moves(rules):
            which = tr(f"which.{rules.name}" if rules.private else "which.here", number=match.hand.number)
            label = tr("which.button", move=tr(MOVES[verb].label), game=which, cards=hands.cards(match.hand))
            buttons.append(MOVES[verb].button(tr, game.id, match.hand.number, label=label))
    if not buttons:
        raise RefusalError("no_skips" if verb is Verb.SKIP else "no_hints")
    await ctx.send(tr("which.ask"), buttons, ephemeral=True)


async def _answer(ctx: Context, game: ActiveGame, text: str, *, to_others: bool = False) -> bool:
    """Take an answer to a game, unless it is plainly meant for the channel's race. True if it scored."""
    registry, rules = ctx.bot.registry, game.match.rules
    neighbours: list[Hand] = []
    if not (rules.shared or rules.private):
        shared = registry.shared(ctx.channel.id)
        if not to_others and _fits(ctx, shared, text) and not _fits(ctx, game, text):
            raise RefusalError("busy_own")
        neighbours += filter(None, [ctx.bot.channel_states[game].hand])
        for other in registry.in_channel(ctx.channel.id):
            if other is not game:
                neighbours += filter(None, (other.match.hand, other.match.previous))
    action = Action(Verb.ANSWER, ctx.player, ctx.at, text=text, to_others=to_others, neighbours=tuple(neighbours))
    scored = scores((await play(ctx, game, action)).event)
    if ctx.is_typed and not scored:
        ctx.bot.channel_states[game].remember_editable_answer(game.match.hand, ctx.id)
    return scored

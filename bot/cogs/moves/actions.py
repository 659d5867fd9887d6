"""Making a move, for the cogs that take one from a button, the keypad or a typed message."""

from dataclasses import replace

from bot.core.context import Context
from bot.display import hands
from bot.display.solutions import equation
from bot.engine.active_game import ActiveGame
from bot.transport.post import Button, Modal
from bot.views.buttons import MINE, OPEN_KEYPAD, PLAY_CHALLENGE, SHOW_DAILY, ButtonSpec
from bot.views.channel_state import FailedAnswer
from bot.views.keypad_text import question
from bot.words import Translator
from bot.words.moves import Plea, closing_move, plea_in
from game.play.events import Action, Outcome, Phase, Rejected, Verb
from game.play.rules import Mode
from game.play.state import Match
from game.reading.judge import MAX_LENGTH, says_none
from game.refusal import RefusalError
from game.working import Steps


async def play(ctx: Context, game: ActiveGame, action: Action) -> Outcome:
    """Make the author's move, and show what comes of it."""
    if game.place.challenge and ctx.interaction:
        await ctx.bot.challenges.join_latest(game.place.challenge, ctx.player.id, ctx.channel.id, ctx.role_ids)
    # A slash command leaves a player on their keypad, and any interaction that asks for the hand opens one.
    stays = ctx.command is not None and game.match.on_keypad and not game.match.is_waiting
    on_keypad = ctx.is_on_keypad or (not ctx.is_typed and (stays or action.verb is Verb.SHOW))
    outcome = await ctx.bot.engine.act(game, replace(action, on_keypad=True) if on_keypad else action, ctx.announce)
    if outcome.phase is Phase.OVER and game.place.challenge:
        await ctx.bot.challenge_service.close_if_done(game.place.challenge)
    return outcome


async def act(ctx: Context, game: ActiveGame, verb: Verb, hand: int | None = None, working: str = "") -> None:
    """Hint, undo, skip, stop or show the hand. `working` is what was typed before the move's name."""
    rules = game.match.rules
    _require_allowed(ctx, game, verb)
    # A move that costs its player nothing, and the channel a post, counts as a command.
    costless = verb in (Verb.HINT, Verb.UNDO) or (verb is Verb.SKIP and rules.lives is None)
    if (costless and not (rules.private or rules.shared or ctx.is_on_keypad)) or (verb is Verb.SHOW and ctx.is_typed):
        ctx.charge_cooldown()
    hand = None if verb is Verb.STOP else hand
    await play(ctx, game, Action(verb, ctx.player, ctx.at, hand, working, in_modal=bool(working) and not ctx.is_typed))


def _require_allowed(ctx: Context, game: ActiveGame, verb: Verb) -> None:
    if verb is Verb.STOP and game.match.rules.private:
        raise RefusalError("no_stop")
    if verb is Verb.STOP and game.match.owner.id != ctx.player.id and not ctx.is_moderator:
        raise RefusalError("not_starter")


def question_before(ctx: Context, game: ActiveGame, verb: Verb) -> str:
    """Return the question to ask before a move that cannot be undone, or else nothing. Raises RefusalError."""
    _require_allowed(ctx, game, verb)
    return question(ctx.tr, game.match, ctx.player.id, verb)


def find_game(ctx: Context, game_id: str) -> ActiveGame | None:
    """The game that a button belongs to, which may have just ended. Raises RefusalError if it is not the author's.

    The buttons of a message that several games share have the id MINE, and are each presser's own.
    """
    game = ctx.game if game_id == MINE else ctx.bot.registry.get(game_id)
    if game is None:
        game = next((each for each in (*ctx.ended, *ctx.finished_attempts) if each.id == game_id), None)
    if game is None:
        return None
    if not game.match.rules.shared and game.match.owner.id != ctx.player.id:
        raise RefusalError("not_yours")
    return game


async def why_over(ctx: Context, game_id: str) -> str:
    """Return the cause with which to refuse a button of a game that has ended."""
    challenge = await ctx.bot.store.challenges.played_in(game_id, ctx.player.id)
    if challenge and challenge.day:
        return "daily_over"
    return "challenge_over" if challenge and challenge.closed else "game_over"


async def open_modal(ctx: Context, game: ActiveGame, modal: ButtonSpec) -> None:
    """Open the answer modal, filled with the author's working or, if that is unchanged, their last failed try."""
    tr, hand = ctx.tr, game.match.hand
    title = tr("form.title", target=hand.target, cards=hands.cards(hand))
    steps, failed = hand.standing_steps(ctx.player.id), ctx.bot.channel_states[game].failed_answers.get(ctx.player.id)
    begun = _written_out(steps)
    if failed and (failed.hand, failed.steps) == (hand.number, steps):
        begun = failed.text
    custom_id, texts = modal.id(game.id, hand.number), (title, tr("form.answer"), tr("form.example"))
    # The modal may be left empty, to take back every step.
    await ctx.responder.ask(Modal(custom_id, *texts, MAX_LENGTH, required=not steps, text=begun))


def _written_out(steps: Steps) -> str:
    return "".join(f"{equation(step)}, " for step in steps)


async def submit_modal(ctx: Context, game: ActiveGame, hand: int, text: str) -> None:
    """Take the modal's text as all of the author's working, and then any move, plea or "none" that ends it."""
    match, player = game.match, ctx.player.id
    working, verb = closing_move(text)
    if verb and not match.hand.read(working, player, in_modal=True).correct:
        await act(ctx, game, verb, hand, working)
        return
    added = text.removeprefix(_written_out(match.hand.standing_steps(player)).strip())
    if not match.rules.shared and (plea := plea_in(added, match.hand, player)):
        await ctx.explain(advice(ctx.tr, match, plea))
        return
    ctx.submitted = text = added.strip() if match.rules.deck.classic and says_none(added) else working
    outcome = await play(ctx, game, Action(Verb.ANSWER, ctx.player, ctx.at, hand, text, in_modal=True))
    failed = ctx.bot.channel_states[game].failed_answers
    if isinstance(outcome.event, Rejected):
        failed[player] = FailedAnswer(text, hand, outcome.match.hand.standing_steps(player))
    else:
        failed.pop(player, None)


def advice(tr: Translator, match: Match, plea: Plea) -> str:
    if plea.faces:
        return tr("game.faces", values=hands.face_values(tr, plea.faces))
    if match.is_waiting:
        return tr("game.waiting")
    if plea.has_given_up:
        lines = [tr("game.stuck_free" if match.lives is None else "game.stuck")] if not match.rules.private else []
    else:
        lines = [tr("game.help", target=match.hand.target)]
    return "\n".join([*lines, tr("game.nudge")] if match.hints != 0 else lines)


async def open_game(ctx: Context, game_id: str) -> ActiveGame:
    game = find_game(ctx, game_id)
    if game is None or game.match.over:
        raise RefusalError("no_game" if game_id == MINE else await why_over(ctx, game_id))
    return game


def way_back(tr: Translator, game: ActiveGame) -> Button:
    """The button that shows a game's open hand on a keypad."""
    if not game.match.rules.private:
        return OPEN_KEYPAD.button(tr, game.id)
    if game.match.rules.mode is Mode.DAILY:
        return SHOW_DAILY.button(tr)
    return PLAY_CHALLENGE.button(tr, game.place.challenge, label=tr("button.show"))

"""Closing a challenge before its time, and the ways out of a duel: declining it, calling it off and resigning."""

from bot.challenges.terms import Challenge, Closing
from bot.chat.buttons import CANCEL
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import DANGER, Click
from bot.chat.topics.access import find, may_close
from bot.chat.topics.offers import DECLINE
from bot.chat.topics.results import lines_that_fit
from bot.chat.wire.post import MAX_BUTTONS, Button, Post
from bot.display import challenges, reports
from game.play.state import Player
from game.refusal import RefusalError

CLOSE = Click("close", {"key": str}, "button.close")
CLOSE_NOW = Click("close_now", {"key": str}, "button.close_now", DANGER)
RESIGN = Click("resign", {"key": str, "asker": int}, "button.resign", DANGER)


async def close_meant(call: Call, *, only_duels: bool = False) -> None:
    """Close the challenge that a command means. Ask first if that is in doubt, or would cut someone off."""
    meant = _may_be_meant(call, only_duels=only_duels)
    if not meant:
        raise RefusalError("no_duel" if only_duels else "no_challenge")
    choices = [each for each in meant if may_close(call, each)] or meant[:1]
    first = await _find_closable(call, choices[0].id)
    say = call.say
    if len(choices) > 1:
        await _ask_which(call, choices)
    elif not _is_open_in(first, call.channel):
        channel = f"<#{first.open_deadlines[0].channel}>"
        question = say("challenge.close_elsewhere", heading=challenges.heading(say, first), channel=channel)
        await call.reply(Post(question, [CLOSE.button(say, first.id)]), ephemeral=True)
    elif _part_way(call, first):
        await ask_close(call, first.id)
    else:
        await _close(call, first.id)


def _is_open_in(challenge: Challenge, channel: int) -> bool:
    return any(deadline.channel == channel for deadline in challenge.open_deadlines)


def _part_way(call: Call, challenge: Challenge) -> list[Player]:
    """Return whom a close would cut off, besides the caller."""
    owners = (table.match.owner for table in call.app.host.seats.attempts_at(challenge.id))
    return [owner for owner in owners if owner.id != call.player.id]


async def _ask_which(call: Call, choices: list[Challenge]) -> None:
    """Reply with a numbered list, as much of it as fits, and a button to close each."""
    say, numbered = call.say, list(enumerate(choices[:MAX_BUTTONS], 1))
    question = say("report.which_close")
    shown = lines_that_fit((reports.choice(say, number, each, call.channel) for number, each in numbered), question)
    buttons = [CLOSE.button(say, each.id, label=str(number)) for number, each in numbered[: len(shown)]]
    await call.reply(Post("\n".join([question, *shown]), buttons), ephemeral=True)


def _may_be_meant(call: Call, *, only_duels: bool) -> list[Challenge]:
    """Return the caller's own challenges in this channel, or else anyone's here, or else their own elsewhere."""
    player, running = call.player.id, call.app.challenges.in_guild(call.scope_id)
    running = [each for each in running if each.is_duel or not only_duels]
    here = [each for each in running if _is_open_in(each, call.channel)]
    own = [each for each in running if each.starter.id == player or each.is_duellist(player)]
    meant = [each for each in own if each in here] or here or own
    # `!challenge close` means a duel only where there is nothing else.
    return [each for each in meant if not each.is_duel] or meant


async def way_out(call: Call, duel: Challenge) -> Button:
    """Return the button by which a duellist can end their duel at the least cost."""
    if await _may_decline(call, duel):
        return DECLINE.button(call.say, duel.id)
    label = call.say("button.resign" if await _would_resign(call, duel) else "button.close")
    return CLOSE.button(call.say, duel.id, label=label)


async def _may_decline(call: Call, duel: Challenge) -> bool:
    """Return whether the caller was challenged, and has yet to see a hand."""
    player = call.player.id
    return player == duel.invited[0].id and not await call.app.attempts.has_begun(duel, player)


async def _would_resign(call: Call, challenge: Challenge) -> bool:
    if not challenge.is_duellist(call.player.id):
        return False
    return await call.app.attempts.has_begun(challenge, challenge.opponent_of(call.player.id).id)


async def _find_closable(call: Call, key: str) -> Challenge:
    challenge = await find(call, key)
    if not may_close(call, challenge):
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_challenger")
    if challenge.closed:
        raise RefusalError("challenge_over")
    return challenge


async def ask_close(call: Call, key: str) -> None:
    challenge = await _find_closable(call, key)
    say = call.say
    if await _would_resign(call, challenge):
        question = say("duel.resign_ask", name=say.name(challenge.opponent_of(call.player.id).name))
        buttons = [RESIGN.button(say, key, call.player.id)]
        if await _may_decline(call, challenge):
            buttons.append(DECLINE.button(say, key))
    else:
        question = reports.close_question(say, challenge, _part_way(call, challenge), is_public=call.is_typed)
        buttons = [CLOSE_NOW.button(say, key)]
    buttons.append(CANCEL.button(say, call.player.id))
    await call.reply(Post(question, buttons), ephemeral=True)


async def _close(call: Call, key: str) -> None:
    """Close a challenge, asking first if that would resign a duel."""
    challenge = await _find_closable(call, key)
    if await _would_resign(call, challenge):
        await ask_close(call, key)
    else:
        await _end(call, challenge, Closing.EARLY)


async def _resign(call: InteractionCall, key: str, asker: int) -> None:
    call.require_asker(asker)
    duel = await _find_closable(call, key)
    await _end(call, duel, Closing.STARTER_RESIGNED if call.player.id == duel.starter.id else Closing.INVITED_RESIGNED)


async def _decline(call: InteractionCall, key: str) -> None:
    """Decline a duel. Once the challenged player has begun, they can only close it as their opponent could."""
    duel = await find(call, key)
    if call.player.id != duel.invited[0].id:
        raise RefusalError("own_duel" if duel.is_duellist(call.player.id) else "not_in_duel")
    if duel.closed or not await _may_decline(call, duel):
        await ask_close(call, key)
        return
    await call.app.organiser.close(duel.id, duel.deadlines, Closing.DECLINED)
    await call.reply(Post(call.say("duel.you_declined")), ephemeral=True)


async def _end(call: Call, challenge: Challenge, closing: Closing) -> None:
    """Close every deadline. A typed command is answered by the closing post itself."""
    closing = closing if call.at < challenge.ends else Closing.BY_ITSELF
    await call.app.organiser.close(challenge.id, challenge.deadlines, closing)
    if isinstance(call, InteractionCall):
        heading = challenges.heading(call.say, challenge)
        await call.responder.replace(Post(call.say("challenge.closed", heading=heading)))


CLICKS = {CLOSE: ask_close, CLOSE_NOW: _close, RESIGN: _resign, DECLINE: _decline}

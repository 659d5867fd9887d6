"""Closing a challenge before its time, and the ways out of a duel: declining it, calling it off and resigning."""

from bot.challenges.terms import Challenge, Closing
from bot.chat.buttons import CANCEL
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import DANGER, Click
from bot.chat.topics.access import find, may_close
from bot.chat.topics.offers import DECLINE
from bot.chat.wire.post import Button, Post
from bot.display import challenges, reports
from game.refusal import RefusalError

CLOSE = Click("close", {"key": str}, "button.close")
CLOSE_NOW = Click("close_now", {"key": str}, "button.close_now", DANGER)
RESIGN = Click("resign", {"key": str, "asker": int}, "button.resign", DANGER)


async def close_meant(call: Call) -> None:
    """Close the newest in this channel, the caller's own first. One of their own elsewhere is only offered."""
    # The command is `!challenge close`, so it means a duel only where there is nothing else.
    running = sorted(call.app.challenges.in_guild(call.scope_id), key=lambda each: each.kind.is_between_equals)
    here = [each for each in running if each.place.channel == call.channel]
    own = [each for each in running if each.starter.id == call.player.id or each.is_duellist(call.player.id)]
    if here:
        await _close(call, next((each for each in own if each in here), here[0]).id)
    elif own:
        say, channel = call.say, f"<#{own[0].place.channel}>"
        question = say("challenge.close_elsewhere", heading=challenges.heading(say, own[0]), channel=channel)
        await call.reply(Post(question, [CLOSE.button(say, own[0].id)]), ephemeral=True)
    else:
        raise RefusalError("no_challenge")


async def way_out(call: Call, duel: Challenge) -> Button:
    """The button by which a duellist can end their duel at the least cost."""
    if await _may_decline(call, duel):
        return DECLINE.button(call.say, duel.id)
    label = call.say("button.resign" if await _would_resign(call, duel) else "button.close")
    return CLOSE.button(call.say, duel.id, label=label)


async def _may_decline(call: Call, duel: Challenge) -> bool:
    """Whoever was challenged may, until they have seen a hand."""
    player = call.player.id
    return player == duel.invited[0].id and not await call.app.attempts.has_begun(duel, player)


async def _would_resign(call: Call, challenge: Challenge) -> bool:
    if not challenge.is_duellist(call.player.id):
        return False
    return await call.app.attempts.has_begun(challenge, challenge.opponent_of(call.player.id).id)


async def _find_closable(call: Call, key: str) -> Challenge:
    challenge = await find(call, key)
    if not may_close(call, challenge):
        raise RefusalError("not_in_duel" if challenge.kind.is_between_equals else "not_challenger")
    if challenge.closed:
        raise RefusalError("challenge_over")
    return challenge


async def ask_close(call: Call, key: str) -> None:
    say, challenge = call.say, await _find_closable(call, key)
    if await _would_resign(call, challenge):
        question = say("duel.resign_ask", name=say.name(challenge.opponent_of(call.player.id).name))
        buttons = [RESIGN.button(say, key, call.player.id)]
        if await _may_decline(call, challenge):
            buttons.append(DECLINE.button(say, key))
    else:
        part_way = [table.match.owner for table in call.app.host.seats.attempts_at(key)]
        question = reports.close_question(say, challenge, part_way)
        running = call.app.challenges.in_guild(call.scope_id)
        if any(each.original == challenge.original and each.id != key for each in running):
            question += "\n" + say("report.open_elsewhere")
        buttons = [CLOSE_NOW.button(say, key)]
    buttons.append(CANCEL.button(say, call.player.id))
    await call.reply(Post(question, buttons), ephemeral=True)


async def _close(call: Call, key: str) -> None:
    """Nobody resigns unawares: the other may have begun since the question was asked, or it was never asked."""
    challenge = await _find_closable(call, key)
    if await _would_resign(call, challenge):
        await ask_close(call, key)
    else:
        await _end(call, challenge, Closing.EARLY)


async def _resign(call: InteractionCall, key: str, asker: int) -> None:
    if asker != call.player.id:  # the question is public if it answered a typed command
        raise RefusalError("not_your_button")
    duel = await _find_closable(call, key)
    await _end(call, duel, Closing.STARTER_RESIGNED if call.player.id == duel.starter.id else Closing.INVITED_RESIGNED)


async def _decline(call: InteractionCall, key: str) -> None:
    """Once the challenged player has begun, they can only close it as their opponent could."""
    duel = await find(call, key)
    if call.player.id != duel.invited[0].id:
        raise RefusalError("own_duel" if duel.is_duellist(call.player.id) else "not_in_duel")
    if duel.closed or not await _may_decline(call, duel):
        await ask_close(call, key)
        return
    await call.app.organiser.close(duel, Closing.DECLINED)
    await call.reply(Post(call.say("duel.you_declined")), ephemeral=True)


async def _end(call: Call, challenge: Challenge, closing: Closing) -> None:
    """A typed command is answered by the results themselves."""
    await call.app.organiser.close(challenge, closing if call.at < challenge.ends else Closing.BY_ITSELF)
    if isinstance(call, InteractionCall):
        await call.responder.replace(Post(call.say("challenge.closed", channel=f"<#{challenge.place.channel}>")))


CLICKS = {CLOSE: ask_close, CLOSE_NOW: _close, RESIGN: _resign, DECLINE: _decline}

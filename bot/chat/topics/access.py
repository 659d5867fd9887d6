"""Finding the challenge that a button belongs to, and who may do what with it."""

from bot.challenges.terms import Challenge
from bot.chat.call import Call
from game.refusal import RefusalError


def runs(call: Call, challenge: Challenge) -> bool:
    """Return whether the caller may read everyone's marks. Not even a manager may in their own open duel."""
    if challenge.is_duellist(call.player.id):
        return call.is_manager and challenge.closed
    return call.is_manager or challenge.starter.id == call.player.id


def may_manage(call: Call, challenge: Challenge) -> bool:
    return runs(call, challenge) or challenge.is_duellist(call.player.id)


def may_close(call: Call, challenge: Challenge) -> bool:
    """Return whether the caller may close it. Manage Messages counts only in the challenge's own channel."""
    return may_manage(call, challenge) or (call.is_moderator and call.channel == challenge.place.channel)


async def find(call: Call, key: str) -> Challenge:
    """Return a button's challenge, and answer the caller in its language from here on."""
    stored = call.app.store.challenges
    # Up to format 4, the post of a later deadline had an id of its own: the challenge's, "+" and a suffix.
    challenge = await stored.get(key) or await stored.get(key.partition("+")[0])
    if challenge is None:
        raise RefusalError("used_button")
    call.speak(challenge.place.language)
    return challenge


async def find_managed(call: Call, key: str) -> Challenge:
    challenge = await find(call, key)
    if not may_manage(call, challenge):
        raise RefusalError("not_your_panel")
    return challenge


async def find_run(call: Call, key: str) -> Challenge:
    challenge = await find(call, key)
    if not runs(call, challenge):
        raise RefusalError("not_your_panel")
    return challenge

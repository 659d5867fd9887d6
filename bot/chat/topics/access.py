"""Finding the challenge that a button belongs to, and who may do what with it."""

from bot.challenges.kinds import Sharing
from bot.challenges.terms import Challenge
from bot.chat.call import Call
from game.refusal import RefusalError


def runs(call: Call, challenge: Challenge) -> bool:
    """Whether the caller may read everyone's marks. Nobody runs an open duel that they are in, not even a manager."""
    if challenge.is_duellist(call.player.id):
        return call.is_manager and challenge.closed
    return call.is_manager or challenge.starter.id == call.player.id


def may_read(call: Call, challenge: Challenge) -> bool:
    """Whether the caller's report may hold the marks that were made at this copy."""
    return runs(call, challenge) or challenge.kind.sharing is Sharing.ALWAYS


def may_manage(call: Call, challenge: Challenge) -> bool:
    return runs(call, challenge) or challenge.is_duellist(call.player.id)


def may_close(call: Call, challenge: Challenge) -> bool:
    """Manage Messages is given by channel, so it counts only in the challenge's own."""
    return may_manage(call, challenge) or (call.is_moderator and call.channel == challenge.place.channel)


async def find(call: Call, key: str) -> Challenge:
    """From here on, whatever is said to the caller is in the challenge's language."""
    challenge = await call.app.store.challenges.get(key)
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

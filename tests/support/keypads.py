"""Playing a chosen hand on a keypad."""

from bot.transport.post import Button, OutgoingMessage


async def practising(club, hand):
    await club.say(club.ann, f"!practice {hand}")
    return await club.keypad(club.ann)


async def forged(club, member, custom_id):
    await club.env.bot.outbox.post(club.channel.id, OutgoingMessage("An old message", [Button("Old", custom_id)]))
    return await member.click(club.last, label="Old")


def numbers_on(keypad):
    """The numbers on a keypad's keys, leaving out the blank ones."""
    keys = (key for row in keypad.components for key in row.children)
    return [key.label for key in keys if key.custom_id.rpartition(":")[2].isdigit()]


def typed_in(opened):
    return opened.modal["components"][0]["component"].get("value")

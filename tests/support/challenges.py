"""Setting, playing and closing a challenge in the club."""

import csv
import io
import re

import discord

from tests.support.club import labels, private
from tests.support.playing import hand_in, right

DAY = 24 * 3600


async def offer(club, options="3", member=None):
    await club.say(member or club.ann, f"!challenge {options}")
    return club.last


async def attempt(club, member, post, moves, seconds=1):
    """Each move is r (right), h (right after a hint) or s (skip). Gives the hands seen, and the last reply."""
    shown, hands = await member.click(post, label="Play"), []
    for move in moves:
        hands.append(hand_in(private(shown)))
        await club.wait(seconds)
        if move == "h":
            await member.click(shown.response.message, label="Hint")
        if move == "s":
            await member.click(shown.response.message, label="Skip")
            shown = await member.click(shown.response.message, label="Yes, skip")
        else:
            shown = await club.fill(member, shown.response.message, right(hands[-1]))
    return hands, private(shown)


async def press(member, post, name):
    """Press a button of a challenge's panel."""
    panel = await member.click(post, label="Manage")
    return await member.click(panel.response.message, label=name)


async def close(member, post):
    """Close the copy that this post offers, which is the first if there is a choice."""
    asked = await press(member, post, "Close")
    if "1" in labels(asked.response.message):
        asked = await member.click(asked.response.message, label="1")
    return await member.click(asked.response.message, label="Close it now")


async def sheet(result):
    content = await result.response.message.attachments[0].read()
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


async def set_again(member, post, **fields):
    return await member.submit_modal(await press(member, post, "Set again"), {"text": ""} | fields)


async def forget(club, member):
    await club.say(member, "!forgetme")
    return await member.click(club.last, label="Forget me")


def is_offer(request):
    return request.method == "POST" and re.search("'(challenge|rematch):|declined your", str(request.json))


def notified(club):
    """The users who get a push notification from the latest message that offers, ends or declines a challenge."""
    sent = (request.json for request in club.env.http_requests if is_offer(request))
    *_, body = (body.get("data", body) for body in sent)
    is_silent = body.get("flags", 0) & discord.MessageFlags.suppress_notifications.flag
    return set() if is_silent else {int(user) for user in body["allowed_mentions"].get("users", ())}

"""Setting, playing and closing a challenge in the club."""

import csv
import io
import re
from collections import defaultdict

import discord

from tests.support.club import private
from tests.support.playing import hand_in, right

DAY = 24 * 3600
EVERYONE = None  # stands for a reader in `sent_to_each`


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
    asked = await press(member, post, "Close")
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
    return request.method == "POST" and re.search("'(challenge|result|rematch):|declined your", str(request.json))


def notified(club):
    """The users who get a push notification from the latest message that offers, ends or declines a challenge."""
    sent = (request.json for request in club.env.http_requests if is_offer(request))
    *_, body = (body.get("data", body) for body in sent)
    is_silent = body.get("flags", 0) & discord.MessageFlags.suppress_notifications.flag
    return set() if is_silent else {int(user) for user in body["allowed_mentions"].get("users", ())}


def sent_to_each(club):
    """All that the bot has sent or edited, as the bodies of its requests, by the id of whoever could see it.

    It goes by each request's address, so it includes what a timer or someone else's press brought about.
    """
    interactions, sent = club.env.backend.interactions.values(), defaultdict(list)
    ephemeral = {each.message_id for each in interactions if each.ephemeral}
    for request in club.env.http_requests:
        if request.method not in ("POST", "PATCH") or not request.json:
            continue
        body = request.json.get("data", request.json)
        answered = next((each for each in interactions if each.token in request.path.split("/")), None)
        if answered is None:
            is_private = False
        elif (
            request.method == "PATCH"
            or request.json.get("type") == discord.InteractionResponseType.message_update.value
        ):
            edited = request.path.rpartition("/")[2]
            message = int(edited) if edited.isdigit() else answered.message_id or answered.source_message_id
            is_private = message in ephemeral
        else:
            is_private = "content" not in body or body.get("flags", 0) & discord.MessageFlags.ephemeral.flag
        sent[answered.user_id if is_private else EVERYONE].append(body)
    return sent


def text_of(bodies):
    assert not any(body.get("attachments") or body.get("embeds") for body in bodies)
    return "\n".join(body.get("content") or "" for body in bodies)

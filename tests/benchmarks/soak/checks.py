"""What must be true of the messages that a walk has left. Each check gives a sentence for each thing that is not."""

import re

from bot.engine.timekeeper import ABANDONED_SECONDS
from bot.transport.post import MAX_TEXT, length
from tests.benchmarks.soak.reading import owner_of, says
from tests.benchmarks.soak.world import CAREFUL, Harm, Problem
from tests.support.playing import parts_of

_IN_FLIGHT = 3  # seconds before a fault, in which an interaction may not have been answered yet
_CATCHING_UP = 120  # seconds after a fault, in which the bot may still be dealing with it


def interactions_are_answered(world):
    """One that came during a fault may fail. One that was acknowledged must never be left "thinking…"."""
    for user, what, interaction in world.asked:
        if world.suffered(Harm.CUT_OFF, interaction.at, interaction.at + _IN_FLIGHT, interaction.channel):
            continue
        world.counts["checked", "interactions"] += 1
        if interaction.response is None:
            yield Problem(interaction.at, f"no response when {user} {what}")
        elif interaction.thinking:
            yield Problem(interaction.at, f"still thinking after {user} {what}")


def messages_fit(world):
    """A message that is exactly full has had its end cut off."""
    for body in world.fake.malformed:
        yield Problem(world.fake.now(), f"Discord refused {body}")
    for message, _, _ in world.shown():
        world.counts["checked", "messages"] += 1
        if length(message.text) >= MAX_TEXT - 1:
            yield Problem(message.at, f"cut short: {message.text[:200]!r}")


def no_stranger_is_pinged(world):
    """A message may ping only those who have done something in its channel, or whom a challenge there names."""
    for message, _, _ in world.shown():
        allowed = message.body.get("allowed_mentions") or {"parse": ["users", "roles", "everyone"]}
        parse = allowed.get("parse", ())
        pings_crowd = "everyone" in parse and re.search("@everyone|@here", message.text)
        if pings_crowd or (("roles" in parse or allowed.get("roles")) and "<@&" in message.text):
            yield Problem(message.at, f"pings a crowd: {message.text[:200]!r}")
        for user in map(int, re.findall(r"<@!?(\d+)>", message.text)):
            if "users" in parse or user in map(int, allowed.get("users", ())):
                world.counts["checked", "pings"] += 1
                is_invited = (world.fake.server_of(message.channel), user) in world.invited
                if not (is_invited or user in world.present[message.channel]):
                    yield Problem(message.at, f"pings {user}: {message.text[:200]!r}")


def careful_players_lose_nothing(world):
    """Nor is a game of theirs cut short, unless the bot was shut out, or away so long that it was abandoned."""
    absences = [fault for fault in world.faults if fault.ended - fault.began > ABANDONED_SECONDS]
    for message, _, reader in world.shown():
        is_abandoned = any(fault.began < message.at < fault.ended + _CATCHING_UP for fault in absences)
        was_shut_out = world.suffered(Harm.SHUT_OUT, message.at - _CATCHING_UP, message.at)
        losses = ("game.timeout", "game.wrong") + (
            () if is_abandoned or was_shut_out else ("end.closed", "daily.closed")
        )
        for part in parts_of(message.text):
            user = reader or owner_of(part)
            if user in CAREFUL and any(says(key, part) for key in losses):
                yield Problem(message.at, f"{user} is told {part[:100]!r}")


def nothing_is_unexpected(world):
    for message, _, _ in world.shown():
        could_save = not world.suffered(Harm.UNSAVED, message.at - _CATCHING_UP, message.at)
        if says("refusal.unexpected", message.text) or (could_save and says("refusal.unsaved", message.text)):
            yield Problem(message.at, f"someone is told {message.text!r}")


CHECKS = (
    interactions_are_answered,
    messages_fit,
    no_stranger_is_pinged,
    careful_players_lose_nothing,
    nothing_is_unexpected,
)

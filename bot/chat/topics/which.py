"""Asking which of several open challenges is meant."""

from collections.abc import Sequence

from bot.challenges.terms import Challenge
from bot.chat.call import Call
from bot.chat.clicks import Click
from bot.chat.topics.results import lines_that_fit
from bot.chat.wire.post import MAX_BUTTONS, Post
from bot.display import reports


async def ask_which(call: Call, question: str, click: Click, choices: Sequence[Challenge]) -> None:
    """A numbered list, as much of it as fits, and for each number a button that is this click on that challenge."""
    numbered = list(enumerate(choices[:MAX_BUTTONS], 1))
    lines = (reports.choice(call.say, number, each, call.channel, is_public=call.is_typed) for number, each in numbered)
    shown = lines_that_fit(lines, question)
    buttons = [click.button(call.say, each.id, label=str(number)) for number, each in numbered[: len(shown)]]
    await call.reply(Post("\n".join([question, *shown]), buttons), ephemeral=True)

"""How a table's news appears on Discord."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.post import Attachment, Button, Post, own_permissions, send
from bot.display import narration
from bot.display.pictures import picture
from bot.host import News, Table, UnreachableError
from bot.words import Voice
from game.play.events import Dealt, Ended, Late, Rejected, Repeated, Solved
from game.play.match import Match
from game.play.rules import Mode

if TYPE_CHECKING:
    from bot.chat.client import Client

_PRIMARY, _PLAIN = discord.ButtonStyle.primary, discord.ButtonStyle.secondary


async def announce(bot: "Client", call: Call | None, news: News) -> None:
    """Tell the news in one message: as the reply to `call`, if someone's action caused it."""
    table, last, private = news.table, news.events[-1], news.match.rules.private
    draft = partial(_post, bot, news)
    if private and isinstance(last, Ended):
        # The player sees the answer. The channel sees only how it ended.
        if call:
            await _remark(call, replace(news, events=news.events[:-1]))
        await send(bot, table.place.channel, _post(bot, replace(news, events=[last])))
    elif private and call and last == Dealt():
        await call.reply(draft, private=True)
    elif not private and isinstance(last, Dealt | Ended) and news.deadline is None:
        posted = await (call.reply(draft) if call else send(bot, table.place.channel, draft))
        table.cursor = max(table.cursor, posted)
        if last == Dealt() or not table.posts[1]:
            table.posts = table.posts[1], posted
    elif call:
        await _remark(call, news)


async def _remark(call: Call, news: News) -> None:
    """Say something that the match does not depend on."""
    event, rules = news.events[0], news.match.rules
    if not isinstance(call, InteractionCall):
        if isinstance(event, Repeated):
            call.spend()
        elif isinstance(event, Late | Rejected):
            # A reaction says enough where a message for each would flood the channel.
            emoji = "⌛" if isinstance(event, Late) else "❌" if rules.shared and event.verdict.wrong else None
            if (emoji and await call.react(emoji)) or event.quiet:
                return
    with suppress(UnreachableError):
        await call.reply(partial(_post, call.bot, news), private=rules.private or not isinstance(event, Solved))


def _post(bot: "Client", news: News) -> Post:
    table, match, last = news.table, news.match, news.events[-1]
    place, rules = table.place, match.rules
    settings = bot.store.servers[place.board]
    say = Voice(settings.language or place.language, bot.prefix(place.board, place.server), markdown=True)
    text = narration.tell(say, news)
    if isinstance(last, Ended):
        if rules.private:
            return Post(text, [daily_button(say)])
        options = [*rules.options, *([str(rules.hands)] if rules.mode is Mode.RACE else [])]
        again = f"again:{rules.mode}:{0 if rules.shared else match.owner.id}:{' '.join(options)}"
        return Post(text, [Button(say("button.again"), again, _PRIMARY)])
    if not isinstance(last, Dealt):
        still_open = not match.over and (rules.private or rules.collects) and isinstance(last, Rejected | Solved)
        return Post(text, _buttons(say, table, match)[:1] if still_open else ())

    cards, status = narration.cards(match), narration.status(say, match)
    if rules.clock:
        deadline = news.deadline or bot.host.clock() + rules.seconds
        status += " · " + say("game.deadline", when=f"<t:{round(deadline)}:R>")
    lines = [text, say("game.hand", cards=cards), status, *narration.notes(say, match)]
    if bot.is_deaf(place.server) and not rules.private:
        lines.append(say("game.use_button"))
    file = None
    if settings.pictures and own_permissions(bot, place.board, place.channel).attach_files:
        file = Attachment("hand.png", picture(match.hand.cards), say("game.picture", cards=cards))
    return Post("\n".join(filter(None, lines)), _buttons(say, table, match), file)


def _buttons(say: Voice, table: Table, match: Match) -> list[Button]:
    rules = match.rules
    offered = {"answer": True, "hint": rules.hints != 0, "skip": rules.skips, "stop": not rules.private}
    return [
        Button(
            say(f"button.{verb}"), f"{verb}:{table.id}:{match.hand.number}", _PRIMARY if verb == "answer" else _PLAIN
        )
        for verb, allowed in offered.items()
        if allowed
    ]


def daily_button(say: Voice) -> Button:
    return Button(say("button.daily"), "daily", _PRIMARY)

"""How a table's news appears on Discord."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.post import Attachment, Button, Post, own_permissions, send
from bot.display import narration
from bot.display.pictures import picture
from bot.display.words import Voice
from bot.host import News, Table
from game.events import Dealt, Ended, Late, Rejected, Solved
from game.match import Match
from game.rules import Mode

if TYPE_CHECKING:
    from bot.chat.client import Client

_PRIMARY, _PLAIN = discord.ButtonStyle.primary, discord.ButtonStyle.secondary


async def announce(bot: "Client", call: Call | None, news: News) -> None:
    """Tell the news in one message: as the reply to `call`, if someone's action caused it."""
    table, first, last = news.table, news.events[0], news.events[-1]
    draft = partial(_post, bot, news)
    if news.match.rules.private:
        await _announce_privately(bot, call, news)
    elif call is None:
        table.cursor = max(await send(bot, table.place.channel, draft), table.cursor)
    elif isinstance(last, Dealt | Ended) and news.deadline is None:
        table.cursor = max(await call.reply(draft), table.cursor)
    elif isinstance(first, Late | Rejected) and not isinstance(call, InteractionCall):
        # A reaction says enough where a message for each would flood the channel.
        emoji = "⌛" if isinstance(first, Late) else "❌" if news.match.rules.shared and first.verdict.wrong else None
        if not (emoji and await call.react(emoji)) and not first.quiet:
            await call.reply(draft)
    else:
        await call.reply(draft, private=not isinstance(last, Solved))


async def _announce_privately(bot: "Client", call: Call | None, news: News) -> None:
    """The player sees the cards and the answer. The channel sees only how it ended."""
    *before, last = news.events
    if not isinstance(last, Ended):
        if call:
            await call.reply(partial(_post, bot, news), private=True)
        return
    if call and before:
        await call.reply(_post(bot, News(news.table, news.match, before)), private=True)
    await send(bot, news.table.place.channel, _post(bot, replace(news, events=[last])))


def _post(bot: "Client", news: News) -> Post:
    table, match, last = news.table, news.match, news.events[-1]
    place, rules = table.place, match.rules
    settings = bot.store.servers[place.board]
    say = Voice(settings.language or place.language, settings.prefix, markdown=True)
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
    if place.server and not bot.intents.message_content and not rules.private:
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

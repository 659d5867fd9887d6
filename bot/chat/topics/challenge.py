"""Setting a challenge, playing it and closing it."""

import asyncio
import re
from dataclasses import replace
from typing import NamedTuple

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option, OptionType
from bot.chat.layout import PRIMARY
from bot.chat.topics.play import DECK_OPTIONS, LENGTH, ODD_DECK_COST
from bot.chat.topics.results import find, offer_report, report_button
from bot.chat.wire.post import MAX_TEXT, Button, Form, Post
from bot.display import challenges
from bot.storage.challenges import Challenge
from bot.text import shortened
from bot.words import keywords, normal
from game.play.options import read_hand, with_options
from game.play.rules import HANDS, Mode, Puzzle, Rules
from game.play.turns import deal_series
from game.refusal import MistypedError, RefusalError

_MINUTES = {"minutes": 1, "hours": 60, "days": 24 * 60}
_LASTS = range(1, 14 * _MINUTES["days"] + 1)
_MOST_INVITED = 25
_DRAFTS_KEPT = 1000
_LONGEST_LIST = 1500
_PERSON = re.compile(r"<@!?(\d{1,20})>")


class _Plan(NamedTuple):
    rules: Rules
    minutes: int
    invited: tuple[int, ...]
    chooses: bool


async def _challenge(call: Call, text: str) -> None:
    if not call.server:
        raise RefusalError("server_only")
    words = keywords(text)
    if {"close", "stop", "off"} & set(words):  # the last two are what 结束 and 关闭 stand for
        await _close(call, _closable(call).id)
    elif "report" in words:
        await offer_report(call)
    else:
        await _set(call, text)


async def _set(call: Call, text: str) -> None:
    call.require_game_channel()
    call.require_presence()
    plan = _read_plan(call, text)
    call.app.challenges.check_room(call.board, call.player.id)
    if not plan.chooses:
        if not plan.rules.deck.usual:
            call.spend(ODD_DECK_COST)
        await _create(call, plan, await asyncio.to_thread(deal_series, plan.rules, call.app.host.rng))
        return
    drafts = call.app.drafts
    drafts[call.id] = text
    if len(drafts) > _DRAFTS_KEPT:
        drafts.popitem(last=False)
    if isinstance(call, InteractionCall):
        await _open_form(call, str(call.player.id), str(call.id))
    else:
        await call.reply(Post(call.say("challenge.choose"), [_choose_button(call, call.id)]))


def _read_plan(call: Call, text: str) -> _Plan:
    if "<@&" in text or "@everyone" in text or "@here" in text:
        raise MistypedError("people_only")
    invited = tuple(dict.fromkeys(int(person) for person in _PERSON.findall(text)))
    if invited == (call.player.id,) or len(invited) > _MOST_INVITED:
        raise MistypedError("invited", most=_MOST_INVITED)
    words = keywords(re.sub(r"(?i)(\d)([a-z])", r"\1 \2", normal(_PERSON.sub(" ", text))))
    options: list[str] = []
    spans = []
    for word in words:
        if word in _MINUTES and options and options[-1].isdecimal():
            spans.append(int(options.pop()[:9]) * _MINUTES[word])
        elif word not in ("choose", "duration"):
            options.append(word)
    minutes = sum(spans) if spans else _MINUTES["days"]
    if minutes not in _LASTS or ("duration" in words and not spans):
        raise MistypedError("duration")
    return _Plan(with_options(call.settings.rules(Mode.CHALLENGE), options), minutes, invited, "choose" in words)


async def _create(call: Call, plan: _Plan, series: tuple[Puzzle, ...]) -> None:
    say, key = call.say, f"{call.app.host.rng.getrandbits(64):016x}"
    challenge = Challenge(
        key,
        plan.rules.deck,
        series,
        place=call.place,
        starter=call.player,
        ends=call.at + 60 * plan.minutes,
        invited=plan.invited,
        chosen=plan.chooses,
    )
    buttons = [
        Button(say("button.play"), f"challenge:{key}", PRIMARY),
        report_button(say, key),
        Button(say("button.close"), f"close:{key}"),
    ]
    await call.app.challenges.create(challenge, lambda: call.reply(Post(challenges.offer(say, challenge), buttons)))


def _choose_button(call: Call, draft: object) -> Button:
    return Button(call.say("button.choose"), f"choose:{call.player.id}:{draft}", PRIMARY)


def _draft(call: Call, starter: str, draft: str) -> str:
    if int(starter) != call.player.id:
        raise RefusalError("not_your_button")
    if int(draft) not in call.app.drafts:
        raise RefusalError("used_button")
    return call.app.drafts[int(draft)]


async def _open_form(call: InteractionCall, starter: str, draft: str) -> None:
    _draft(call, starter, draft)
    say, key = call.say, f"chosen:{starter}:{draft}"
    texts = say("form.hands_title"), say("form.hands"), say("form.hands_example")
    await call.responder.ask(Form(key, *texts, _LONGEST_LIST, required=True, paragraph=True))


async def _chosen(call: InteractionCall, starter: str, draft: str, text: str) -> None:
    say, plan = call.say, _read_plan(call, _draft(call, starter, draft))
    try:
        series = await asyncio.to_thread(_read_series, text, plan.rules)
    except RefusalError as error:
        # The form has closed, so give back what was typed in it.
        typed = shortened(text.replace("`", "'"), MAX_TEXT - 400)
        fault = say("challenge.bad_hands", reason=say.refusal(error), typed=typed)
        await call.reply(Post(fault, [_choose_button(call, draft)]), private=True)
        return
    _draft(call, starter, draft)  # unless the same form was sent twice
    del call.app.drafts[int(draft)]
    deck = replace(plan.rules.deck, level=None, size=4)  # these say nothing of hands that were chosen
    await _create(call, plan._replace(rules=replace(plan.rules, deck=deck)), series)


def _read_series(text: str, rules: Rules) -> tuple[Puzzle, ...]:
    lines = [line.strip() for line in re.split(r"[\n;；]", text) if line.strip()]
    if len(lines) not in HANDS:
        raise RefusalError("length", text=len(lines))
    return tuple(read_hand(re.sub(r"^\d+[.)] +", "", line), rules) for line in lines)


async def _play(call: InteractionCall, key: str) -> None:
    challenge, service = await find(call, key), call.app.challenges
    if not await service.play(challenge, call.place, call.player, call.announce):
        report = await service.report(challenge, call.player.id)
        await call.reply(Post(challenges.own_result(call.say, report, call.player.id)), private=True)


def _closable(call: Call) -> Challenge:
    """The one that `close` means: the caller's newest in this channel, or else the newest that they may close."""
    running = call.app.challenges.open_on(call.board)
    if not running:
        raise RefusalError("no_challenge")
    return min(
        running,
        key=lambda each: (
            not _may_close(call, each),
            each.place.channel != call.channel,
            each.starter.id != call.player.id,
        ),
    )


def _may_close(call: Call, challenge: Challenge) -> bool:
    """Manage Messages is given by channel, so it counts only in the challenge's own."""
    moderates = call.is_manager or (call.is_moderator and call.channel == challenge.place.channel)
    return moderates or challenge.starter.id == call.player.id


async def _close(call: Call, key: str) -> None:
    challenge = await find(call, key)
    if not _may_close(call, challenge):
        raise RefusalError("not_challenger")
    if challenge.closed:
        raise RefusalError("challenge_over")
    closing = asyncio.create_task(call.app.challenges.close(challenge))
    call.app.host.tasks.adopt(closing)
    if not call.is_typed or call.channel != challenge.place.channel:
        await call.reply(Post(call.say("challenge.closed", channel=f"<#{challenge.place.channel}>")), private=True)
    await closing


_OPTIONS = [
    LENGTH,
    *DECK_OPTIONS,
    Option("duration", typed="duration {}"),
    Option("people"),
    Option("choose", OptionType.boolean, "choose"),
    Option("action", choices=["close", "report"]),
]
COMMANDS = [Command("challenge", _challenge, _OPTIONS)]
CLICKS = [Click("challenge", _play), Click("close", _close), Click("choose", _open_form), Click("chosen", _chosen)]

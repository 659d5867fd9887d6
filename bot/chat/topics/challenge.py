"""Setting a challenge, playing it and closing it."""

import asyncio
import re
from dataclasses import replace
from typing import NamedTuple

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option, OptionType
from bot.chat.layout import PRIMARY
from bot.chat.topics.play import DECK_OPTIONS, LENGTH, ODD_DECK_COST
from bot.chat.topics.results import find, offer_report, report_button, show_own_result
from bot.chat.wire.post import Button, Form, Post
from bot.display import challenges
from bot.storage.database import StorageError
from bot.storage.terms import Challenge
from bot.words import keywords, normal
from game.play.options import read_hand, with_options
from game.play.rules import HANDS, Mode, Puzzle, Rules
from game.play.turns import deal_series
from game.refusal import MistypedError, RefusalError

_MINUTES = {"minutes": 1, "hours": 60, "days": 24 * 60, "weeks": 7 * 24 * 60, "week": 7 * 24 * 60}
_OTHER_UNITS = ("s", "sec", "secs", "seconds", "month", "months")
_LASTS = range(1, 14 * _MINUTES["days"] + 1)
_MOST_INVITED = 25
_DRAFTS_KEPT = 1000
_LONGEST_LIST = 1500
_DIGITS_MEET_LETTERS = re.compile(r"(?i)(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)")  # as in 1h30m
_COMMAS = re.compile(r"(?i)[,、]|\band\b|和")
# As in 1. 1) (1) 1、 第1题 and ①, but not the first card of 1、5、5、5.
_LIST_NUMBER = re.compile(r"^(?:\d+[.)] |[①-⒛]|[(（第]?\d+(?:题[:：]?|([.．)）:：、])(?!.*\1)))")
_PERSON = re.compile(r"<@!?(\d{1,20})>")


class _Plan(NamedTuple):
    rules: Rules
    minutes: int
    invited: tuple[int, ...]
    chooses: bool


async def _challenge(call: Call, text: str = "", **options: object) -> None:
    forms = {"classic": "classic", "five": "five", "choose": "choose", "target": "={}", "duration": "duration {}"}
    text = text or " ".join(forms.get(name, "{}").format(value) for name, value in options.items() if value)
    if not call.server:
        raise RefusalError("server_only")
    words = keywords(text)
    if words in (["close"], ["stop"], ["off"]):  # the last two are what 结束 and 关闭 stand for
        await _close_meant(call)
    elif words == ["report"]:
        await offer_report(call)
    else:
        await _set(call, text)


async def _set(call: Call, text: str) -> None:
    call.require_game_channel()
    call.require_presence()
    plan = _read_plan(call, text)
    call.app.organiser.check_room(call.board, call.player.id)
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
    text = _COMMAS.sub(" ", normal(_PERSON.sub(" ", text)))
    words = keywords(_DIGITS_MEET_LETTERS.sub(" ", text))
    options: list[str] = []
    spans = []
    for word in words:
        if word in _MINUTES and options and options[-1].isdecimal():
            spans.append(int(options.pop()[:9]) * _MINUTES[word])
        elif word in _OTHER_UNITS:
            raise MistypedError("duration")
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
        spoiled=(call.player.id,) if plan.chooses else (),
    )
    buttons = [
        Button(say("button.play"), f"challenge:{key}", PRIMARY),
        report_button(say, key),
        _close_button(call, key),
    ]
    await call.app.organiser.create(challenge, lambda: call.reply(Post(challenges.offer(say, challenge), buttons)))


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
    say, drafts = call.say, call.app.drafts
    try:
        plan = _read_plan(call, _draft(call, starter, draft))
        series = await asyncio.to_thread(_read_series, text, plan.rules)
        size = max(4, *(len(puzzle.cards) for puzzle in series))
        deck = replace(plan.rules.deck, level=None, size=size)  # so that the offer is true of the chosen hands
        await _create(call, plan._replace(rules=replace(plan.rules, deck=deck)), series)
    except RefusalError as error:
        # The form has closed, so give back what was typed in it.
        reason = say("refusal.unsaved") if isinstance(error, StorageError) else say.refusal(error)
        fault = say("challenge.bad_hands", reason=reason, typed=text.replace("`", "'"))
        await call.reply(Post(fault, [_choose_button(call, draft)] if int(draft) in drafts else []), private=True)
    else:
        drafts.pop(int(draft), None)


def _read_series(text: str, rules: Rules) -> tuple[Puzzle, ...]:
    lines = [line.strip() for line in re.split(r"[\n;；]", text) if line.strip()]
    if len(lines) not in HANDS:
        raise RefusalError("length", text=len(lines))
    return tuple(read_hand(_LIST_NUMBER.sub("", line).strip(), rules) for line in lines)


async def _play(call: InteractionCall, key: str) -> None:
    challenge = await find(call, key)
    if not challenge.admits(call.player.id):
        raise RefusalError("not_invited")
    if not await call.app.organiser.play(challenge, call.place, call.player, call.announce):
        await show_own_result(call, challenge)


async def _close_meant(call: Call) -> None:
    """Close the newest in this channel, the caller's own first. One of their own elsewhere is only offered."""
    running = call.app.organiser.open_on(call.board)
    here = [each for each in running if each.place.channel == call.channel]
    own = [each for each in running if each.starter.id == call.player.id]
    if here:
        await _close(call, next((each for each in own if each in here), here[0]).id)
    elif own:
        question = call.say("challenge.close_elsewhere", channel=f"<#{own[0].place.channel}>")
        await call.reply(Post(question, [_close_button(call, own[0].id)]), private=True)
    else:
        raise RefusalError("no_challenge")


def _close_button(call: Call, key: str) -> Button:
    return Button(call.say("button.close"), f"close:{key}")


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
    await call.app.organiser.close(challenge)
    if not call.is_typed or call.channel != challenge.place.channel:
        await call.reply(Post(call.say("challenge.closed", channel=f"<#{challenge.place.channel}>")), private=True)


_OPTIONS = [
    LENGTH,
    *DECK_OPTIONS,
    Option("duration"),
    Option("people"),
    Option("choose", OptionType.boolean),
    Option("action", choices=["close", "report"]),
]
COMMANDS = [Command("challenge", _challenge, _OPTIONS, lambda text: {"text": text})]
CLICKS = [Click("challenge", _play), Click("close", _close), Click("choose", _open_form), Click("chosen", _chosen)]

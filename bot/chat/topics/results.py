"""A challenge's results: the post at its end, and the private report."""

import asyncio
from collections.abc import Sequence

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click
from bot.chat.stage import Stage
from bot.chat.wire.outbox import Outbox
from bot.chat.wire.post import MAX_TEXT, Attachment, Button, Post, length
from bot.display import challenges
from bot.hosting.summary import Report
from bot.storage.terms import Challenge
from bot.words import Voice
from game.refusal import RefusalError

_NOTE_ROOM = 150  # for a code block's fences, and the line that says what was left out


def report_button(say: Voice, key: str) -> Button:
    return Button(say("button.report"), f"report:{key}")


def result_button(say: Voice, key: str) -> Button:
    return Button(say("button.own_result"), f"challenge:{key}")


async def find(call: Call, key: str) -> Challenge:
    challenge = await call.app.store.challenges.get(key)
    if challenge is None:
        raise RefusalError("used_button")
    return challenge


async def post_results(stage: Stage, outbox: Outbox, report: Report) -> None:
    """If the bot dies before it has noted this post, the nonce makes Discord drop the repeat."""
    challenge = report.challenge
    say = stage.voice_at(challenge.place)
    head = challenges.results(say, report)
    hands = await asyncio.to_thread(challenges.solved_hands, say, report)
    shown = _fitting(hands, head)
    lines, files = [head, "```", *shown, "```"], []
    if len(shown) < len(hands):
        attach = stage.permissions(challenge.place).attach_files
        lines.append(say("challenge.attached" if attach else "challenge.cut", count=len(hands)))
        files = [_hands_file(hands)] if attach else []
    buttons = [result_button(say, challenge.id), report_button(say, challenge.id)]
    await outbox.post(challenge.place.channel, Post("\n".join(lines), buttons, files), nonce=challenge.id)


async def show_own_result(call: Call, challenge: Challenge) -> None:
    report = await call.app.organiser.report(challenge, call.player.id)
    if call.player.id not in report.marks:  # they have been forgotten since
        raise RefusalError("had_attempt")
    await call.reply(Post(challenges.own_result(call.say, report, call.player.id)), private=True)


async def offer_report(call: Call) -> None:
    """The report on the caller's latest challenge. A typed command has no private reply, so it gets a button."""
    known = [each for each in await call.app.store.challenges.latest(call.board) if _may_see(call, each)]
    if not known:
        raise RefusalError("no_report")
    latest = min(known, key=lambda each: (each.place.channel != call.channel, each.starter.id != call.player.id))
    if isinstance(call, InteractionCall):
        await _report(call, latest.id)
    else:
        await call.reply(Post(call.say("report.offer"), [report_button(call.say, latest.id)]))


def _may_see(call: Call, challenge: Challenge) -> bool:
    return call.is_manager or challenge.starter.id == call.player.id


async def _report(call: InteractionCall, key: str) -> None:
    say, challenge = call.say, await find(call, key)
    if not _may_see(call, challenge):
        raise RefusalError("not_your_report")
    report = await call.app.organiser.report(challenge)
    playing = {entry.player.id: entry.playing for entry in report.entries}
    has_yet_to_finish = playing.get(call.player.id, call.player.id in challenge.duellists)
    shows_cards = challenge.closed or (bool(report.marks) and not has_yet_to_finish)
    head = challenges.overview(say, report, shows_cards=shows_cards)
    if shows_cards and not challenge.closed and call.player.id not in playing:
        await call.app.organiser.note_spoiled(challenge, call.player.id)
        head += "\n" + say("report.spoiled")
    rows = challenges.grid_rows(say, report)
    shown = _fitting(rows, head)
    lines = [head, *shown]
    if len(shown) < len(rows):
        lines.append(say("report.others", count=len(rows) - len(shown)))
    files = [Attachment("report.csv", await asyncio.to_thread(challenges.spreadsheet, report, shows_cards=shows_cards))]
    if challenge.closed:
        files.append(_hands_file(await asyncio.to_thread(challenges.solved_hands, say, report)))
    await call.reply(Post("\n".join(lines), files=files), private=True)


def _hands_file(lines: Sequence[str]) -> Attachment:
    return Attachment("hands.txt", "\n".join([*lines, ""]).encode())


def _fitting(lines: Sequence[str], beside: str) -> Sequence[str]:
    """As many of the lines as a message has room for."""
    room = MAX_TEXT - _NOTE_ROOM - length(beside)
    for count, line in enumerate(lines):
        room -= length(line) + 1
        if room < 0:
            return lines[:count]
    return lines


CLICKS = [Click("report", _report)]

"""The ephemeral panel of whoever runs a challenge: its report, more time, setting it again, and its podium."""

import re
from dataclasses import replace
from functools import partial

import discord

from bot.challenges.kinds import HOMEWORK, Sharing
from bot.challenges.terms import Challenge, Closing
from bot.chat.buttons import CANCEL, PLAY_CHALLENGE
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import PRIMARY, Click
from bot.chat.topics import closing, offers
from bot.chat.topics.access import find, find_managed, find_run, may_close, may_manage, may_read, runs
from bot.chat.topics.results import hands_file, lines_that_fit
from bot.chat.topics.which import ask_which
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Attachment, Button, Modal, Post, Select
from bot.display import challenges, duels, reports
from bot.hosting.report import Report
from bot.hosting.table import UnreachableError
from bot.place import Place, place_label
from bot.words import Translator
from bot.words.challenges import MOST_MINUTES, read_minutes
from game.refusal import RefusalError

_LONGEST_DURATION = 40  # characters
_MOST_SELECTED = 25  # Discord's limit for a select menu
_QUICK_MARKS = 2000  # a file of more than these is written in the workers' queue

SHOW_CARDS = Click("cards", {"key": str}, "button.cards")
MORE_TIME = Click("more_time", {"key": str}, "button.more_time")
WHICH_MORE_TIME = Click("which_more_time", {"key": str}, "button.more_time")
WHICH_CLOSE = Click("which_close", {"key": str}, "button.close")
EXTEND = Click("extend", {"key": str})
SET_AGAIN = Click("set_again", {"key": str}, "button.set_again")
REPEAT = Click("repeat", {"key": str})
PODIUM = Click("podium", {"key": str}, "button.podium")
POST_PODIUM = Click("post_podium", {"key": str}, "button.post", PRIMARY)


async def offer_panel(call: Call, *, only_duels: bool = False) -> None:
    """The panel of the caller's latest challenge. A typed command has no ephemeral reply, so it gets a button."""
    lately = await call.app.store.challenges.latest(call.scope_id, only_duels=only_duels)
    known = [each for each in lately if may_manage(call, each)]
    if not known:
        raise RefusalError("no_duel" if only_duels else "no_report")
    latest = min(known, key=lambda each: (each.place.channel != call.channel, each.starter.id != call.player.id))
    if isinstance(call, InteractionCall):
        await _manage(call, latest.id)
    else:
        say = call.app.presenter.translator_at(latest.place)
        await call.reply(Post(say("report.offer"), [offers.MANAGE.button(say, latest.id, label=say("button.report"))]))


async def _manage(call: InteractionCall, key: str) -> None:
    """A moderator may close a challenge, but not read its marks."""
    challenge = await find(call, key)
    if runs(call, challenge):
        await _panel(call, challenge)
    elif challenge.is_duellist(call.player.id):
        await _duel_panel(call, challenge)
    elif may_close(call, challenge) and not challenge.closed:
        await closing.ask_close(call, key)
    else:
        raise RefusalError("not_in_duel" if challenge.kind.is_between_equals else "not_your_panel")


async def _duel_panel(call: InteractionCall, duel: Challenge) -> None:
    say, buttons = call.say, []
    if not duel.closed:
        if not await _is_waited_for(call, duel):
            buttons.append(MORE_TIME.button(say, duel.id))
        buttons.append(await closing.way_out(call, duel))
    report = await call.app.attempts.report(duel, marks_of=call.player.id)
    await call.reply(Post(duels.progress(say, report), buttons), ephemeral=True)


async def _show_cards(call: InteractionCall, key: str) -> None:
    challenge = await find_run(call, key)
    if await call.app.secrets.could_help(challenge, call.player.id):
        await call.app.challenges.note_spoiled(challenge, call.player.id)
    await _panel(call, challenge)


async def _whole_report(call: Call, challenge: Challenge) -> Report:
    report = await call.app.attempts.whole_report(challenge, partial(may_read, call))
    return replace(report, still_open=_open_copies(call, challenge))


def _open_copies(call: Call, challenge: Challenge) -> list[Challenge]:
    """Those that the caller runs, this one first."""
    copies = [copy for copy in call.app.challenges.posted_copies_of(challenge) if runs(call, copy)]
    return sorted(copies, key=lambda copy: copy.id != challenge.id)


async def _panel(call: InteractionCall, challenge: Challenge) -> None:
    """It covers every copy that the caller may read, whichever post it was opened from."""
    say, secrets = call.say, call.app.secrets
    shows_cards = not await secrets.could_help(challenge, call.player.id)
    offers_cards = challenge.kind.is_coursework and not shows_cards  # an open duel's are for its two players alone
    report = await _whole_report(call, challenge)
    notes = challenges.legend(say, (grade for _, grade in report.counts))
    if report.is_partial:
        notes.append(say("report.partial"))
    if offers_cards:
        notes.append(say("report.hidden"))
    files = [await _marks_file(call, report, shows_cards=shows_cards)] if report.entries else []
    if challenge.closed and (solutions := await secrets.free_solutions(challenge, call.player.id)):
        files.append(hands_file(say, report, solutions, with_shares=True))
        if challenge.kind.is_coursework:
            notes.append(say("report.published"))
    head = reports.overview(say, report, call.channel, shows_cards=shows_cards)
    rows = lines_that_fit(reports.grid_rows(say, report), "\n".join([head, *notes]))
    if left_out := len(report.entries) - len(rows):
        rows.append(say("report.others", count=left_out))
    buttons = _panel_buttons(say, report, offers_cards=offers_cards)
    await call.reply(Post("\n".join([head, *rows, *notes]), buttons, files), ephemeral=True)


async def _marks_file(call: Call, report: Report, *, shows_cards: bool) -> Attachment:
    write = partial(reports.spreadsheet, report, shows_cards=shows_cards)
    is_quick = len(report.entries) * len(report.challenge.series) <= _QUICK_MARKS
    name = re.sub(r"\W+", "-", report.challenge.title).strip("-") or "report"
    return Attachment(f"{name}.csv", write() if is_quick else await call.work(write))


def _panel_buttons(say: Translator, report: Report, *, offers_cards: bool) -> list[Button]:
    """More time and Close act on the one open copy, which the panel names, or else ask which."""
    key, kind, still_open = report.challenge.id, report.challenge.kind, report.still_open
    more_time, close = (WHICH_MORE_TIME, WHICH_CLOSE) if len(still_open) > 1 else (MORE_TIME, closing.CLOSE)
    buttons = [SHOW_CARDS.button(say, key)] if offers_cards else []
    if still_open:
        buttons.append(more_time.button(say, still_open[0].id))
    if kind.is_coursework:
        buttons.append(SET_AGAIN.button(say, key))
    if kind.sharing is Sharing.NEVER:
        buttons.append(PODIUM.button(say, key))
    if still_open:
        buttons.append(close.button(say, still_open[0].id))
    return buttons


async def _which_copy(question: str, click: Click, call: InteractionCall, key: str) -> None:
    copies = _open_copies(call, await find_run(call, key))
    if not copies:
        raise RefusalError("challenge_over")
    await ask_which(call, call.say(question), click, copies)


async def _podium(call: Call, challenge: Challenge) -> str:
    text = reports.podium(call.say, await _whole_report(call, challenge))
    if text is None:
        raise RefusalError("no_podium")
    return text


async def _ask_podium(call: InteractionCall, key: str) -> None:
    """A post cannot be taken back, so this shows what would be posted."""
    challenge = await find_run(call, key)
    say = call.say
    question = say("homework.podium_ask", channel=f"<#{challenge.place.channel}>")
    buttons = [POST_PODIUM.button(say, key), CANCEL.button(say, call.player.id)]
    await call.reply(Post(f"{question}\n\n{await _podium(call, challenge)}", buttons), ephemeral=True)


async def _post_podium(call: InteractionCall, key: str) -> None:
    challenge, question = await find_run(call, key), call.interaction.message
    channel = challenge.place.channel
    # In a slow channel the button can be pressed again while the post waits. The nonce makes Discord drop the repeat.
    nonce = str(question.id) if question else None
    try:
        await call.app.client.outbox.post(channel, Post(await _podium(call, challenge)), nonce=nonce)
    except UnreachableError:
        raise RefusalError("cannot_post", channel=f"<#{channel}>") from None
    await call.responder.replace(Post(call.say("homework.podium_done", channel=f"<#{channel}>")))


async def _is_waited_for(call: Call, challenge: Challenge) -> bool:
    """Whether the caller is in a duel that the other has finished. By adding time, they could put off losing it."""
    if not challenge.is_duellist(call.player.id):
        return False
    return await call.app.attempts.has_finished(challenge, challenge.opponent_of(call.player.id).id)


async def _find_extendable(call: Call, key: str) -> Challenge:
    challenge = await find_managed(call, key)
    if challenge.closed:
        raise RefusalError("challenge_over")
    if await _is_waited_for(call, challenge):
        raise RefusalError("waited_for")
    return challenge


async def _ask_more_time(call: InteractionCall, key: str) -> None:
    await _find_extendable(call, key)
    texts = call.say("button.more_time"), call.say("form.more_time"), call.say("form.duration_example")
    await call.responder.ask(Modal(EXTEND.id(key), *texts, _LONGEST_DURATION, required=True))


async def _extend(call: InteractionCall, key: str, duration: str) -> None:
    """The first post may have scrolled away, so besides editing it this tells the challenge's channel."""
    challenge = await _find_extendable(call, key)
    ends = challenge.ends + 60 * read_minutes(duration)
    if ends > call.at + 60 * MOST_MINUTES:
        raise RefusalError("too_long")
    challenge = await call.app.challenges.extend(key, ends, call.app.host.now())
    say = call.say
    offers.keep_offer_true(call.app.client.outbox, say, challenge)
    post = Post(challenges.extended(say, challenge), [PLAY_CHALLENGE.button(say, key)])
    if call.channel == challenge.place.channel:
        await call.reply(post)
    else:
        await call.reply(Post(post.text), ephemeral=True)
        await call.app.client.outbox.post(challenge.place.channel, post)


async def _ask_set_again(call: InteractionCall, key: str) -> None:
    await find_run(call, key)
    say = call.say
    selects = [
        Select("user", say("form.people"), _MOST_SELECTED),
        Select("role", say("form.roles"), _MOST_SELECTED),
        Select("channel", say("form.channel")),
    ]
    texts = say("button.set_again"), say("form.duration"), say("form.duration_example")
    await call.responder.ask(Modal(REPEAT.id(key), *texts, _LONGEST_DURATION, selects=selects))


async def _set_again(call: InteractionCall, key: str, duration: str, users: str, roles: str, channel: str) -> None:
    first, app = await find_run(call, key), call.app
    place = _open_place(call, int(channel or call.channel))
    ends = call.at + 60 * read_minutes(duration or offers.USUAL_DURATION)
    invited, role_ids = offers.audience(call, map(int, users.split()), map(int, roles.split()))
    challenge = replace(
        first,
        id=f"{first.original}+{app.host.rng.getrandbits(32):08x}",
        place=place,
        starter=call.player,
        began=call.at,
        ends=ends,
        invited=invited,
        roles=role_ids,
        spoiled=tuple({*first.spoiled, first.starter.id, call.player.id}),  # either may have read the report
        kind=HOMEWORK if role_ids else first.kind,
        closed=False,
        closing=Closing.BY_ITSELF,
        post=0,
        by_manager=call.is_manager,
    )
    post = offers.offer_post(call.say, challenge)
    try:
        await offers.publish(call, challenge, partial(app.client.outbox.post, place.channel, post))
    except UnreachableError:
        raise RefusalError("cannot_set_there", channel=f"<#{place.channel}>") from None
    done = call.say(
        "challenge.set_again", subject=challenges.subject(call.say, challenge), channel=f"<#{place.channel}>"
    )
    await call.reply(Post(done), ephemeral=True)


def _open_place(call: InteractionCall, channel_id: int) -> Place:
    """A game channel in which both the caller and the bot may post. Raises RefusalError."""
    guild, member, allowed = call.app.client.get_guild(call.scope_id), call.interaction.user, call.settings.channels
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if channel is None or not isinstance(member, discord.Member):
        raise RefusalError("cannot_set_there", channel=f"<#{channel_id}>")
    if not call.allows_games_in(channel_id, getattr(channel, "parent_id", channel_id)):
        raise RefusalError("wrong_channel", channels=" ".join(f"<#{each}>" for each in allowed))
    theirs = channel.permissions_for(member)
    may_post = theirs.send_messages_in_threads if isinstance(channel, discord.Thread) else theirs.send_messages
    if not may_post or not own_permissions(call.app.client, call.scope_id, channel_id).send_messages:
        raise RefusalError("cannot_set_there", channel=f"<#{channel_id}>")
    return replace(call.place, channel=channel_id, label=place_label(channel.guild.name, channel.name, channel_id))


CLICKS = {
    offers.MANAGE: _manage,
    SHOW_CARDS: _show_cards,
    MORE_TIME: _ask_more_time,
    WHICH_MORE_TIME: partial(_which_copy, "report.which_more_time", MORE_TIME),
    WHICH_CLOSE: partial(_which_copy, "report.which_close", closing.CLOSE),
    EXTEND: _extend,
    SET_AGAIN: _ask_set_again,
    REPEAT: _set_again,
    PODIUM: _ask_podium,
    POST_PODIUM: _post_podium,
}

"""The ephemeral panel of whoever runs a challenge: its report, more time, setting it again, and its podium."""

import re
from functools import partial

import discord

from bot.challenges.terms import Challenge, Deadline
from bot.chat.buttons import CANCEL, PLAY_CHALLENGE
from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import PRIMARY, Click
from bot.chat.topics import closing, offers
from bot.chat.topics.access import find, find_managed, find_run, may_close, may_manage, runs
from bot.chat.topics.results import hands_file, lines_that_fit
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Attachment, Button, Modal, Post, Select
from bot.display import challenges, duels, reports
from bot.hosting.report import Report
from bot.hosting.table import UnreachableError
from bot.words import Translator
from bot.words.challenges import MOST_MINUTES, read_minutes
from game.refusal import RefusalError

_LONGEST_DURATION = 40  # characters
_MOST_SELECTED = 25  # Discord's limit for a select menu
_QUICK_MARKS = 2000  # a file of more than these is written in the workers' queue

SHOW_CARDS = Click("cards", {"key": str}, "button.cards")
MORE_TIME = Click("more_time", {"key": str}, "button.more_time")
EXTEND = Click("extend", {"key": str})
SET_AGAIN = Click("set_again", {"key": str}, "button.set_again")
REPEAT = Click("repeat", {"key": str})
PODIUM = Click("podium", {"key": str}, "button.podium")
POST_PODIUM = Click("post_podium", {"key": str}, "button.post", PRIMARY)


async def offer_panel(call: Call, *, only_duels: bool = False) -> None:
    """Open the panel of the caller's latest challenge. A typed command has no ephemeral reply, so it gets a button."""
    player = call.player.id
    lately = await call.app.store.challenges.latest(call.scope_id, player, only_duels=only_duels)
    known = [each for each in lately if may_manage(call, each)]
    if not known:
        raise RefusalError("no_duel" if only_duels else "no_report")
    own = [each for each in known if each.starter.id == player or each.is_duellist(player)]
    latest = min(own or known, key=lambda each: (each.is_duel, each.place.channel != call.channel))
    if isinstance(call, InteractionCall):
        await _manage(call, latest.id)
    else:
        say = call.app.presenter.translator_at(latest.place)
        await call.reply(Post(say("report.offer"), [offers.MANAGE.button(say, latest.id, label=say("button.report"))]))


async def _manage(call: InteractionCall, key: str) -> None:
    """Open the caller's panel. A moderator may close a challenge, but not read its marks."""
    challenge = await find(call, key)
    if runs(call, challenge):
        await _panel(call, challenge)
    elif challenge.is_duellist(call.player.id):
        await _duel_panel(call, challenge)
    elif may_close(call, challenge) and not challenge.closed:
        await closing.ask_close(call, key)
    else:
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_your_panel")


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
        await call.app.challenges.exclude(challenge.id, call.player.id)
    await _panel(call, await find(call, key))


async def _panel(call: InteractionCall, challenge: Challenge) -> None:
    """Reply with the report, its files, and the buttons that change the challenge."""
    say, secrets = call.say, call.app.secrets
    shows_cards = not await secrets.could_help(challenge, call.player.id)
    offers_cards = not (shows_cards or challenge.is_duel)  # an open duel's are for its two players alone
    report = await call.app.attempts.report(challenge)
    notes = challenges.legend(say, (grade for _, grade in report.counts))
    if offers_cards:
        notes.append(say("report.hidden"))
    files = [await _marks_file(call, report, shows_cards=shows_cards)] if report.entries else []
    shows_solutions = shows_cards and (challenge.closed or challenge.is_homework)
    if shows_solutions and (solutions := await secrets.solutions(challenge, call.player.id)):
        files.append(hands_file(say, report, solutions, with_shares=True))
    head = reports.overview(say, report, call.channel, shows_cards=shows_cards)
    rows = lines_that_fit(reports.grid_rows(say, report), "\n".join([head, *notes]))
    if left_out := len(report.entries) - len(rows):
        rows.append(say("report.others", count=left_out))
    buttons = _panel_buttons(say, challenge, offers_cards=offers_cards)
    await call.reply(Post("\n".join([head, *rows, *notes]), buttons, files), ephemeral=True)


async def _marks_file(call: Call, report: Report, *, shows_cards: bool) -> Attachment:
    write = partial(reports.spreadsheet, report, shows_cards=shows_cards)
    is_quick = len(report.entries) * len(report.challenge.series) <= _QUICK_MARKS
    name = re.sub(r"\W+", "-", report.challenge.title).strip("-") or "report"
    return Attachment(f"{name}.csv", write() if is_quick else await call.work(write))


def _panel_buttons(say: Translator, challenge: Challenge, *, offers_cards: bool) -> list[Button]:
    is_offered = {
        SHOW_CARDS: offers_cards,
        MORE_TIME: not challenge.closed,
        SET_AGAIN: challenge.is_homework,
        PODIUM: challenge.is_homework,
        closing.CLOSE: not challenge.closed,
    }
    return [click.button(say, challenge.id) for click in is_offered if is_offered[click]]


async def _podium(call: Call, challenge: Challenge) -> str:
    text = reports.podium(call.say, await call.app.attempts.report(challenge))
    if text is None:
        raise RefusalError("no_podium")
    return text


async def _ask_podium(call: InteractionCall, key: str) -> None:
    """Show the standings that would be posted, since a post cannot be taken back."""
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
    """Return whether the caller's opponent has finished. By adding time, the caller could put off losing."""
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
    """Move the end for all who still have time. Their posts may have scrolled away, so each gets a new one too."""
    challenge, seconds = await _find_extendable(call, key), 60 * read_minutes(duration)
    if challenge.ends + seconds > call.at + 60 * MOST_MINUTES:
        raise RefusalError("too_long")
    say, now = call.say, call.app.host.now()
    challenge = await call.app.challenges.extend(challenge.id, seconds, now)
    heading, unposted = challenges.heading(say, challenge), []
    for deadline in (each for each in challenge.open_deadlines if now < each.ends):
        offers.refresh_offer(call.app.client.outbox, say, challenge, deadline)
        lines = (
            say("challenge.extended", heading=heading),
            challenges.status(say, challenge, deadline, deadline.channel),
        )
        post = Post("\n".join(lines), [PLAY_CHALLENGE.button(say, challenge.id)])
        unposted += await _post_deadline(call, challenge, deadline, post)
    await call.reply(Post("\n".join([say("challenge.extended_done", heading=heading), *unposted[:1]])), ephemeral=True)


async def _post_deadline(call: Call, challenge: Challenge, deadline: Deadline, post: Post) -> list[str]:
    """Post about a deadline in its channel. Return a line for the caller if that failed, and otherwise none."""
    try:
        receipt = await call.app.client.outbox.post(deadline.channel, post)
    except UnreachableError:
        return [call.say("challenge.not_told", channel=f"<#{deadline.channel}>")]
    await call.app.challenges.note_post(challenge.id, deadline.number, receipt.message_id)
    return []


async def _find_homework(call: Call, key: str) -> Challenge:
    challenge = await find_run(call, key)
    if not challenge.is_homework:
        raise RefusalError("used_button")
    return challenge


async def _ask_set_again(call: InteractionCall, key: str) -> None:
    await _find_homework(call, key)
    say = call.say
    selects = [
        Select("user", say("form.people"), _MOST_SELECTED),
        Select("role", say("form.roles"), _MOST_SELECTED),
        Select("channel", say("form.channel")),
    ]
    texts = say("button.set_again"), say("form.duration"), say("form.duration_example")
    await call.responder.ask(Modal(REPEAT.id(key), *texts, _LONGEST_DURATION, selects=selects))


async def _set_again(call: InteractionCall, key: str, duration: str, users: str, roles: str, channel: str) -> None:
    """Give some people or roles a later end of their own, and post it."""
    challenge, channel_id = await _find_homework(call, key), int(channel or call.channel)
    _require_can_post(call, channel_id)
    ends, first = call.at + 60 * read_minutes(duration or offers.USUAL_DURATION), challenge.deadlines[0]
    if not first.closed and ends < first.ends:
        if duration:
            raise RefusalError("too_soon", when=challenges.relative(first.ends))
        ends = first.ends
    deadline = Deadline(channel_id, ends, *offers.audience(call, map(int, users.split()), map(int, roles.split())))
    challenge = await call.app.challenges.add_deadline(challenge.id, deadline, call.player.id)
    say, deadline = call.say, challenge.deadlines[-1]
    call.app.organiser.watch(challenge.id)
    unposted = await _post_deadline(call, challenge, deadline, offers.offer_post(say, challenge, deadline))
    done = say("challenge.set_again", heading=challenges.heading(say, challenge))
    lines = [done, challenges.status(say, challenge, deadline, call.channel), *unposted]
    await call.reply(Post("\n".join(lines)), ephemeral=True)


def _require_can_post(call: InteractionCall, channel_id: int) -> None:
    """Refuse any channel but a game channel in which both the caller and the bot may post."""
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


CLICKS = {
    offers.MANAGE: _manage,
    SHOW_CARDS: _show_cards,
    MORE_TIME: _ask_more_time,
    EXTEND: _extend,
    SET_AGAIN: _ask_set_again,
    REPEAT: _set_again,
    PODIUM: _ask_podium,
    POST_PODIUM: _post_podium,
}

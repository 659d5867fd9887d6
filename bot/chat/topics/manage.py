"""The ephemeral panel of whoever runs a challenge: its report, more time, setting it again, and closing it."""

import re
from dataclasses import replace
from functools import partial

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click
from bot.chat.layout import DANGER
from bot.chat.topics import offers
from bot.chat.topics.results import find, hands_file, lines_that_fit
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Attachment, Button, Modal, Post, Select
from bot.display import challenges, reports
from bot.hosting.table import UnreachableError
from bot.storage.place import Place
from bot.storage.terms import Challenge
from bot.words.challenges import MOST_MINUTES, read_minutes
from game.refusal import RefusalError

_LONGEST_DURATION = 40  # characters
_MOST_SELECTED = 25  # Discord's limit for a select menu


def _runs(call: Call, challenge: Challenge) -> bool:
    return call.is_manager or challenge.starter.id == call.player.id


def _may_close(call: Call, challenge: Challenge) -> bool:
    """Manage Messages is given by channel, so it counts only in the challenge's own."""
    return _runs(call, challenge) or (call.is_moderator and call.channel == challenge.place.channel)


async def _find_own(call: Call, key: str) -> Challenge:
    challenge = await find(call, key)
    if not _runs(call, challenge):
        raise RefusalError("not_your_panel")
    return challenge


async def offer_panel(call: Call) -> None:
    """The panel of the caller's latest challenge. A typed command has no ephemeral reply, so it gets a button."""
    known = [each for each in await call.app.store.challenges.latest(call.scope_id) if _runs(call, each)]
    if not known:
        raise RefusalError("no_report")
    latest = min(known, key=lambda each: (each.place.channel != call.channel, each.starter.id != call.player.id))
    if isinstance(call, InteractionCall):
        await _panel(call, latest)
    else:
        await call.reply(Post(call.say("report.offer"), [Button(call.say("button.report"), f"report:{latest.id}")]))


async def _manage(call: InteractionCall, key: str) -> None:
    """A moderator may close a challenge, but not read its marks."""
    challenge = await find(call, key)
    if _runs(call, challenge):
        await _panel(call, challenge)
    elif _may_close(call, challenge) and not challenge.closed:
        await _ask_close(call, key)
    else:
        raise RefusalError("not_your_panel")


async def _show_cards(call: InteractionCall, key: str) -> None:
    challenge = await _find_own(call, key)
    await call.app.organiser.note_spoiled(challenge, call.player.id)
    await _panel(call, challenge)


async def _panel(call: InteractionCall, challenge: Challenge) -> None:
    say, organiser = call.say, call.app.organiser
    shows_cards = not await organiser.may_yet_compete(challenge, call.player.id)
    report = await organiser.report(challenge)
    head, rows = reports.overview(say, report, shows_cards=shows_cards), reports.grid_rows(say, report)
    shown = lines_that_fit(rows, head)
    lines = [head, *shown]
    if len(shown) < len(rows):
        lines.append(say("report.others", count=len(rows) - len(shown)))
    if not shows_cards and not challenge.is_duel:
        lines.append(say("report.hidden"))
    name = re.sub(r"\W+", "-", challenge.title).strip("-") or "report"
    files = [Attachment(f"{name}.csv", reports.spreadsheet(report, shows_cards=shows_cards))]
    if challenge.closed and (solutions := await organiser.solutions(challenge, call.player.id)):
        files.append(hands_file(challenges.solved_hands(say, report, solutions, with_shares=True)))
        if not challenge.is_duel:
            lines.append(say("report.published"))
    await call.reply(Post("\n".join(lines), _panel_buttons(call, challenge, shows_cards), files), ephemeral=True)


def _panel_buttons(call: Call, challenge: Challenge, shows_cards: bool) -> list[Button]:
    say, key, buttons = call.say, challenge.id, []
    if not shows_cards and not challenge.is_duel:
        buttons.append(Button(say("button.cards"), f"cards:{key}"))
    if not challenge.closed:
        buttons.append(Button(say("button.more_time"), f"more_time:{key}"))
    if not challenge.is_duel:
        buttons.append(Button(say("button.set_again"), f"set_again:{key}"))
    if not challenge.closed:
        buttons.append(Button(say("button.close"), f"close:{key}"))
    return buttons


async def _ask_more_time(call: InteractionCall, key: str) -> None:
    if (await _find_own(call, key)).closed:
        raise RefusalError("challenge_over")
    texts = call.say("button.more_time"), call.say("form.more_time"), call.say("form.duration_example")
    await call.responder.ask(Modal(f"extend:{key}", *texts, _LONGEST_DURATION, required=True))


async def _extend(call: InteractionCall, key: str, duration: str) -> None:
    """The first post still shows the old end, so the challenge's channel is told the new one."""
    challenge = await _find_own(call, key)
    ends = challenge.ends + 60 * read_minutes(duration)
    if ends > call.at + 60 * MOST_MINUTES:
        raise RefusalError("too_long")
    await call.app.organiser.extend(challenge, ends)
    say = call.app.presenter.translator_at(challenge.place)
    post = Post(challenges.extended(say, replace(challenge, ends=ends)), [offers.play_button(say, key)])
    if call.channel == challenge.place.channel:
        await call.reply(post)
    else:
        await call.reply(Post(post.text), ephemeral=True)
        await call.app.client.outbox.post(challenge.place.channel, post)


async def _ask_set_again(call: InteractionCall, key: str) -> None:
    await _find_own(call, key)
    say = call.say
    selects = [
        Select("user", say("form.people"), _MOST_SELECTED),
        Select("role", say("form.roles"), _MOST_SELECTED),
        Select("channel", say("form.channel")),
    ]
    texts = say("button.set_again"), say("form.duration"), say("form.duration_example")
    await call.responder.ask(Modal(f"repeat:{key}", *texts, _LONGEST_DURATION, selects=selects))


async def _set_again(call: InteractionCall, key: str, duration: str, users: str, roles: str, channel: str) -> None:
    first, app = await _find_own(call, key), call.app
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
        closed=False,
        closed_early=False,
    )
    post = offers.offer_post(app.presenter.translator_at(place), challenge)
    try:
        await app.organiser.create(challenge, partial(app.client.outbox.post, place.channel, post))
    except UnreachableError:
        raise RefusalError("cannot_set_there", channel=f"<#{place.channel}>") from None
    await call.reply(Post(call.say("challenge.set_again", channel=f"<#{place.channel}>")), ephemeral=True)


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
    return replace(call.place, channel=channel_id, label=f"{channel.guild.name} #{channel.name}")


async def close_meant(call: Call) -> None:
    """Close the newest in this channel, the caller's own first. One of their own elsewhere is only offered."""
    running = call.app.organiser.open_on(call.scope_id)
    here = [each for each in running if each.place.channel == call.channel]
    own = [each for each in running if each.starter.id == call.player.id]
    if here:
        await _close(call, next((each for each in own if each in here), here[0]).id)
    elif own:
        question = call.say("challenge.close_elsewhere", channel=f"<#{own[0].place.channel}>")
        await call.reply(Post(question, [Button(call.say("button.close"), f"close:{own[0].id}")]), ephemeral=True)
    else:
        raise RefusalError("no_challenge")


async def _find_closable(call: Call, key: str) -> Challenge:
    challenge = await find(call, key)
    if not _may_close(call, challenge):
        raise RefusalError("not_challenger")
    if challenge.closed:
        raise RefusalError("challenge_over")
    return challenge


async def _ask_close(call: InteractionCall, key: str) -> None:
    say, challenge = call.say, await _find_closable(call, key)
    part_way = [table.match.owner for table in call.app.host.seats.attempts_at(key)]
    buttons = [
        Button(say("button.close_now"), f"close_now:{key}", DANGER),
        Button(say("button.cancel"), f"cancel:{call.player.id}"),
    ]
    await call.reply(Post(reports.close_question(say, challenge, part_way), buttons), ephemeral=True)


async def _close(call: Call, key: str) -> None:
    """A typed command is answered by the results themselves."""
    challenge = await _find_closable(call, key)
    await call.app.organiser.close(challenge, early=call.at < challenge.ends)
    if isinstance(call, InteractionCall):
        await call.responder.replace(Post(call.say("challenge.closed", channel=f"<#{challenge.place.channel}>")))


CLICKS = [
    Click("report", _manage),
    Click("cards", _show_cards),
    Click("more_time", _ask_more_time),
    Click("extend", _extend),
    Click("set_again", _ask_set_again),
    Click("repeat", _set_again),
    Click("close", _ask_close),
    Click("close_now", _close),
]

"""The ephemeral panel of whoever runs a challenge: its report, more time, setting it again, and its podium."""

import re
from functools import partial

import discord

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN
from bot.challenges.report import Report
from bot.challenges.terms import Challenge, Deadline
from bot.cogs.challenges import challenge_text, closing, duel_text, offers, report_text
from bot.cogs.challenges.access import find, find_managed, find_run, may_close, may_manage, runs
from bot.cogs.challenges.results import hands_file, lines_that_fit
from bot.core.cog import Cog, on_press
from bot.core.context import Context
from bot.engine.active_game import UnreachableError
from bot.text import relative
from bot.transport.post import Attachment, Button, Modal, OutgoingMessage, Select
from bot.views.buttons import CANCEL, PLAY_CHALLENGE, PRIMARY, ButtonSpec
from bot.words import Translator
from bot.words.challenges import MOST_MINUTES, read_minutes
from game.refusal import RefusalError

_LONGEST_DURATION = 40  # characters
_MOST_SELECTED = 25  # Discord's limit for a select menu
_QUICK_MARKS = 2000  # a file of more than these is written in the workers' queue

SHOW_CARDS = ButtonSpec("cards", {"key": str}, "button.cards")
MORE_TIME = ButtonSpec("more_time", {"key": str}, "button.more_time")
EXTEND = ButtonSpec("extend", {"key": str})
SET_AGAIN = ButtonSpec("set_again", {"key": str}, "button.set_again")
REPEAT = ButtonSpec("repeat", {"key": str})
PODIUM = ButtonSpec("podium", {"key": str}, "button.podium")
POST_PODIUM = ButtonSpec("post_podium", {"key": str}, "button.post", PRIMARY)


class ManageChallenge(Cog):
    @on_press(offers.MANAGE)
    async def manage(self, ctx: Context, key: str) -> None:
        await open_panel(ctx, key)

    @on_press(SHOW_CARDS)
    async def show_cards(self, ctx: Context, key: str) -> None:
        challenge = await find_run(ctx, key)
        if await ctx.bot.secrets.could_help(challenge, ctx.player.id):
            await ctx.bot.challenges.exclude(challenge.id, ctx.player.id)
        await _panel(ctx, await find(ctx, key))

    @on_press(PODIUM)
    async def ask_podium(self, ctx: Context, key: str) -> None:
        """Show the standings that would be posted, since a post cannot be taken back."""
        challenge = await find_run(ctx, key)
        tr = ctx.tr
        question = tr("homework.podium_ask", channel=f"<#{challenge.place.channel}>")
        buttons = [POST_PODIUM.button(tr, key), CANCEL.button(tr, ctx.player.id)]
        await ctx.send(f"{question}\n\n{await _podium(ctx, challenge)}", buttons, ephemeral=True)

    @on_press(POST_PODIUM)
    async def post_podium(self, ctx: Context, key: str) -> None:
        challenge, question = await find_run(ctx, key), ctx.message
        channel = challenge.place.channel
        # In a slow channel the button can be pressed again meanwhile. The nonce makes Discord drop the repeat.
        nonce = str(question.id) if question else None
        try:
            await ctx.bot.outbox.post(channel, OutgoingMessage(await _podium(ctx, challenge)), nonce=nonce)
        except UnreachableError:
            raise RefusalError("cannot_post", channel=f"<#{channel}>") from None
        await ctx.responder.replace(OutgoingMessage(ctx.tr("homework.podium_done", channel=f"<#{channel}>")))

    @on_press(MORE_TIME)
    async def ask_more_time(self, ctx: Context, key: str) -> None:
        await _find_extendable(ctx, key)
        texts = ctx.tr("button.more_time"), ctx.tr("form.more_time"), ctx.tr("form.duration_example")
        await ctx.responder.ask(Modal(EXTEND.id(key), *texts, _LONGEST_DURATION, required=True))

    @on_press(EXTEND)
    async def extend(self, ctx: Context, key: str, duration: str) -> None:
        """Move the end for all who still have time. Their posts may have scrolled away, so each gets a new one too."""
        challenge, seconds = await _find_extendable(ctx, key), 60 * read_minutes(duration)
        if challenge.ends + seconds > ctx.at + 60 * MOST_MINUTES:
            raise RefusalError("too_long")
        tr, now = ctx.bot.presenter.translator_at(challenge.place), ctx.bot.engine.now()
        challenge = await ctx.bot.challenges.extend(challenge.id, seconds, now)
        heading, unposted = challenge_text.heading(tr, challenge), []
        for deadline in (each for each in challenge.open_deadlines if now < each.ends):
            offers.refresh_offer(ctx.bot.outbox, tr, challenge, deadline)
            lines = (
                tr("challenge.extended", heading=heading),
                challenge_text.status(tr, challenge, deadline, deadline.channel),
            )
            post = OutgoingMessage("\n".join(lines), [PLAY_CHALLENGE.button(tr, challenge.id)])
            unposted += await _post_deadline(ctx, challenge, deadline, post)
        done = ctx.tr("challenge.extended_done", heading=challenge_text.heading(ctx.tr, challenge))
        await ctx.send("\n".join([done, *unposted[:1]]), ephemeral=True)

    @on_press(SET_AGAIN)
    async def ask_set_again(self, ctx: Context, key: str) -> None:
        await _find_homework(ctx, key)
        tr = ctx.tr
        selects = [
            Select("user", tr("form.people"), _MOST_SELECTED),
            Select("role", tr("form.roles"), _MOST_SELECTED),
            Select("channel", tr("form.channel")),
        ]
        texts = tr("button.set_again"), tr("form.duration"), tr("form.duration_example")
        await ctx.responder.ask(Modal(REPEAT.id(key), *texts, _LONGEST_DURATION, selects=selects))

    @on_press(REPEAT)
    async def set_again(self, ctx: Context, key: str, duration: str, users: str, roles: str, channel: str) -> None:
        """Give some people or roles a later end of their own, and post it."""
        challenge, channel_id = await _find_homework(ctx, key), int(channel or ctx.channel.id)
        _require_can_post(ctx, channel_id)
        ends, first = ctx.at + 60 * read_minutes(duration or offers.USUAL_DURATION), challenge.deadlines[0]
        if not first.closed and ends < first.ends:
            if duration:
                raise RefusalError("too_soon", when=relative(first.ends))
            ends = first.ends
        deadline = Deadline(channel_id, ends, *offers.audience(ctx, map(int, users.split()), map(int, roles.split())))
        if await ctx.bot.challenge_service.have_all_finished(challenge, [deadline]):
            raise RefusalError("all_finished")
        challenge = await ctx.bot.challenges.add_deadline(challenge.id, deadline, ctx.player.id)
        tr, deadline = ctx.tr, challenge.deadlines[-1]
        ctx.bot.challenge_service.watch(challenge.id)
        offer = offers.offer_post(ctx.bot.presenter.translator_at(challenge.place), challenge, deadline)
        unposted = await _post_deadline(ctx, challenge, deadline, offer)
        done = tr("challenge.set_again", heading=challenge_text.heading(tr, challenge))
        lines = [done, challenge_text.status(tr, challenge, deadline, ctx.channel.id), *unposted]
        await ctx.send("\n".join(lines), ephemeral=True)


async def offer_panel(ctx: Context, *, only_duels: bool = False) -> None:
    """Offer the panels of the author's latest homework and latest challenge, or else of their latest duel."""
    player, latest = ctx.player.id, []
    for kind in [DUEL] if only_duels else [HOMEWORK, OPEN, DUEL]:
        known = [
            each for each in await ctx.bot.store.challenges.latest(ctx.scope_id, player, kind) if may_manage(ctx, each)
        ]
        known.sort(key=lambda each: (not each.belongs_to(player), each.place.channel != ctx.channel.id))
        latest += known[:1]
    latest = [each for each in latest if each.belongs_to(player)] or latest
    latest = [each for each in latest if not each.is_duel] or latest
    if not latest:
        raise RefusalError("no_duel" if only_duels else "no_report")
    if ctx.interaction and len(latest) == 1:
        await open_panel(ctx, latest[0].id)
        return
    labels = [f"button.{each.kind.name}_report" for each in latest] if len(latest) > 1 else ["button.report"]
    buttons = [
        offers.MANAGE.button(ctx.tr, each.id, label=ctx.tr(key)) for each, key in zip(latest, labels, strict=True)
    ]
    await ctx.send(ctx.tr("report.offer"), buttons, ephemeral=True)


async def open_panel(ctx: Context, key: str) -> None:
    """Open the author's panel. A moderator may close a challenge, but not read its marks."""
    challenge = await find(ctx, key)
    if runs(ctx, challenge):
        await _panel(ctx, challenge)
    elif challenge.is_duellist(ctx.player.id):
        await _duel_panel(ctx, challenge)
    elif may_close(ctx, challenge) and not challenge.closed:
        await closing.ask_close(ctx, key)
    else:
        raise RefusalError("not_in_duel" if challenge.is_duel else "not_your_panel")


async def _duel_panel(ctx: Context, duel: Challenge) -> None:
    tr, buttons = ctx.tr, []
    if not duel.closed:
        if not await _is_waited_for(ctx, duel):
            buttons.append(MORE_TIME.button(tr, duel.id))
        buttons.append(await closing.way_out(ctx, duel))
    report = await ctx.bot.attempts.report(duel, marks_of=ctx.player.id)
    await ctx.send(duel_text.progress(tr, report), buttons, ephemeral=True)


async def _panel(ctx: Context, challenge: Challenge) -> None:
    """Reply with the report, its files, and the buttons that change the challenge."""
    tr, secrets = ctx.tr, ctx.bot.secrets
    shows_cards = not await secrets.could_help(challenge, ctx.player.id)
    offers_cards = not (shows_cards or challenge.is_duel)  # an open duel's are for its two players alone
    report = await ctx.bot.attempts.report(challenge)
    notes = challenge_text.legend(tr, (grade for _, grade in report.counts))
    if offers_cards:
        notes.append(tr("report.hidden"))
    files = [await _marks_file(ctx, report, shows_cards=shows_cards)] if report.entries else []
    shows_solutions = shows_cards and (challenge.closed or challenge.is_homework)
    if shows_solutions and (solutions := await secrets.solutions(challenge, ctx.player.id)):
        files.append(hands_file(tr, report, solutions, with_shares=True))
    head = report_text.overview(tr, report, ctx.channel.id, shows_cards=shows_cards)
    rows = lines_that_fit(report_text.grid_rows(tr, report), "\n".join([head, *notes]))
    if left_out := len(report.entries) - len(rows):
        rows.append(tr("report.others", count=left_out))
    buttons = _panel_buttons(tr, challenge, offers_cards=offers_cards)
    await ctx.send("\n".join([head, *rows, *notes]), buttons, files, ephemeral=True)


async def _marks_file(ctx: Context, report: Report, *, shows_cards: bool) -> Attachment:
    write = partial(report_text.spreadsheet, report, shows_cards=shows_cards)
    is_quick = len(report.entries) * len(report.challenge.series) <= _QUICK_MARKS
    name = re.sub(r"\W+", "-", report.challenge.title).strip("-") or "report"
    return Attachment(f"{name}.csv", write() if is_quick else await ctx.work(write))


def _panel_buttons(tr: Translator, challenge: Challenge, *, offers_cards: bool) -> list[Button]:
    is_offered = {
        SHOW_CARDS: offers_cards,
        MORE_TIME: not challenge.closed,
        SET_AGAIN: challenge.is_homework,
        PODIUM: challenge.is_homework,
        closing.CLOSE: not challenge.closed,
    }
    return [spec.button(tr, challenge.id) for spec in is_offered if is_offered[spec]]


async def _podium(ctx: Context, challenge: Challenge) -> str:
    text = report_text.podium(
        ctx.bot.presenter.translator_at(challenge.place), await ctx.bot.attempts.report(challenge)
    )
    if text is None:
        raise RefusalError("no_podium")
    return text


async def _is_waited_for(ctx: Context, challenge: Challenge) -> bool:
    """Return whether the author's opponent has finished. By adding time, the author could put off losing."""
    if not challenge.is_duellist(ctx.player.id):
        return False
    return await ctx.bot.attempts.has_finished(challenge, challenge.opponent_of(ctx.player.id).id)


async def _find_extendable(ctx: Context, key: str) -> Challenge:
    challenge = await find_managed(ctx, key)
    if challenge.closed:
        raise RefusalError("challenge_over")
    if await _is_waited_for(ctx, challenge):
        raise RefusalError("waited_for")
    return challenge


async def _post_deadline(ctx: Context, challenge: Challenge, deadline: Deadline, post: OutgoingMessage) -> list[str]:
    """Post about a deadline in its channel. Return a line for the author if that failed, and otherwise none."""
    try:
        receipt = await ctx.bot.outbox.post(deadline.channel, post)
    except UnreachableError:
        return [ctx.tr("challenge.not_told", channel=f"<#{deadline.channel}>")]
    await ctx.bot.challenges.note_post(challenge.id, deadline.number, receipt.message_id)
    return []


async def _find_homework(ctx: Context, key: str) -> Challenge:
    challenge = await find_run(ctx, key)
    if not challenge.is_homework:
        raise RefusalError("used_button")
    return challenge


def _require_can_post(ctx: Context, channel_id: int) -> None:
    """Refuse any channel but a game channel in which both the author and the bot may post."""
    guild, member, allowed = ctx.bot.get_guild(ctx.scope_id), ctx.author, ctx.settings.channels
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if not isinstance(channel, discord.abc.Messageable) or not isinstance(member, discord.Member):
        raise RefusalError("cannot_set_there", channel=f"<#{channel_id}>")
    if not ctx.allows_games_in(channel_id, getattr(channel, "parent_id", channel_id)):
        raise RefusalError("wrong_channel", channels=" ".join(f"<#{each}>" for each in allowed))
    theirs = channel.permissions_for(member)
    may_post = theirs.send_messages_in_threads if isinstance(channel, discord.Thread) else theirs.send_messages
    if not may_post or not ctx.bot.own_permissions(ctx.scope_id, channel_id).send_messages:
        raise RefusalError("cannot_set_there", channel=f"<#{channel_id}>")

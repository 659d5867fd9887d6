"""The closing post of a challenge, and fitting its solutions into a message."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.challenges.report import Report, Solutions, wins_of_pair
from bot.challenges.terms import Challenge, Closing, Deadline
from bot.cogs.challenges import challenge_text, duel_text, offers
from bot.core.bot import GameBot
from bot.transport.post import MAX_TEXT, Attachment, OutgoingMessage, length
from bot.words import Translator
from game.play.state import NOBODY

_NOTE_ROOM = 200  # for the lines around a list: its heading, and what was left out


async def post_results(bot: GameBot, challenge: Challenge, closed: Sequence[Deadline]) -> bool:
    """Make the closing post for some deadlines in one channel. Return False if the bot may not post there now."""
    tr, first = bot.presenter.translator_at(challenge.place), closed[0]
    permissions = bot.own_permissions(challenge.place.scope_id, first.channel)
    if not permissions.send_messages:
        bot.errors.may_not_post(challenge.place.scope_id, first.channel)
        return False
    for deadline in closed:
        offers.refresh_offer(bot.outbox, tr, challenge, deadline)
    # It is not over for those who have been given a later end.
    if over := [left for each in closed if (left := each.less(challenge.open_deadlines))]:
        post = await _closing_post(bot, tr, challenge, over, can_attach=permissions.attach_files)
        # If the bot dies before it has noted this post, the nonce makes Discord drop the repeat.
        nonce = f"{challenge.id[-16:]}/{first.number}" if first.number else challenge.id
        await bot.outbox.post(first.channel, post, nonce=nonce)
    return True


async def _closing_post(
    bot: GameBot, tr: Translator, challenge: Challenge, closed: Sequence[Deadline], *, can_attach: bool
) -> OutgoingMessage:
    """Write a closing post. Homework's has no solutions, since it may yet be set again."""
    key = challenge.id
    if challenge.closing is Closing.DECLINED:
        starter = (challenge.starter.id,) if challenge.starter != NOBODY else ()
        return OutgoingMessage(duel_text.declined(tr, challenge), mentions=starter, notifies=True)
    report = await bot.attempts.report(challenge)
    if challenge.is_duel:
        text = duel_text.result(tr, report, await wins_of_pair(bot.store, challenge))
        players = tuple(player.id for player in challenge.duellists)
        buttons = [offers.REMATCH.button(tr, key)] if len(players) == 2 else []
        post = OutgoingMessage(text, buttons, mentions=players, notifies=True)
    else:
        post = OutgoingMessage(
            challenge_text.results(tr, report, closed), offers.result_buttons(tr, key), notifies=True
        )
    if challenge.is_homework:
        return replace(post, text=f"{post.text}\n{tr('homework.see_result')}")
    solutions = await bot.secrets.solutions(challenge, key) if challenge.closed else {}
    post = with_solutions(tr, post, report, solutions, can_attach=can_attach)
    if withheld := len(challenge.series) - len(solutions):
        return replace(post, text=f"{post.text}\n{tr('challenge.withheld', count=withheld)}")
    return post


def with_solutions(
    tr: Translator, post: OutgoingMessage, report: Report, solutions: Solutions, *, can_attach: bool
) -> OutgoingMessage:
    """Add solutions to a post: as many as fit in its text and, if that is not all, a file."""
    hands = challenge_text.solution_lines(tr, report, solutions)
    shown = lines_that_fit(hands, post.text)
    lines, files = [post.text], []
    if hands:
        lines += [tr("challenge.columns" if report.is_crowd else "challenge.solutions"), *shown]
    if len(shown) < len(hands):
        lines.append(tr("challenge.attached" if can_attach else "challenge.cut", count=len(hands)))
        files = [hands_file(tr, report, solutions, with_shares=report.is_crowd)] if can_attach else []
    return replace(post, text="\n".join(lines), files=files)


def hands_file(tr: Translator, report: Report, solutions: Solutions, *, with_shares: bool) -> Attachment:
    return Attachment("hands.txt", challenge_text.solution_table(tr, report, solutions, with_shares=with_shares))


def lines_that_fit(lines: Iterable[str], beside: str) -> list[str]:
    """Return as many of the lines as a message has room for, beside some other text."""
    room, fitting = MAX_TEXT - _NOTE_ROOM - length(beside), []
    for line in lines:
        room -= length(line) + 1
        if room < 0:
            break
        fitting.append(line)
    return fitting

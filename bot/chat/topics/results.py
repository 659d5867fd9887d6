"""The post at the end of a challenge."""

from collections.abc import Iterable

from bot.challenges.terms import Closing
from bot.chat.presenter import DiscordPresenter
from bot.chat.topics import offers
from bot.chat.wire.outbox import Outbox
from bot.chat.wire.post import MAX_TEXT, Attachment, Post, length
from bot.display import challenges, duels
from bot.hosting.report import Report, Solutions
from bot.words import Translator
from game.play.state import NOBODY

_NOTE_ROOM = 200  # for the lines around a list: its heading, and what was left out


async def post_results(presenter: DiscordPresenter, outbox: Outbox, report: Report, solutions: Solutions) -> None:
    """Post a challenge's results. If the bot dies before noting that, the nonce makes Discord drop the repeat."""
    challenge, key = report.challenge, report.challenge.id
    say = presenter.translator_at(challenge.place)
    offers.keep_offer_true(outbox, say, challenge)
    if challenge.closing is Closing.DECLINED:
        starter = (challenge.starter.id,) if challenge.starter != NOBODY else ()
        post = Post(duels.declined(say, challenge), mentions=starter, notifies=True)
        await outbox.post(challenge.place.channel, post, nonce=key)
        return
    if challenge.kind.is_between_equals:
        head, buttons = duels.result(say, report), [offers.REMATCH.button(say, key)]
    else:
        head, buttons = challenges.results(say, report), offers.result_buttons(say, key)
    hands = challenges.solution_lines(say, report, solutions)
    shown = lines_that_fit(hands, head)
    lines, files = [head], []
    if hands:
        lines += [say("challenge.columns" if report.is_crowd else "challenge.solutions"), *shown]
    if len(shown) < len(hands):
        attach = presenter.permissions(challenge.place).attach_files
        lines.append(say("challenge.attached" if attach else "challenge.cut", count=len(hands)))
        files = [hands_file(say, report, solutions, with_shares=report.is_crowd)] if attach else []
    if withheld := len(challenge.series) - len(hands):
        lines.append(say("challenge.withheld", count=withheld))
    notified = tuple(challenge.awaited) if challenge.kind.is_between_equals else ()
    post = Post("\n".join(lines), buttons, files, notified, notifies=True)
    await outbox.post(challenge.place.channel, post, nonce=key)


def hands_file(say: Translator, report: Report, solutions: Solutions, *, with_shares: bool) -> Attachment:
    return Attachment("hands.txt", challenges.solution_table(say, report, solutions, with_shares=with_shares))


def lines_that_fit(lines: Iterable[str], beside: str) -> list[str]:
    """As many of the lines as a message has room for, beside some other text."""
    room, fitting = MAX_TEXT - _NOTE_ROOM - length(beside), []
    for line in lines:
        room -= length(line) + 1
        if room < 0:
            break
        fitting.append(line)
    return fitting

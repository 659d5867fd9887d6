"""A duel in words: how it stands, and its result."""

from collections import Counter

from bot.challenges.report import Report, winner
from bot.challenges.terms import Challenge, Closing
from bot.cogs.challenges.challenge_text import grid, heading, totals
from bot.display.boards import tie_note
from bot.text import mention, relative
from bot.words import Translator
from game.play.rules import Mode
from game.play.state import NOBODY


def progress(tr: Translator, report: Report) -> str:
    """Tell either player who has begun and who has finished, with no mark."""
    duel, entries = report.challenge, {entry.player.id: entry for entry in report.entries}
    if duel.closed:
        return tr("duel.over", heading=heading(tr, duel), verdict=_verdict(tr, report))
    lines = [tr("duel.progress", heading=heading(tr, duel), when=relative(duel.ends))]
    for player in duel.duellists:
        if player.id not in entries:
            lines.append(tr("duel.not_begun", name=tr.name(player.name)))
        else:
            key = "duel.part_way" if entries[player.id].playing else "duel.finished"
            lines.append(tr(key, name=tr.name(player.name)))
    return "\n".join(lines)


def result(tr: Translator, report: Report, wins: Counter[int]) -> str:
    """Show the winner, one player's grid above the other's, and the pair's tally of wins."""
    duel, entries = report.challenge, {entry.player.id: entry for entry in report.entries}
    mentions = {player.id: mention(player.id, player.name) for player in duel.duellists}
    lines = [tr("duel.over", heading=heading(tr, duel), verdict=_verdict(tr, report))]
    if report.shares_marks:
        for player, named in mentions.items():
            row = f"{grid(report, player)} {named}"
            lines.append(" · ".join([row, f"**{entries[player].score}**", *totals(tr, entries[player])]))
        lines += tie_note(
            tr, Mode.CHALLENGE, [entry.score for entry in report.entries if entry.score and not duel.resigner]
        )
    if len(mentions) < 2:  # the other has been forgotten
        lines += mentions.values()
    else:
        lines.append(_tally(tr, wins, mentions))
    return "\n".join(lines)


def declined(tr: Translator, duel: Challenge) -> str:
    """Tell the challenger that their duel was declined."""
    starter = mention(duel.starter.id, duel.starter.name) if duel.starter != NOBODY else tr.name(NOBODY.name)
    return tr("duel.was_declined", starter=starter, name=tr.name(duel.invited[0].name))


def _tally(tr: Translator, wins: Counter[int], mentions: dict[int, str]) -> str:
    """Give the pair's wins, the leader first. Level players keep one order, whichever started this duel."""
    first, second = sorted(mentions, key=lambda player: (-wins[player], player))
    score = f"{wins[first]} – {wins[second]}"
    is_level = wins[first] == wins[second]
    return tr("duel.level" if is_level else "duel.leads", first=mentions[first], wins=score, second=mentions[second])


def _verdict(tr: Translator, report: Report) -> str:
    duel = report.challenge
    if best := winner(duel, report.entries):
        if duel.resigner:
            return tr("duel.resigned", loser=tr.name(duel.resigner.name), name=tr.name(best.name))
        return tr("duel.won", name=tr.name(best.name))
    if duel.closing is Closing.DECLINED:
        return tr("duel.declined", name=tr.name(duel.invited[0].name))
    if duel.closing is Closing.EARLY:
        return tr("duel.closed_early")
    return tr("duel.drawn" if len(report.entries) == 2 else "duel.unplayed")

"""A duel in words: how it stands, and its result."""

from bot.challenges.terms import Challenge, Closing
from bot.display.challenges import grid, heading, mentioned, relative, totals
from bot.hosting.report import Report, winner
from bot.text import mention
from bot.words import Translator


def progress(say: Translator, report: Report) -> str:
    """For either of the two. It says who has begun and who has finished, and gives no mark."""
    duel, entries = report.challenge, {entry.player.id: entry for entry in report.entries}
    if duel.closed:
        return say("duel.over", heading=heading(say, duel), verdict=_verdict(say, report))
    lines = [say("duel.progress", heading=heading(say, duel), when=relative(duel.ends))]
    for player in duel.set_for:
        if player.id not in entries:
            lines.append(say("duel.not_begun", name=say.name(player.name)))
        else:
            key = "duel.part_way" if entries[player.id].playing else "duel.finished"
            lines.append(say(key, name=say.name(player.name)))
    return "\n".join(lines)


def result(say: Translator, report: Report) -> str:
    """The winner, one player's grid above the other's, and the pair's tally of wins."""
    duel, entries = report.challenge, {entry.player.id: entry for entry in report.entries}
    mentions = {player.id: mention(player.id, player.name) for player in duel.set_for if duel.competes(player.id)}
    lines = [say("duel.over", heading=heading(say, duel), verdict=_verdict(say, report))]
    if report.shares_marks:
        for player, named in mentions.items():
            row = f"{grid(report, player)} {named}"
            lines.append(" · ".join([row, f"**{entries[player].score}**", *totals(say, entries[player])]))
    if len(mentions) < 2:  # the other has been forgotten
        lines += mentions.values()
    else:
        lines.append(_tally(say, report, mentions))
    return "\n".join(lines)


def declined(say: Translator, duel: Challenge) -> str:
    """For the challenger."""
    return say("duel.was_declined", starter=mentioned(say, duel.starter), name=say.name(duel.invited[0].name))


def _tally(say: Translator, report: Report, mentions: dict[int, str]) -> str:
    """Whoever leads comes first. Level players keep one order, whichever of them started this duel."""
    first, second = sorted(mentions, key=lambda player: (-report.wins[player], player))
    wins = f"{report.wins[first]} – {report.wins[second]}"
    is_level = report.wins[first] == report.wins[second]
    return say("duel.level" if is_level else "duel.leads", first=mentions[first], wins=wins, second=mentions[second])


def _verdict(say: Translator, report: Report) -> str:
    duel = report.challenge
    if best := winner(duel, report.entries):
        if duel.resigner:
            return say("duel.resigned", loser=say.name(duel.resigner.name), name=say.name(best.name))
        return say("duel.won", name=say.name(best.name))
    if duel.closing is Closing.DECLINED:
        return say("duel.declined", name=say.name(duel.invited[0].name))
    if duel.closing is Closing.EARLY:
        return say("duel.closed_early")
    return say("duel.drawn" if len(report.entries) == 2 else "duel.unplayed")

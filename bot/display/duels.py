"""The result of a duel, in words."""

from bot.display.challenges import grid, heading, totals
from bot.hosting.summary import Report, winner
from bot.words import Translator


def result(say: Translator, report: Report) -> str:
    """The winner, one player's grid above the other's, and the pair's tally of wins."""
    duel, entries = report.challenge, {entry.player.id: entry for entry in report.entries}
    players = [player for player in (duel.starter, *duel.invited) if player.id in duel.awaited]
    lines = [say("duel.over", heading=heading(say, duel), verdict=_verdict(say, report))]
    # If only one played, it may have been homework for one pupil, whose marks are not for the channel.
    for entry in (entries[player.id] for player in players if len(entries) == 2):
        row = f"{grid(report, entry.player.id)} <@{entry.player.id}>"
        lines.append(" · ".join([row, f"**{entry.score}**", *totals(say, entry)]))
    if len(players) == 2:
        first, second = (player.id for player in players)
        wins = f"{report.wins[first]} – {report.wins[second]}"
        lines.append(say("duel.tally", first=f"<@{first}>", wins=wins, second=f"<@{second}>"))
    else:  # the other has been forgotten
        lines += [f"<@{player.id}>" for player in players]
    return "\n".join(lines)


def _verdict(say: Translator, report: Report) -> str:
    if best := winner(report.challenge, report.entries):
        return say("duel.won", name=say.name(best.name))
    if report.challenge.closed_early:
        return say("duel.closed_early")
    return say("duel.drawn" if len(report.entries) == 2 else "duel.unplayed")

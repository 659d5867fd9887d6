"""What only those who run a challenge see: its report, as text and as a file, and the question before closing."""

import csv
import io
from collections.abc import Sequence

from bot.display.challenges import cards, grade, grid, heading, relative
from bot.hosting.summary import Report
from bot.storage.boards import TOP
from bot.storage.export import as_text
from bot.storage.terms import Challenge
from bot.words import Translator
from game.play.state import Player

_MOST_MISSED = 5


def overview(say: Translator, report: Report, *, shows_cards: bool) -> str:
    """The head of a report: who has played, who has not begun, and the hands that most missed."""
    challenge, began = report.challenge, {entry.player.id for entry in report.entries}
    finished = sum(map(report.has_finished, began))
    lines = [say("report.heading", heading=heading(say, challenge), began=len(began), finished=finished)]
    if not challenge.closed:
        lines.append(say("report.closes", when=relative(challenge.ends)))
    have_begun = began | report.elsewhere
    if absent := [each.id for each in challenge.invited if challenge.competes(each.id) and each.id not in have_begun]:
        lines.append(say("report.not_begun", people=" ".join(f"<@{player}>" for player in absent)))
    missed = {number: len(report.marks_on(number)) - report.solvers(number) for number in report.numbers}
    worst = [number for number in sorted(missed, key=lambda number: -missed[number]) if missed[number]]
    if worst:
        lines.append(say("report.most_missed"))
    for number in worst[:_MOST_MISSED]:
        hand = cards(challenge.series[number - 1]) if shows_cards else "?"
        met = len(report.marks_on(number))
        lines.append(say("report.missed", number=number, cards=hand, missed=missed[number], met=met))
    if began:
        lines.append(say("challenge.legend"))
    return "\n".join(lines)


def grid_rows(say: Translator, report: Report) -> list[str]:
    return [f"{grid(report, entry.player.id)} {say.name(entry.player.name)}" for entry in report.entries]


def spreadsheet(report: Report, *, shows_cards: bool) -> bytes:
    """A row for each player, and for each hand a column of marks and one of seconds."""
    header = ["rank", "player", "solved", "hints", "seconds", "finished", "player_id"]
    for number, puzzle in enumerate(report.challenge.series, 1):
        header += [f"hand {number} ({cards(puzzle)})" if shows_cards else f"hand {number}", f"seconds {number}"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for rank, entry in enumerate(report.entries, 1):
        player = entry.player
        finished = int(report.has_finished(player.id))
        row = [rank, player.name, entry.score, entry.hints, entry.seconds, finished, f"id{player.id}"]
        for mark in report.marks_of(player.id):
            row += [grade(mark), mark.seconds if mark else ""]
        writer.writerow(as_text(row))
    return text.getvalue().encode("utf-8-sig")


def close_question(say: Translator, challenge: Challenge, part_way: Sequence[Player]) -> str:
    question = say("duel.close_ask" if challenge.is_duel else "report.close_ask", heading=heading(say, challenge))
    if not part_way:
        return question + "\n" + say("report.nobody_part_way")
    names = say.listed(say.name(player.name) for player in part_way[:TOP]) + ("…" if len(part_way) > TOP else "")
    return question + "\n" + say("report.part_way", count=len(part_way), names=names)

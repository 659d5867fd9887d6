"""What only those who run a challenge see: its report, as text and as a file, and the question before closing."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain

from bot.challenges.terms import Challenge
from bot.display.challenges import cards, grid, heading, relative, standings
from bot.hosting.report import Report
from bot.storage.boards import TOP
from bot.storage.export import as_text
from bot.words import Translator
from game.play.state import Player

_MOST_MISSED = 5
_MOST_ABSENT = 50  # whose mentions fit in a message beside the rest


def overview(say: Translator, report: Report, *, shows_cards: bool) -> str:
    """The head of a report: who has played, who has not begun, and the hands that most missed."""
    challenge, began = report.challenge, {entry.player.id for entry in report.entries}
    finished = sum(row.has_finished for player, row in report.rows.items() if player in began)
    lines = [say("report.heading", heading=heading(say, challenge), began=len(began), finished=finished)]
    if not challenge.closed:
        lines.append(say("report.closes", when=relative(challenge.ends)))
    if others := [copy for copy in report.copies if copy.id != challenge.id and not copy.closed]:
        last = max(others, key=lambda copy: copy.ends)
        lines.append(say("report.also_open", channel=f"<#{last.place.channel}>", when=relative(last.ends)))
    if absent := [player for player in report.named if player not in began and player not in report.rows]:
        people = " ".join(f"<@{player}>" for player in absent[:_MOST_ABSENT])
        lines.append(say("report.not_begun", people=people + ("…" if len(absent) > _MOST_ABSENT else "")))
    missed = {number: report.missers(number) for number in report.numbers}
    worst = [number for number in sorted(missed, key=lambda number: -missed[number]) if missed[number]]
    if worst:
        lines.append(say("report.most_missed"))
    for number in worst[:_MOST_MISSED]:
        hand = cards(challenge.series[number - 1]) if shows_cards else "?"
        met = missed[number] + report.solvers(number)
        lines.append(say("report.missed", number=number, cards=hand, missed=missed[number], met=met))
    if began:
        lines.append(say("challenge.legend"))
    return "\n".join(lines)


def grid_rows(say: Translator, report: Report) -> Iterator[str]:
    return (f"{grid(report, entry.player.id)} {say.name(entry.player.name)}" for entry in report.entries)


def podium(say: Translator, report: Report) -> str | None:
    """The top ten, for whoever runs some homework to post if they choose. None if nobody has scored."""
    rows = standings(say, report)
    return "\n".join([say("homework.podium", heading=heading(say, report.challenge)), *rows]) if rows else None


def spreadsheet(report: Report, *, shows_cards: bool) -> bytes:
    """A row for each player, and for each hand a column of marks and one of seconds. Slow for a large class."""
    header = ["rank", "player", "solved", "hints", "seconds", "finished", "player_id"]
    for number, puzzle in enumerate(report.challenge.series, 1):
        header += [f"hand {number} ({cards(puzzle)})" if shows_cards else f"hand {number}", f"seconds {number}"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for rank, entry in enumerate(report.entries, 1):
        player, row = entry.player, report.row_of(entry.player.id)
        totals = [rank, player.name, entry.score, entry.hints, entry.seconds, int(row.has_finished), f"id{player.id}"]
        writer.writerow([*as_text(totals), *chain.from_iterable(zip(row.grades, row.seconds, strict=True))])
    return text.getvalue().encode("utf-8-sig")


def close_question(say: Translator, challenge: Challenge, part_way: Sequence[Player]) -> str:
    question = say(f"{challenge.kind.name}.close_ask", heading=heading(say, challenge))
    if not part_way:
        return question + "\n" + say("report.nobody_part_way")
    names = say.listed(say.name(player.name) for player in part_way[:TOP]) + ("…" if len(part_way) > TOP else "")
    return question + "\n" + say("report.part_way", count=len(part_way), names=names)

"""What only those who run a challenge see: its report, as text and as a file, and the question before closing."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain

from bot.challenges.terms import Challenge
from bot.display.challenges import FEW_COPIES, audience, cards, grid, heading, standings, status, subject
from bot.hosting.report import Grade, Report
from bot.storage.boards import TOP
from bot.storage.export import as_text
from bot.words import Translator
from game.play.state import Player

_MOST_MISSED = 5
_MOST_ABSENT = 50  # whose mentions fit in a message beside the rest
# These words are released, and people's spreadsheets count them.
_IN_FILES = {
    Grade.SOLVED: "solved",
    Grade.HINTED: "hinted",
    Grade.MISSED: "missed",
    Grade.CUT_SHORT: "missed",
    Grade.NOT_REACHED: "",
}


def overview(say: Translator, report: Report, seen_in: int, *, shows_cards: bool) -> str:
    """The head of a report: whom it is open for, who has played or not begun, and the hands that most missed."""
    challenge, began = report.challenge, {entry.player.id for entry in report.entries}
    finished = sum(row.has_finished for player, row in report.rows.items() if player in began)
    still_open = report.still_open
    lines = [say("report.heading", heading=heading(say, challenge))]
    lines += [status(say, copy, audience(say, copy), seen_in) for copy in still_open[:FEW_COPIES] or [challenge]]
    if len(still_open) > FEW_COPIES:
        lines.append(say("report.more_open", count=len(still_open) - FEW_COPIES))
    lines.append(say("report.counts", began=len(began), finished=finished))
    if absent := [player for player in report.named if player not in began and player not in report.rows]:
        most = _MOST_ABSENT if len(still_open) <= 1 else _MOST_ABSENT // 2
        people = " ".join(f"<@{player}>" for player in absent[:most])
        lines.append(say("report.not_begun", people=people + ("…" if len(absent) > most else "")))
    missed = {number: report.missers(number) for number in report.numbers}
    worst = [number for number in sorted(missed, key=lambda number: -missed[number]) if missed[number]]
    if worst:
        lines.append(say("report.most_missed"))
    for number in worst[:_MOST_MISSED]:
        hand = f" `{cards(challenge.series[number - 1])}`" if shows_cards else ""
        met = missed[number] + report.solvers(number)
        lines.append(say("report.missed", number=number, cards=hand, missed=missed[number], met=met))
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
        marks = zip(map(_IN_FILES.get, row.grades), row.seconds, strict=True)
        writer.writerow([*as_text(totals), *chain.from_iterable(marks)])
    return text.getvalue().encode("utf-8-sig")


def choice(say: Translator, number: int, challenge: Challenge, seen_in: int, *, is_public: bool) -> str:
    """One of several challenges to choose from. A public line names nobody from another channel."""
    people = "" if is_public and challenge.place.channel != seen_in else audience(say, challenge)
    return f"`{number}` **{heading(say, challenge)}** · {status(say, challenge, people, seen_in)}"


def close_question(say: Translator, challenge: Challenge, cut_off: Sequence[Player], *, stays_secret: bool) -> str:
    lines = [say(f"{challenge.kind.name}.close_ask", subject=subject(say, challenge))]
    if challenge.kind.is_coursework:
        lines.append(say("report.stays_secret" if stays_secret else "report.gives_solutions"))
    if cut_off:
        names = say.listed(say.name(player.name) for player in cut_off[:TOP]) + ("…" if len(cut_off) > TOP else "")
        lines.append(say("report.part_way", count=len(cut_off), names=names))
    return "\n".join(lines)

"""What only those who run a challenge see: its report, as text and as a file, and the question before closing."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain

from bot.challenges.report import Grade, Report
from bot.challenges.terms import Challenge
from bot.cogs.challenges.challenge_text import cards, grid, heading, standings, status
from bot.storage.boards import TOP
from bot.storage.export import as_text
from bot.words import Translator
from game.play.state import Player

_MOST_MISSED = 5
_MOST_ABSENT = 50  # whose mentions fit in a message beside the rest
_FEW_DEADLINES = 3
# People's spreadsheets count these words.
_IN_FILES = {
    Grade.SOLVED: "solved",
    Grade.HINTED: "hinted",
    Grade.MISSED: "missed",
    Grade.CUT_SHORT: "unfinished",
    Grade.NOT_REACHED: "",
}


def overview(tr: Translator, report: Report, seen_in: int, *, shows_cards: bool) -> str:
    """Write a report's head: whom it is open for, who has played or not begun, and the hands that most missed."""
    challenge, began = report.challenge, {entry.player.id for entry in report.entries}
    finished = sum(row.has_finished for player, row in report.rows.items() if player in began)
    still_open = challenge.open_deadlines
    lines = [tr("report.heading", heading=heading(tr, challenge))]
    lines += [status(tr, challenge, each, seen_in) for each in still_open[:_FEW_DEADLINES] or challenge.deadlines[:1]]
    if len(still_open) > _FEW_DEADLINES:
        lines.append(tr("report.more_open", count=len(still_open) - _FEW_DEADLINES))
    lines.append(tr("report.counts", began=len(began), finished=finished))
    named = dict.fromkeys(player.id for player in challenge.duellists or challenge.invited)
    if absent := [player for player in named if challenge.competes(player) and player not in began]:
        most = _MOST_ABSENT if len(still_open) <= 1 else _MOST_ABSENT // 2
        people = " ".join(f"<@{player}>" for player in absent[:most])
        lines.append(tr("report.not_begun", people=people + ("…" if len(absent) > most else "")))
    missed = {number: report.missers(number) for number in report.numbers}
    worst = [number for number in sorted(missed, key=lambda number: -missed[number]) if missed[number]]
    if worst:
        lines.append(tr("report.most_missed"))
    for number in worst[:_MOST_MISSED]:
        hand = f" `{cards(challenge.series[number - 1])}`" if shows_cards else ""
        met = missed[number] + report.solvers(number)
        lines.append(tr("report.missed", number=number, cards=hand, missed=missed[number], met=met))
    return "\n".join(lines)


def grid_rows(tr: Translator, report: Report) -> Iterator[str]:
    return (f"{grid(report, entry.player.id)} {tr.name(entry.player.name)}" for entry in report.entries)


def podium(tr: Translator, report: Report) -> str | None:
    """List homework's top ten, which whoever runs it may post. None if nobody has scored."""
    rows = standings(tr, report)
    return "\n".join([tr("homework.podium", heading=heading(tr, report.challenge)), *rows]) if rows else None


def spreadsheet(report: Report, *, shows_cards: bool) -> bytes:
    """Write a row for each player, with a mark and its seconds for each hand. Slow for a large class."""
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


def choice(tr: Translator, number: int, challenge: Challenge, seen_in: int) -> str:
    """Describe one of several open challenges to choose from. It names nobody from another channel."""
    here = [each for each in challenge.open_deadlines if each.channel == seen_in]
    where = status(tr, challenge, here[0], seen_in) if here else f"<#{challenge.open_deadlines[0].channel}>"
    return f"`{number}` **{heading(tr, challenge)}** · {where}"


def close_question(tr: Translator, challenge: Challenge, cut_off: Sequence[Player], *, is_public: bool) -> str:
    """Ask whether to close a challenge. In public it only counts those who would be cut off."""
    lines = [tr(f"{challenge.kind.name}.close_ask", heading=heading(tr, challenge))]
    if cut_off and is_public:
        lines.append(tr("report.part_way_count", count=len(cut_off)))
    elif cut_off:
        names = tr.listed(tr.name(player.name) for player in cut_off[:TOP]) + ("…" if len(cut_off) > TOP else "")
        lines.append(tr("report.part_way", count=len(cut_off), names=names))
    return "\n".join(lines)

"""A challenge in words: its offer, a player's own result, its results, and the starter's report."""

import csv
import io
from collections.abc import Iterator

from bot.hosting.summary import Report
from bot.storage.boards import TOP
from bot.storage.challenges import Entry, Mark
from bot.storage.export import as_text
from bot.storage.terms import Challenge
from bot.words import Voice
from game.cards import label, ranks
from game.play.records import Result
from game.play.rules import Puzzle
from game.solving.techniques import likeliest

_MOST_MISSED = 5
_SQUARES = {"solved": "🟩", "hinted": "🟨", "missed": "🟥", "": "⬜"}


def offer(say: Voice, challenge: Challenge) -> str:
    options = [_option(say, word) for word in challenge.rules.options]
    lines = [
        " · ".join(
            [say("challenge.title", name=say.name(challenge.starter.name), count=len(challenge.series)), *options]
        ),
        say("challenge.offer", when=f"<t:{challenge.ends:.0f}:R>"),
    ]
    if challenge.invited:
        people = " ".join(f"<@{player}>" for player in challenge.invited)
        starter_plays = challenge.competes(challenge.starter.id)
        lines.append(say("challenge.duel" if starter_plays else "challenge.set_for", people=people))
    return "\n".join(lines)


def own_result(say: Voice, report: Report, player: int) -> str:
    marks = report.marks.get(player, {})
    solved = sum(mark.result is Result.SOLVED for mark in marks.values())
    lines = [say("challenge.done", score=solved, hands=len(report.challenge.series)), _grid(report, player)]
    lines.append(say("challenge.legend"))
    if standings := list(_standings(say, report)):
        lines += [say("challenge.standings" if report.challenge.closed else "challenge.so_far"), *standings]
    for rank, entry in enumerate(report.entries, 1):
        if entry.player.id == player and rank > len(standings):
            lines.append(say("challenge.own_rank", rank=rank, players=len(report.entries)))
    return "\n".join(lines)


def results(say: Voice, report: Report) -> str:
    """For the channel. Nobody is named for failing."""
    name = say.name(report.challenge.starter.name)
    standings = list(_standings(say, report)) or [say("end.nobody")]
    return "\n".join(
        [say("challenge.over", name=name, count=len(report.entries)), *standings, say("challenge.columns")]
    )


def solved_hands(say: Voice, report: Report) -> list[str]:
    """A line for each hand: its cards, the share who solved it, and a solution."""
    lines = []
    for number, puzzle in enumerate(report.challenge.series, 1):
        solution = likeliest(ranks(puzzle.cards), puzzle.target)
        share = f"{report.solvers(number) / len(report.entries):.0%}" if report.entries else "–"
        lines.append(f"{number:>2}. {_cards(puzzle):<10} {share:>4}  {solution or say('game.none')}")
    return lines


def overview(say: Voice, report: Report, *, shows_cards: bool) -> str:
    """The head of a report: who has played, and the hands that most missed."""
    challenge, entries = report.challenge, report.entries
    finished = sum(report.has_finished(entry.player.id) for entry in entries)
    lines = [say("report.heading", name=say.name(challenge.starter.name), began=len(entries), finished=finished)]
    missed = {number: len(report.marks_on(number)) - report.solvers(number) for number in _numbers(report)}
    worst = [number for number in sorted(missed, key=lambda number: -missed[number]) if missed[number]]
    if worst:
        lines.append(say("report.most_missed"))
    for number in worst[:_MOST_MISSED]:
        cards = _cards(challenge.series[number - 1]) if shows_cards else "?"
        met = len(report.marks_on(number))
        lines.append(say("report.missed", number=number, cards=cards, missed=missed[number], met=met))
    return "\n".join([*lines, say("challenge.legend")])


def grid_rows(say: Voice, report: Report) -> list[str]:
    return [f"{_grid(report, entry.player.id)} {say.name(entry.player.name)}" for entry in report.entries]


def spreadsheet(report: Report, *, shows_cards: bool) -> bytes:
    """A row for each player, and for each hand a column of marks and one of seconds."""
    header = ["rank", "player", "solved", "hints", "seconds", "finished", "player_id"]
    for number, puzzle in enumerate(report.challenge.series, 1):
        header += [f"hand {number} ({_cards(puzzle)})" if shows_cards else f"hand {number}", f"seconds {number}"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for rank, entry in enumerate(report.entries, 1):
        player = entry.player
        finished = int(report.has_finished(player.id))
        row = [rank, player.name, entry.score, entry.hints, entry.seconds, finished, f"id{player.id}"]
        for mark in _marks(report, player.id):
            row += [_grade(mark), mark.seconds if mark else ""]
        writer.writerow(as_text(row))
    return text.getvalue().encode("utf-8-sig")


def _option(say: Voice, word: str) -> str:
    return say("challenge.target", target=word[1:]) if word.startswith("=") else say(f"level.{word}")


def _standings(say: Voice, report: Report) -> Iterator[str]:
    for rank, entry in enumerate(report.entries[:TOP], 1):
        if entry.score:
            yield _row(say, rank, entry)


def _row(say: Voice, rank: int, entry: Entry) -> str:
    parts = [
        say("top.row", rank=rank, name=say.name(entry.player.name), points=entry.score),
        say.seconds(entry.seconds),
    ]
    if entry.hints:
        parts.append(say("top.hints", count=entry.hints))
    if entry.playing:
        parts.append(say("challenge.playing"))
    return " · ".join(parts)


def _numbers(report: Report) -> range:
    return range(1, len(report.challenge.series) + 1)


def _marks(report: Report, player: int) -> list[Mark | None]:
    return [report.marks.get(player, {}).get(number) for number in _numbers(report)]


def _grid(report: Report, player: int) -> str:
    return "".join(_SQUARES[_grade(mark)] for mark in _marks(report, player))


def _grade(mark: Mark | None) -> str:
    if mark is None:
        return ""
    if mark.result is not Result.SOLVED:
        return "missed"
    return "hinted" if mark.hints else "solved"


def _cards(puzzle: Puzzle) -> str:
    cards = " ".join(map(label, ranks(puzzle.cards)))
    return cards if puzzle.target == 24 else f"{cards} = {puzzle.target}"

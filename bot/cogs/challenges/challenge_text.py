"""A challenge in words: its offer, a player's own result, and its results for the channel."""

from collections.abc import Iterable, Sequence

from bot.challenges.kinds import OPEN
from bot.challenges.report import Grade, Report, Solutions
from bot.challenges.terms import Challenge, Deadline
from bot.display import boards
from bot.storage.boards import TOP
from bot.storage.challenges import Entry
from bot.text import mention, relative
from bot.words import Translator
from game.cards import label, ranks
from game.play.rules import Mode, Puzzle
from game.play.state import NOBODY

# They differ in shape, since not everyone can tell colours apart.
SYMBOLS = {Grade.SOLVED: "✅", Grade.HINTED: "💡", Grade.MISSED: "❌", Grade.CUT_SHORT: "⬜", Grade.NOT_REACHED: "⬜"}

# Only a challenge's own post has room for all of its 50 mentions.
_FEW_MENTIONS = 5


def heading(tr: Translator, challenge: Challenge) -> str:
    """Name a challenge by its title, or else by its starter."""
    if challenge.title:
        return tr.name(challenge.title)
    starter = tr.name(challenge.starter.name)
    if challenge.starter == NOBODY:
        return tr(f"{challenge.kind.name}.by", name=starter)
    return tr(f"{challenge.kind.name}.whose", name=starter)


def audience(tr: Translator, *deadlines: Deadline, most: int | None = _FEW_MENTIONS) -> str:
    """List the roles and the people whom some deadlines are for, leaving out anyone who has been forgotten."""
    roles = [f"<@&{role}>" for deadline in deadlines for role in deadline.roles]
    people = [mention(each.id, each.name) for deadline in deadlines for each in deadline.invited if each != NOBODY]
    named = list(dict.fromkeys([*roles, *people]))
    shown = " ".join(named[:most])
    return tr("challenge.and_more", people=shown, count=len(named) - most) if most and len(named) > most else shown


def status(
    tr: Translator, challenge: Challenge, deadline: Deadline, seen_in: int, most: int | None = _FEW_MENTIONS
) -> str:
    """Say in one line whom a deadline is for, its channel unless the line is seen there, and when it closes."""
    people, parts = audience(tr, deadline, most=most), []
    if challenge.is_duel:
        parts += [tr("duel.against", people=people)] if people else []
    elif not deadline.is_for_everyone:
        parts.append(tr("challenge.for", people=people or tr("challenge.nobody")))
    elif len(challenge.deadlines) > 1:
        parts.append(tr("challenge.for", people=tr("challenge.everyone")))
    if seen_in != deadline.channel:
        parts.append(f"<#{deadline.channel}>")
    when = relative(deadline.ends)
    return " · ".join([*parts, tr("challenge.has_closed") if deadline.closed else tr("challenge.closes", when=when)])


def offer(tr: Translator, challenge: Challenge, deadline: Deadline) -> str:
    """Write the post that offers a challenge until one deadline, as it should read now."""
    kind = challenge.kind
    parts = [tr("challenge.title", icon=kind.icon, heading=heading(tr, challenge), count=len(challenge.series))]
    for word in challenge.rules.options:
        parts.append(tr("challenge.target", target=word[1:]) if word.startswith("=") else tr(f"level.{word}"))
    if challenge.title and challenge.starter != NOBODY:
        parts.append(tr("challenge.set_by", name=tr.name(challenge.starter.name)))
    lines = [" · ".join(parts), status(tr, challenge, deadline, deadline.channel, most=None)]
    return "\n".join(lines if deadline.closed else [*lines, tr(f"{kind.name}.footnote")])


def own_result(tr: Translator, report: Report, player: int) -> str:
    """Show a player's marks, and as much of the others' as the challenge's kind lets them see."""
    challenge, grades = report.challenge, report.row_of(player).grades
    solved = grades.count(Grade.SOLVED) + grades.count(Grade.HINTED)
    lines = [tr("challenge.done", score=solved, hands=len(grades)), grid(report, player), *legend(tr, grades)]
    if not challenge.competes(player):
        lines.append(tr("challenge.not_counted"))
    elif challenge.is_homework:
        lines.append(tr("homework.private"))
    if challenge.kind is OPEN:
        lines += _place_among_others(tr, report, player)
    elif report.shares_marks:
        lines += [_scored(tr, entry) for entry in report.entries]
    elif len(challenge.duellists) == 2 and not challenge.closed:
        lines.append(tr("duel.waiting", name=tr.name(challenge.opponent_of(player).name)))
    return "\n".join(lines)


def legend(tr: Translator, grades: Iterable[Grade]) -> list[str]:
    """Explain those of the symbols in use that need it, in one line or none."""
    used = {SYMBOLS[grade] for grade in grades}
    meanings = {SYMBOLS[Grade.HINTED]: tr("challenge.hinted"), SYMBOLS[Grade.NOT_REACHED]: tr("challenge.not_done")}
    parts = [f"{symbol} {meaning}" for symbol, meaning in meanings.items() if symbol in used]
    return ["-# " + " · ".join(parts)] if parts else []


def results(tr: Translator, report: Report, closed: Sequence[Deadline]) -> str:
    """Write the head of a closing post. It lists nobody who scored 0, and no mark of someone who was set it alone."""
    challenge = report.challenge
    name, people = heading(tr, challenge), audience(tr, *closed)
    if people and not any(each.is_for_everyone for each in closed):
        lines = [tr("challenge.over_for", heading=name, people=people)]
    else:
        lines = [tr("challenge.over", heading=name)]
    if report.is_crowd:
        lines[0] += tr("challenge.players", count=len(report.entries))
    if not challenge.closed:
        lines.append(tr("challenge.others_go_on"))
    if report.shares_marks and any(len(each.invited) != 1 for each in closed):
        lines += standings(tr, report)
    return "\n".join(lines)


def standings(tr: Translator, report: Report, asker: int | None = None) -> list[str]:
    """List the top ten, without anyone who scored 0."""
    rows = []
    for rank, entry in enumerate(report.entries[:TOP], 1):
        if entry.score:
            row = boards.row(tr, rank, entry.player.name, entry.score, is_own=entry.player.id == asker)
            rows.append(" · ".join([row, *totals(tr, entry), *([tr("challenge.playing")] if entry.playing else [])]))
    return rows + boards.tie_note(tr, Mode.CHALLENGE, [entry.score for entry in report.entries[: len(rows)]])


def solution_lines(tr: Translator, report: Report, solutions: Solutions) -> list[str]:
    """List each hand's number and solution, which shows its cards, and the share of a crowd who solved it."""
    lines = []
    for number, solution in solutions.items():
        puzzle = report.challenge.series[number - 1]
        if solution is None:
            line = tr("challenge.no_solution", cards=cards(puzzle))
        else:
            line = tr.sum(solution) if puzzle.target == 24 else f"{tr.sum(solution)} = {puzzle.target}"
        share = f" · {report.solvers(number) / len(report.entries):.0%}" if report.is_crowd else ""
        lines.append(f"`{number}` {line}{share}")
    return lines


def solution_table(tr: Translator, report: Report, solutions: Solutions, *, with_shares: bool) -> bytes:
    """Write a file of each hand's cards, perhaps the share who solved it, and its solution."""
    lines = []
    for number, solution in solutions.items():
        columns = [f"{number:>2}. {cards(report.challenge.series[number - 1]):<10}"]
        if with_shares and report.entries:
            columns.append(f"{report.solvers(number) / len(report.entries):>4.0%}")
        lines.append(" ".join([*columns, str(solution or tr("challenge.none"))]))
    return "\n".join([*lines, ""]).encode()


def totals(tr: Translator, entry: Entry) -> list[str]:
    """List what breaks a tie: the time, and any hints."""
    hints = [tr("top.hints", count=entry.hints)] if entry.hints else []
    return [tr.seconds(entry.seconds), *hints]


def grid(report: Report, player: int) -> str:
    return "".join(SYMBOLS[grade] for grade in report.row_of(player).grades)


def cards(puzzle: Puzzle) -> str:
    labels = " ".join(map(label, ranks(puzzle.cards)))
    return labels if puzzle.target == 24 else f"{labels} = {puzzle.target}"


def _place_among_others(tr: Translator, report: Report, player: int) -> list[str]:
    rows = standings(tr, report, player)
    lines = [tr("challenge.standings" if report.challenge.closed else "challenge.so_far"), *rows] if rows else []
    for rank, entry in enumerate(report.entries, 1):
        if entry.player.id == player and (rank > TOP or not entry.score):
            lines.append(tr("challenge.own_rank", rank=rank, players=len(report.entries)))
    return lines


def _scored(tr: Translator, entry: Entry) -> str:
    return " · ".join([tr.name(entry.player.name), f"**{entry.score}**", *totals(tr, entry)])

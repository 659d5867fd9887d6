"""A challenge in words: its offer, a player's own result, and its results for the channel.

The same hands can be open under several posts, so whatever is said about one of them says whom it is for.
"""

from collections.abc import Iterable

from bot.challenges.kinds import Sharing
from bot.challenges.terms import Challenge
from bot.display import boards
from bot.hosting.report import Grade, Report, Solutions
from bot.storage.boards import TOP
from bot.storage.challenges import Entry
from bot.text import mention
from bot.words import Translator
from game.cards import label, ranks
from game.play.rules import Puzzle
from game.play.state import NOBODY, Player

# They differ in shape, since not everyone can tell colours apart.
SYMBOLS = {Grade.SOLVED: "✅", Grade.HINTED: "💡", Grade.MISSED: "❌", Grade.CUT_SHORT: "⬜", Grade.NOT_REACHED: "⬜"}

# Only a challenge's own post has room for all of its 50 mentions.
_FEW_MENTIONS = 5
FEW_COPIES = 3


def heading(say: Translator, challenge: Challenge) -> str:
    """Its title, or else whose it is."""
    if challenge.title:
        return say.name(challenge.title)
    starter = say.name(challenge.starter.name)
    if challenge.starter == NOBODY:
        return say(f"{challenge.kind.name}.by", name=starter)
    return say(f"{challenge.kind.name}.whose", name=starter)


def audience(say: Translator, challenge: Challenge, most: int | None = _FEW_MENTIONS) -> str:
    """Whom it is for. Empty where that goes without saying: for a duel, or for everyone and no copy."""
    if challenge.kind.is_between_equals:
        return ""
    if challenge.is_for_everyone:
        return "" if challenge.id == challenge.original else say("challenge.everyone")
    named = [*(f"<@&{role}>" for role in challenge.roles), *(mentioned(say, each) for each in challenge.invited)]
    named = list(dict.fromkeys(named))  # all who have been forgotten read alike
    people = " ".join(named[:most])
    return say("challenge.and_more", people=people, count=len(named) - most) if most and len(named) > most else people


def mentioned(say: Translator, player: Player) -> str:
    return say.name(player.name) if player == NOBODY else mention(player.id, player.name)


def subject(say: Translator, challenge: Challenge) -> str:
    """Its heading and whom it is for, to stand in a sentence."""
    name, people = heading(say, challenge), audience(say, challenge)
    return say("challenge.subject", heading=name, people=people) if people else f"**{name}**"


def status(say: Translator, challenge: Challenge, people: str, seen_in: int | None = None) -> str:
    """One line: whom it is for, its channel unless that is where the line is seen, and when it closes."""
    whom = say("duel.against" if challenge.kind.is_between_equals else "challenge.for", people=people)
    parts = [whom] if people else []
    if seen_in not in (None, challenge.place.channel):
        parts.append(f"<#{challenge.place.channel}>")
    when = relative(challenge.ends)
    return " · ".join([*parts, say("challenge.has_closed") if challenge.closed else say("challenge.closes", when=when)])


def offer(say: Translator, challenge: Challenge) -> str:
    """Its first post, as that should read now."""
    kind = challenge.kind
    parts = [say("challenge.title", icon=kind.icon, heading=heading(say, challenge), count=len(challenge.series))]
    parts += [_option(say, word) for word in challenge.rules.options]
    if challenge.title:
        parts.append(say("challenge.set_by", name=say.name(challenge.starter.name)))
    people = mentioned(say, challenge.invited[0]) if kind.is_between_equals else audience(say, challenge, most=None)
    lines = [" · ".join(parts), status(say, challenge, people)]
    return "\n".join(lines if challenge.closed else [*lines, say(f"{kind.name}.footnote")])


def extended(say: Translator, challenge: Challenge) -> str:
    name, when = heading(say, challenge), relative(challenge.ends)
    if people := audience(say, challenge):
        return say("challenge.extended_for", heading=name, when=when, people=people)
    return say("challenge.extended", heading=name, when=when)


def still_open(say: Translator, copy: Challenge) -> str:
    """For those who might take another copy's close for this one's."""
    people = audience(say, copy) or say("challenge.everyone")
    return say("challenge.still_open", people=people, when=relative(copy.ends))


def own_result(say: Translator, report: Report, player: int) -> str:
    """A player's marks, and as much of the others' as the challenge's kind lets them see."""
    challenge, grades = report.challenge, report.row_of(player).grades
    solved = grades.count(Grade.SOLVED) + grades.count(Grade.HINTED)
    lines = [say("challenge.done", score=solved, hands=len(grades)), grid(report, player), *legend(say, grades)]
    if challenge.kind.sharing is Sharing.NEVER:
        lines.append(say("homework.private"))
    elif not challenge.kind.is_between_equals:
        lines += _place_among_others(say, report, player)
    elif report.shares_marks:
        lines += [_scored(say, entry) for entry in report.entries]
    elif not challenge.closed:
        lines.append(say("duel.waiting", name=say.name(challenge.opponent_of(player).name)))
    return "\n".join(lines)


def legend(say: Translator, grades: Iterable[Grade]) -> list[str]:
    """A line for those of the symbols in use that do not explain themselves, or none."""
    used = {SYMBOLS[grade] for grade in grades}
    meanings = {SYMBOLS[Grade.HINTED]: say("challenge.hinted"), SYMBOLS[Grade.NOT_REACHED]: say("challenge.not_done")}
    parts = [f"{symbol} {meaning}" for symbol, meaning in meanings.items() if symbol in used]
    return ["-# " + " · ".join(parts)] if parts else []


def results(say: Translator, report: Report) -> str:
    """For the channel. It lists nobody who scored 0, and gives no mark of someone who was set it alone."""
    challenge = report.challenge
    name, people = heading(say, challenge), audience(say, challenge)
    lines = [say("challenge.over_for", heading=name, people=people) if people else say("challenge.over", heading=name)]
    if report.is_crowd:
        lines[0] += say("challenge.players", count=len(report.entries))
    lines += [still_open(say, copy) for copy in report.still_open[:FEW_COPIES]]
    if report.shares_marks and len(challenge.invited) != 1:
        lines += standings(say, report)
    return "\n".join(lines)


def standings(say: Translator, report: Report, asker: int | None = None) -> list[str]:
    """The top ten, without anyone who scored 0."""
    rows = []
    for rank, entry in enumerate(report.entries[:TOP], 1):
        if entry.score:
            row = boards.row(say, rank, entry.player.name, entry.score, is_own=entry.player.id == asker)
            rows.append(" · ".join([row, *totals(say, entry), *([say("challenge.playing")] if entry.playing else [])]))
    return rows


def solution_lines(say: Translator, report: Report, solutions: Solutions) -> list[str]:
    """For the channel: each hand's number and solution, which shows its cards, and a crowd's share who solved it."""
    lines = []
    for number, solution in solutions.items():
        puzzle = report.challenge.series[number - 1]
        if solution is None:
            line = say("challenge.no_solution", cards=cards(puzzle))
        else:
            line = say.sum(solution) if puzzle.target == 24 else f"{say.sum(solution)} = {puzzle.target}"
        share = f" · {report.solvers(number) / len(report.entries):.0%}" if report.is_crowd else ""
        lines.append(f"`{number}` {line}{share}")
    return lines


def solution_table(say: Translator, report: Report, solutions: Solutions, *, with_shares: bool) -> bytes:
    """For a file: each hand's cards, perhaps the share who solved it, and its solution."""
    lines = []
    for number, solution in solutions.items():
        columns = [f"{number:>2}. {cards(report.challenge.series[number - 1]):<10}"]
        if with_shares and report.entries:
            columns.append(f"{report.solvers(number) / len(report.entries):>4.0%}")
        lines.append(" ".join([*columns, str(solution or say("challenge.none"))]))
    return "\n".join([*lines, ""]).encode()


def totals(say: Translator, entry: Entry) -> list[str]:
    """What breaks a tie: the time, and any hints."""
    hints = [say("top.hints", count=entry.hints)] if entry.hints else []
    return [say.seconds(entry.seconds), *hints]


def grid(report: Report, player: int) -> str:
    return "".join(SYMBOLS[grade] for grade in report.row_of(player).grades)


def cards(puzzle: Puzzle) -> str:
    labels = " ".join(map(label, ranks(puzzle.cards)))
    return labels if puzzle.target == 24 else f"{labels} = {puzzle.target}"


def relative(moment: float) -> str:
    """Discord's markup for a time such as "in 2 hours"."""
    return f"<t:{moment:.0f}:R>"


def _option(say: Translator, word: str) -> str:
    return say("challenge.target", target=word[1:]) if word.startswith("=") else say(f"level.{word}")


def _place_among_others(say: Translator, report: Report, player: int) -> list[str]:
    rows = standings(say, report, player)
    lines = [say("challenge.standings" if report.challenge.closed else "challenge.so_far"), *rows] if rows else []
    for rank, entry in enumerate(report.entries, 1):
        if entry.player.id == player and rank > len(rows):
            lines.append(say("challenge.own_rank", rank=rank, players=len(report.entries)))
    return lines


def _scored(say: Translator, entry: Entry) -> str:
    return " · ".join([say.name(entry.player.name), f"**{entry.score}**", *totals(say, entry)])

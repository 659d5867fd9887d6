"""A challenge in words: its offer, a player's own result, and its results for the channel."""

from bot.challenges.kinds import Sharing
from bot.challenges.terms import Challenge
from bot.hosting.report import Grade, Report, Solutions
from bot.storage.boards import TOP
from bot.storage.challenges import Entry
from bot.words import Translator
from game.cards import label, ranks
from game.play.rules import Puzzle
from game.play.state import NOBODY

# They differ in shape, since not everyone can tell colours apart.
SYMBOLS = {Grade.SOLVED: "✅", Grade.HINTED: "💡", Grade.MISSED: "❌", Grade.NOT_REACHED: "⬜"}


def heading(say: Translator, challenge: Challenge) -> str:
    """Its title, or else whose it is."""
    if challenge.title:
        return say.name(challenge.title)
    return say(f"{challenge.kind.name}.whose", name=say.name(challenge.starter.name))


def offer(say: Translator, challenge: Challenge) -> str:
    """Its first post, as that should read now."""
    kind, starter = challenge.kind, say.name(challenge.starter.name)
    parts = [say("challenge.title", icon=kind.icon, heading=heading(say, challenge), count=len(challenge.series))]
    parts += [_option(say, word) for word in challenge.rules.options]
    if challenge.title:
        parts.append(say("challenge.set_by", name=starter))
    lines, when = [" · ".join(parts)], relative(challenge.ends)
    people = [f"<@{each.id}>" for each in challenge.invited if each != NOBODY]
    named = " ".join([*(f"<@&{role}>" for role in challenge.roles), *people])
    if challenge.closed:
        return "\n".join([*lines, say(f"{kind.name}.has_closed")])
    if kind.is_between_equals:
        lines.append(say("duel.offer", name=starter, opponent=named or NOBODY.name, when=when))
    else:
        lines.append(say("challenge.offer", when=when))
        if named:
            lines.append(say("challenge.set_for", people=named))
    return "\n".join([*lines, say(f"{kind.name}.footnote")])


def extended(say: Translator, challenge: Challenge) -> str:
    return say("challenge.extended", heading=heading(say, challenge), when=relative(challenge.ends))


def own_result(say: Translator, report: Report, player: int) -> str:
    """A player's marks, and as much of the others' as the challenge's kind lets them see."""
    challenge, grades = report.challenge, report.row_of(player).grades
    solved = grades.count(Grade.SOLVED) + grades.count(Grade.HINTED)
    lines = [say("challenge.done", score=solved, hands=len(grades)), grid(report, player), say("challenge.legend")]
    if challenge.kind.sharing is Sharing.NEVER:
        lines.append(say("homework.private"))
    elif not challenge.kind.is_between_equals:
        lines += _place_among_others(say, report, player)
    elif report.shares_marks:
        lines += [say("duel.scores"), *(_scored(say, entry) for entry in report.entries)]
    elif not challenge.closed:
        lines.append(say("duel.waiting", name=say.name(challenge.opponent_of(player).name)))
    return "\n".join(lines)


def results(say: Translator, report: Report) -> str:
    """For the channel. It lists nobody who scored 0, and gives no mark of someone who was set it alone."""
    challenge = report.challenge
    lines = [say("challenge.over", heading=heading(say, challenge))]
    if report.is_crowd:
        lines[0] += say("challenge.players", count=len(report.entries))
    if not report.shares_marks:
        lines.append(say("homework.over"))
    elif len(challenge.invited) != 1:
        lines += standings(say, report)
    return "\n".join(lines)


def standings(say: Translator, report: Report) -> list[str]:
    """The top ten, without anyone who scored 0."""
    rows = []
    for rank, entry in enumerate(report.entries[:TOP], 1):
        if entry.score:
            row = say("top.row", rank=rank, name=say.name(entry.player.name), points=entry.score)
            rows.append(" · ".join([row, *totals(say, entry), *([say("challenge.playing")] if entry.playing else [])]))
    return rows


def solved_hands(say: Translator, report: Report, solutions: Solutions, *, with_shares: bool) -> list[str]:
    """A line for each of these solutions: the hand's cards, perhaps the share who solved it, and the solution."""
    lines = []
    for number, solution in solutions.items():
        columns = [f"{number:>2}. {cards(report.challenge.series[number - 1]):<10}"]
        if with_shares and report.entries:
            columns.append(f"{report.solvers(number) / len(report.entries):>4.0%}")
        lines.append(" ".join([*columns, str(solution or say("game.none"))]))
    return lines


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
    rows = standings(say, report)
    lines = [say("challenge.standings" if report.challenge.closed else "challenge.so_far"), *rows] if rows else []
    for rank, entry in enumerate(report.entries, 1):
        if entry.player.id == player and rank > len(rows):
            lines.append(say("challenge.own_rank", rank=rank, players=len(report.entries)))
    return lines


def _scored(say: Translator, entry: Entry) -> str:
    return " · ".join([say.name(entry.player.name), f"**{entry.score}**", *totals(say, entry)])

"""A challenge in words: its offer, a player's own result, and its results for the channel."""

from bot.hosting.summary import Report, Solutions
from bot.storage.boards import TOP
from bot.storage.challenges import Entry, Mark
from bot.storage.terms import Challenge
from bot.words import Translator
from game.cards import label, ranks
from game.play.records import Result
from game.play.rules import Puzzle

_SYMBOLS = {"solved": "✅", "hinted": "💡", "missed": "❌", "": "⬜"}  # by shape, since not everyone sees colour


def heading(say: Translator, challenge: Challenge) -> str:
    """Its title, or else whose it is."""
    if challenge.title:
        return say.name(challenge.title)
    return say("duel.whose" if challenge.is_duel else "challenge.whose", name=say.name(challenge.starter.name))


def offer(say: Translator, challenge: Challenge) -> str:
    icon, starter = "⚔️" if challenge.is_duel else "🎯", say.name(challenge.starter.name)
    parts = [say("challenge.title", icon=icon, heading=heading(say, challenge), count=len(challenge.series))]
    parts += [_option(say, word) for word in challenge.rules.options]
    if challenge.title:
        parts.append(say("challenge.set_by", name=starter))
    lines, when = [" · ".join(parts)], relative(challenge.ends)
    named = " ".join([*(f"<@&{role}>" for role in challenge.roles), *(f"<@{each.id}>" for each in challenge.invited)])
    if challenge.is_duel:
        lines.append(say("duel.offer", name=starter, opponent=named, when=when))
    else:
        lines.append(say("challenge.offer", when=when))
        if named:
            lines.append(say("challenge.set_for", people=named))
    return "\n".join([*lines, say("challenge.ranking")])


def extended(say: Translator, challenge: Challenge) -> str:
    return say("challenge.extended", heading=heading(say, challenge), when=relative(challenge.ends))


def own_result(say: Translator, report: Report, player: int) -> str:
    solved = sum(mark.result is Result.SOLVED for mark in report.marks.get(player, {}).values())
    lines = [say("challenge.done", score=solved, hands=len(report.challenge.series)), grid(report, player)]
    lines.append(say("challenge.legend"))
    if standings := _standings(say, report):
        lines += [say("challenge.standings" if report.challenge.closed else "challenge.so_far"), *standings]
    for rank, entry in enumerate(report.entries, 1):
        if entry.player.id == player and rank > len(standings):
            lines.append(say("challenge.own_rank", rank=rank, players=len(report.entries)))
    return "\n".join(lines)


def results(say: Translator, report: Report) -> str:
    """For the channel. It lists nobody who scored 0, and gives no mark of someone who was set it alone."""
    challenge = report.challenge
    lines = [say("challenge.over", heading=heading(say, challenge))]
    if report.is_crowd:
        lines[0] += say("challenge.players", count=len(report.entries))
    if len(challenge.invited) != 1 or challenge.roles:
        lines += _standings(say, report)
    return "\n".join(lines)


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
    return "".join(map(symbol, report.marks_of(player)))


def symbol(mark: Mark | None) -> str:
    return _SYMBOLS[grade(mark)]


def grade(mark: Mark | None) -> str:
    if mark is None:
        return ""
    if mark.result is not Result.SOLVED:
        return "missed"
    return "hinted" if mark.hints else "solved"


def cards(puzzle: Puzzle) -> str:
    labels = " ".join(map(label, ranks(puzzle.cards)))
    return labels if puzzle.target == 24 else f"{labels} = {puzzle.target}"


def relative(moment: float) -> str:
    """Discord's markup for a time such as "in 2 hours"."""
    return f"<t:{moment:.0f}:R>"


def _option(say: Translator, word: str) -> str:
    return say("challenge.target", target=word[1:]) if word.startswith("=") else say(f"level.{word}")


def _standings(say: Translator, report: Report) -> list[str]:
    rows = []
    for rank, entry in enumerate(report.entries[:TOP], 1):
        if entry.score:
            row = say("top.row", rank=rank, name=say.name(entry.player.name), points=entry.score)
            rows.append(" · ".join([row, *totals(say, entry), *([say("challenge.playing")] if entry.playing else [])]))
    return rows

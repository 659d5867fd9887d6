"""How a challenge stands: who has played, their marks, and who wins a duel."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from bot.challenges.terms import Challenge, Closing
from bot.storage import Store
from bot.storage.challenges import Entry, Mark
from game.expression import Expression
from game.play.records import Result
from game.play.state import Match, Player

_CROWD = 3  # players
_PLAYERS_A_READ = 50  # a large class's marks come a few thousand at a time, so that other work runs in between

Solutions = dict[int, Expression | None]  # by the hand's number; None for a hand that has none


class Grade(StrEnum):
    """How a hand went."""

    SOLVED = auto()
    HINTED = auto()
    MISSED = auto()
    CUT_SHORT = auto()  # it was open at a close or a resignation
    NOT_REACHED = auto()


class Row(NamedTuple):
    """One player's marks, hand by hand. An object for each of a large class's marks would slow garbage collection."""

    grades: list[Grade]
    seconds: list[float | None]

    def has_done(self, number: int) -> bool:
        """Return whether they got to the end of a hand, by solving or skipping it."""
        return self.grades[number - 1] not in (Grade.CUT_SHORT, Grade.NOT_REACHED)

    @property
    def has_finished(self) -> bool:
        return self.has_done(len(self.grades))


@dataclass(frozen=True, slots=True)
class Report:
    challenge: Challenge
    entries: list[Entry]  # by hands solved, then fewer hints, then time
    rows: dict[int, Row] = field(default_factory=dict)  # by player, for those asked for who have a mark
    counts: Counter[tuple[int, Grade]] = field(default_factory=Counter)  # of the entries' grades, by hand's number

    @property
    def numbers(self) -> range:
        return range(1, len(self.challenge.series) + 1)

    @property
    def shares_marks(self) -> bool:
        """Whether its players may see one another's marks now."""
        if self.challenge.is_duel:
            return sum(not entry.playing for entry in self.entries) == 2
        return not self.challenge.is_homework

    @property
    def is_crowd(self) -> bool:
        """Whether totals may be posted. Of a few players, or of named ones, they would show who failed what."""
        return self.shares_marks and len(self.entries) >= _CROWD and not self.challenge.invited

    def row_of(self, player: int) -> Row:
        return self.rows.get(player) or _row({}, self.numbers)

    def solvers(self, number: int) -> int:
        return self.counts[number, Grade.SOLVED] + self.counts[number, Grade.HINTED]

    def missers(self, number: int) -> int:
        return self.counts[number, Grade.MISSED]


def grade(mark: Mark | None) -> Grade:
    if mark is None:
        return Grade.NOT_REACHED
    if mark.result is Result.STOPPED:
        return Grade.CUT_SHORT
    if mark.result is not Result.SOLVED:
        return Grade.MISSED
    return Grade.HINTED if mark.hints else Grade.SOLVED


async def report(store: Store, challenge: Challenge, unfinished: Iterable[Match], marks_of: int | None) -> Report:
    """Read a challenge's standings, with the marks of one player or, given None, of everyone.

    `unfinished` are its open attempts. One that goes on from a stored result stands in for that result.
    """
    entries = {entry.player.id: entry for entry in await store.challenges.entries(challenge.id)}
    for match in unfinished:
        tally = match.tally(match.owner)
        entries[match.owner.id] = Entry(match.owner, tally.score, tally.hints, tally.spent, playing=True)
    competing = [entry for player, entry in entries.items() if challenge.competes(player)]
    made = Report(challenge, sorted(competing, key=_rank_key))
    is_playing = {entry.player.id: entry.playing for entry in made.entries}
    players = list(is_playing) if marks_of is None else [marks_of]
    for at in range(0, len(players), _PLAYERS_A_READ):
        some = players[at : at + _PLAYERS_A_READ]
        for player, marks in (await store.challenges.marks(challenge.id, some)).items():
            if is_playing.get(player) and marks[max(marks)].result is Result.STOPPED:
                del marks[max(marks)]  # a close cut them off on this hand, and they have taken it up again
            made.rows[player] = _row(marks, made.numbers)
            if player in is_playing:
                made.counts.update(enumerate(made.rows[player].grades, 1))
    return made


def _row(marks: Mapping[int, Mark], numbers: range) -> Row:
    in_order = [marks.get(number) for number in numbers]
    return Row(list(map(grade, in_order)), [mark.seconds if mark else None for mark in in_order])


def winner(duel: Challenge, entries: Sequence[Entry]) -> Player | None:
    """Return whoever did better, or whose opponent resigned.

    There is none if it was declined or called off, if either did not play, if neither scored, or in a tie.
    """
    if duel.resigner:
        return duel.opponent_of(duel.resigner.id)
    if duel.closing is not Closing.BY_ITSELF or len(entries) != 2:
        return None
    best, other = sorted(entries, key=_rank_key)
    return best.player if best.score and _rank_key(best) != _rank_key(other) else None


async def wins_of_pair(store: Store, duel: Challenge) -> Counter[int]:
    """Count the duels that each of a duel's players has won against the other."""
    duels = await store.challenges.duels_of(duel)
    winners = [winner(each, await store.challenges.entries(each.id)) for each in duels]
    return Counter(player.id for player in winners if player)


def _rank_key(entry: Entry) -> tuple[int, int, float]:
    return -entry.score, entry.hints, entry.seconds

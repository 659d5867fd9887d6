"""The figures for a game's ending: its player's place on the boards, their pace, and hands to review."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.place import Place
from bot.storage import Store
from bot.storage.boards import WeeklyPlace
from bot.storage.hands import Due
from game.play.pace import compare_sitting, took_far_longer
from game.play.records import Result, Unranked, why_unranked
from game.play.rules import Mode
from game.play.state import Match

ROW = 12  # how many of a game's hands fit across a phone


@dataclass(frozen=True, slots=True)
class Summary:
    unranked: Unranked | None = None
    week: WeeklyPlace | None = None  # of its player or, in a shared match, of its winner
    is_best: bool = False  # it is its player's best solo game
    due: Due = Due()  # noqa: RUF009 (it is immutable)
    hands: Sequence[tuple[Result, int]] = ()  # the last ones' results and hints: one more than a row, if it is longer
    speed_up: float | None = None  # how many times as quick as in earlier games, where that is real and good


async def summarise(store: Store, key: str, place: Place, match: Match, now: float) -> Summary:
    """Read what to say of a game that has ended, and put a practice's slow hands up for review. Raises StorageError."""
    rules, player, scope_id = match.rules, match.owner.id, place.scope_id
    unranked = why_unranked(match, store.servers[scope_id].rules(rules.mode))
    week = None if unranked else await store.boards.weekly_place(scope_id, rules.mode, now, match.tallies[0].player.id)
    if rules.shared:
        return Summary(unranked, week)
    earlier, sitting = await store.hands.public_timings(player, scope_id, key)
    if rules.mode is Mode.PRACTICE:
        slow = took_far_longer(sitting, earlier)
        await store.hands.review_tomorrow(player, key, (timing.ranks for timing in slow), now)
    return Summary(
        unranked,
        week,
        is_best=not unranked and await store.boards.best_game(scope_id, player) == key,
        due=await store.hands.due(player, now, with_private=rules.is_private_review or not place.in_guild),
        hands=await store.hands.of_game(player, key, ROW + 1),
        speed_up=compare_sitting(sitting, earlier),
    )

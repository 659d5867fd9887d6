"""Where a finished match leaves its player."""

from dataclasses import dataclass

from bot.place import Place
from bot.storage import Store
from bot.storage.boards import WeeklyPlace
from game.play.records import Unranked, why_unranked
from game.play.state import Match


@dataclass(frozen=True, slots=True)
class Summary:
    unranked: Unranked | None = None
    week: WeeklyPlace | None = None  # of its player or, in a shared match, of its winner
    best_game: str | None = None  # the id of its player's best solo match
    to_review: int = 0  # hands on their review list

    @property
    def can_review(self) -> bool:
        return self.to_review > 0


async def summarise(store: Store, place: Place, match: Match, now: float) -> Summary:
    """Read what to tell the players of a public match that has ended. Raises StorageError."""
    rules, player = match.rules, match.owner.id
    unranked = why_unranked(match, store.servers[place.scope_id].rules(rules.mode))
    to_review = 0 if rules.shared else await store.hands.count_to_review(player, with_private=rules.is_private_review)
    if unranked:
        return Summary(unranked, to_review=to_review)
    week = await store.boards.weekly_place(place.scope_id, rules.mode, now, match.tallies[0].player.id)
    best_game = None if rules.shared else await store.boards.best_game(place.scope_id, player)
    return Summary(week=week, best_game=best_game, to_review=to_review)

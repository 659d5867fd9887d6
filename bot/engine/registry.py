"""The open games, by id, channel and player. Finding a player's game costs the same however many there are."""

from collections import OrderedDict
from collections.abc import Collection, Iterator

from bot.engine.active_game import ActiveGame
from game.refusal import RefusalError

_EVERYONE = None  # stands for the player in the key of a shared game
_LATE_SECONDS = 60  # how long after the end of a game an answer to its last hand is still heard


class GameRegistry:
    def __init__(self) -> None:
        self._games: dict[str, ActiveGame] = {}
        self._channels: dict[int, dict[int | None, ActiveGame]] = {}  # by channel, and then by player
        self._attempts: dict[int, dict[str, ActiveGame]] = {}  # by player, and then by challenge
        # By channel and player, oldest first. An attempt has no channel.
        self._ended: OrderedDict[tuple[int | None, int | None], ActiveGame] = OrderedDict()

    def __iter__(self) -> Iterator[ActiveGame]:
        return iter(list(self._games.values()))

    def get(self, key: str) -> ActiveGame | None:
        return self._games.get(key)

    def find(self, channel: int, player: int) -> ActiveGame | None:
        """The game that a player's words in a channel are for: their own, or else the channel's."""
        games = self._channels.get(channel)
        return (games.get(player) or games.get(_EVERYONE)) if games else None

    def played_by(self, channel: int, player: int) -> list[ActiveGame]:
        """Return a player's game in a channel, and their attempts at challenges anywhere."""
        game, attempts = self.find(channel, player), self._attempts.get(player, {}).values()
        return [game, *attempts] if game else [*attempts]

    def just_ended(self, channel: int, player: int, now: float) -> list[ActiveGame]:
        """The player's own game in a channel, and the channel's, if they ended within the last minute."""
        return _recent(now, self._ended.get((channel, player)), self._ended.get((channel, _EVERYONE)))

    def just_finished(self, player: int, now: float) -> list[ActiveGame]:
        """The player's latest attempt, if it ended within the last minute."""
        return _recent(now, self._ended.get((None, player)))

    def may_have_just_played(self, channel: int, player: int) -> bool:
        """Return False if `just_ended` and `just_finished` would find nothing. It is quick, for every message."""
        return (channel, player) in self._ended or (channel, _EVERYONE) in self._ended or (None, player) in self._ended

    def note_ended(self, game: ActiveGame) -> None:
        key = None if game.place.challenge else game.place.channel, _whose(game)
        self._ended.pop(key, None)
        self._ended[key] = game
        while self._ended and next(iter(self._ended.values())).touched + _LATE_SECONDS < game.touched:
            self._ended.popitem(last=False)

    def forget_ended(self, player: int) -> None:
        """Drop a player's ended games, since a late answer to one would store their name again."""
        self._ended = OrderedDict((key, game) for key, game in self._ended.items() if not game.match.involves(player))

    def shared(self, channel: int) -> ActiveGame | None:
        return self._channels.get(channel, {}).get(_EVERYONE)

    def in_channel(self, channel: int) -> Collection[ActiveGame]:
        """The games whose hands a channel can see."""
        return self._channels.get(channel, {}).values()

    def attempts(self, scope_id: int, player: int) -> list[ActiveGame]:
        """A player's open attempts at a server's challenges, the one that they last played first."""
        if player not in self._attempts:
            return []
        games = (game for game in self._attempts[player].values() if game.place.scope_id == scope_id)
        return sorted(games, key=lambda game: -game.touched)

    def attempt(self, challenge: str, player: int) -> ActiveGame | None:
        return self._attempts.get(player, {}).get(challenge)

    def attempts_at(self, challenge: str) -> list[ActiveGame]:
        return [games[challenge] for games in self._attempts.values() if challenge in games]

    def in_the_way(self, new: ActiveGame) -> ActiveGame | None:
        """The game that keeps a new one from opening. One may leave a shared game for a game of one's own."""
        place, owner = new.place, new.match.owner.id
        if place.challenge:
            return self.attempt(place.challenge, owner)
        other = self.find(place.channel, owner)
        if other and other.match.rules.shared and not new.match.rules.shared:
            return None
        return other

    def require_free_to_join(self, game: ActiveGame, player: int) -> None:
        """Refuse a shared game to someone who has their own game in its channel. Raises RefusalError."""
        if game.match.rules.shared and not game.match.over and self.find(game.place.channel, player) is not game:
            raise RefusalError("busy_own")

    def add(self, game: ActiveGame) -> None:
        self._games[game.id] = game
        if game.place.challenge:
            self._attempts.setdefault(game.match.owner.id, {})[game.place.challenge] = game
        else:
            self._channels.setdefault(game.place.channel, {})[_whose(game)] = game

    def remove(self, game: ActiveGame) -> None:
        if self._games.pop(game.id, None) is None:
            return
        place, owner = game.place, game.match.owner.id
        if place.challenge:
            del self._attempts[owner][place.challenge]
            if not self._attempts[owner]:
                del self._attempts[owner]
        else:
            del self._channels[place.channel][_whose(game)]
            if not self._channels[place.channel]:
                del self._channels[place.channel]


def _recent(now: float, *games: ActiveGame | None) -> list[ActiveGame]:
    return [game for game in games if game and now < game.touched + _LATE_SECONDS]


def _whose(game: ActiveGame) -> int | None:
    return _EVERYONE if game.match.rules.shared else game.match.owner.id

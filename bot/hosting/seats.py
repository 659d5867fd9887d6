"""Who is at which table. Finding a player's table costs the same however many there are."""

from collections import OrderedDict
from collections.abc import Collection, Iterator

from bot.hosting.table import Table
from game.refusal import RefusalError

_EVERYONE = None  # stands for the player in the key of a shared table
_LATE_SECONDS = 60  # how long after the end of a game an answer to its last hand is still heard


class Seats:
    def __init__(self) -> None:
        self._tables: dict[str, Table] = {}
        self._channels: dict[int, dict[int | None, Table]] = {}  # by channel, and then by player
        self._attempts: dict[int, dict[str, Table]] = {}  # by player, and then by challenge
        # By channel and player, oldest first. An attempt has no channel.
        self._ended: OrderedDict[tuple[int | None, int | None], Table] = OrderedDict()

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def get(self, key: str) -> Table | None:
        return self._tables.get(key)

    def find(self, channel: int, player: int) -> Table | None:
        """The table that a player's words in a channel are for: their own, or else the channel's."""
        tables = self._channels.get(channel)
        return (tables.get(player) or tables.get(_EVERYONE)) if tables else None

    def played_by(self, channel: int, player: int) -> list[Table]:
        """The table that a player is at in a channel, and their attempts at challenges anywhere."""
        table, attempts = self.find(channel, player), self._attempts.get(player, {}).values()
        return [table, *attempts] if table else [*attempts]

    def just_ended(self, channel: int, player: int, now: float) -> list[Table]:
        """The player's own game in a channel, and the channel's, if they ended within the last minute."""
        return _recent(now, self._ended.get((channel, player)), self._ended.get((channel, _EVERYONE)))

    def just_finished(self, player: int, now: float) -> list[Table]:
        """The player's latest attempt, if it ended within the last minute."""
        return _recent(now, self._ended.get((None, player)))

    def may_have_just_played(self, channel: int, player: int) -> bool:
        """False if `just_ended` and `just_finished` would find nothing. It is quick, as every message is asked this."""
        return (channel, player) in self._ended or (channel, _EVERYONE) in self._ended or (None, player) in self._ended

    def note_ended(self, table: Table) -> None:
        key = None if table.place.challenge else table.place.channel, _whose(table)
        self._ended.pop(key, None)
        self._ended[key] = table
        while self._ended and next(iter(self._ended.values())).touched + _LATE_SECONDS < table.touched:
            self._ended.popitem(last=False)

    def forget_ended(self, player: int) -> None:
        """Drop a player's ended games, since a late answer to one would store their name again."""
        self._ended = OrderedDict(
            (key, table) for key, table in self._ended.items() if not table.match.involves(player)
        )

    def shared(self, channel: int) -> Table | None:
        return self._channels.get(channel, {}).get(_EVERYONE)

    def in_channel(self, channel: int) -> Collection[Table]:
        """The tables whose hands a channel can see."""
        return self._channels.get(channel, {}).values()

    def attempts(self, scope_id: int, player: int) -> list[Table]:
        """A player's open attempts at a server's challenges, the one that they last played first."""
        if player not in self._attempts:
            return []
        tables = (table for table in self._attempts[player].values() if table.place.scope_id == scope_id)
        return sorted(tables, key=lambda table: -table.touched)

    def attempt(self, challenge: str, player: int) -> Table | None:
        return self._attempts.get(player, {}).get(challenge)

    def attempts_at(self, challenge: str) -> list[Table]:
        return [tables[challenge] for tables in self._attempts.values() if challenge in tables]

    def in_the_way(self, new: Table) -> Table | None:
        """The table that keeps a new one from opening. One may leave a shared game for a game of one's own."""
        place, owner = new.place, new.match.owner.id
        if place.challenge:
            return self.attempt(place.challenge, owner)
        other = self.find(place.channel, owner)
        if other and other.match.rules.shared and not new.match.rules.shared:
            return None
        return other

    def require_free_to_join(self, table: Table, player: int) -> None:
        """A player is in one game in a channel at a time. Raises RefusalError."""
        if table.match.rules.shared and not table.match.over and self.find(table.place.channel, player) is not table:
            raise RefusalError("busy_own")

    def add(self, table: Table) -> None:
        self._tables[table.id] = table
        if table.place.challenge:
            self._attempts.setdefault(table.match.owner.id, {})[table.place.challenge] = table
        else:
            self._channels.setdefault(table.place.channel, {})[_whose(table)] = table

    def remove(self, table: Table) -> None:
        if self._tables.pop(table.id, None) is None:
            return
        place, owner = table.place, table.match.owner.id
        if place.challenge:
            del self._attempts[owner][place.challenge]
            if not self._attempts[owner]:
                del self._attempts[owner]
        else:
            del self._channels[place.channel][_whose(table)]
            if not self._channels[place.channel]:
                del self._channels[place.channel]


def _recent(now: float, *tables: Table | None) -> list[Table]:
    return [table for table in tables if table and now < table.touched + _LATE_SECONDS]


def _whose(table: Table) -> int | None:
    return _EVERYONE if table.match.rules.shared else table.match.owner.id

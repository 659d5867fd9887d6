"""The servers and people of a walk, and the record of all that is done and shown there."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from tests.support.loopback.fake_channels import Interaction, Sent
from tests.support.loopback.fake_gateway import GUILD

# The channels of each server. The ids put neighbours on different shards.
SERVERS = {GUILD: (100, 101), GUILD + (1 << 22): (200, 201), GUILD + (2 << 22): (300,)}
SHARDS = 2
WANDERERS = range(1000, 1012)
CAREFUL = range(2000, 2006)
STRANGER = 6666  # never plays and is never invited, though people put this mention in their names and answers
MENTIONS = f"<@{STRANGER}> @everyone"


def dm_of(user):
    return 10 * user


class Asked(NamedTuple):
    user: int
    what: str
    interaction: Interaction


class Shown(NamedTuple):
    message: Sent  # a new message, or an edit of one
    is_edit: bool
    reader: int | None  # of an ephemeral message


class Harm(Enum):
    """What a fault may be blamed for."""

    CUT_OFF = auto()  # an interaction or its reply may not arrive
    SHUT_OUT = auto()  # posts are refused, and a game may be closed with nobody told
    UNSAVED = auto()  # whatever needs a commit is refused


@dataclass
class Fault:
    harm: Harm | None
    server: int | None  # None where it touches every server and DM
    began: float
    ended: float = math.inf


class Problem(NamedTuple):
    at: float
    text: str


class World:
    def __init__(self, fake, bot, toplist):
        self.fake, self.bot, self.toplist = fake, bot, toplist
        self.problems = []
        self.diary = []  # the moment and the words of each thing that a person did, and of each fault
        self.asked = []
        self.faults = []
        self.edited = []  # the ids of people's messages
        self.present = defaultdict(set)  # by channel: who has done something there
        self.invited = set()  # the server and the user, for everyone whom a challenge or a duel has named
        self.counts = Counter()
        self.closing = False  # nobody begins another game
        self.calm = False  # the last fault is over, and whatever it held back has arrived
        self._shown, self._readers = [], {}
        self._posts_read = self._edits_read = 0

    def note(self, words):
        self.diary.append((self.fake.now(), words))

    def did(self, user, channel, words):
        self.counts["actions"] += 1
        self.present[channel].add(user)
        self.note(f"{user} in {channel} {words}")

    def note_asked(self, user, what, interaction):
        self.did(user, interaction.channel, what)
        self.asked.append(Asked(user, what, interaction))

    def shown(self):
        """Every message of the bot's so far, and every edit of one, in order."""
        if (self._posts_read, self._edits_read) == (len(self.fake.posts), len(self.fake.edits)):
            return self._shown
        posts, edits = self.fake.posts[self._posts_read :], self.fake.edits[self._edits_read :]
        self._posts_read, self._edits_read = len(self.fake.posts), len(self.fake.edits)
        self._readers |= {post.id: self._reader_of(post) for post in posts if post.private}
        news = [Shown(post, False, self._readers.get(post.id)) for post in posts]
        news += [Shown(edit, True, self._readers.get(edit.id)) for edit in edits]
        self._shown += sorted(news, key=lambda shown: shown.message.at)
        return self._shown

    def _reader_of(self, post):
        """The latest interactions are the likeliest to have brought it."""
        return next(
            user for user, _, interaction in reversed(self.asked) if any(post is reply for reply in interaction.replies)
        )

    def public_posts(self):
        return [post for post in self.fake.posts if not post.private]

    def suffered(self, harm, since, until, channel=None):
        """Whether such a fault touched a channel, or every one, at any time in a period."""
        servers = (None, channel and self.fake.server_of(channel))
        return any(
            each.harm is harm and each.server in servers and each.began <= until and since <= each.ended
            for each in self.faults
        )

    def board_of(self, channel):
        return self.fake.server_of(channel) or self.fake.dms[channel]

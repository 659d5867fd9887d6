"""Which of the posts that wait for a channel share its next message, and how that message reads."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.wire.pacer import Priority
from bot.chat.wire.post import MAX_BUTTONS, MAX_TEXT, Draft, Post, Receipt, length, written

log = logging.getLogger(__name__)

_MOST_MENTIONS = 100
_FRESH_SECONDS = 0.5  # a post that leaves this soon is not written twice, since its deadline is in whole seconds


@dataclass(eq=False, slots=True)
class QueuedPost:
    """A post that waits in its channel's queue."""

    draft: Draft
    post: Post  # the draft, as it was last written
    written_for: float
    priority: Priority
    expires_at: float  # by the loop's clock
    nonce: str | None = None
    alone: bool = False
    outcome: Receipt | Exception | None = None
    _brief: Post | None = None  # of `post`, once it has been needed

    def write(self, at: float) -> None:
        if abs(at - self.written_for) < _FRESH_SECONDS:
            return
        try:
            self.post, self._brief, self.written_for = written(self.draft, at), None, at
        except Exception:  # others' posts must not fail with it
            log.exception("A post could not be written again, so it goes as it was.")

    @property
    def brief(self) -> Post | None:
        """How this post reads in a shared message. None if it cannot share one."""
        if self.alone:
            return None
        if self.post.brief is None and self.post.buttons:
            return None
        return None if self._shortest.files else self._shortest

    @property
    def people(self) -> set[int]:
        """The users whose later posts must wait for this one: those it mentions."""
        return {*self.post.mentions, *self._shortest.mentions}

    @property
    def _shortest(self) -> Post:
        if self._brief is None:
            self._brief = self.post.brief() if self.post.brief else self.post
        return self._brief


def message_of(posts: Sequence[QueuedPost]) -> Post:
    if len(posts) == 1:
        return posts[0].post
    briefs = [queued.brief or queued.post for queued in posts]
    buttons = {button.id: button for brief in briefs for button in brief.buttons}
    mentions = dict.fromkeys(user for brief in briefs for user in brief.mentions)
    footnotes = dict.fromkeys(line for brief in briefs for line in brief.footnotes)
    parts = filter(None, [*(brief.text for brief in briefs), "\n".join(footnotes)])
    return Post("\n\n".join(parts), tuple(buttons.values()), mentions=tuple(mentions))


def choose(waiting: Sequence[QueuedPost], at: float, *, oldest_first: bool) -> list[QueuedPost]:
    """The posts of the next message, written for `at`. Both they and `waiting` are in order of arrival.

    Room goes by priority, and within a priority by age. Nothing overtakes an earlier post for the same person.
    """
    if len(waiting) == 1:
        waiting[0].write(at)
        return [*waiting]
    by_priority = sorted(waiting, key=lambda queued: queued.priority)
    if oldest_first:
        by_priority.insert(0, waiting[0])
    chosen: list[QueuedPost] = []
    full: set[Priority] = set()

    def take(queued: QueuedPost) -> bool:
        queued.write(at)
        if chosen and not _fit_together([*chosen, queued]):
            return False
        chosen.append(queued)
        return True

    for queued in by_priority:
        if queued in chosen or queued.priority in full:
            continue
        before = waiting[: waiting.index(queued)]
        ahead = [other for other in before if other not in chosen and other.people & queued.people]
        # A post brings along one earlier post for its player. More would let their commands crowd out others' games.
        if ahead and take(ahead[0]):
            del ahead[0]
        if not ahead and not take(queued):
            full.add(queued.priority)
    return [queued for queued in waiting if queued in chosen]


def _fit_together(posts: Sequence[QueuedPost]) -> bool:
    if not all(queued.brief for queued in posts):
        return False
    post = message_of(posts)
    return length(post.text) <= MAX_TEXT and len(post.buttons) <= MAX_BUTTONS and len(post.mentions) <= _MOST_MENTIONS

"""What is remembered of a game on Discord, beside its match. It goes when its game does, and is never stored."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bot.engine.active_game import ActiveGame
from bot.transport.post import OutgoingMessage, Receipt
from bot.transport.responder import Responder
from bot.views.post_layout import Layout
from game.play.state import Hand
from game.working import Steps


class FailedAnswer(NamedTuple):
    """What was typed in the answer modal and was not right, and where its player then stood."""

    text: str
    hand: int
    steps: Steps


class HandPost(NamedTuple):
    message_id: int
    layout: Layout


class Remark(NamedTuple):
    """A message about the open hand that came after its post."""

    message: OutgoingMessage
    message_id: int
    responder: Responder | None  # through which it is rewritten, if it is ephemeral


@dataclass(slots=True)
class ChannelState:
    hand: Hand | None = None  # the latest that the channel has seen; later ones may have been only on a keypad
    post: Receipt | None = None  # in which that hand first appeared
    latest_try: int = 0  # a message to that hand, which an edit may mend
    hand_post: HandPost | None = None  # the newest post that shows a hand, if it can be edited
    remark: Remark | None = None  # the newest since then, if it can be edited
    failed_answers: dict[int, FailedAnswer] = field(default_factory=dict)  # by player

    def shows(self, hand: Hand) -> bool:
        return self.hand is not None and self.hand.number == hand.number

    def note_posted(self, layout: Layout, post: Receipt) -> None:
        """Remember the post that shows a hand. A merged one is never edited, as it holds others' hands too."""
        hand, can_edit = layout.match.hand, post.message_id and not post.is_merged
        self.hand_post, self.remark = HandPost(post.message_id, layout) if can_edit else None, None
        if not self.shows(hand):
            self.hand, self.post, self.latest_try = hand, post, 0

    def note_remark(self, message: OutgoingMessage, post: Receipt, responder: Responder | None = None) -> None:
        if not post.is_merged:
            self.remark = Remark(message, post.message_id, responder)

    def is_before(self, hand: Hand, message_id: int) -> bool:
        """Whether a message was sent before this hand appeared in the channel."""
        return self.post is None or not self.shows(hand) or message_id < self.post.message_id

    def remember_editable_answer(self, hand: Hand, message_id: int) -> None:
        """Remember a message that has not scored, since its author may yet edit it."""
        if not self.is_before(hand, message_id):
            self.latest_try = message_id


class ChannelStates:
    def __init__(self) -> None:
        self._channel_states: WeakKeyDictionary[ActiveGame, ChannelState] = WeakKeyDictionary()

    def __getitem__(self, game: ActiveGame) -> ChannelState:
        if game not in self._channel_states:
            self._channel_states[game] = ChannelState()
        return self._channel_states[game]

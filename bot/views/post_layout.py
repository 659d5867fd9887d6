"""How a game's updates are laid out as posts in its channel."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.display import endings, hands
from bot.engine.active_game import GameUpdate
from bot.text import relative
from bot.transport.post import Attachment, Button, OutgoingMessage
from bot.views.buttons import OPEN_KEYPAD, REVIEW, ReviewSource, answer_buttons, hand_buttons, start_button
from bot.words import Translator
from game.play.dealer import Deck
from game.play.events import Phase, Rejected, Stepped, Undone, scores
from game.play.rules import Clock, Mode, rules_for
from game.play.state import Match


@dataclass(frozen=True, slots=True)
class Layout:
    """Writes one update as a post. It holds no `ActiveGame`, since a `ChannelState` keeps it and goes with the game."""

    tr: Translator
    game_id: str
    match: Match
    told: str  # the update, in words
    preface: str  # a newcomer's rules, or what was typed in a modal
    crowded: bool  # other games are open in the channel
    pictures: bool
    lacks_message_content: bool  # the bot cannot read what is typed here

    def hand(self, update: GameUpdate, shown_at: float) -> OutgoingMessage:
        """Write the update and the open hand, as they should read if they appear at that moment."""
        tr, match = self.tr, self.match
        if update.outcome.phase is not Phase.NEW_HAND and update.game.match.over:  # it ended while this post was queued
            return self._addressed(OutgoingMessage(tr("refusal.game_over")))
        clock = hands.clock(tr, match, update.write_deadline(shown_at), update.game.clock.warned)
        files = []
        if self.pictures:
            from bot.views.pictures import picture  # only now, so that the bot runs where Pillow cannot load

            description = tr("game.picture", cards=hands.cards(match.hand))
            files.append(Attachment("hand.png", picture(match.hand.cards), description))
        alone = OutgoingMessage(
            self._text(clock), hand_buttons(tr, match.rules, self.game_id, match.hand.number), files
        )
        return self._addressed(alone, lambda: self._brief(clock))

    def warning(self, deadline: float, seconds: int) -> OutgoingMessage:
        """The text of the hand's post, once its time is running out."""
        return self._addressed(OutgoingMessage(self._text(hands.clock(self.tr, self.match, deadline, seconds))))

    def waiting(self) -> OutgoingMessage:
        """Write the post that says that time is up, for a keypad that can no longer be reached."""
        button = OPEN_KEYPAD.button(self.tr, self.game_id, label=self.tr("button.next"))
        return self._addressed(OutgoingMessage(_lines(self.told, *hands.standing(self.tr, self.match)), [button]))

    def ending(self, update: GameUpdate) -> OutgoingMessage:
        alone = OutgoingMessage(_lines(self.preface, self.told), ending_buttons(self.tr, update))
        without_heading = alone.text.replace("\n## ", " · ")
        return self._addressed(alone, lambda: replace(alone, text=without_heading))

    def remark(self, update: GameUpdate, shown_at: float, *, ephemeral: bool = False) -> OutgoingMessage:
        tr, match, event, text = self.tr, self.match, update.outcome.event, _lines(self.preface, self.told)
        if match.rules.clock is Clock.DEADLINE and update.due and update.deadline(shown_at) > update.due:
            text += "\n" + tr("game.extended", when=relative(update.write_deadline(shown_at)))
        if match.rules.collects and scores(event):
            text += "\n" + tr("game.cards", cards=hands.cards(match.hand), target=match.hand.target)
        # Any post in a race or a hunt pushes people's keypads up the screen, so each offers them back.
        try_again = isinstance(event, Rejected | Stepped | Undone) and ephemeral
        if try_again or (match.rules.shared and not match.over):
            buttons = answer_buttons(tr, self.game_id, match.hand.number)
            return OutgoingMessage(text, buttons, brief=lambda: OutgoingMessage(text, answer_buttons(tr)))
        return self._addressed(OutgoingMessage(text))

    def _text(self, clock: str) -> str:
        tr, match = self.tr, self.match
        above = _lines(self.preface, self.told, *hands.lives_note(tr, match))
        heading = "" if self.pictures else tr("game.hand", cards=hands.cards(match.hand))
        hand = _lines(
            heading, hands.goal(tr, match, clock), *hands.standing(tr, match), *self._notes(), self._small_print()
        )
        return f"{above}\n\n{hand}" if above else hand

    def _small_print(self) -> str:
        """Write whose hand it is, its level, and the cards' values, which serve while the picture loads."""
        tr, match = self.tr, self.match
        whose = "" if self.crowded or match.rules.shared else tr.name(match.owner.name)
        values = tr.listed(match.hand.order) if self.pictures or hands.has_faces(match) else ""
        return "-# " + hands.dotted(whose, hands.grade(tr, match), values)

    def _brief(self, clock: str) -> OutgoingMessage:
        tr, match = self.tr, self.match
        cards = tr("game.brief_hand", cards=hands.cards(match.hand))
        hand = hands.dotted(cards, hands.goal(tr, match, clock), *hands.standing(tr, match))
        text = _lines(self.preface, self.told, hand, *self._notes())
        footnotes = [*hands.faces_note(tr, match), *hands.lives_note(tr, match)]
        return OutgoingMessage(text, hand_buttons(tr, match.rules), footnotes=footnotes)

    def _notes(self) -> list[str]:
        tr, match = self.tr, self.match
        return [
            *hands.own_working(tr, match),
            *hands.notes(tr, match),
            tr("game.use_button") if self.lacks_message_content else "",
        ]

    def _addressed(self, alone: OutgoingMessage, brief: Callable[[], OutgoingMessage] | None = None) -> OutgoingMessage:
        """Open a message with its player's mention wherever it is among others' games, to highlight it for them."""

        def among_others(post: OutgoingMessage) -> OutgoingMessage:
            return post if self.match.rules.shared else _mentioning(self.match.owner.id, post)

        post = among_others(alone) if self.crowded else alone
        return replace(post, brief=lambda: among_others(brief() if brief else alone))


def ending_buttons(tr: Translator, update: GameUpdate, *, on_keypad: bool = False) -> list[Button]:
    """Make the buttons under an ending. A game that they start from a keypad is played on it."""
    rules = update.match.rules
    label = tr("button.practise" if rules.is_review else "button.again")
    buttons = [start_button(tr, rules, label, on_keypad=on_keypad)]
    if endings.offers_practice(update):
        buttons.append(start_button(tr, rules_for(Mode.PRACTICE, Deck()), tr("button.practise"), on_keypad=on_keypad))
    if update.summary.due.now:
        source = ReviewSource.KEYPAD if on_keypad else ReviewSource.POST
        buttons.append(REVIEW.button(tr, ReviewSource.PRIVATE if rules.is_private_review else source))
    return buttons


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _mentioning(player: int, post: OutgoingMessage) -> OutgoingMessage:
    gap = "\n" if post.text.startswith(("#", "-#")) else " "  # a heading or small print must begin its line
    return replace(post, text=f"<@{player}>{gap}{post.text}", mentions=(player,))

"""How a table's news is laid out as a post in its channel. Button ids live on in old messages, so they never change."""

from dataclasses import dataclass, replace

from bot.chat.buttons import MINE, REVIEW, answer_buttons, hand_buttons, own_result_button, start_button
from bot.chat.clicks import KEYPAD
from bot.chat.wire.post import Attachment, Button, Post
from bot.display import endings, narration
from bot.display.challenges import relative
from bot.hosting.table import News
from bot.words import Translator
from game.play.dealer import Deck
from game.play.events import Phase, Rejected, Stepped, Undone, scores
from game.play.rules import Clock, Mode, Rules, rules_for


@dataclass(frozen=True, slots=True)
class Layout:
    say: Translator
    news: News
    crowded: bool  # other games are open in the channel
    pictures: bool
    deaf: bool  # the bot cannot read what is typed here
    preface: str = ""  # a newcomer's line of rules, or what was typed in a modal
    ephemeral: bool = False

    def post(self, shown_at: float) -> Post:
        """The news as it should read if it appears at that moment."""
        told, phase = _lines(self.preface, narration.tell(self.say, self.news)), self.news.outcome.phase
        if phase is Phase.OVER:
            ending = Post(told, ending_buttons(self.say, self.news))
            return self._addressed(ending, ending)
        if phase is Phase.SAME_HAND:
            return self._remark(told, shown_at)
        if phase is Phase.SHOWN_AGAIN and self.news.table.match.over:  # it ended while this post was queued
            over = Post(self.say("refusal.game_over"))
            return self._addressed(over, over)
        return self._hand(told, shown_at)

    def _remark(self, told: str, shown_at: float) -> Post:
        say, news, match, event = self.say, self.news, self.news.match, self.news.outcome.event
        if match.rules.clock is Clock.DEADLINE and news.due and news.deadline(shown_at) > news.due:
            told += "\n" + say("game.extended", when=relative(news.write_deadline(shown_at)))
        if match.rules.collects and scores(event):
            told += "\n" + say("game.cards", cards=narration.cards(match.hand), target=match.hand.target)
        # Any post in a race or a hunt pushes people's keypads up the screen, so each offers them back.
        try_again = isinstance(event, Rejected | Stepped | Undone) and self.ephemeral
        if try_again or (match.rules.shared and not match.over):
            return Post(told, answer_buttons(say, *self._hand_id), brief=Post(told, answer_buttons(say, MINE)))
        return self._addressed(Post(told), Post(told))

    def _hand(self, told: str, shown_at: float) -> Post:
        say, match = self.say, self.news.match
        cards = narration.cards(match.hand)
        notes = [*narration.notes(say, match), *narration.own_working(say, match)]
        if self.deaf:
            notes.append(say("game.use_button"))
        files = []
        if self.pictures:
            from bot.display.pictures import picture  # only now, so that the bot runs where Pillow cannot load

            files.append(Attachment("hand.png", picture(match.hand.cards), say("game.picture", cards=cards)))
        status = narration.status(say, match) + deadline_note(say, match.rules, self.news.write_deadline(shown_at))
        text = _lines(told, say("game.hand", cards=cards), narration.named(say, match, status))
        alone = Post(
            _lines(text, *narration.basics(say, match), *notes), hand_buttons(say, match.rules, *self._hand_id), files
        )
        brief = _lines(told, say("game.brief_hand", cards=cards, status=status.replace("\n", " · ")), *notes)
        footnotes = narration.basics(say, match, for_any_hand=True)
        return self._addressed(alone, Post(brief, hand_buttons(say, match.rules, MINE), footnotes=footnotes))

    def _addressed(self, alone: Post, brief: Post) -> Post:
        """Among other people's games, a player's part opens with their mention, so that it is highlighted for them."""
        match = self.news.match
        if not match.rules.shared:
            brief = _mentioning(match.owner.id, brief)
            if self.crowded:
                alone = _mentioning(match.owner.id, alone)
        return replace(alone, brief=brief)

    @property
    def _hand_id(self) -> tuple[str, int]:
        return self.news.table.id, self.news.match.hand.number


def ending_buttons(say: Translator, news: News, *, on_keypad: bool = False) -> list[Button]:
    """A game that is started from a keypad is played on it."""
    rules = news.match.rules
    if rules.mode is Mode.CHALLENGE and not news.summary.report:  # it was closed part-way
        return [own_result_button(say, news.table.place.challenge or "")]
    if rules.private:
        return []
    buttons = [
        start_button(say, rules, say("button.practise" if rules.is_review else "button.again"), on_keypad=on_keypad)
    ]
    if endings.offers_practice(news):
        buttons.append(start_button(say, rules_for(Mode.PRACTICE, Deck()), say("button.practise"), on_keypad=on_keypad))
    if news.summary.can_review:
        buttons.append(REVIEW.button(say, KEYPAD) if on_keypad else REVIEW.button(say))
    return buttons


def deadline_note(say: Translator, rules: Rules, deadline: float | None) -> str:
    """The deadline that ends a hand's status line, or nothing if the hand has none."""
    if rules.clock is not Clock.DEADLINE or deadline is None:
        return ""
    return " · " + say("game.deadline", when=relative(deadline))


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _mentioning(player: int, post: Post) -> Post:
    gap = "\n" if post.text.startswith("#") else " "  # a heading must begin its line
    return replace(post, text=f"<@{player}>{gap}{post.text}", mentions=(player,))

"""How a table's news is laid out as a post in its channel."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.chat.buttons import MINE, REVIEW, answer_buttons, hand_buttons, own_result_button, start_button
from bot.chat.clicks import KEYPAD
from bot.chat.wire.post import Attachment, Button, Post
from bot.display import endings, hands
from bot.display.challenges import relative
from bot.hosting.table import News
from bot.words import Translator
from game.play.dealer import Deck
from game.play.events import Phase, Rejected, Stepped, Undone, scores
from game.play.rules import Clock, Mode, rules_for
from game.play.state import Match


@dataclass(frozen=True, slots=True)
class Layout:
    """A `Screen` keeps the layout of its latest hand, so this must not hold the table, which would then never go."""

    say: Translator
    table_id: str
    match: Match
    told: str  # the news, in words
    preface: str  # a newcomer's rules, or what was typed in a modal
    crowded: bool  # other games are open in the channel
    pictures: bool
    deaf: bool  # the bot cannot read what is typed here

    def hand(self, news: News, shown_at: float) -> Post:
        """The news and the open hand, as they should read if they appear at that moment."""
        say, match = self.say, self.match
        if news.outcome.phase is not Phase.NEW_HAND and news.table.match.over:  # it ended while this post was queued
            return self._addressed(Post(say("refusal.game_over")))
        clock = hands.clock(say, match, news.write_deadline(shown_at), news.table.clock.warned)
        files = []
        if self.pictures:
            from bot.display.pictures import picture  # only now, so that the bot runs where Pillow cannot load

            description = say("game.picture", cards=hands.cards(match.hand))
            files.append(Attachment("hand.png", picture(match.hand.cards), description))
        alone = Post(self._text(clock), hand_buttons(say, match.rules, self.table_id, match.hand.number), files)
        return self._addressed(alone, lambda: self._brief(clock))

    def warning(self, deadline: float, seconds: int) -> Post:
        """The text of the hand's post, once its time is running out."""
        return self._addressed(Post(self._text(hands.clock(self.say, self.match, deadline, seconds))))

    def ending(self, news: News) -> Post:
        alone = Post(_lines(self.preface, self.told), ending_buttons(self.say, news))
        without_heading = alone.text.replace("\n## ", " · ")
        return self._addressed(alone, lambda: replace(alone, text=without_heading))

    def remark(self, news: News, shown_at: float, *, ephemeral: bool = False) -> Post:
        say, match, event, text = self.say, self.match, news.outcome.event, _lines(self.preface, self.told)
        if match.rules.clock is Clock.DEADLINE and news.due and news.deadline(shown_at) > news.due:
            text += "\n" + say("game.extended", when=relative(news.write_deadline(shown_at)))
        if match.rules.collects and scores(event):
            text += "\n" + say("game.cards", cards=hands.cards(match.hand), target=match.hand.target)
        # Any post in a race or a hunt pushes people's keypads up the screen, so each offers them back.
        try_again = isinstance(event, Rejected | Stepped | Undone) and ephemeral
        if try_again or (match.rules.shared and not match.over):
            buttons = answer_buttons(say, self.table_id, match.hand.number)
            return Post(text, buttons, brief=lambda: Post(text, answer_buttons(say, MINE)))
        return self._addressed(Post(text))

    def _text(self, clock: str) -> str:
        say, match = self.say, self.match
        above = _lines(self.preface, self.told, *hands.lives_note(say, match))
        heading = "" if self.pictures else say("game.hand", cards=hands.cards(match.hand))
        hand = _lines(
            heading, hands.goal(say, match, clock), *hands.standing(say, match), *self._notes(), self._small_print()
        )
        return f"{above}\n\n{hand}" if above else hand

    def _small_print(self) -> str:
        """The cards' values let the hand be played while its picture loads. A mention already says whose it is."""
        say, match = self.say, self.match
        whose = "" if self.crowded or match.rules.shared else say.name(match.owner.name)
        values = hands.numbers(say, match.hand.order) if self.pictures or hands.has_faces(match) else ""
        return "-# " + hands.dotted(whose, hands.grade(say, match), values)

    def _brief(self, clock: str) -> Post:
        say, match = self.say, self.match
        cards = say("game.brief_hand", cards=hands.cards(match.hand))
        hand = hands.dotted(cards, hands.goal(say, match, clock), *hands.standing(say, match))
        text = _lines(self.preface, self.told, hand, *self._notes())
        footnotes = [*hands.faces_note(say, match), *hands.lives_note(say, match)]
        return Post(text, hand_buttons(say, match.rules, MINE), footnotes=footnotes)

    def _notes(self) -> list[str]:
        say, match = self.say, self.match
        return [*hands.own_working(say, match), *hands.notes(say, match), say("game.use_button") if self.deaf else ""]

    def _addressed(self, alone: Post, brief: Callable[[], Post] | None = None) -> Post:
        """Among other people's games, a player's part opens with their mention, so that it is highlighted for them."""

        def among_others(post: Post) -> Post:
            return post if self.match.rules.shared else _mentioning(self.match.owner.id, post)

        post = among_others(alone) if self.crowded else alone
        return replace(post, brief=lambda: among_others(brief() if brief else alone))


def ending_buttons(say: Translator, news: News, *, on_keypad: bool = False) -> list[Button]:
    """A game that is started from a keypad is played on it."""
    rules = news.match.rules
    if rules.mode is Mode.CHALLENGE and not news.summary.report:  # it was closed part-way
        return [own_result_button(say, news.table.place.challenge or "")]
    if rules.private:
        return []
    label = say("button.practise" if rules.is_review else "button.again")
    buttons = [start_button(say, rules, label, on_keypad=on_keypad)]
    if endings.offers_practice(news):
        buttons.append(start_button(say, rules_for(Mode.PRACTICE, Deck()), say("button.practise"), on_keypad=on_keypad))
    if news.summary.can_review:
        buttons.append(REVIEW.button(say, KEYPAD) if on_keypad else REVIEW.button(say))
    return buttons


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _mentioning(player: int, post: Post) -> Post:
    gap = "\n" if post.text.startswith(("#", "-#")) else " "  # a heading or small print must begin its line
    return replace(post, text=f"<@{player}>{gap}{post.text}", mentions=(player,))

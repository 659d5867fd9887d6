"""How a table's news is laid out as a post in its channel. Button ids live on in old messages, so they never change."""

from dataclasses import dataclass, replace

import discord

from bot.chat.wire.post import Attachment, Button, Post
from bot.display import endings, narration
from bot.display.challenges import relative
from bot.hosting.table import News
from bot.words import Translator
from game.play.dealer import Deck
from game.play.events import Phase, Rejected, Stepped, Undone, scores
from game.play.rules import Clock, Mode, Rules, rules_for

PRIMARY, SECONDARY, DANGER = discord.ButtonStyle.primary, discord.ButtonStyle.secondary, discord.ButtonStyle.danger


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
            return Post(told, self._moves(self._hand_id)[:2], brief=Post(told, self._moves("mine")[:2]))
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
        alone = Post(_lines(text, *narration.basics(say, match), *notes), self._moves(self._hand_id), files)
        brief = _lines(told, say("game.brief_hand", cards=cards, status=status.replace("\n", " · ")), *notes)
        footnotes = narration.basics(say, match, for_any_hand=True)
        return self._addressed(alone, Post(brief, self._moves("mine"), footnotes=footnotes))

    def _addressed(self, alone: Post, brief: Post) -> Post:
        """Among other people's games, a player's part opens with their mention, so that it is highlighted for them."""
        match = self.news.match
        if not match.rules.shared:
            brief = _mentioning(match.owner.id, brief)
            if self.crowded:
                alone = _mentioning(match.owner.id, alone)
        return replace(alone, brief=brief)

    @property
    def _hand_id(self) -> str:
        return f"{self.news.table.id}:{self.news.match.hand.number}"

    def _moves(self, hand: str) -> list[Button]:
        return move_buttons(self.say, self.news.match.rules, hand)


def move_buttons(say: Translator, rules: Rules, hand: str) -> list[Button]:
    """`hand` is `TABLE:NUMBER`, or "mine" for whichever game the presser is in."""
    offered = {"hint": rules.hints != 0, "skip": rules.skips, "stop": True}
    moves = [Button(say(f"button.{verb}"), f"{verb}:{hand}") for verb in offered if offered[verb]]
    return [keypad_button(say, hand), Button(say("button.type"), f"answer:{hand}"), *moves]


def keypad_button(say: Translator, hand: str) -> Button:
    return Button(say("button.keypad"), f"keypad:{hand}", PRIMARY)


def ending_buttons(say: Translator, news: News, *, on_keypad: bool = False) -> list[Button]:
    """A game that is started from a keypad is played on it."""
    rules = news.match.rules
    if rules.mode is Mode.CHALLENGE and not news.summary.report:  # it was closed part-way
        return [Button(say("button.own_result"), f"challenge:{news.table.place.challenge}")]
    if rules.private:
        return []
    buttons = [play_button(say("button.practise" if rules.is_review else "button.again"), rules, on_keypad=on_keypad)]
    if endings.offers_practice(news):
        buttons.append(play_button(say("button.practise"), rules_for(Mode.PRACTICE, Deck()), on_keypad=on_keypad))
    if news.summary.can_review:
        buttons.append(Button(say("button.review"), "review:keypad" if on_keypad else "review"))
    return buttons


def play_button(label: str, rules: Rules, *, on_keypad: bool = False) -> Button:
    """A button that starts a game with these rules for whoever presses it."""
    options = list(rules.options)
    if rules.mode is Mode.RACE:
        options.append(str(rules.hands))
    return Button(label, f"again:{rules.mode}:{'keypad' if on_keypad else 0}:{' '.join(options)}", PRIMARY)


def cancel_button(say: Translator, asker: int) -> Button:
    return Button(say("button.cancel"), f"cancel:{asker}")


def daily_button(say: Translator) -> Button:
    return Button(say("button.daily"), "daily", PRIMARY)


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

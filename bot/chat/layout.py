"""How a table's news is laid out as a Discord post. Button ids live on in old messages, so they never change."""

from dataclasses import dataclass

import discord

from bot.chat.wire.post import Attachment, Button, Post
from bot.display import narration
from bot.display.pictures import picture
from bot.hosting.table import News
from bot.words import Voice
from game.play.events import Phase, Rejected, Solved
from game.play.rules import Clock, Mode, Rules

PRIMARY, DANGER = discord.ButtonStyle.primary, discord.ButtonStyle.danger


@dataclass(frozen=True, slots=True)
class Layout:
    say: Voice
    news: News
    crowded: bool  # other games are open in the channel
    pictures: bool
    deaf: bool  # the bot cannot read what is typed here

    def post(self, shown_at: float) -> Post:
        """The news as it should read if it appears at that moment."""
        say, news, rules = self.say, self.news, self.news.match.rules
        told, phase = narration.tell(say, news), news.outcome.phase
        if phase is Phase.OVER:
            buttons = self._ending_buttons()
            return self._addressed(Post(told, buttons), Post(told, buttons))
        if phase is Phase.SAME_HAND and not rules.private:
            return self._remark(told, shown_at)
        return self._hand(told, shown_at)

    def _remark(self, told: str, shown_at: float) -> Post:
        news, rules = self.news, self.news.match.rules
        if rules.clock is Clock.DEADLINE and news.due and news.deadline(shown_at) > news.due:
            told += "\n" + self.say("game.extended", when=_relative(news.deadline(shown_at)))
        if rules.collects and not news.match.over and isinstance(news.outcome.event, Rejected | Solved):
            return Post(told, self._moves(self._hand_id)[:1], brief=Post(told, self._moves("mine")[:1]))
        return self._addressed(Post(told), Post(told))

    def _hand(self, told: str, shown_at: float) -> Post:
        say, match = self.say, self.news.match
        cards, deadline = narration.cards(match.hand), ""
        if match.rules.clock is Clock.DEADLINE:
            deadline = " · " + say("game.deadline", when=_relative(self.news.deadline(shown_at)))
        notes = narration.notes(say, match)
        if self.deaf and not match.rules.private:
            notes.append(say("game.use_button"))
        files = []
        if self.pictures and self.news.outcome.phase is not Phase.SAME_HAND:
            files.append(Attachment("hand.png", picture(match.hand.cards), say("game.picture", cards=cards)))
        status = narration.status(say, match) + deadline
        text = _lines(told, say("game.hand", cards=cards), narration.named(say, match, status), *notes)
        brief = _lines(told, say("game.brief_hand", cards=cards, status=status.replace("\n", " · ")), *notes)
        return self._addressed(Post(text, self._moves(self._hand_id), files), Post(brief, self._moves("mine")))

    def _addressed(self, alone: Post, brief: Post) -> Post:
        """Among other people's games, a player's part opens with their mention, so that it is highlighted for them."""
        match = self.news.match
        if match.rules.private:
            return alone
        if not match.rules.shared:
            brief = _mentioning(match.owner.id, brief)
            if self.crowded:
                alone = _mentioning(match.owner.id, alone)
        return Post(alone.text, alone.buttons, alone.files, alone.mentions, brief)

    @property
    def _hand_id(self) -> str:
        return f"{self.news.table.id}:{self.news.match.hand.number}"

    def _moves(self, hand: str) -> list[Button]:
        """`hand` names a table and its hand, or is "mine" for whichever game the presser is in."""
        say, rules = self.say, self.news.match.rules
        buttons = [Button(say("button.answer"), f"answer:{hand}", PRIMARY)]
        offered = {"hint": rules.hints != 0, "skip": rules.skips, "stop": not rules.private}
        return buttons + [Button(say(f"button.{verb}"), f"{verb}:{hand}") for verb in offered if offered[verb]]

    def _ending_buttons(self) -> list[Button]:
        say, rules = self.say, self.news.match.rules
        if rules.private:
            return []
        buttons = [play_button(say("button.again"), rules)]
        if self.news.summary.can_review:
            buttons.append(Button(say("button.review"), "review"))
        return buttons


def play_button(label: str, rules: Rules) -> Button:
    """It starts a game like this one, for whoever presses it."""
    options = list(rules.options)
    if rules.mode is Mode.RACE:
        options.append(str(rules.hands))
    return Button(label, f"again:{rules.mode}:0:{' '.join(options)}", PRIMARY)


def daily_button(say: Voice) -> Button:
    return Button(say("button.show"), "daily", PRIMARY)


def _relative(moment: float) -> str:
    return f"<t:{round(moment)}:R>"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _mentioning(player: int, post: Post) -> Post:
    gap = "\n" if post.text.startswith("#") else " "  # a heading must begin its line
    return Post(f"<@{player}>{gap}{post.text}", post.buttons, post.files, (player,))

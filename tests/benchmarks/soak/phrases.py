"""What people put in commands and forms. Commands and their options are found in the bot's own definitions."""

from discord import AppCommandOptionType as OptionType

from bot.words import catalogue
from tests.benchmarks.soak.world import MENTIONS, STRANGER
from tests.support.commands import options_of
from tests.support.loopback.fake_channels import User
from tests.support.playing import wrong

NONSENSE = (MENTIONS, "banana", "`**_||", "香蕉 🍌", "=1+1\t'; --", "9" * 30, "0", "-1", "long " * 380, "<@&25> @here")
_TALK = ("hmm", "lunch?", "太难了", "i give up", "help", "?", "帮助", "hint", "提示", "skip", "stop", "none", "无解")
_HANDS = ("3 8 Q K", "1 5 5 5", "3 3 8 8", "4 6 1 1", "2 3 4", "1 1 1 1", "10 10 4 4 =24", "8 8 3 3 24")
_DURATIONS = ("1m", "2m", "5m", "1h30", "3d", "半小时", "一周")
# Lives and seconds stay low, so that a game which everyone has left ends within the walk's quiet time.
_SETTINGS = {
    "prefix": ("!", "!", "?", "24!", "-", "/"),
    "lives": ("1", "2", "5"),
    "seconds": ("10", "20", "45"),
    "timezone": ("UTC+5:30", "Beijing", "纽约", "UTC-11", "Pacific/Kiritimati"),
    "highest": ("9", "10", "K"),
    "language": ("en", "zh-CN", "auto"),
    "channels": ("all", "all", "{here}"),
    "daily": ("{here}", "{here}", "off"),
}


class Phrases:
    def __init__(self, rng, neighbours):
        self._rng, self._neighbours = rng, neighbours

    def options(self, command, channel):
        """Some of a command's options, by name, with values of the types that Discord would send."""
        chance = min(0.75, 1.3 / max(len(options_of(command)), 1))
        values = {}
        for option in options_of(command):
            if option.required or self._rng.random() < (0.05 if option.name == "five" else chance):  # five is slow
                values[option.name] = self._value(option, values, channel)
        return values

    def _value(self, option, earlier, channel):
        rng = self._rng
        if option.choices:
            return rng.choice(option.choices).value
        if option.type is OptionType.boolean:
            return rng.random() < 0.8
        if option.type is OptionType.integer:
            return rng.choice((12, 36, 100) if option.name == "target" else (1, 1, 2, 3, 12))
        if option.type is OptionType.user:
            return User(rng.choice(self._neighbours))
        if option.name == "value":
            return self.setting(earlier.get("setting"), channel)
        someone = rng.choice(self._neighbours)
        people = (f"<@{someone}>", f"<@{someone}> <@{rng.choice(self._neighbours)}>", "<@&25>")
        who = (f"<@{someone}>", f"user{someone}")
        known = {"duration": _DURATIONS, "people": people, "who": who, "player": who, "title": ("Week 2", MENTIONS)}
        text = self._mostly(known.get(option.name, _HANDS if option.name in ("hand", "cards") else NONSENSE))
        return text if option.name == "title" else _inviting_no_stranger(text)

    def typed(self, command, values, language):
        """The same command as someone would type it, without its prefix."""
        words = [self._alias(command.name, language)]
        for name, value in values.items():
            if isinstance(value, bool):
                words += [self._alias(name, language)] * value
            elif isinstance(value, User):
                words.append(f"<@{value}>")
            else:
                words.append({"target": "={}", "title": '"{}"'}.get(name, "{}").format(self._alias(value, language)))
        return " ".join(words)[:1990]

    def _alias(self, word, language):
        aliases = catalogue(language).get(f"aliases.{word}", [])
        return self._rng.choice([*aliases, word] if language == "en" or not aliases else aliases)

    def setting(self, name, channel):
        return self._mostly((*_SETTINGS.get(name, ("on", "off")), "reset")).replace("{here}", f"<#{channel}>")

    def form_text(self, custom_id, channel):
        """For any form but a hand's."""
        kind, _, rest = custom_id.partition(":")
        if kind == "set":
            return self.setting(rest, channel)
        if kind == "chosen":
            return "\n".join(self._mostly(_HANDS[:5]) for _ in range(self._rng.randint(1, 3)))
        return self._mostly(_DURATIONS)

    def attempt(self, hand):
        """Something that a player says about a hand: half the time, a right answer."""
        rng, luck = self._rng, self._rng.random()
        if luck < 0.55 and hand.solutions:
            solution = rng.choice(hand.solutions)
            steps = ", ".join(f"{step.text}={step.value}" for step in solution.steps())
            return rng.choice(
                (str(solution), f"{solution} = {hand.target}", steps, "\n".join(map(str, hand.solutions[:3])))
            )
        if luck < 0.7:
            return wrong(hand.ranks)
        if luck < 0.8:
            first, second, *_ = hand.ranks
            return rng.choice(
                (f"{first}+{second}={first + second}", f"({first}*{second}", f"{first}/({second}-{second})")
            )
        return self._mostly(_TALK)

    def _mostly(self, sensible):
        return self._rng.choice(sensible if self._rng.random() < 0.85 else NONSENSE)


def _inviting_no_stranger(text):
    """To mention someone in a challenge's options is to invite them."""
    return text.replace(f"<@{STRANGER}>", "")

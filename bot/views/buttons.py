"""The buttons of a game's own messages, which are drawn below the topics that handle them.

A button that only topics draw is defined in its topic.
"""

from bot.transport.post import Button
from bot.views.button_spec import DANGER, KEYPAD, PRIMARY, ButtonSpec, Guard
from bot.words import Translator
from game.play.events import Verb
from game.play.keypad import PLACES, SIGNS, UNDO
from game.play.rules import Mode, Rules

MINE = "mine"  # in place of a game's id, on a message that several games share: each presser's own game
_HAND = {"game_id": str, "hand": int}

OPEN_KEYPAD = ButtonSpec("keypad", _HAND, "button.keypad", PRIMARY, cost=0, on_keypad=True)
TYPE = ButtonSpec("answer", _HAND, "button.type", cost=0)
TYPED = ButtonSpec("answered", _HAND, cost=0)
HINT = ButtonSpec("hint", _HAND, "button.hint", cost=0)
SKIP = ButtonSpec("skip", _HAND, "button.skip", cost=0)
STOP = ButtonSpec("stop", _HAND, "button.stop", cost=0)
SURE_STOP = ButtonSpec("sure", {"game_id": str}, "button.sure_stop", DANGER, cost=0)
KEEP_PLAYING = ButtonSpec("dismiss", {}, "button.keep_playing", PRIMARY, cost=0)
MOVES = {Verb.HINT: HINT, Verb.SKIP: SKIP, Verb.STOP: STOP}

# `taps` lead to the drawing that the key is on. A sum is tapped fast, and people take back several steps fast.
_KEY_GUARDS = dict.fromkeys((*PLACES, *SIGNS), Guard.NONE) | {UNDO: Guard.BRIEF}
KEY = ButtonSpec("key", _HAND | {"taps": str, "key": str}, cost=0, on_keypad=True, guards=_KEY_GUARDS)
TYPED_ON_KEYPAD = ButtonSpec("keyform", _HAND, cost=0, on_keypad=True)

# In the first release's posts `source` named an owner, but anyone may press them.
START = ButtonSpec("again", {"mode": Mode, "source": str, "options": str}, "button.play", PRIMARY)
REVIEW = ButtonSpec("review", {"source": str}, "button.review")
PLAY_DAILY = ButtonSpec("daily", {"show_only": str}, "button.daily", PRIMARY)
PLAY_CHALLENGE = ButtonSpec("challenge", {"key": str}, "button.play", PRIMARY)
OWN_RESULT = ButtonSpec("result", {"key": str}, "button.own_result")
CANCEL = ButtonSpec("cancel", {"asker": int}, "button.cancel")


def offered_moves(rules: Rules) -> list[Verb]:
    """The moves that have a button in a game, on its posts and on its keypads alike."""
    offered = {Verb.HINT: rules.hints != 0, Verb.SKIP: rules.skips, Verb.STOP: not rules.private}
    return [verb for verb in MOVES if offered[verb]]


def answer_buttons(tr: Translator, *hand: object) -> list[Button]:
    """The two ways to answer. `hand` is a game's id and a hand's number, or MINE."""
    return [OPEN_KEYPAD.button(tr, *hand, row=0), TYPE.button(tr, *hand, row=0)]


def hand_buttons(tr: Translator, rules: Rules, *hand: object) -> list[Button]:
    """All the buttons under a hand."""
    return [*answer_buttons(tr, *hand), *(MOVES[verb].button(tr, *hand, row=1) for verb in offered_moves(rules))]


def start_button(tr: Translator, rules: Rules, label: str = "", *, on_keypad: bool = False) -> Button:
    """A button that starts a game with these rules for whoever presses it."""
    options = list(rules.options)
    if rules.mode is Mode.RACE:
        options.append(str(rules.hands))
    return START.button(tr, rules.mode, KEYPAD if on_keypad else 0, " ".join(options), label=label)


def own_result_button(tr: Translator, key: str) -> Button:
    return OWN_RESULT.button(tr, key)

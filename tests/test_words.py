import ast
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN
from bot.challenges.open_challenges import DuelOpenError
from bot.core.cooldown import SlowDownError
from bot.settings import SETTINGS
from bot.storage.boards import BOARD_MODES, PERIODS
from bot.storage.database import _CAUSES as SQLITE_CAUSES
from bot.words import ENGLISH, LANGUAGES, Translator, catalogue, keyword, keywords, language_for
from bot.words.moves import MOVES
from game.play.events import Verb
from game.play.records import Result, Unranked
from game.play.rules import Mode
from game.reading.verdict import Cause
from game.solving.difficulty import Level
from game.solving.sameness import Likeness
from game.solving.techniques import Technique
from tests.support.commands import COMMANDS, options_of

ROOT = Path(__file__).parents[1]
REFUSALS = ("RefusalError", "MistypedError", "PuzzleError", "StorageError", "TokenError")


def sentences(language):
    return {key: entry for key, entry in catalogue(language).items() if not isinstance(entry, list)}


def placeholders(entry):
    forms = entry.values() if isinstance(entry, dict) else [entry]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


@pytest.mark.parametrize("language", LANGUAGES)
def test_keys_and_placeholders_keep_in_step(language):
    english = {key: placeholders(entry) for key, entry in sentences(ENGLISH).items()}
    assert {key: placeholders(entry) for key, entry in sentences(language).items()} == english


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_files_define_the_same_key(language):
    files = [tomllib.loads(path.read_text("utf-8")) for path in (ROOT / "bot/words/languages" / language).iterdir()]
    keys = Counter(f"{section}.{name}" for file in files for section in file for name in file[section])
    assert [key for key, count in keys.items() if count > 1] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_entries_fit_discords_limits(language):
    limits = {"command": 100, "option": 100, "allowed": 100, "choice": 45, "button": 80, "form": 45}
    for key, entry in sentences(language).items():
        assert len(entry) <= limits.get(key.partition(".")[0], 1500), key


def nodes_in_source():
    for package in ("bot", "game"):
        for path in (ROOT / package).rglob("*.py"):
            yield from ast.walk(ast.parse(path.read_text("utf-8")))


def literals(node):
    """The strings that an argument may be, where the source spells them out."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_refusal_and_sentence_in_the_source_exists_and_is_given_what_it_needs():
    english, checked = catalogue(ENGLISH), 0
    for call in (node for node in nodes_in_source() if isinstance(node, ast.Call)):
        name = ast.unparse(call.func).rpartition(".")[2]
        if name in (*REFUSALS, "tr") and call.args:
            given = {keyword.arg for keyword in call.keywords} | {"p"}
            for literal in literals(call.args[0]):
                entry = english[literal if name == "tr" else f"refusal.{literal}"]
                needed = placeholders(entry) | ({"count"} if isinstance(entry, dict) else set())
                assert None in given or needed <= given, literal
                checked += 1
    assert checked > 200


OPTIONS = [option for command in COMMANDS.values() for option in options_of(command)]
CHOICES = {
    f"{section}.{choice.value}"
    for option in OPTIONS
    for choice in option.choices
    for section in [option.name if option.name in ("level", "technique", "topic") else "choice"]
}
KINDS = [kind.name for kind in (OPEN, HOMEWORK, DUEL)]

# Each key that the source puts together, and every value that it can put there.
BUILT = {
    "reason.{}": Cause,
    "technique.{}": Technique,
    "advice.{}": Technique,
    "first.{}": Technique,
    "same.{}": Likeness,
    "unranked.{}": set(Unranked) - {Unranked.NO_SCORE, Unranked.UNTIMED},
    "level.{}": [*Level, "classic", "five"],
    "status.{}": [*Mode, "review"],
    "end.{}": [Mode.SOLO, Mode.PRACTICE, Mode.RACE, Mode.HUNT],
    "game.{}": [Result.TIMEOUT, Result.SKIPPED],
    "which.{}": [Mode.DAILY, Mode.CHALLENGE, "duel"],
    "{}.whose": KINDS,
    "{}.footnote": KINDS,
    "{}.by": KINDS,
    "{}.close_ask": KINDS,
    "top.{}": BOARD_MODES,
    "button.{}_report": ["homework", "challenge"],
    "progress.meaning_{}": [3, 4],
    "button.sure_{}": [Verb.SKIP, Verb.STOP],
    "choice.{}": [*SETTINGS, *BOARD_MODES, *PERIODS],
    "allowed.{}": SETTINGS,
    "command.{}": COMMANDS,
    "option.{}": [option.name for option in OPTIONS],
    "usage.{}": ["plain", *(name for name, command in COMMANDS.items() if options_of(command))],
    "about.{}": {*COMMANDS, "options"} - {*MOVES, "help"} | {"undo"},
}


def test_every_sentence_is_used_and_every_key_that_is_built_has_one():
    nodes = list(nodes_in_source())
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    patterns = {
        "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        for node in nodes
        if isinstance(node, ast.JoinedStr)
    }
    assert set(BUILT) <= patterns
    built = CHOICES | {pattern.format(value) for pattern, values in BUILT.items() for value in values}
    assert built - set(sentences(ENGLISH)) == set()
    assert set(sentences(ENGLISH)) - built - strings - {f"refusal.{cause}" for cause in causes(nodes)} == set()


def causes(nodes):
    """The first arguments of the refusals in the source, and the causes that are chosen before one is raised."""
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(REFUSALS) and node.args:
            yield from literals(node.args[0])
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == "why_over":
            yield from (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    yield from (*SQLITE_CAUSES.values(), SlowDownError(1, repeated=False).cause, DuelOpenError(None).cause)
    yield from (f"{whose}_{kind}_limit" for whose in ("own", "server") for kind in KINDS)


def test_no_alias_means_two_things():
    for language in LANGUAGES:
        for key, aliases in catalogue(language).items():
            if key.startswith("aliases."):
                assert {keyword(alias) for alias in aliases} == {key.removeprefix("aliases.")}


@pytest.mark.parametrize(
    ("locale", "language"),
    [
        ("zh_CN.UTF-8", "zh-CN"),
        ("zh-TW", "zh-CN"),
        ("Chinese (Simplified)_China", "zh-CN"),
        ("en-GB", "en"),
        ("xx", None),
    ],
)
def test_locales(locale, language):
    assert language_for(locale) == language


def test_the_terminal_loses_the_markup_but_not_the_sum():
    assert Translator()("game.right", answer="1*2*3*4") == "✅ Correct! 1*2*3*4"


def test_a_sentence_that_a_catalogue_lacks_is_said_in_english(monkeypatch):
    monkeypatch.delitem(catalogue("zh-CN"), "command.play")
    assert Translator("zh-CN")("command.play") == Translator()("command.play")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (" Hard\n36 ", ["hard", "36"]),
        ("困难五张36", ["hard", "five", "36"]),
        ("３６困难 二十一简单", ["36", "hard", "21", "easy"]),
        ("困难香蕉简单 café", ["hard", "香蕉简单", "café"]),
    ],
)
def test_words_are_told_apart_with_or_without_spaces(text, meant):
    assert keywords(text) == meant

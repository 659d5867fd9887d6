import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from bot.chat.topics import COMMANDS
from bot.settings import SETTINGS
from bot.words import ENGLISH, LANGUAGES, Voice, catalogue, keyword, language_for
from game.play.records import Unranked
from game.play.rules import Mode
from game.reading.verdict import Cause
from game.solving.techniques import Technique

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
def test_entries_fit_discords_limits(language):
    limits = {"command": 100, "option": 100, "allowed": 100, "choice": 45, "button": 80, "form": 45}
    for key, entry in sentences(language).items():
        assert len(entry) <= limits.get(key.partition(".")[0], 1500), key


def calls_in_source():
    for package in ("bot", "game"):
        for path in (ROOT / package).rglob("*.py"):
            yield from (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call))


def literals(node):
    """The strings that an argument may be, where the source spells them out."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_refusal_and_sentence_in_the_source_exists_and_is_given_what_it_needs():
    english, checked = catalogue(ENGLISH), 0
    for call in calls_in_source():
        name = ast.unparse(call.func).rpartition(".")[2]
        if name in (*REFUSALS, "say") and call.args:
            given = {keyword.arg for keyword in call.keywords} | {"p"}
            for literal in literals(call.args[0]):
                entry = english[literal if name == "say" else f"refusal.{literal}"]
                needed = placeholders(entry) | ({"count"} if isinstance(entry, dict) else set())
                assert None in given or needed <= given, literal
                checked += 1
    assert checked > 200


def test_every_sentence_is_used():
    source = "".join(path.read_text("utf-8") for package in ("bot", "game") for path in (ROOT / package).rglob("*.py"))
    unused = []
    for key in sentences(ENGLISH):
        section, _, name = key.partition(".")
        by_name = section == "refusal" and f'"{name}"' in source
        if not (by_name or f'"{key}"' in source or (section != "refusal" and re.search(rf"f.{section}\.{{", source))):
            unused.append(key)
    assert unused == []


@pytest.mark.parametrize(
    ("section", "names"),
    [
        ("reason", Cause),
        ("technique", Technique),
        ("advice", Technique),
        ("unranked", set(Unranked) - {Unranked.NO_SCORE}),
        ("status", Mode),
        ("choice", SETTINGS),
        ("allowed", SETTINGS),
        ("usage", [name for name, command in COMMANDS.items() if command.options]),
    ],
)
def test_every_value_that_names_a_sentence_has_one(section, names):
    assert {f"{section}.{name}" for name in names} <= set(catalogue(ENGLISH))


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
    assert Voice()("game.right", answer="1*2*3*4", seconds=2) == "✅ Correct! 1*2*3*4 (2 s)"

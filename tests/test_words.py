import re
from pathlib import Path
from string import Formatter

import pytest

from bot.words import ENGLISH, LANGUAGES, Voice, catalogue, keyword, language_for
from game.reading.verdict import Cause

ROOT = Path(__file__).parents[1]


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


def test_every_refusal_and_cause_in_the_source_has_its_sentence():
    source = "".join(path.read_text("utf-8") for package in ("bot", "game") for path in (ROOT / package).rglob("*.py"))
    causes = set(re.findall(r'(?:RefusalError|PuzzleError|StorageError|Refused)\(\s*"(\w+)"', source))
    assert len(causes) > 30
    assert {f"refusal.{cause}" for cause in causes} | {f"reason.{cause}" for cause in Cause} <= set(catalogue(ENGLISH))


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
        ("fr", None),
    ],
)
def test_locales(locale, language):
    assert language_for(locale) == language


def test_the_terminal_loses_the_markup_but_not_the_sum():
    assert Voice()("game.right", answer="1*2*3*4", seconds=2) == "✅ Correct! 1*2*3*4 (2 s)"

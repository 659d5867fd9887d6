import doctest
import re
from pathlib import Path

import pytest

from game import Kind, judge
from game.solving.difficulty import Level
from tests.support.commands import COMMANDS
from tests.support.playing import record

ROOT = Path(__file__).parents[1]
PLAYING = (ROOT / "docs" / "playing.md").read_text("utf-8")


@pytest.mark.parametrize(("page", "examples"), [("README.md", 3), ("docs/judge.md", 5)])
def test_the_examples_run(page, examples):
    assert doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8") == (0, examples)


async def test_the_readmes_line_of_the_toplist_is_a_real_one(store, config):
    await record(store, "Ann", 3, level=Level.HARD)
    await store.toplist.update()
    assert f"```\n{config.toplist.read_text('utf-8')}```" in (ROOT / "README.md").read_text("utf-8")


def test_every_link_within_the_docs_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            headings = re.findall(r"(?m)^#+ (.+)", (page.parent / (name or page.name)).read_text("utf-8"))
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, (page, anchor)


def test_the_manuals_answers_are_right():
    table = PLAYING.partition("| Form | Example |")[2].partition("\n\n")[0]
    assert [judge(answer, [3, 8, 12, 13]).kind for answer in re.findall(r"`(.+?)`", table)] == [Kind.CORRECT] * 6


def test_the_reference_names_every_command():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"!{name}" not in reference] == []

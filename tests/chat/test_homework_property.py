"""Whatever a teacher and a class do with some homework, each pupil has one result, and it is theirs alone."""

import re
from random import Random

import pytest

from tests.support.challenges import EVERYONE, close, forget, offer, press, sent_to_each, set_again, sheet, text_of
from tests.support.club import labels, private
from tests.support.exports import exported, rows_of
from tests.support.playing import hand_in, right

HANDS = 3

pytestmark = pytest.mark.usefixtures("fewer_checks")


class Term:
    """A class with one piece of homework, and the marks that its pupils should have by the moves that were taken."""

    def __init__(self, club, rng):
        self.club, self.rng = club, rng
        self.roles = [club.guild.create_role(name) for name in ("7a", "7b")]
        self.channels = [club.channel, club.guild.create_text_channel("second")]
        names = ("Pia", "Quin", "Ravi", "Sam")
        self.pupils = [club.join(name, roles=[self.roles[number % 2]]) for number, name in enumerate(names)]
        self.marks = {}  # by pupil, for each hand that they have finished
        self.post = None

    @property
    def is_open(self):
        return any(self.club.env.bot.challenges)

    async def play(self):
        """A pupil presses the first button of any post, and makes one move if that leads to a hand."""
        pupil = self.rng.choice(self.pupils)
        posts = [post for channel in self.channels for post in self.club.posts(channel)]
        post = self.rng.choice([post for post in posts if {"Play", "My result"} & set(labels(post))])
        shown = await pupil.click(post, label=labels(post)[0])
        if labels(shown.response.message) == ["Play"]:
            shown = await pupil.click(shown.response.message, label="Play")
        if "Skip" not in labels(shown.response.message):
            return
        marks = self.marks.setdefault(pupil, [])
        assert f"Hand {len(marks) + 1} of {HANDS}" in private(shown)
        marks.append(self.rng.choice(["solved", "missed"]))
        if marks[-1] == "solved":
            await self.club.fill(pupil, shown.response.message, right(hand_in(private(shown))))
        else:
            await self.club.tap(pupil, shown.response.message, "skip", "skip!")

    async def set_again(self):
        whom = self.rng.choice([{}, {"user": self.rng.sample(self.pupils, 2)}, {"role": [self.rng.choice(self.roles)]}])
        setter = self.rng.choice([self.club.ann, self.club.boss])
        await set_again(setter, self.post, text="10m", channel=[self.rng.choice(self.channels)], **whom)

    async def more_time(self):
        if self.is_open:
            await self.club.ann.submit_modal(await press(self.club.ann, self.post, "More time"), {"text": "2m"})

    async def close(self):
        if self.is_open:
            await close(self.club.ann, self.post)

    async def forget(self):
        pupil = self.rng.choice(self.pupils)
        await forget(self.club, pupil)
        self.marks.pop(pupil, None)

    async def wait(self):
        await self.club.wait(self.rng.choice([120, 400]))


@pytest.mark.parametrize("seed", range(4))
async def test_one_result_a_pupil_a_report_that_agrees_and_no_mark_shown_to_a_classmate(club, seed):
    term = Term(club, Random(seed))
    term.post = await offer(club, f'{HANDS} 5m "Week 1" <@&{term.roles[0].id}>')
    steps = [term.play, term.set_again, term.more_time, term.close, term.forget, term.wait, club.restart]
    for step in term.rng.choices(steps, [14, 5, 1, 3, 1, 2, 1], k=45):
        await step()
        await club.wait(5)  # for their allowance of commands
    await term.close()

    scores = sorted((pupil.name, str(marks.count("solved"))) for pupil, marks in term.marks.items())
    assert scores
    files = await exported(club)
    report = await sheet(await club.ann.click(term.post, label="Manage"))
    assert sorted((name, score) for name, score, _ in club.results()) == scores
    assert sorted((row["player"], row["score"]) for row in rows_of(files["results.csv"])) == scores
    assert sorted((row["player"], row["solved"]) for row in report) == scores
    column = [(row["player"], row[f"Week 1 (out of {HANDS})"]) for row in rows_of(files["marks.csv"])]
    assert [(name, mark) for name, mark in column if mark] == scores
    assert {row["player"]: list(row.values())[7::2] for row in report} == {
        pupil.name: [*marks, "unfinished", "", ""][:HANDS] for pupil, marks in term.marks.items()
    }

    sent = sent_to_each(club)
    assert not re.search("[✅💡❌⬜🥇%]|Pia|Quin|Ravi|Sam|Solutions", text_of(sent[EVERYONE]))
    for pupil in term.pupils:
        told = text_of(sent[pupil.id])
        assert not any(other.name in told or other.mention in told for other in term.pupils if other is not pupil)

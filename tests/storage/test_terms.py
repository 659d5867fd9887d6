import json

import pytest

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN
from bot.challenges.terms import Closing
from bot.storage.challenge_codec import decode_challenge, encode_challenge
from game.play.state import NOBODY

# The keys of format 3, which has neither "homework" nor "closing".
FORMAT_3 = {
    "series": [{"cards": [[3, "♠"], [8, "♠"], [12, "♠"], [13, "♠"]], "target": 24}],
    "place": {"board": 1, "channel": 2, "label": "Club #games", "language": "en", "server": True, "challenge": None},
    "starter": {"id": 7, "name": "Ann"},
    "began": 0,
    "ends": 60,
    "title": "",
    "invited": [],
    "names": [],
    "roles": [],
    "spoiled": [],
    "duel": False,
    "closed_early": False,
}
BOB = {"invited": [8], "names": ["Bob"]}


@pytest.mark.parametrize(
    ("terms", "kind", "closing"),
    [
        ({}, OPEN, Closing.BY_ITSELF),
        (BOB, OPEN, Closing.BY_ITSELF),
        ({"title": "Week 1"}, HOMEWORK, Closing.BY_ITSELF),
        ({"roles": [5]}, HOMEWORK, Closing.BY_ITSELF),
        (BOB | {"title": "Final", "duel": True, "closed_early": True}, DUEL, Closing.EARLY),
    ],
)
def test_older_terms_have_a_kind_and_keep_it(terms, kind, closing):
    challenge = decode_challenge("key", json.dumps(FORMAT_3 | terms).encode(), 1)
    assert (challenge.kind, challenge.closing) == (kind, closing)
    assert decode_challenge("key", encode_challenge(challenge).encode(), 1) == challenge


def test_a_player_whom_an_older_release_forgot_is_nobody():
    terms = FORMAT_3 | {"starter": {"id": 0, "name": "?"}, "invited": [0], "names": ["?"]}
    challenge = decode_challenge("key", json.dumps(terms).encode(), 1)
    assert challenge.starter == NOBODY
    assert challenge.invited == (NOBODY,)

"""Holds what players were told against the database, and the database against TopList.txt."""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime
from typing import NamedTuple

from tests.benchmarks.soak.reading import buttons, named_in, owner_of, says, sentences
from tests.benchmarks.soak.world import CAREFUL, Harm, Problem, dm_of
from tests.support.playing import parts_of

# Its points and name, in any language. In a post that several games share, the winner's is on the ending's first line.
_STANDING = re.compile(r"(?m)(?:^(?:## )?|\*\* · )\S+ \*\*(\d+)(?:\*\*)? · (.+)")
_IN_SMALL_PRINT = re.compile(r"\*\*\n-# ([\d ()+−×÷]+) = ")  # the sum under a keypad's verdict
_UNDER_WAY = 30  # seconds before a fault, in which news may still have been waiting for its post


class Claim(NamedTuple):
    """One fact, as a player was told it or as the database holds it."""

    player: int
    scope_id: int
    fact: str
    at: float
    channel: int | None = None


async def games_end(world):
    """For when everyone has been silent for longer than any clock runs. Only an open challenge's hand waits on."""
    still_open = {key for (key,) in await world.bot.query("SELECT id FROM challenges WHERE day ISNULL AND NOT closed")}
    for key, place, touched in await world.bot.query("SELECT id, place, touched FROM matches"):
        if json.loads(place).get("challenge") not in still_open:
            yield Problem(touched, f"game {key} is stuck, at {place}")


async def challenges_end(world):
    """For when the longest challenge has run out. Each that was offered has had its results posted, or refused."""
    posts = world.public_posts()
    offered = {button["custom_id"]: post.at for post in reversed(posts) for button in buttons(post)}
    posted = Counter(post.body.get("nonce") for post in posts)  # that of a challenge's results is its id
    refused = {body.get("nonce") for body in world.fake.forbidden}
    for (key,) in await world.bot.query("SELECT id FROM challenges WHERE day ISNULL"):
        world.counts["checked", "challenges"] += 1
        if f"challenge:{key}" in offered and posted[key] != 1 and (posted[key] or key not in refused):
            yield Problem(offered[f"challenge:{key}"], f"challenge {key} had its results posted {posted[key]} times")


async def scores_are_as_told(world):
    """Every final score that was announced is stored, and every one that is stored was announced, once."""
    # The daily's solvers are added to a post by edits.
    posts = (world.fake.versions[post.id] if post.text.startswith("📅") else post for post in world.public_posts())
    told = [claim for post in posts for claim in _final_scores(post, world.board_of(post.channel))]
    stored = [
        Claim(player, scope_id, f"{mode} {score}", datetime.fromisoformat(time).timestamp(), _channel(place, player))
        for player, scope_id, mode, score, time, place in await world.bot.query(
            "SELECT player, board, mode, score, time, place FROM results "
            "WHERE mode IN ('solo', 'practice') OR (score AND mode != 'challenge')"
        )
    ]
    world.counts["checked", "scores"] += len(told)
    for claim in _unmatched(told, stored):
        if not _asked_to_be_forgotten(world, claim):
            yield Problem(claim.at, f"told, but not stored: {claim}")
    for claim in _unmatched(stored, told):
        period = claim.at, claim.at + _UNDER_WAY
        was_untellable = any(world.suffered(harm, *period, claim.channel) for harm in (Harm.CUT_OFF, Harm.SHUT_OUT))
        if not (was_untellable or _may_be_a_private_review(world, claim)):
            yield Problem(claim.at, f"stored, but not told: {claim}")


def _may_be_a_private_review(world, claim):
    """A review of hands that others are yet to play stays on its keypad, and the channel is not told its score."""
    return claim.fact.startswith("practice") and any(
        reader == claim.player and message.channel == claim.channel and says("status.review", message.text)
        for message, _, reader in world.shown()
        if message.at < claim.at
    )


def _final_scores(message, scope_id):
    def claim(name, fact):
        return Claim(named_in(name), scope_id, fact, message.at, message.channel)

    for key, mode in {"end.solo": "solo", "end.practice": "practice", "end.reviewed": "practice"}.items():
        yield from (claim(each["name"], f"{mode} {each['score']}") for each in sentences(key, message.text))
    for key, mode in {"keypad.scored": "solo", "keypad.practised": "practice"}.items():
        yield from (claim(each["name"], f"{mode} {each.get('count', 1)}") for each in sentences(key, message.text))
    for key in ("daily.solved", "daily.hinted"):
        yield from {claim(each["name"], "daily 1") for each in sentences(key, message.text)}
    for part in parts_of(message.text):
        for mode in ("race", "hunt"):
            if says(f"end.{mode}", part):
                yield from (claim(name, f"{mode} {points}") for points, name in _STANDING.findall(part))


async def verdicts_are_stored(world):
    """Every answer that was called right is stored as solved, and so is every challenge's score."""
    hands = await world.bot.query("SELECT player, board, answer FROM hands WHERE result = 'solved'")
    marks = await world.bot.query("SELECT player, board, score FROM results WHERE mode = 'challenge'")
    stored = {(player, scope_id, _bare(answer or "")) for player, scope_id, answer in hands}
    stored |= {(player, scope_id, f"challenge {score}") for player, scope_id, score in marks}
    for message, _, reader in world.shown():
        for player, fact in _verdicts(message.text, reader):
            world.counts["checked", "verdicts"] += 1
            claim = Claim(player, world.board_of(message.channel), fact, message.at)
            if claim[:3] not in stored and not _asked_to_be_forgotten(world, claim):
                yield Problem(claim.at, f"told, but not stored: {claim}")


def _verdicts(text, reader):
    for part in parts_of(text):
        for each in sentences("game.right", part) + sentences("game.first", part):
            player = named_in(each["name"]) if "name" in each else reader or owner_of(part)
            yield player, _bare(each["answer"].rpartition("=")[0])
        if reader and says("keypad.right", part) and (answer := _IN_SMALL_PRINT.search(part)):
            yield reader, _bare(answer[1])
        if not says("end.reviewed", part):  # whose score, in Chinese, has the same words
            yield from ((reader, f"challenge {each['score']}") for each in sentences("challenge.done", part))


def _bare(written):
    """A sum's numbers and signs, however it is spelt. Empty for "no solution"."""
    return re.sub(r"[^-+*/\d]", "", written.translate(str.maketrans("−×÷", "-*/")))


async def careful_players_miss_nothing(world):
    for player, result, time in await world.bot.query("SELECT player, result, time FROM hands WHERE alone"):
        if player in CAREFUL and result not in ("solved", "stopped"):
            yield Problem(time, f"{player} has a hand stored as {result}")


async def toplist_is_the_database(world):
    rows = await world.bot.query("SELECT time, player, score, mode, id FROM results ORDER BY id")
    lines = (
        [line.split("\t") for line in world.toplist.read_text("utf-8").splitlines()] if world.toplist.exists() else []
    )
    listed = [(time, named_in(name), int(score), mode, int(number)) for time, name, score, mode, _, _, number in lines]
    world.counts["checked", "lines of TopList.txt"] += len(lines)
    if listed != [tuple(row) for row in rows]:
        yield Problem(world.fake.now(), f"TopList.txt and the database differ in {set(listed) ^ set(map(tuple, rows))}")


async def leaderboard_is_the_database(world, channel, mode, text):
    """`text` is the answer to `/top`. The points are worked out afresh from the results of this season."""
    scope_id, scores = world.board_of(channel), defaultdict(list)
    season = world.bot.store.servers[scope_id].season
    sql = f"SELECT player, score FROM results WHERE ranked AND board = {scope_id} "
    sql += f"AND mode = '{mode}' AND season = {season}"
    for player, score in await world.bot.query(sql):
        scores[player].append(score)
    points = {player: (max if mode == "solo" else sum)(each) for player, each in scores.items()}
    rows = [(named_in(name), int(points)) for points, name in _STANDING.findall(text)][:10]
    world.counts["checked", "rows of leaderboards"] += len(rows)
    in_order = [each for _, each in rows] == sorted(points.values(), reverse=True)[:10]
    if not (in_order and all(points.get(player) == each for player, each in rows)):
        yield Problem(
            world.fake.now(), f"the {mode} leaderboard of {scope_id} shows {rows}, and its results give {points}"
        )


def _unmatched(claims, others):
    """Those claims that are left when each is paired with the same fact among the others, the nearest in time."""
    pairs = sorted(
        (abs(a.at - b.at), i, j) for i, a in enumerate(claims) for j, b in enumerate(others) if a[:3] == b[:3]
    )
    paired, taken = set(), set()
    for _, i, j in pairs:
        if i not in paired and j not in taken:
            paired.add(i)
            taken.add(j)
    return [claim for i, claim in enumerate(claims) if i not in paired]


def _channel(place, player):
    return dm_of(player) if place == "DM" else int(place.rpartition("#c")[2])


def _asked_to_be_forgotten(world, claim):
    """Whether the player confirmed `forgetme` after this, or while it was on its way."""
    presses = (asked for asked in world.asked if asked.what == f"presses forget:{claim.player}")
    return any(asked.user == claim.player and asked.interaction.at > claim.at - _UNDER_WAY for asked in presses)


AUDITS = (
    games_end,
    challenges_end,
    scores_are_as_told,
    verdicts_are_stored,
    careful_players_miss_nothing,
    toplist_is_the_database,
)

"""One seed: people play while things go wrong, then all falls quiet, and what is left is checked."""

import asyncio
import logging
import random
from collections import Counter
from contextlib import contextmanager
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from bot.config import Config
from bot.engine.timekeeper import ABANDONED_SECONDS
from bot.storage.boards import BOARD_MODES
from bot.transport.base_client import quieten_library
from tests.benchmarks.soak import audit, checks
from tests.benchmarks.soak.careful import Careful
from tests.benchmarks.soak.faults import Faults
from tests.benchmarks.soak.person import Person
from tests.benchmarks.soak.wanderer import Wanderer
from tests.benchmarks.soak.world import (
    CAREFUL,
    GUILD,
    MENTIONS,
    SERVERS,
    SHARDS,
    WANDERERS,
    Harm,
    Problem,
    World,
    dm_of,
)
from tests.support.loopback.virtual import VirtualLoop
from tests.support.loopback.whole import running
from tests.support.playing import NOON

STEPS = 30  # for each wanderer
_QUIET_SECONDS = ABANDONED_SECONDS + 15 * 60  # longer than any game waits for its player
_LONGEST_CHALLENGE = 15 * 24 * 3600
_NICKNAMES = ("{}", "小明 {}", "{} " + MENTIONS, "=**{}**_`|", "{} 🃏🃏🃏🃏🃏🃏🃏🃏🃏🃏🃏")


class Walk(NamedTuple):
    problems: list[Problem]
    counts: Counter
    transcript: list[tuple[float, str]]  # all that was done and shown, with its moment


def walk(seed, folder, steps=STEPS):
    """On Linux, the same seed gives the same transcript, to the millisecond."""
    quieten_library()
    random.seed(seed)  # for the pauses before reconnecting
    runner = asyncio.Runner(loop_factory=VirtualLoop)
    # aiohttp retires idle connections by the real clock, and a new connection can change the order of events.
    with runner, patch("aiohttp.connector.monotonic", runner.get_loop().time):
        return runner.run(_walk(seed, folder, steps))


async def _walk(seed, folder, steps):
    rng = Random(seed)
    config = Config(database=folder / "twentyfour.db", toplist=folder / "TopList.txt", seconds=rng.choice((20, 30, 60)))
    others = {server: channels for server, channels in SERVERS.items() if server != GUILD}
    discord = {
        "channels": SERVERS[GUILD],
        "servers": others,
        "shards": SHARDS,
        "clock_offset": rng.choice((0, 0, -30, 30)),
    }
    began = NOON + rng.choice((0, 12 * 3600 - 200))  # or just before midnight
    with patch("tests.support.loopback.fake_gateway.time") as host_clock:
        host_clock.time.return_value = began
        async with running(config, pictures=seed % 10 == 0, **discord) as (fake, bot):
            world = World(fake, bot, config.toplist)
            with _errors_noted(world):
                await _play(world, seed, steps)
                await _wind_down(world, seed)
                await bot.stop()
            for check in checks.CHECKS:
                world.problems += check(world)
            for check in audit.AUDITS:
                world.problems += [problem async for problem in check(world)]
    return Walk(sorted(world.problems), world.counts, _transcript(world))


async def _play(world, seed, steps):
    fake, rng, servers = world.fake, Random(f"{seed} people"), list(SERVERS)
    for user in (*WANDERERS, *CAREFUL):
        fake.dms[dm_of(user)] = user
        fake.nicknames[user] = rng.choice(_NICKNAMES).format(f"user{user}")
    homes = {user: servers[(0, 0, 0, 1, 1, 2)[user // 2 % 6]] for user in WANDERERS}
    fake.managers = {user for user in WANDERERS if rng.random() < 0.4}
    wanderers = [
        Wanderer(world, seed, user, home, [each for each in homes if homes[each] == home])
        for user, home in homes.items()
    ]
    channels = [channel for channels in SERVERS.values() for channel in channels]
    careful = [
        Careful(world, seed, user, rng.choice([*channels, dm_of(user)]), daily=user in CAREFUL[-2:]) for user in CAREFUL
    ]
    async with asyncio.TaskGroup() as group:
        faults = group.create_task(Faults(world, seed).keep_injecting())
        players = [group.create_task(each.play()) for each in careful]
        await asyncio.gather(*(each.wander(steps) for each in wanderers))
        world.closing = True
        await faults
        await asyncio.sleep(30)
        world.calm = True
        await asyncio.wait(players, timeout=400)
        for person, player in zip(careful, players, strict=True):
            if player.cancel():
                world.problems.append(Problem(fake.now(), f"{person.user} was never told how their game ended"))


async def _wind_down(world, seed):
    """Let every game run out, and then every challenge. After that, old messages must stir nothing."""
    fake = world.fake
    await asyncio.sleep(_QUIET_SECONDS)
    world.problems += [problem async for problem in audit.games_end(world)]
    await Faults(world, seed).sleep(_LONGEST_CHALLENGE)
    await asyncio.sleep(180)
    posts = len(fake.posts)
    for message_id in world.edited:
        await fake.pin(message_id)
    await asyncio.sleep(10)
    world.problems += [Problem(post.at, f"a pin brought {post.text[:100]!r}") for post in fake.posts[posts:]]
    for user, (channel, *_) in zip(CAREFUL, SERVERS.values(), strict=False):
        for mode in BOARD_MODES:
            asked = await Person(world, seed, user, channel).slash("top", mode=mode.value, period="all")
            text = "".join(reply.text for reply in asked.replies)
            world.problems += [each async for each in audit.leaderboard_is_the_database(world, channel, mode, text)]


@contextmanager
def _errors_noted(world):
    """Whatever is logged as an error is a problem, but for advice on a failing disk. That includes any task's."""

    class Noting(logging.Handler):
        def emit(self, record):
            world.note(f"LOG {record.name}: {record.getMessage()}")
            now = world.fake.now()
            is_advice = "Let this account write" in record.getMessage() and not record.exc_info
            if record.levelno >= logging.ERROR and not (is_advice and world.suffered(Harm.UNSAVED, now, now)):
                world.problems.append(Problem(now, f"logged: {self.format(record)}"))

    with patch.object(logging.getLogger(), "handlers", [Noting(logging.WARNING)]):
        yield


def _transcript(world):
    lines = list(world.diary)
    for message, is_edit, reader in world.shown():
        to = f"to {reader}" if message.private else "to all"
        lines.append((message.at, f"BOT {'edits' if is_edit else 'posts'} in {message.channel} {to}: {message.text!r}"))
    return sorted(lines, key=lambda line: line[0])

from datetime import date, timedelta
from random import Random
from types import SimpleNamespace

from bot.challenges.dailies import Dailies
from bot.engine.tasks import Workers
from game import difficulty
from game.play.dealer import every_hand
from game.solving.difficulty import Level, level


async def test_a_servers_daily_repeats_only_after_every_other_hand_of_its_level(store):
    await store.servers.change(1, "highest", 9)
    medium = [hand for hand in every_hand(4, 9)[0] if level(difficulty(hand)) is Level.MEDIUM]
    workers, drawn = Workers(), []
    for days in range(len(medium) + 20):
        dailies = Dailies(store, SimpleNamespace(rng=Random(24), workers=workers))  # as if restarted, with one seed
        drawn += (await dailies.of_day(1, date(2027, 1, 1) + timedelta(days))).hands
    assert sorted(drawn[: len(medium)]) == medium
    assert sorted(drawn[-len(medium) :]) == medium
    await store.servers.change(2, "highest", 9)
    elsewhere = await Dailies(store, SimpleNamespace(rng=Random(24), workers=workers)).of_day(2, date(2027, 1, 1))
    assert elsewhere.hands == {drawn[0]}
    workers.close()

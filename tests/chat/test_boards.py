"""`!top` and `!stats`."""

from dataclasses import replace

from bot.place import Place
from game.play.dealer import Deck
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import start
from tests.support.club import labels, private
from tests.support.playing import record, wrong

DAY = 24 * 3600


async def play_in_private(club, member, mode, score, days_ago=0, over=True):
    """Store an attempt at a daily puzzle or a challenge, with three misses."""
    scope_id, now = club.guild.id, club.env.now().timestamp() - days_ago * DAY
    day = club.store.servers[scope_id].day(now)
    key = (await club.env.bot.app.dailies.of_day(scope_id, day)).id if mode is Mode.DAILY else f"homework {over}"
    player = Player(member.id, member.name)
    tally = Tally(player, score, 3, (250,) * score, 250 if score else None, spent=250)
    match = replace(start(rules_for(mode, Deck()), player, 1, now), tallies=(tally,), over=over)
    place = Place(scope_id, club.channel.id, "Club #games", "en", True, key)
    await club.store.matches.save(f"{key}/{member.id}", place, match, (), now)


async def test_stats_count_a_game_in_progress_as_they_will_once_it_is_over(club):
    await club.say(club.ann, "!play")
    for seconds in (30, 6, 10):
        await club.wait(seconds)
        await club.win(club.ann)
    await club.say(club.ann, wrong(club.hand()))
    sheet = await club.say(club.bob, "!stats ann")
    for figure in ("1 game", "score: **3**", "**75%** (3 of 4)", "Typical time: **10.0 s** · Fastest: **6.0 s**"):
        assert figure in sheet
    assert sheet.count(" s**") == 2
    assert "Hardest hand solved" in sheet
    await club.say(club.ann, "!stop")
    assert await club.say(club.bob, f"!stats {club.ann.mention}") == sheet
    assert (await club.bob.slash(club.channel, "stats", player=club.ann)).response.content == sheet
    await club.say(club.ann, "!practice")
    await club.wait(2)
    await club.win(club.ann)
    assert "2 games\nBest solo score: **3**\nAccuracy: **80%**" in await club.say(club.ann, "!stats")
    assert "Typical time: **6.0 s** · Fastest: **2.0 s**" in club.last.content
    assert "no games to show" in await club.say(club.bob, "!stats")


async def test_stats_take_a_name_as_unrank_does(club):
    for player, name, score in ((71, "Old Hand", 0), (72, "Twin", 2), (73, "Twin", 3)):
        await record(club.store, name, score, player=player, scope_id=club.guild.id)
    await record(club.store, "Stranger", 1, scope_id=5)
    for who in ("old hand", "@Old Hand", "id71", "<@71>"):
        assert await club.say(club.ann, f"!stats {who}") == "📊 **Old Hand** · 1 game"
    assert "`id72`, `id73`" in await club.say(club.bob, "!stats twin")
    assert "Nobody called `Stranger` has played here" in await club.say(club.bob, "!stats Stranger")
    assert "pick them from the list" in await club.say(club.bob, "!stats @Cy")


async def test_stats_are_the_same_after_a_failure_in_private_as_before_it(club):
    await club.game(club.ann, 1)
    await play_in_private(club, club.ann, Mode.DAILY, 1, days_ago=1)

    async def sheets():
        return [await club.say(club.boss, f"!stats {member.mention}") for member in (club.ann, club.bob)]

    before = await sheets()
    for figure in ("2 games", "**100%** (1 of 1)", "streak: **1**"):
        assert figure in before[0]
    for member in (club.ann, club.bob):
        await play_in_private(club, member, Mode.DAILY, 0)
        await play_in_private(club, member, Mode.CHALLENGE, 1)
        await play_in_private(club, member, Mode.CHALLENGE, 1, over=False)
    await club.restart()
    assert len(list(club.env.bot.host.seats)) == 2
    assert await sheets() == before
    assert [await club.say(member, "!stats") for member in (club.ann, club.bob)] == before
    assert labels(club.last) == ["My techniques"]
    assert "streak" not in private(await club.ann.slash(club.channel, "stats"))


async def test_a_day_when_the_bot_was_off_breaks_no_streak_and_one_when_it_ran_does(club, monkeypatch):
    monkeypatch.setattr("bot.chat.topics.daily._CHECK_SECONDS", DAY)
    await club.restart()
    await play_in_private(club, club.ann, Mode.DAILY, 1)
    await club.env.bot.host.close()
    await club.wait(3 * DAY)
    await club.restart()
    assert "streak: **1**" in await club.say(club.ann, "!stats")
    await club.wait(DAY)
    assert "streak" not in await club.say(club.ann, "!stats")


async def test_every_board_shows_the_latest_known_name_until_it_is_forgotten(club, monkeypatch):
    monkeypatch.setattr("bot.chat.throttle.BURST", 100)
    scope_id, now = club.guild.id, club.env.now().timestamp()

    async def names():
        boards = ("solo", "solo week", "race month", "daily", "daily today")
        return {(await club.say(club.bob, f"!top {words}")).splitlines()[2].split(" · ")[1] for words in boards}

    await play_in_private(club, club.ann, Mode.DAILY, 1)
    for mode in (Mode.SOLO, Mode.RACE):
        await record(club.store, "First", 2, player=club.ann.id, scope_id=scope_id, mode=mode, now=now)
    await record(club.store, "Unranked", 0, player=club.ann.id, scope_id=scope_id, mode=Mode.PRACTICE, now=now)
    await record(club.store, "Elsewhere", 1, player=club.ann.id, scope_id=scope_id + 1, now=now)
    assert await names() == {"Unranked"}
    await club.wait(1)
    assert "Ann" in await club.say(club.ann, "!top")
    assert await names() == {"Ann"}

    await club.say(club.ann, "!play")
    await club.store.boards.note_name(scope_id, Player(club.ann.id, "Zebedee"), now + 60)
    await club.say(club.ann, "!stop")
    assert await names() == {"Zebedee"}  # and not the name that the game began with

    await club.store.forget(club.ann.id)
    await club.store.scrub()
    await club.store.boards.note_name(scope_id, Player(club.ann.id, "Zebedee"), now + 90)
    assert [path.name for path in club.config.database.parent.iterdir() if b"Zebedee" in path.read_bytes()] == []


async def test_an_empty_board_has_no_small_print(club):
    assert await club.say(club.ann, "!top") == "### 🏆 Best games\n-# Solo · All time\nNo results yet. Be the first!"
    assert (await club.say(club.ann, "!top last week")).endswith("Last week\nNobody was ranked.")
    assert (await club.say(club.ann, "!top last season")).endswith("Last season\nThis is still the first season.")

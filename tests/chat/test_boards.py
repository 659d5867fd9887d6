"""`!top` and `!stats`."""

from dataclasses import replace
from itertools import product

import discord
import pytest

from bot.place import Place
from bot.storage.boards import BOARD_MODES
from bot.transport.post import Button, in_rows
from bot.words import LANGUAGES
from game.play.dealer import Deck
from game.play.rules import Mode, rules_for
from game.play.state import Player, Tally
from game.play.turns import start
from tests.support.challenges import forget
from tests.support.club import labels, private
from tests.support.playing import record, wrong

DAY = 24 * 3600


async def play_in_private(club, member, mode, score, days_ago=0, over=True):
    """Store an attempt at a daily puzzle or a challenge, with three misses."""
    scope_id, now = club.guild.id, club.env.now().timestamp() - days_ago * DAY
    day = club.store.servers[scope_id].day(now)
    key = (await club.env.bot.dailies.of_day(scope_id, day)).id if mode is Mode.DAILY else f"homework {over}"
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
    assert len(list(club.env.bot.engine.registry)) == 2
    assert await sheets() == before
    assert [await club.say(member, "!stats") for member in (club.ann, club.bob)] == before
    assert "streak" not in private(await club.ann.slash(club.channel, "stats"))


async def test_a_day_when_the_bot_was_off_breaks_no_streak_and_one_when_it_ran_does(club, monkeypatch):
    monkeypatch.setattr("bot.cogs.daily.posts._CHECK_SECONDS", DAY)
    await club.restart()
    await play_in_private(club, club.ann, Mode.DAILY, 1)
    await club.env.bot.engine.close()
    await club.wait(3 * DAY)
    await club.restart()
    assert "streak: **1**" in await club.say(club.ann, "!stats")
    await club.wait(DAY)
    assert "streak" not in await club.say(club.ann, "!stats")


async def test_every_board_shows_the_latest_known_name_until_it_is_forgotten(club, monkeypatch):
    monkeypatch.setattr("bot.core.cooldown.BURST", 100)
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


async def test_an_empty_board_offers_play(club):
    assert await club.say(club.ann, "!top") == "## 🏆 Best games\n-# Solo · All time\nNo results yet. Be the first!"
    assert labels(club.last) == ["Play"]
    assert (await club.say(club.ann, "!top last week")).endswith("Last week\nNobody was ranked.")
    assert (await club.say(club.ann, "!top last season")).endswith(
        "Last season\nThere is no such season. This is season 1."
    )


def chosen(message):
    buttons = (button for row in message.components for button in row.children)
    return [button.label for button in buttons if button.style is discord.ButtonStyle.primary]


async def test_a_press_opens_a_private_board_and_later_presses_rewrite_that(club):
    now = club.env.now().timestamp()
    await record(club.store, "Mei", 4, scope_id=club.guild.id, mode=Mode.RACE, now=now - 7 * DAY)
    await record(club.store, "Bob", 2, player=club.bob.id, scope_id=club.guild.id, mode=Mode.RACE, now=now)
    text = await club.say(club.ann, "!top")
    public = club.last
    assert chosen(public) == ["Race", "All time"]
    assert labels(public) == ["Race", "This week", "This month", "Last week", "Last month", "All time"]
    await club.restart()
    opened = await club.bob.click(public, label="Race")
    assert private(opened).endswith("Race · All time\n🥇 **4** · Mei\n🥈 **2 · Bob** (you)")
    own, messages = opened.response.message, len(club.channel.history())
    await club.bob.click(own, label="Last week")
    assert club.now(own).content.endswith("Race · Last week\n🥇 **4** · Mei")
    assert chosen(club.now(own)) == ["Race", "Last week"]
    assert len(club.channel.history()) == messages
    assert [post.content for post in club.posts()] == [text]


@pytest.mark.parametrize("language", LANGUAGES)
async def test_each_season_leads_to_the_one_before_on_buttons_that_fit_a_phone(club, language):
    await club.store.servers.change(club.guild.id, "language", language)
    for season in (1, 2, 12):
        await club.store.servers.change(club.guild.id, "season", season)
        for mode, days_ago in product(BOARD_MODES[:3], (0, 7)):
            now = club.env.now().timestamp() - days_ago * DAY
            await record(club.store, f"Won{season}", season, scope_id=club.guild.id, mode=mode, now=now)
    await club.say(club.ann, "!top")
    board = club.last
    await club.store.servers.change(club.guild.id, "season", 13)  # which changes no button's meaning
    for season in (2, 1):
        board = club.now((await club.ann.click(board, custom_id=f"top:solo:season_{season}:3")).response.message)
        assert board.content.endswith(f"**{season}** · Won{season}")
        for row in board.components:
            assert len(in_rows([Button(button.label, "") for button in row.children])) == 1
    assert "Won2" in (await club.bob.slash(club.channel, "top", season=2)).response.content


async def test_a_tie_in_a_race_says_what_broke_it(club):
    await club.say(club.ann, "!race 2")
    await club.win(club.bob)
    assert "🥇 **1** · Bob\n🥈 **1** · Ann\n-# A tie goes to whoever got there first." in await club.win(club.ann)
    assert club.last.content.count("A tie") == 1


async def test_a_rival_who_is_forgotten_does_not_unrank_a_races_winner(club):
    await club.say(club.ann, "!race 3")
    await club.win(club.bob)
    await club.win(club.ann)
    await forget(club, club.bob)
    await club.restart()
    assert "Ann is **#1** this week" in await club.win(club.ann)


async def test_a_ranked_game_ends_with_the_weeks_place_and_who_is_next(club):
    now = club.env.now().timestamp()
    for name, score, days_ago in (("Old Hand", 30, 7), ("Top", 9, 0), ("Mei", 5, 0)):
        await record(club.store, name, score, scope_id=club.guild.id, now=now - days_ago * DAY)
    assert (await club.game(club.ann, 2)).endswith("# Score 2 🏆 New best!\n✅✅\n**#3** this week, 3 behind Mei")
    assert "# Score 1\n✅\nYour 2 is **#3** this week, 3 behind Mei" in await club.game(club.ann, 1)
    assert (await club.game(club.bob, 2)).endswith(
        "**#4** this week, level with Ann\n-# A tie goes to whoever got there first."
    )
    assert "this week" not in await club.game(club.cy, 2, "easy")
    await record(club.store, "Mei", 1, scope_id=club.guild.id, mode=Mode.RACE, now=now)
    await club.say(club.cy, "!race 5")
    await club.win(club.bob)
    assert (await club.win(club.ann, 4)).endswith("🥈 **1** · Bob\nAnn is **#1** this week, 3 ahead of Mei")


@pytest.mark.parametrize("by_slash", [False, True])
async def test_a_season_ends_with_its_podium_and_the_next_is_not_called_all_time(club, by_slash):
    await club.game(club.ann, 2)
    for name, score in (("Mei", 9), ("Dev", 5), ("Eve", 1)):
        await record(club.store, name, score, scope_id=club.guild.id)
    if by_slash:
        question = (await club.boss.slash(club.channel, "season")).response.message
    else:
        await club.say(club.boss, "!season")
        question = club.last
    await club.boss.click(question, label="Start a new season")
    podium = "🥇 **9** · Mei\n🥈 **5** · Dev\n🥉 **2** · Ann"
    (told,) = (post.content for post in club.posts() if "season" in post.content.lower())
    assert told == f"## 🏆 Season 1's winners\n-# Solo · Best games\n{podium}\n\n🌱 Season 2 has begun."
    assert "Solo · Season 2\nNo results yet" in await club.say(club.bob, "!top all time")
    assert "All time" not in labels(club.last)
    assert "Solo · Season 1\n" + podium in private(await club.bob.click(club.last, label="Season 1"))
    assert "New best" not in await club.game(club.ann, 2)
    assert "New best" in await club.game(club.ann, 3)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Émile", "émile"),
        ("O’Brien", "o'brien"),
        ("Ｍｅｉ", "MEI"),
        ("Иван", "иВАН"),
        ("İpek Işık", "ipek ışık"),
        ("ŉa", "ŉA"),
    ],
)
async def test_a_name_matches_whatever_its_case_width_or_apostrophe(club, name, typed):
    await club.say(player := club.join(name), "!play")
    await club.win(player)
    assert "1 game" in await club.say(club.ann, f"!stats {typed}")
    await club.say(player, "!stop")
    assert "Best solo score: **1**" in await club.say(club.ann, f"!stats {typed}")


async def test_a_typed_name_is_normalised_no_more_often_for_more_players(club, monkeypatch):
    """Normalising a long run of accents is slow, and holds up everyone."""
    normalised, counts = [], []
    monkeypatch.setattr("bot.text.normalize", lambda form, text: normalised.append(text) or text)
    for name in ("Cy", "Di", "Ed"):
        await club.game(player := club.join(name), 1)
        await club.say(player, "!play")
        await club.win(player)
        normalised.clear()
        assert "Nobody called" in await club.say(club.ann, "!stats zed")
        counts.append(normalised.count("zed"))
    assert counts[0] == counts[-1] > 0

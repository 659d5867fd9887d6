import discord
import pytest

from game import solve
from tests.support.club import labels, private
from tests.support.exports import exported, rows_of
from tests.support.playing import record, right, wrong


async def test_top_shows_ten_and_then_the_asker(club):
    now, scope_id = club.env.now().timestamp(), club.guild.id
    for score in range(2, 14):
        await record(club.store, f"P{score}", score, scope_id=scope_id, now=now)
    await record(club.store, "Stranger", 99, scope_id=scope_id + 1, now=now)
    await club.game(club.ann, 1)
    lines = (await club.say(club.ann, "!top")).splitlines()
    assert lines[:3] == ["## 🏆 Best games", "-# Solo · All time", "🥇 **13** · P13"]
    assert lines[5] == "4️⃣ **10** · P10"
    assert lines[11:] == ["🔟 **4** · P4", "…", "#13 **1 · Ann** (you)"]
    assert "This week" in (await club.bob.slash(club.channel, "top", period="week")).response.content
    assert "Usage: `!top" in await club.say(club.ann, "!top yearly")


async def test_names_show_as_plain_text(club):
    await club.game(club.join("x", nick="**@everyone** <@1> `_"), 1)
    shown = "\\*\\*@\u200beveryone\\*\\* \\<@\u200b1\\> \\`\\_"
    assert shown in club.last.content
    assert shown in await club.say(club.ann, "!top")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("سارة", "\u2068سارة\u2069"), ("Dan דן\u2069x", "\u2068Dan דן x\u2069"), ("٣", "\u2068٣\u2069"), ("小明", "小明")],
)
async def test_only_a_name_that_could_rearrange_its_row_is_isolated(club, name, shown):
    await record(club.store, name, 2, scope_id=club.guild.id, now=club.env.now().timestamp())
    assert f"🥇 **2** · {shown}" in await club.say(club.ann, "!top")


async def test_unrank_quotes_no_raw_mention(club):
    for who, told in (
        (club.bob.mention, "`Bob` is not on"),
        ("<@74>", "`id74` is not on"),
        ("<@&74>", "name one person"),
        (f"{club.bob.mention} {club.cy.mention}", "name one person"),
        ("", "name one person"),
    ):
        assert told in await club.say(club.boss, f"!unrank {who}")


async def test_the_longest_names_fit(club):
    await club.say(club.ann, "!race 12")
    for number in range(12):
        end = await club.win(club.join(f"p{number}", nick="*" * 32))
    assert "and 2 more" in end
    assert (await club.say(club.ann, "!top race")).count("**1** · ") == 10


async def test_export_opens_in_excel(club):
    for name in ("=1+1", '小明, "A"'):
        await club.game(club.join("x", nick=name), 1)
    await record(club.store, "Stranger", 9, scope_id=5)
    assert "Manage Server" in await club.say(club.ann, "!export")
    rows = rows_of((await exported(club))["results.csv"])
    assert [(row["player"], row["score"]) for row in rows] == [("'=1+1", "1"), ('小明, "A"', "1")]
    assert "Manage Server" in private(await club.ann.click(club.last, label="Get the files"))
    assert "Attach Files" in private(await club.boss.slash(club.channel_without("attach_files"), "export"))


async def test_export_works_in_a_time_zone_with_minutes(club):
    await club.say(club.boss, "!settings timezone UTC+5:30")
    assert club.store.servers[club.guild.id].timezone == "UTC+5:30"
    await club.game(club.ann, 1)
    await club.say(club.boss, "!challenge 3")
    exported = (await club.boss.slash(club.channel, "export")).response.message
    assert "marks.csv" in [file.filename for file in exported.attachments]


async def test_a_typed_export_is_a_button_even_where_no_role_can_read(club):
    seen = discord.PermissionOverwrite(view_channel=True)
    hidden = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    staff = club.guild.create_text_channel(
        "staff", overwrites=hidden | {club.ann: seen, club.boss: seen, club.env.bot.user: seen}
    )
    await club.say(club.boss, "!export", staff)
    (offer,) = club.posts(staff)
    assert (offer.attachments, labels(offer)) == ([], ["Get the files"])
    assert "Manage Server" in private(await club.ann.click(offer, label="Get the files"))


async def test_a_season_clears_the_boards_after_a_confirmation_and_deletes_nothing(club):
    await club.game(club.ann, 2)
    assert "Manage Server" in await club.say(club.ann, "!season")
    asked = []
    for _ in range(3):
        await club.say(club.boss, "!season")
        asked.append(club.last)
    assert "Manage Server" in private(await club.ann.click(asked[0], label="Start a new season"))
    await club.boss.click(asked[0], label="Cancel")
    assert "Ann" in await club.say(club.ann, "!top")
    await club.boss.click(asked[1], label="Start a new season")
    assert "out of date" in private(await club.boss.click(asked[2], label="Start a new season"))
    assert "No results yet" in await club.say(club.ann, "!top season")
    assert "This week\n🥇 **2 · Ann**" in await club.say(club.ann, "!top")
    assert "Your 2 is **#1** this week" in await club.game(club.ann, 1)
    assert "2 games" in await club.say(club.ann, "!stats")
    assert len(club.results()) == 2


async def test_forgetme_leaves_no_trace_in_any_file(club):
    zed, elsewhere = club.join("Zebedee"), club.guild.create_text_channel("other")
    await club.game(zed, 1)
    await club.game(club.bob, 1)
    await club.say(zed, "!play", elsewhere)
    await club.say(zed, "!skip", elsewhere)
    await club.say(zed, "!hunt")
    await club.win(zed)
    await club.say(zed, "!forgetme")
    assert "for someone else" in private(await club.bob.click(club.last, label="Forget me"))
    assert len(club.results()) == 2
    await zed.click(club.last, label="Forget me")
    assert "removed" in club.last.content
    assert [path.name for path in club.config.toplist.parent.iterdir() if b"Zebedee" in path.read_bytes()] == []
    assert "hunt is over" in await club.wait(200)
    assert club.results() == [("Bob", "1", "solo")]
    assert "Zebedee" not in await club.say(club.bob, "!top")
    for table in ("careers", "standings", "hands", "reviews"):
        assert (zed.id,) not in await club.store.database.read(f"SELECT player FROM {table}")


@pytest.mark.parametrize("hands_since", [0, 1])
async def test_forgetme_takes_a_players_steps_out_of_a_race_that_goes_on(club, hands_since):
    async def is_stored():
        return any(
            str(club.bob.id) in state for (state,) in await club.store.database.read("SELECT state FROM matches")
        )

    await club.say(club.ann, "!race 3")
    step = next(solve(club.hand())[0].steps())
    await club.say(club.bob, f"{step.operands[0].value}{step.sign}{step.operands[1].value}={step.value}")
    await club.say(club.ann, right(club.hand()) if hands_since else wrong(club.hand()))
    assert await is_stored()
    await club.say(club.bob, "!forgetme")
    await club.bob.click(club.last, label="Forget me")
    assert not await is_stored()


async def test_a_score_of_zero_and_a_race_alone_are_recorded_but_not_ranked(club):
    await club.game(club.ann, 0)
    await club.say(club.ann, "!race 2")
    assert "only if two people" in await club.win(club.ann, 2)
    assert "No results yet" in await club.say(club.ann, "!top")
    assert "No results yet" in await club.say(club.ann, "!top race")
    assert club.results() == [("Ann", "0", "solo"), ("Ann", "2", "race")]


async def test_a_lesson_exports_everyone_who_answered_and_every_hand(club):
    await club.say(club.boss, "!race 2 easy")
    for _ in range(2):
        hand = club.hand()
        await club.say(club.cy, wrong(hand))
        await club.wait(4)
        await club.say(club.ann, f"my secret is {right(hand)}")
        await club.say(club.bob, right(hand))
    results, rows = map(rows_of, (await exported(club)).values())
    assert [row["player"] for row in results] == ["Ann", "Cy", "Bob"]
    assert [(row["player"], row["hand"], row["result"], row["seconds"]) for row in rows] == [
        ("Ann", "1", "solved", "4.0"),
        ("Cy", "1", "beaten", "4.0"),
        ("Bob", "1", "beaten", "4.0"),
        ("Ann", "2", "solved", "4.0"),
        ("Cy", "2", "beaten", "4.0"),
        ("Bob", "2", "beaten", "4.0"),
    ]
    assert (rows[3]["cards"], rows[3]["answer"]) == (" ".join(map(str, sorted(hand))), f"{right(hand)} = 24")
    assert not any(b"secret" in path.read_bytes() for path in club.config.toplist.parent.iterdir())


async def test_someone_who_has_left_can_be_taken_off_the_boards(club):
    now, scope_id = club.env.now().timestamp(), club.guild.id
    for player, name, place in (
        (71, "Cheat", scope_id),
        (71, "Cheat", scope_id + 1),
        (72, "Twin", scope_id),
        (73, "Twin", scope_id),
    ):
        await record(club.store, name, 99, player=player, scope_id=place, now=now)
    assert "Manage Server" in await club.say(club.ann, "!unrank Cheat")
    assert "not on this server's boards" in await club.say(club.boss, "!unrank Nobody")
    assert "`id72`, `id73`" in await club.say(club.boss, "!unrank twin")
    for who in ("cheat", "id72", "<@73>"):
        await club.say(club.boss, f"!unrank {who}")
        question = club.last
        assert "Manage Server" in private(await club.ann.click(question, label="Take off the boards"))
        assert "99" in await club.say(club.ann, "!top")
        await club.boss.click(question, label="Take off the boards")
    assert "No results yet" in await club.say(club.ann, "!top month")
    assert await club.store.database.read("SELECT ranked FROM results") == [(0,), (1,), (0,), (0,)]


async def test_being_forgotten_says_so_if_toplist_could_not_be_written(club):
    await club.game(club.ann, 1)
    await club.store.toplist.update()
    club.config.toplist.unlink()
    club.config.toplist.mkdir()
    await club.say(club.ann, "!forgetme")
    reply = (await club.ann.click(club.last, label="Forget me")).response.content
    assert "could not write `TopList.txt`" in reply
    assert "a title that someone else typed" in reply

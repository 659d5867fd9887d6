import csv
import io

from tests.chat.conftest import private
from tests.playing import record, wrong


async def test_top_shows_ten_and_then_the_asker(club):
    now, board = club.env.now().timestamp(), club.guild.id
    for score in range(2, 14):
        await record(club.store, f"P{score}", score, board=board, now=now)
    await record(club.store, "Stranger", 99, board=board + 1, now=now)
    await club.game(club.ann, 1)
    lines = (await club.say(club.ann, "!top")).splitlines()
    assert (lines[1], lines[10], lines[11:13]) == ("`#1` P13 · **13**", "`#10` P4 · **4**", ["…", "`#13` Ann · **1**"])
    assert "This week" in (await club.bob.slash(club.channel, "top", period="week")).response.content
    assert "Usage: `!top" in await club.say(club.ann, "!top yearly")


async def test_names_show_as_plain_text(club):
    await club.game(club.join("x", nick="**@everyone** <@1> `_"), 1)
    shown = "\\*\\*@\u200beveryone\\*\\* \\<@\u200b1\\> \\`\\_"
    assert shown in club.last.content
    assert shown in await club.say(club.ann, "!top")


async def test_the_longest_names_fit(club):
    await club.say(club.ann, "!race 12")
    for number in range(12):
        end = await club.win(club.join(f"p{number}", nick="*" * 32))
    assert "and 2 more" in end
    assert (await club.say(club.ann, "!top race")).count("`#") == 10


async def test_stats(club):
    await club.say(club.ann, "!play")
    for seconds in (30, 6, 10):
        await club.wait(seconds)
        await club.win(club.ann)
    await club.say(club.ann, wrong(club.hand()))
    await club.say(club.ann, "!stop")
    sheet = await club.say(club.bob, f"!stats {club.ann.mention}")
    for figure in (
        "Games: **1**",
        "score: **3**",
        "**75%** (3 of 4)",
        "Typical time: **10.0 s**",
        "Fastest: **6.0 s**",
    ):
        assert figure in sheet
    assert "solved: **–**" not in sheet
    assert (await club.bob.slash(club.channel, "stats", player=club.ann)).response.content == sheet
    assert "no finished games" in await club.say(club.bob, "!stats")
    assert "Usage: `!stats" in await club.say(club.bob, "!stats nobody")


async def test_export_opens_in_excel(club):
    for name in ("=1+1", '小明, "A"'):
        await club.game(club.join("x", nick=name), 1)
    await record(club.store, "Stranger", 9, board=5)
    assert "Manage Server" in await club.say(club.ann, "!export")
    await club.say(club.boss, "!export")
    content = await club.last.attachments[0].read()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [(row["player"], row["score"]) for row in rows] == [("'=1+1", "1"), ('小明, "A"', "1")]
    assert "Attach Files" in await club.say(club.boss, "!export", club.channel_without("attach_files"))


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
    assert "No results yet" in await club.say(club.ann, "!top")
    assert "personal best" in await club.game(club.ann, 1)
    assert "Games: **2**" in await club.say(club.ann, "!stats")
    assert len(club.results()) == 2


async def test_forgetme_leaves_no_trace_in_any_file(club):
    zed, elsewhere = club.join("Zebedee"), club.guild.create_text_channel("other")
    await club.game(zed, 1)
    await club.game(club.bob, 1)
    await club.say(zed, "!play", elsewhere)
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

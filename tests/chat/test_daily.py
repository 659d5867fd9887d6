import re
from datetime import timedelta

import pytest

from bot.cogs.daily import posts as daily
from bot.words import written_in
from game import judge
from game.cards import label
from game.play.rules import Mode
from game.solving.techniques import likeliest_first
from tests.support.club import private
from tests.support.playing import hand_in, record, right, wrong

DAY = 24 * 3600


@pytest.fixture(autouse=True)
def fewer_checks(monkeypatch):
    """Days pass quicker with a look at the date every hour than every minute."""
    monkeypatch.setattr(daily, "_CHECK_SECONDS", 3600)


async def reveal(club, member):
    await club.say(member, "!daily")
    return await member.click(club.last, custom_id="daily")


def solutions_in(text, hand):
    return [judge(line, hand).expression for line in re.findall(r"(?m)^> \**([^*\n]+)", text)]


async def wait_until(club, hour, minute):
    """That time tomorrow, in UTC."""
    now = club.env.now()
    await club.wait((now.replace(hour=hour, minute=minute, second=0) + timedelta(1) - now).total_seconds())


async def solve_daily(club, member, seconds=10):
    shown = await reveal(club, member)
    await club.wait(seconds)
    hand = hand_in(private(shown))
    await club.fill(member, shown.response.message, right(hand))
    return hand


async def test_one_private_attempt_each_at_the_same_hand(club):
    shown = await reveal(club, club.ann)
    hand = hand_in(private(shown))
    await club.wait(20)
    for typed in (right(hand), "!answer 1+1", "!hint", "!stop"):
        assert "on its keypad" in await club.say(club.ann, typed)
    assert await club.say(club.ann, "nice day") == ""
    retry = await club.fill(club.ann, shown.response.message, wrong(hand))
    assert "✏️ That makes" in private(retry)
    assert "being played" in await club.say(club.ann, f"!solve {' '.join(map(str, hand))}")
    again = await reveal(club, club.ann)
    assert hand_in(private(again)) == hand
    assert "Correct" in private(await club.fill(club.ann, again.response.message, right(hand)))
    assert club.last.content == "📅 **Ann** solved the daily in **22.0 s**."
    assert "# 22.0 s · #1 of 1 today" in private(await reveal(club, club.ann))

    assert hand_in(private(await reveal(club, club.bob))) == hand
    assert await club.wait(307) == ""
    assert "had today's attempt" in private(await reveal(club, club.bob))
    assert not any(hand_in(post.content) or right(hand) in post.content or post.attachments for post in club.posts())
    assert club.results() == [("Ann", "1", "daily"), ("Bob", "0", "daily")]


async def test_an_attempt_outlives_a_restart_in_private_and_keeps_its_time(club):
    shown = await reveal(club, club.ann)
    await club.wait(100)
    await club.restart()
    await club.wait(150)
    await club.fill(club.ann, shown.response.message, right(hand_in(private(shown))))
    assert "250.0 s" in club.last.content
    assert not any(hand_in(post.content) for post in club.posts())


async def test_streaks_and_the_board(club):
    for ending in ("**.", "2 days in a row!"):
        await solve_daily(club, club.ann, 30)
        await solve_daily(club, club.bob, 10)
        await club.wait(1)
        *_, solvers = (post.content for post in club.posts() if "solved the daily" in post.content)
        assert [line.endswith(ending) for line in solvers.splitlines()] == [True, True]
        await club.wait(DAY)
    assert "🥇 **2** · Bob\n🥈 **2 · Ann** (you)\n-# A tie goes to fewer hints" in await club.say(
        club.ann, "!top daily"
    )
    assert "streak: **2**" in await club.say(club.ann, "!stats")
    await club.wait(DAY)
    await solve_daily(club, club.ann)
    assert "Streak: **1 day**" in private(await reveal(club, club.ann))


async def test_the_day_turns_in_the_servers_time_zone_and_never_turns_back(club):
    await wait_until(club, 15, 50)
    await club.say(club.boss, "!settings timezone Shanghai")
    await solve_daily(club, club.ann)
    await club.wait(600)
    await solve_daily(club, club.ann)
    assert "2 days in a row" in club.last.content
    await solve_daily(club, club.bob)
    await club.say(club.boss, "!settings timezone reset")
    assert "#2 of 2" in private(await reveal(club, club.bob))


async def test_a_failed_daily_says_so_in_private_and_stays_secret_in_a_dm(club):
    shown = await reveal(club, club.ann)
    assert "on its keypad" in await club.say(club.ann, "hint")
    await club.wait(307)
    assert "Time's up" in club.now(shown.response.message).content
    await club.ann.send_dm("!review")
    assert "no hands to review" in club.ann.user.dm_channel.last_message.content


@pytest.mark.parametrize(("hour", "minute"), [(20, 0), (15, 50)])
async def test_a_time_zone_that_skips_or_shortens_a_day_breaks_no_streak(club, hour, minute):
    await solve_daily(club, club.ann)
    await wait_until(club, hour, minute)
    await club.say(club.boss, "!settings timezone UTC+8")
    await club.wait(3600)
    await solve_daily(club, club.ann)
    assert "2 days in a row" in club.last.content


async def test_a_hint_keeps_the_streak_and_ranks_behind_unaided_times(club):
    assert "No results yet" in await club.say(club.ann, "!top daily today")
    shown = await reveal(club, club.ann)
    assert "💡 Make" in private(await club.ann.click(shown.response.message, label="Hint"))
    await club.wait(5)
    await club.fill(club.ann, shown.response.message, right(hand_in(private(shown))))
    assert "**6.0 s**, with a hint." in club.last.content
    assert "Daily streak: **1**" in await club.say(club.bob, "!stats Ann")
    await solve_daily(club, club.bob, 200)
    assert "🥇 **200.0 s** · Bob\n🥈 **6.0 s** · Ann · 1 hint\n-# Fewer hints" in await club.say(
        club.cy, "!top daily today"
    )
    assert "🥇 **1** · Bob\n🥈 **1** · Ann" in await club.say(club.cy, "!top daily")
    assert "Hardest" not in await club.say(club.bob, "!stats")
    assert "Only the daily" in await club.say(club.cy, "!top race today")


async def test_an_export_holds_a_daily_hand_only_from_the_next_day(club):
    await solve_daily(club, club.ann)
    for exported in (False, True):
        files = (await club.boss.slash(club.channel, "export")).response.message.attachments
        assert (b"daily" in await files[1].read()) is exported
        await club.wait(DAY)


async def test_each_new_day_is_posted_once_with_yesterdays_fastest_and_solutions(club):
    board = club.guild.create_text_channel("daily")
    await club.say(club.boss, f"!settings daily {board.mention}")
    await club.restart()
    assert len(club.posts(board)) == 1
    hand = await solve_daily(club, club.ann, 30)
    await solve_daily(club, club.bob, 10)
    await club.restart()
    assert len(club.posts(board)) == 1
    await club.wait(DAY + 3600)
    await club.restart()
    first, post = club.posts(board)
    assert "five minutes" in first.content
    assert "five minutes" not in post.content
    assert "🥇 **10.0 s** · Bob\n🥈 **30.0 s** · Ann" in post.content
    assert solutions_in(post.content, hand) == likeliest_first(tuple(sorted(hand)), 24)
    assert hand_in(private(await club.cy.click(post, custom_id="daily")))


async def test_the_post_waits_for_an_attempt_that_began_before_midnight(club):
    await wait_until(club, 23, 58)
    await club.say(club.boss, "!settings daily #games")
    await reveal(club, club.ann)
    await club.wait(180)
    await club.restart()
    assert "Yesterday" not in club.last.content
    assert "Yesterday's hand" in await club.wait(2 * 3600 + 100)


@pytest.mark.parametrize("solves", [True, False])
async def test_an_attempt_that_ends_after_midnight_offers_the_new_puzzle(club, solves):
    await wait_until(club, 23, 58)
    shown = await reveal(club, club.ann)
    keypad, hand = shown.response.message, hand_in(private(shown))
    await club.wait(180)
    if solves:
        await club.fill(club.ann, keypad, right(hand))
    else:
        await club.wait(180)
    assert club.now(keypad).content.endswith("📅 A new puzzle is ready.")
    assert hand_in(private(await club.ann.click(club.now(keypad), custom_id="daily"))) != hand


async def test_an_attempt_that_was_never_shown_or_that_an_outage_cut_short_is_not_used_up(club):
    club.env.inject_error("POST", "/interactions/*/callback", status=404, code=10015)
    await reveal(club, club.ann)
    assert await club.wait(400) == ""
    await club.say(club.ann, "!daily")
    assert hand_in(private(await club.ann.click(club.last, custom_id="daily")))
    await club.env.bot.engine.close()
    await club.wait(2 * 3600)
    await club.restart()
    assert "doesn't count" in club.last.content
    assert club.results() == []
    assert hand_in(private(await reveal(club, club.ann)))


async def test_the_answer_command_reaches_the_daily_and_solve_does_not_spoil_it(club):
    hand = hand_in(private(await reveal(club, club.ann)))
    await club.say(club.ann, "!play")
    assert "Correct" in private(await club.ann.slash(club.channel, "answer", answer=right(hand)))
    assert "3 lives" in await club.say(club.ann, "!play")
    assert "solutions come tomorrow" in await club.say(club.ann, f"!solve {' '.join(map(str, hand))}")


@pytest.mark.parametrize("play", [reveal, solve_daily])
async def test_being_forgotten_earns_no_second_attempt(club, play):
    await play(club, club.ann)
    await club.say(club.ann, "!forgetme")
    await club.ann.click(club.last, label="Forget me")
    await club.restart()
    assert "had today's attempt" in private(await reveal(club, club.ann))


async def test_pressing_again_shows_rank_streaks_a_line_to_paste_and_the_standings(club):
    for wait in (DAY, 2 * DAY):
        await solve_daily(club, club.ann)
        await club.wait(wait)
    await solve_daily(club, club.bob, 10)
    await solve_daily(club, club.ann, 30)
    told = private(await reveal(club, club.ann))
    assert told.startswith("## 30.0 s · #2 of 2 today\n**#")
    assert "Streak: **1 day** · Best: 2" in told
    assert f"`24 Daily {club.env.now().date()} ✅ 30.0 s 🔥1`" in told
    assert "🥇 **10.0 s** · Bob\n🥈 **30.0 s · Ann** (you)" in told


async def test_the_command_shows_yesterdays_hand_once_nobody_is_playing_it(club):
    await wait_until(club, 23, 58)
    hand = hand_in(private(await reveal(club, club.ann)))
    await club.wait(180)
    assert "Yesterday" not in await club.say(club.bob, "!daily")
    await club.wait(180)
    told = await club.say(club.bob, "!daily")
    assert f"**{' '.join(map(label, hand))}**" in told
    assert [solution.value for solution in solutions_in(told, hand)] == [24]
    await club.say(club.cy, "!challenge choose")
    await club.fill(club.cy, club.last, " ".join(map(str, hand)), "Choose the hands")
    assert "Yesterday" not in await club.say(club.bob, "!daily")


async def test_a_daily_channel_must_be_one_where_the_bot_can_post(club):
    assert "can't post" in await club.say(club.boss, f"!settings daily {club.channel_without('send_messages').mention}")


async def test_the_rules_are_told_until_a_player_has_solved_one(club):
    await solve_daily(club, club.ann)
    assert "five minutes" not in await club.say(club.ann, "!daily")
    assert "five minutes" in await club.say(club.bob, "!daily")


async def test_mondays_post_alone_names_last_weeks_winners_even_after_a_new_season(club):
    scope_id, now = club.guild.id, club.env.now()
    assert now.strftime("%A %H") == "Thursday 00"
    games = [("Mei", 9, Mode.SOLO), ("Dev", 5, Mode.SOLO), ("Mei", 2, Mode.RACE), ("Dev", 1, Mode.HUNT)]
    for name, score, mode in games:
        await record(club.store, name, score, scope_id=scope_id, mode=mode, now=now.timestamp())
    await record(club.store, "Long Ago", 30, scope_id=scope_id, now=now.timestamp() - 7 * DAY)
    await club.store.servers.change(scope_id, "season", 2)
    await club.store.servers.change(scope_id, "timezone", "Pacific/Kiritimati")  # 14 hours ahead
    await club.say(club.boss, "!settings daily #games")
    assert "winner" not in await club.wait(3 * DAY + 9 * 3600)
    monday = await club.wait(3 * 3600)
    assert "2026-01-05" in monday
    assert monday.endswith("\n🏆 Last week's winners: **Mei** (Solo, Race), **Dev** (Hunt)")


async def test_all_that_is_said_of_a_daily_is_in_its_language(club):
    await club.say(club.bob, "!daily")
    in_english = club.last
    assert "每日一题" in await club.say(club.ann, "!每日一题")
    in_chinese = club.last
    told = [private(await club.ann.click(post, custom_id="daily")) for post in (in_chinese, in_english)]
    told.append(await club.say(club.ann, "hint"))
    hand = club.env.bot.engine.registry.attempts(club.guild.id, club.ann.id)[0].match.ranks
    told.append(private(await club.ann.slash(club.channel, "answer", answer=right(hand))))
    told += [club.last.content, private(await club.ann.click(in_chinese, custom_id="daily"))]
    for text in told:
        assert written_in(text) == "zh-CN"
        assert re.findall(r"[a-z]{3,}", text.replace("Ann", "")) == []


async def test_solvers_within_an_hour_share_a_post_until_it_is_full(club):
    for number in range(30):
        await solve_daily(club, club.join(f"{number:_>30}"))
    await club.wait(5)
    lines = [post.content.count("solved the daily") for post in club.posts() if "solved the daily" in post.content]
    assert (len(lines), sum(lines)) == (2, 30)
    await club.wait(3600)
    await solve_daily(club, club.ann)
    assert club.last.content.count("solved the daily") == 1


async def test_a_solver_gets_a_new_post_if_the_last_was_deleted(club):
    await solve_daily(club, club.ann)
    club.env.backend.delete_message(club.channel.id, club.last.id)
    await solve_daily(club, club.bob)
    assert "**Bob** solved" in club.last.content


async def test_an_attempt_that_cannot_be_shown_is_given_back_an_hour_after_its_last_step(club):
    await reveal(club, club.ann)
    await club.restart()
    (attempt,) = club.env.bot.registry
    attempt.touched += 100  # as a tap does whose response is lost
    await club.wait(300 + 3600 + 120)
    assert list(club.env.bot.registry) == []

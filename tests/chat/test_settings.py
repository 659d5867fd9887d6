from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.routing import typed_arguments
from bot.settings import SETTINGS, Settings
from bot.words import LANGUAGES, Translator
from tests.support.club import labels, private
from tests.support.commands import COMMANDS


@pytest.mark.parametrize(
    ("name", "value", "shown", "bad"),
    [
        ("lives", "5", "5", "0"),
        ("seconds", "90", "90", "3601"),
        ("timezone", "new york", "`America/New_York`", "../../etc/passwd"),
        ("channels", "#games", "<#", "#nowhere"),
        ("daily", "games", "<#", "<#5>"),
        ("highest", "9", "9", "Q"),
        ("fractions", "off", "off", "maybe"),
        ("pictures", "关", "off", "2"),
        ("language", "english", "English", "klingon"),
    ],
)
async def test_each_setting_can_be_changed_kept_and_reset(club, name, value, shown, bad):
    sheet = await club.say(club.ann, "!settings")
    assert "Manage Server" in await club.say(club.ann, f"!settings {name} {value}")
    assert "Allowed: " in await club.say(club.boss, f"!settings {name} {bad}")
    assert await club.say(club.ann, "!settings") == sheet
    await club.say(club.boss, f"!settings {name} {value}")
    await club.store.servers.load()
    assert f"\n{Translator()(f'choice.{name}')}: {shown}" in await club.say(club.ann, "!settings")
    await club.say(club.boss, f"!settings reset {name}")
    assert await club.say(club.ann, "!settings") == sheet


async def test_slash_commands_and_buttons_need_manage_server_too(club):
    await club.say(club.ann, "!settings")
    panel = club.last
    assert "Manage Server" in private(await club.ann.click(panel, label="Lives"))
    assert "Manage Server" in private(await club.ann.slash(club.channel, "settings", setting="lives", value="9"))
    assert "Lives: 7" in (await club.fill(club.boss, panel, "7", "Lives")).response.content
    assert "Lives: 3" in (await club.fill(club.boss, panel, "", "Lives")).response.content
    assert (
        "Seconds: 9" in (await club.boss.slash(club.channel, "settings", setting="seconds", value="9")).response.content
    )
    offered = await club.boss.autocomplete(club.channel, "settings", "value", "shang", setting="timezone")
    assert [choice["value"] for choice in offered] == ["Asia/Shanghai"]


async def test_a_prefix_is_one_servers_own_and_a_mention_always_works(club):
    assert "Allowed: " in await club.say(club.boss, "!settings prefix much too long")
    await club.say(club.boss, "!settings prefix 24!")
    assert await club.say(club.ann, "!play") == ""
    assert "`24!play`" in await club.say(club.ann, "24!help")
    assert "`24!play`" in await club.say(club.ann, club.env.bot.user.mention)
    assert "3 lives" in await club.say(club.ann, f"{club.env.bot.user.mention} play")
    await club.bob.send_dm("!help")
    assert "`!play`" in club.bob.user.dm_channel.last_message.content


async def test_a_running_game_keeps_its_rules(club):
    await club.say(club.ann, "!play")
    for change in ("lives 1", "seconds 10", "highest 9"):
        await club.say(club.boss, f"!settings {change}")
    assert "2 lives" in await club.say(club.ann, "!skip")
    assert await club.wait(30) == ""
    assert "1 life" in await club.say(club.bob, "!play")
    for _ in range(8):
        assert max(club.hand()) <= 9
        await club.win(club.bob)
    assert "Game over, Bob" in await club.wait(12)


async def test_games_stay_in_their_channels(club):
    other = club.guild.create_text_channel("other")
    await club.say(club.boss, f"!settings channels {club.channel.mention}")
    assert club.channel.mention in private(await club.ann.slash(other, "play"))
    assert "Channels: all" in await club.say(club.boss, "!settings channels all", other)
    assert "3 lives" in await club.say(club.ann, "!play", other)


async def test_chinese_by_setting(club):
    await club.say(club.boss, "！设置 语言 中文")
    assert "3 条命 · 得分 **0**" in await club.say(club.ann, "!24点 简单")
    assert labels(club.last) == ["点按作答", "打字", "提示", "跳过", "结束"]
    assert "答对了" in await club.win(club.ann)
    assert "时间到" in await club.wait(62)
    assert "游戏结束" in await club.say(club.ann, "!结束")
    assert "单人 · 本周" in await club.say(club.ann, "!排行榜 本周")
    assert "3 种解法" in await club.say(club.ann, "!求解3、8、12、13")
    assert "算 24 点" in private(await club.ann.slash(club.channel, "help"))


async def test_chinese_by_discords_locale_and_in_a_dm(club):
    guild = club.env.create_guild("数学社", preferred_locale="zh-CN")
    channel, member = guild.create_text_channel("游戏"), guild.add_member(club.ann.user)
    assert "3 条命" in await club.say(member, "!play", channel)
    await member.send_dm("!帮助")
    assert "算 24 点" in member.user.dm_channel.last_message.content


async def test_a_setting_with_few_values_is_chosen_by_a_button(club):
    await club.say(club.boss, "!settings")
    panel = club.last
    for setting, choices, shown in (
        ("Highest card", ["9", "10", "K"], "Highest card: 10"),
        ("Fractions", ["on", "off"], "Fractions: off"),
        (
            "Language",
            ["follows Discord", *(Translator(name)("language.name") for name in LANGUAGES)],
            "Language: English",
        ),
    ):
        menu = (await club.boss.click(panel, label=setting)).response.message
        assert labels(menu) == choices
        assert shown in (await club.boss.click(menu, label=choices[1])).response.content


async def test_only_a_change_of_rules_unranks_open_games_and_offers_a_season(club):
    assert await club.say(club.boss, "!settings lives 4") == "⚙️ Lives: 4."
    assert labels(club.last) == []
    await club.say(club.boss, "!settings lives 3")
    await club.game(club.bob, 1)
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    for change in ("timezone london", "pictures off", "lives 3"):
        assert "Games in progress" not in await club.say(club.boss, f"!settings {change}")
    assert "Games in progress keep their rules" in await club.say(club.boss, "!settings seconds 30")
    assert "Start season 2?" in private(await club.boss.click(club.last, label="Start a new season"))
    assert "because the settings changed" in await club.say(club.ann, "!stop")
    assert "Ann" not in await club.say(club.ann, "!top")
    assert (
        await club.store.database.read("SELECT lives, seconds, highest, fractions FROM results") == [(3, 60, 13, 1)] * 2
    )


@pytest.mark.parametrize("language", LANGUAGES)
async def test_each_setting_and_its_value_are_read_as_the_panel_prints_them(club, language, monkeypatch):
    monkeypatch.setattr("bot.core.cooldown.BURST", 100)
    say, defaults = Translator(language), club.store.servers[club.guild.id]
    for name, setting in SETTINGS.items():
        label, value = say(f"choice.{name}"), setting.show(getattr(defaults, name), say).strip("`")
        for text in (f"{label} {value}", f"{label}: {value}" if label.isascii() else f"{label}：{value}"):
            assert typed_arguments(COMMANDS["settings"], text) == {"setting": name, "value": value}
        assert typed_arguments(COMMANDS["settings"], f"reset {label}") == {"setting": name, "value": "reset"}
        assert (await club.say(club.boss, f"!settings {text}")).startswith("⚙️")
    assert replace(club.store.servers[club.guild.id], latest_day=1) == defaults


@pytest.mark.parametrize(
    ("typed", "shown", "winter", "summer"),
    [
        ("UTC+5:30", "UTC+5:30", 5.5, 5.5),
        ("gmt +05.45", "UTC+5:45", 5.75, 5.75),
        ("−0330", "UTC-3:30", -3.5, -3.5),
        ("+530", "UTC+5:30", 5.5, 5.5),
        ("utc+08:00", "UTC+8", 8, 8),
        ("-10", "UTC-10", -10, -10),
        ("São Paulo", "America/Sao_Paulo", -3, -3),
        ("ZÜRICH", "Europe/Zurich", 1, 2),
        ("St. John's", "America/St_Johns", -3.5, -2.5),
        ("port au prince", "America/Port-au-Prince", -5, -4),
        ("EST", "America/New_York", -5, -4),
        ("mst", "America/Denver", -7, -6),
        ("PST", "America/Los_Angeles", -8, -7),
        ("CET", "CET", 1, 2),
    ],
)
def test_a_time_zone_is_read_as_people_write_it(typed, shown, winter, summer):
    setting = SETTINGS["timezone"]
    zone = setting.read(typed)
    assert (setting.show(zone, Translator()), setting.read(zone), setting.read(shown)) == (f"`{shown}`", zone, zone)
    settings = Settings("!", 3, 60, zone)
    for month, hours in ((1, winter), (7, summer)):
        utc = datetime(2026, month, 15, tzinfo=UTC)
        midnight = settings.midnight(utc.date())
        assert utc.timestamp() - midnight == hours * 3600
        assert (settings.day(midnight - 1).day, settings.day(midnight).day) == (14, 15)


@pytest.mark.parametrize("typed", ["UTC+15", "UTC-13:30", "UTC+5:17", "UTC+5.5", "+5:3", "Springfield", "."])
def test_what_is_no_time_zone_is_refused(typed):
    assert SETTINGS["timezone"].read(typed) is None


async def test_a_stored_zone_keeps_its_meaning(store):
    for zone in ("Etc/GMT+5", "PST8PDT", "Etc/GMT-8", "Etc/GMT+8", "Etc/GMT-0", "GB-Eire", "US/Pacific", "UTC+5:30"):
        await store.servers.change(1, "timezone", zone)
        await store.servers.load()
        assert store.servers[1].timezone == zone


async def test_a_forum_and_a_slash_are_refused_for_their_true_reasons(club):
    forum = club.guild.create_forum_channel("questions")
    assert "is a forum" in await club.say(club.boss, f"!settings daily {forum.mention}")
    for prefix in ("/", "／", "/24"):
        assert "Discord's own command menu" in await club.say(club.boss, f"!settings prefix {prefix}")
    assert "no plain number" in await club.say(club.boss, "!settings prefix 24")
    assert "Prefix: `:`" in await club.say(club.boss, "!settings prefix :")

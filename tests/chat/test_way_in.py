import discord

from tests.support.club import labels
from tests.support.playing import right


async def test_a_new_server_is_welcomed_once_where_the_bot_may_speak(club):
    guild = club.env.create_guild("New")
    denied = {club.env.bot.user: discord.PermissionOverwrite(send_messages=False)}
    rules, lobby = guild.create_text_channel("rules", overwrites=denied), guild.create_text_channel("lobby")
    await club.env.settle()
    for _ in range(2):
        club.env.bot.dispatch("guild_join", club.env.bot.get_guild(guild.id))
        await club.env.settle()
        await club.restart()
    (post,) = club.posts(lobby)
    assert club.posts(rules) == []
    assert "3 lives" in (await guild.add_member(club.ann.user).click(post, label="Play")).response.content


async def test_a_mention_that_is_no_command_gets_a_pointer(club):
    bot = club.env.bot.user.mention
    for text in (f"{bot} how do i play", f"hello {bot}", f"{bot} start a game", f"{bot} !nonsense"):
        assert len((await club.say(club.ann, text)).splitlines()) == 1
        assert labels(club.last) == ["Play"]
    await club.ann.click(club.last, label="Play")
    assert "Score **1**" in await club.say(club.ann, f"{bot} 24 = {right(club.hand())}")
    assert "press **Play**" in await club.say(club.ann, f"{bot} how do i make 24?")
    assert "press **Play**" in await club.say(club.ann, f"stop spamming me {bot}")
    assert "点 **开始**" in await club.say(club.bob, f"{bot} 你好")
    await club.say(club.bob, "!race")
    assert "press **Play**" in await club.say(club.cy, f"{bot} what is this")


async def test_a_dm_gets_a_pointer_or_the_game(club):
    user = club.ann.user
    for text, reply in (
        ("hi", "press **Play**"),
        ("!nonsense", "press **Play**"),
        ("play", "3 lives"),
        ("help", "each card once"),
        ("stop it", "Talk is free"),
        ("stop", "over"),
    ):
        await user.send_dm(text)
        assert reply in user.dm_channel.last_message.content


async def test_the_welcome_offers_the_daily_and_a_manager_turns_its_post_on_with_one_press(club):
    await club.store.database.write("DELETE FROM notes")
    await club.env.bot.get_cog("Help").on_guild_join(club.env.bot.get_guild(club.guild.id))
    welcome = club.last
    assert "Make 24" in (await club.ann.click(welcome, label="Play today's (one attempt)")).response.content
    assert "Manage Server" in (await club.ann.click(welcome, label="Post it here every day")).response.content
    await club.boss.click(welcome, label="Post it here every day")
    assert "Daily puzzle" in await club.wait(61)

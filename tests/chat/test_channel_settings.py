"""The settings that name channels."""

import discord

from tests.support.club import labels, private


async def pick(club, setting, *channels):
    await club.say(club.boss, "!settings")
    opened = await club.boss.click(club.last, label=setting)
    assert [row["component"]["type"] for row in opened.modal["components"]] == [
        discord.ComponentType.channel_select.value
    ]
    return await club.boss.submit_modal(opened, {"channel": list(channels)})


async def test_the_panel_uses_the_channel_picker(club):
    other = club.guild.create_text_channel("other")
    await pick(club, "Channels", club.channel, other)
    await pick(club, "Daily", other)
    settings = club.store.servers[club.guild.id]
    assert (settings.channels, settings.daily) == ((club.channel.id, other.id), other.id)
    await pick(club, "Channels")
    assert club.store.servers[club.guild.id].channels == ()


async def test_a_name_that_fits_two_channels_is_asked_about(club):
    text, voice = club.guild.create_text_channel("general"), club.guild.create_voice_channel("General")
    asked = await club.say(club.boss, "!settings channels #general")
    assert f"<#{text.id}> <#{voice.id}>" in asked
    assert labels(club.last) == ["Channels"]
    assert club.store.servers[club.guild.id].channels == ()


async def test_a_channel_that_the_bot_cannot_use_is_refused(club):
    bare = club.channel_without("view_channel")
    assert "I can't post in" in await club.say(club.boss, f"!settings channels {club.channel.mention} {bare.mention}")
    assert "I can't post in" in private(await pick(club, "Channels", bare))
    assert club.store.servers[club.guild.id].channels == ()


async def test_a_deleted_channel_leaves_the_settings(club):
    first, second = (club.guild.create_text_channel(name) for name in ("first", "second"))
    await club.say(club.boss, "!settings channels first second")
    await club.say(club.boss, "!settings daily first")
    club.env.backend.delete_channel(first.id)
    await club.env.settle()
    settings = club.store.servers[club.guild.id]
    assert (settings.channels, settings.daily) == ((second.id,), None)
    assert await club.say(club.ann, "!play") == ""
    club.env.backend.delete_channel(second.id)
    await club.env.settle()
    assert "Make 24" in await club.say(club.ann, "!play")


async def test_so_does_one_that_was_deleted_while_the_bot_was_away(club):
    await club.store.servers.change(club.guild.id, "channels", (404,))
    await club.restart()
    assert "Make 24" in await club.say(club.ann, "!play")

"""What the bot may do where."""

import discord

_ASSUMED = discord.Permissions.all()


def own_permissions(client: discord.Client, scope_id: int, channel_id: int) -> discord.Permissions:
    """What the bot may do in a channel. Where that is unknown, anything is worth trying."""
    guild = client.get_guild(scope_id)
    channel = guild and guild.get_channel_or_thread(channel_id)
    if not guild or not channel or not guild.me or (isinstance(channel, discord.Thread) and not channel.parent):
        return _ASSUMED
    permissions = channel.permissions_for(guild.me)
    if isinstance(channel, discord.Thread):
        permissions.send_messages = permissions.send_messages_in_threads
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel) and not permissions.connect:
        permissions.read_message_history = False
    return permissions

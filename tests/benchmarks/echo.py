"""The yardstick: a bare discord.py bot that only echoes."""

import os

import discord

client = discord.Client(intents=discord.Intents(guilds=True, messages=True, message_content=True), max_messages=None)


@client.event
async def on_message(message):
    if not message.author.bot:
        await message.channel.send(message.content)


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)

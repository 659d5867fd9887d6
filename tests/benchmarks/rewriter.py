"""The yardstick for taps: a bare discord.py bot that only rewrites the text of the message that was pressed."""

import os

import discord

client = discord.Client(intents=discord.Intents(guilds=True, messages=True, message_content=True), max_messages=None)


@client.event
async def on_message(message):
    if not message.author.bot:
        view = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Keypad", custom_id="keypad"))
        view.stop()  # so that discord.py does not keep it
        await message.channel.send("A hand", view=view)


@client.event
async def on_interaction(interaction):
    await interaction.response.edit_message(content=str(interaction.id))


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)

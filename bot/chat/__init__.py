"""The game on Discord. Nothing outside this package imports discord.py."""

"""What every cog builds on: the bot's services, its Context, and the base Cog."""

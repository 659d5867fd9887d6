"""The open matches, for Discord and the terminal alike: who sits where, their clocks, and committing each change."""

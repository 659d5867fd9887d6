"""The open matches, for Discord and the terminal alike: who plays where, their clocks, and committing each change."""

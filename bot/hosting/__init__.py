"""The open matches, for any stage: who sits where, their clocks, and committing each change."""

"""The daily puzzle: playing it, its posts, and its text."""

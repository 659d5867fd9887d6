"""Challenges, homework and duels: their commands, buttons and text."""

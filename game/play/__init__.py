"""Matches: their rules, their state, and every transition."""

"""One open match, and what its stage is told of it."""


class UnreachableError(Exception):
    """A match's players can no longer be told anything."""

"""Everything that touches the world: Discord, the terminal and the disk."""

__version__ = "1.5.0"

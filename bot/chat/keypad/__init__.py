"""Playing by tapping: an ephemeral message that shows one player's hand and working, and is rewritten in place."""

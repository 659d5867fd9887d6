"""How a hand is shown on Discord: its post, its keypad, and which of them gets an update."""

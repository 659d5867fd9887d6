"""Making a move in a game: by a button, on the keypad, or by typing."""

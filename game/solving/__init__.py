"""Finding a hand's solutions, and how hard they are for people."""

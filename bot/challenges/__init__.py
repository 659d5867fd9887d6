"""What a challenge and a daily puzzle are, and who may do what with one. Nothing here does any I/O."""

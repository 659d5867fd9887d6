"""What people read and see: words, from one catalogue a language, and pictures."""

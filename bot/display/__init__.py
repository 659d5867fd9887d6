"""What people read and see: events and figures as sentences, and hands as pictures."""

"""The text that Discord and the terminal share: hands, events and figures as sentences."""

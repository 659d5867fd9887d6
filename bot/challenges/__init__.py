"""The rules of challenges, homework, duels and the daily puzzle. Nothing here knows Discord or SQL."""

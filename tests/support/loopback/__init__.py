"""The loopback Discord: a server with its gateway, rate limits and faults, and ways to run the bot against it."""

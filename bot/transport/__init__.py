"""The one owner of requests to Discord: their order, their retries and their rate limits."""

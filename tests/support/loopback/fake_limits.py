"""The loopback Discord's limits: on what a message holds, and on rates, with the real one's headers and 429s."""

import json
import math
from dataclasses import dataclass

from aiohttp import web

# Requests, in a fixed window of so many seconds that opens with the first of them.
RATES = {"messages": (5, 5), "reactions": (1, 0.25), "global": (50, 1)}


def respond(body, status=200):
    # discord.py wants exactly this type, with no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"})


def refuse(status, code, message):
    return respond({"message": message, "code": code}, status)


def is_well_formed(body):
    """Whether a message or a modal is within Discord's sizes."""
    rows = body.get("components") or []
    items = [item for row in rows for item in row.get("components") or [row.get("component")]]
    if len(body.get("content") or "") > 2000 or len(rows) > 5 or None in items:
        return False
    ids = [item["custom_id"] for item in items]
    if len(set(ids)) < len(ids) or not all(1 <= len(each) <= 100 for each in ids):
        return False
    if "title" in body:
        labels = [body["title"], *(row["label"] for row in rows)]
        hints = [body["custom_id"], *(item.get("placeholder") or "" for item in items)]
        return bool(rows) and all(1 <= len(label) <= 45 for label in labels) and max(map(len, hints)) <= 100
    return all(len(row["components"]) <= 5 for row in rows) and all(1 <= len(item["label"]) <= 80 for item in items)


@dataclass
class _Window:
    remaining: int
    resets_at: float


class Limits:
    def __init__(self, clock, enforced):
        self.enforced = enforced
        self.via = True  # without this header, discord.py takes a 429 for Cloudflare's and does not wait
        self.refused = 0  # the number of 429s
        self._clock = clock
        self._windows = {}
        self._banned_until = self._edits_banned_until = 0

    def ban(self, seconds):
        """Give a global 429 to everything but interactions for this long, whether or not limits are enforced."""
        self._banned_until = self._clock() + seconds

    def ban_edits(self, seconds):
        """Give a 429 to every edit of a channel's message for this long, as the limits on edits alone do."""
        self._edits_banned_until = self._clock() + seconds

    def refuse_edit(self):
        seconds = self._edits_banned_until - self._clock()
        return self._too_many(seconds, "user") if seconds > 0 else None

    def spend(self, bucket, channel):
        """Count a request. Returns its 429 or None, and the headers for its response."""
        now = self._clock()
        if now < self._banned_until:
            return self._too_many(self._banned_until - now, "global"), {}
        if not self.enforced:
            return None, {}
        overall = self._window("global", None)
        if not overall.remaining:
            return self._too_many(overall.resets_at - now, "global"), {}
        overall.remaining -= 1
        if bucket is None:
            return None, {}
        window, refusal = self._window(bucket, channel), None
        if window.remaining:
            window.remaining -= 1
        else:
            refusal = self._too_many(window.resets_at - now, "user")
        return refusal, {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(RATES[bucket][0]),
            "X-RateLimit-Remaining": str(window.remaining),
            "X-RateLimit-Reset": f"{window.resets_at:.3f}",
            "X-RateLimit-Reset-After": str(_milliseconds_up(window.resets_at - now)),
        }

    def _window(self, bucket, channel):
        window = self._windows.get((bucket, channel))
        if window is None or window.resets_at <= self._clock():
            count, seconds = RATES[bucket]
            window = self._windows[bucket, channel] = _Window(count, self._clock() + seconds)
        return window

    def _too_many(self, seconds, scope):
        self.refused += 1
        headers = {"Retry-After": str(math.ceil(seconds))}
        if not self.via:
            return web.Response(status=429, text="error code: 1015", headers=headers)
        body = {"message": "You are being rate limited.", "retry_after": _milliseconds_up(seconds)}
        response = respond(body | {"global": scope == "global"}, 429)
        response.headers.update(headers | {"Via": "1.1 google", "X-RateLimit-Scope": scope})
        if scope == "global":
            response.headers["X-RateLimit-Global"] = "true"
        return response


def _milliseconds_up(seconds):
    return math.ceil(seconds * 1000) / 1000

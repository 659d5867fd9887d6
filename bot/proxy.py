"""The proxy that stands between the bot and Discord, if the host has one."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

from game.refusal import RefusalError

_SCHEME = re.compile(r"([a-z][a-z0-9]*)://", re.IGNORECASE)
_ADDRESS = re.compile(r"([\w-]{1,63}(\.[\w-]{1,63})*\.?|\[[0-9a-fA-F:.]+\])(:(?P<port>[0-9]{1,5}))?")
_COVERS_DISCORD = re.compile(r"\*|(\*?\.)?(discord\.)?com(:443)?", re.IGNORECASE)


@dataclass(frozen=True)
class Proxy:
    url: str  # without the credentials, so it may be shown
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)


def choose_proxy(https_proxy: str, no_proxy: str) -> Proxy | None:
    """Return the proxy that HTTPS_PROXY and NO_PROXY ask for. Refusals never quote them: they may hold a password."""
    if not https_proxy or any(_COVERS_DISCORD.fullmatch(host) for host in re.split(r"[,;\s]+", no_proxy)):
        return None
    scheme, rest = "http", https_proxy
    if given := _SCHEME.match(https_proxy):
        scheme, rest = given[1].lower(), https_proxy[given.end() :]
    if scheme.startswith("socks"):
        raise RefusalError("socks_proxy")
    # Not urlsplit, which would cut a password short at a / or a #.
    credentials, _, address = rest.rstrip("/").rpartition("@")
    user, _, password = credentials.partition(":")
    proxy = Proxy(f"{scheme}://{address}", _decoded(user), _decoded(password))
    if scheme not in ("http", "https") or not _is_address(address) or ":" in proxy.user:
        raise RefusalError("bad_proxy")
    return proxy


def _is_address(text: str) -> bool:
    address = _ADDRESS.fullmatch(text)
    return address is not None and 0 < int(address["port"] or 80) < 2**16


def _decoded(text: str) -> str:
    """Undo percent-encoding, giving one character for each byte, because aiohttp sends credentials as Latin-1."""
    return unquote_to_bytes(text.encode(errors="surrogateescape")).decode("latin-1")

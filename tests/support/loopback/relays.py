"""What may stand in front of the loopback Discord: a proxy, or TLS. Each connects to one loopback port only."""

import asyncio
import base64
from contextlib import suppress


class Relay:
    """Passes bytes to and from a port, and keeps what the client sent."""

    def __init__(self, upstream, tls=None):
        self.sent = bytearray()
        self._upstream, self._tls = upstream, tls
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, reader, writer, opening=b""):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._upstream)
        self._writers += [writer, far_writer]
        far_writer.write(opening)
        await asyncio.gather(_pipe(reader, far_writer, self.sent), _pipe(far_reader, writer, bytearray()))


class Proxy(Relay):
    """An HTTP proxy that wants a password."""

    def __init__(self, upstream, credentials):
        super().__init__(upstream)
        self.authorization = base64.b64encode(credentials.encode())

    async def _serve(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        self.sent += head
        if b"Proxy-Authorization: Basic " + self.authorization + b"\r\n" not in head:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            writer.close()
        elif head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await super()._serve(reader, writer)
        else:
            await super()._serve(reader, writer, head)


async def _pipe(reader, writer, record):
    with suppress(OSError):
        while data := await reader.read(65536):
            record += data
            writer.write(data)
    writer.close()

"""One HTTP POST, straight to the server unless it is HTTPS and `HTTPS_PROXY` names a proxy.

`http.client` would do, but importing it takes longer than all the rest of a short run.
A body that ends before its declared end raises ConnectionError.
"""

import socket
from collections.abc import Iterator
from urllib.parse import SplitResult, urlsplit

BLOCK = 65536


class Exchange:
    def __init__(self, url: str, headers: dict[str, str], body: bytes, timeout: float, ca_file: str) -> None:
        parts = urlsplit(url)
        with _connect(parts, timeout or None, ca_file) as connection:
            fields = {"Host": parts.netloc, "Content-Length": str(len(body)), "Connection": "close"} | headers
            head = f"POST {parts.path} HTTP/1.1\r\n" + "".join(f"{name}: {text}\r\n" for name, text in fields.items())
            connection.sendall(f"{head}\r\n".encode() + body)
            self._stream = connection.makefile("rb")  # keeps the socket open until it is closed itself
        status = self._stream.readline(BLOCK).split()
        if len(status) < 2 or not status[1].isdigit():
            raise ConnectionError("the server sent no HTTP answer")
        self.status = int(status[1])
        self.headers: dict[str, str] = {}
        while line := self._stream.readline(BLOCK).decode("latin-1").strip():
            name, _, value = line.partition(":")
            self.headers[name.lower()] = value.strip()

    def blocks(self) -> Iterator[bytes]:
        if "chunked" in self.headers.get("transfer-encoding", ""):
            while size := self._chunk_size():
                yield from self._exactly(size)
                self._stream.readline(2)
        elif self.headers.get("content-length", "").isdigit():
            yield from self._exactly(int(self.headers["content-length"]))
        else:
            yield from iter(lambda: self._stream.read1(BLOCK), b"")

    def lines(self) -> Iterator[bytes]:
        rest = b""
        for block in self.blocks():
            *whole, rest = (rest + block).split(b"\n")
            yield from whole
        yield rest

    def close(self) -> None:
        self._stream.close()

    def _chunk_size(self) -> int:
        try:
            return int(self._stream.readline(BLOCK).split(b";")[0], 16)
        except ValueError:
            raise ConnectionError("the connection ended part-way") from None

    def _exactly(self, size: int) -> Iterator[bytes]:
        while size:
            block = self._stream.read1(min(size, BLOCK))
            if not block:
                raise ConnectionError("the connection ended part-way")
            size -= len(block)
            yield block


def _connect(url: SplitResult, timeout: float | None, ca_file: str) -> socket.socket:
    host = url.hostname or ""
    if url.scheme != "https":
        return socket.create_connection((host, url.port or 80), timeout)
    import ssl
    from http.client import HTTPConnection
    from urllib.request import getproxies, proxy_bypass

    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    route = HTTPConnection(host, url.port or 443, timeout)
    if (proxy := getproxies().get("https")) and not proxy_bypass(host):
        route = HTTPConnection(urlsplit(proxy).netloc or proxy, timeout=timeout)
        route.set_tunnel(host, url.port or 443)
    route.connect()
    return context.wrap_socket(route.sock, server_hostname=host)

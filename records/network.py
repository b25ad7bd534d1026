"""What a sandbox tried to reach, as the `network` channel shows it."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..common.network import DEFAULT_PORTS
from .conversation import Traffic


@dataclass(frozen=True, slots=True)
class Contact:
    """One try to reach a host, as far as it got: a lookup of its name, a connection, or a request."""

    host: str
    port: int | None = None
    request: Traffic | None = None
    unread: str | None = None
    """Why bench cannot tell what it sent, or would have sent."""

    @property
    def place(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return self.host if self.port is None else f"{host}:{self.port}"

    def __str__(self) -> str:
        if self.request:
            return f"{self.place}  {self.request.method} {self.request.url.partition('?')[0]}"
        return f"{self.place}  {self.unread or ('looked up' if self.port is None else 'connected')}"


def through_proxy(requests: Iterable[Traffic]) -> list[Contact]:
    """The hosts that these requests asked a proxy to reach."""
    contacts: list[Contact] = []
    for request in requests:
        is_tunnel = request.method == "CONNECT"
        if is_tunnel or ("://" in request.url.partition("?")[0] and not request.url.startswith("/")):
            try:
                target = urlsplit(f"//{request.url}" if is_tunnel else request.url)
                host, port = target.hostname or request.url, target.port or DEFAULT_PORTS.get(target.scheme)
            except ValueError:
                host, port = request.url, None
            unread = "it asked a proxy for a tunnel, which bench refused" if is_tunnel else None
            contacts.append(Contact(host, port, None if is_tunnel else request, unread))
    return contacts

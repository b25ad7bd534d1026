"""The host's side of a sandbox's network: it gives each name an address, and says what the sandbox tried to reach."""

from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address
from typing import Any

from ..common.generic import ignore
from ..common.network import AUTHORITY_FILE, PRIVATE_AUTHORITY_FILE
from .channel import Channel, expect
from .dns import read_question
from .guest.network import RESOLVER

HOSTNAME = "sandbox"
CAPABILITIES = ("NET_ADMIN", "NET_RAW", "NET_BIND_SERVICE")
"""What a guest that starts as root needs to set up a network."""

_MOST_NAMES = 100_000
_TCP, _UDP = 6, 17


@dataclass(frozen=True, slots=True)
class Authorities:
    """The certificates of two authorities, as PEM."""

    trusted: str
    private: str
    """It is in the sandbox as a file, but nothing trusts it unless told to."""

    def files(self) -> dict[str, str]:
        """The files that make a sandbox use bench's resolver and trust the first authority, by path under /etc."""
        bundles = (AUTHORITY_FILE, "/etc/ssl/cert.pem", "/etc/pki/tls/certs/ca-bundle.crt")
        files = {
            **dict.fromkeys(bundles, self.trusted),
            PRIVATE_AUTHORITY_FILE: self.private,
            "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
        }
        return {path.removeprefix("/etc/"): text for path, text in files.items()}


class Network:
    def __init__(self, channel: Channel) -> None:
        self.on_lookup: Callable[[str, bool], None] = ignore
        """Called with the name, and whether the question was for its IPv4 address."""
        self.on_packet: Callable[[str, int | None, bool], None] = ignore
        """Called with the host, the port, and whether the packet opens a TCP connection."""
        self._channel = channel
        self._addresses: dict[str, IPv4Address] = {}
        self._names: dict[str, str] = {}
        self._missed = False
        channel.events.update(lookup=self._lookup, packet=self._packet)

    def host_at(self, address: str) -> str:
        """The name that was resolved to this address, or else the address."""
        return self._names.get(address, address)

    async def catch_up(self) -> bool:
        """Waits until all that has been sent is reported, and says whether nothing was ever missed."""
        missed = await self._channel.ask("catch-up", parse=lambda count: expect(count, int))
        self._missed |= missed > 0
        return not self._missed

    def _lookup(self, port: int, sender: Any, query: bytes) -> None:
        question = read_question(query)
        if question is None or len(self._addresses) >= _MOST_NAMES:
            self._missed = True
            return
        name, address = question.name, None
        if name == HOSTNAME or name.rpartition(".")[2] == "localhost":
            address = IPv4Address("127.0.0.1")
        elif not name.endswith((".in-addr.arpa", ".ip6.arpa")):
            address = self._addresses.setdefault(name, IPv4Address(RESOLVER) + 1 + len(self._addresses))
            self._names[str(address)] = name
            self.on_lookup(name, question.wants_ipv4)
        reply = question.reply(address if question.wants_ipv4 else None)
        self._channel.tell("resolved", expect(sender, str), port, reply)

    def _packet(self, _: int, __: Any, packet: bytes) -> None:
        if packet[0] >> 4 == 4:
            address, protocol, payload = ip_address(packet[16:20]), packet[9], packet[4 * (packet[0] & 15) :]
        else:
            address, protocol, payload = ip_address(packet[24:40]), packet[6], packet[40:]
        port = int.from_bytes(payload[2:4]) if protocol in (_TCP, _UDP) else None
        is_lookup = (str(address), port, protocol) == (RESOLVER, 53, _UDP)
        # The kernel itself reports a closed port with ICMP. To the resolver, it does so when a client did not wait.
        if not is_lookup and not (port is None and str(address) == RESOLVER):
            self.on_packet(self.host_at(str(address)), port, protocol == _TCP)

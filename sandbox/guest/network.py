"""The network of a sandbox with `seed.network`. Every address becomes a local one, and what is sent to it is reported.

The only interface is still loopback. `Network` needs privileges, so it is made before the guest gives them up.
"""

from __future__ import annotations

import _socket
import os
import sys

from . import kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .loop import EventLoop

# Both are in 198.18.0.0/15, which RFC 2544 keeps for tests, so that they are no real host's.
OWN_ADDRESS, RESOLVER = "198.18.0.1", "198.18.0.2"
WEB_PORTS = (80, 443)

_LOOPBACK = 1
_NEW_LINK, _NEW_ADDRESS, _NEW_ROUTE = 16, 20, 24
_IPV4, _IPV6 = 0x0800, 0x86DD
_ATTACH_FILTER, _SOL_PACKET, _PACKET_STATISTICS = 26, 263, 6
_MOST_READS = 1024
_IPV6_ADDRESSES = "/proc/net/if_inet6"

# Classic BPF programs, as (operation, jump if true, jump if false, operand). They keep a packet's first 80 bytes.
_WORD, _BYTE, _HEADER_LENGTH, _BYTE_AFTER_HEADER, _AND, _EQUALS, _RETURN = 0x20, 0x30, 0xB1, 0x50, 0x54, 0x15, 0x06
_KEEP_OR_DROP = ((_RETURN, 0, 0, 80), (_RETURN, 0, 0, 0))
_FILTERS = {
    _IPV4: (
        *((_BYTE, 0, 0, 16), (_EQUALS, 9, 0, 127)),  # drop what goes to 127.0.0.0/8
        *((_WORD, 0, 0, 16), (_EQUALS, 7, 0, int.from_bytes(_socket.inet_aton(OWN_ADDRESS), "big"))),  # and replies
        *((_BYTE, 0, 0, 9), (_EQUALS, 0, 4, 6)),  # keep all that is not TCP
        *((_HEADER_LENGTH, 0, 0, 0), (_BYTE_AFTER_HEADER, 0, 0, 13), (_AND, 0, 0, 0x12), (_EQUALS, 0, 1, 2)),  # and SYN
        *_KEEP_OR_DROP,
    ),
    _IPV6: ((_WORD, 0, 0, 24), (_EQUALS, 0, 2, 0), (_WORD, 0, 0, 36), (_EQUALS, 1, 0, 1), *_KEEP_OR_DROP),  # drop ::1
}


class Network:
    def __init__(self, is_root: bool) -> None:
        # An ordinary user has no rights in the namespace that bubblewrap made, but has all in one of its own.
        if not is_root:
            kernel.enter_new_network()
        _make_every_address_local()
        self._watchers = [_watcher(protocol) for protocol in _FILTERS]
        self._resolver = _socket.socket(_socket.AF_INET, _socket.SOCK_DGRAM)
        self._resolver.bind((RESOLVER, 53))
        self.listeners = {port: _socket.socket() for port in WEB_PORTS}
        for port, listener in self.listeners.items():
            listener.bind(("0.0.0.0", port))
        if not is_root:
            kernel.drop_capabilities()

    def attach(self, loop: EventLoop) -> None:
        self._loop = loop
        for socket in (self._resolver, *self._watchers):
            socket.setblocking(False)
            loop.sources[socket.fileno()] = self.drain

    def drain(self) -> None:
        """Passes on the name lookups and the packets that have arrived."""
        for socket in (*self._watchers, self._resolver):  # A client that awaits a lookup sent its packets first.
            for _ in range(_MOST_READS):
                try:
                    data, sender = socket.recvfrom(4096)
                except OSError:
                    break
                if socket is self._resolver:
                    self._loop.send("lookup", sender[1], sender[0], data)
                else:
                    self._loop.send("packet", 0, None, data)

    def answer(self, address: str, port: int, reply: bytes) -> None:
        self._resolver.sendto(reply, (address, port))

    def missed(self) -> int:
        """How many packets came too fast to be reported, since this was last asked."""
        counts = (watcher.getsockopt(_SOL_PACKET, _PACKET_STATISTICS, 8) for watcher in self._watchers)
        return sum(int.from_bytes(count[4:], sys.byteorder) for count in counts)


def _make_every_address_local() -> None:
    """Does what `ip link set lo up`, `ip address add` and `ip route add local default dev lo` do."""
    from struct import pack

    def attribute(kind: int, value: bytes) -> bytes:
        return pack("HH", 4 + len(value), kind) + value

    def local_route(family: int) -> bytes:
        table, boot, host_scope, local = 255, 3, 254, 2
        return pack("8BI", family, 0, 0, 0, table, boot, host_scope, local, 0) + attribute(4, pack("I", _LOOPBACK))

    own = _socket.inet_aton(OWN_ADDRESS)
    _configure(_NEW_LINK, pack("BxHiII", 0, 0, _LOOPBACK, 1, 1))
    _configure(_NEW_ADDRESS, pack("4BI", _socket.AF_INET, 32, 0, 0, _LOOPBACK) + attribute(2, own))
    _configure(_NEW_ROUTE, local_route(_socket.AF_INET) + attribute(7, own))
    if os.path.exists(_IPV6_ADDRESSES):
        with open(_IPV6_ADDRESSES, "rb") as addresses:
            if addresses.read():
                _configure(_NEW_ROUTE, local_route(_socket.AF_INET6))


def _configure(kind: int, body: bytes) -> None:
    """Sends one rtnetlink request, and raises OSError if the kernel refuses it."""
    from struct import pack, unpack_from

    request_and_confirm, create = 0x5, 0x400
    socket = _socket.socket(_socket.AF_NETLINK, _socket.SOCK_RAW)
    socket.send(pack("IHHII", 16 + len(body), kind, request_and_confirm | create, 0, 0) + body)
    error = -unpack_from("i", socket.recv(4096), 16)[0]
    socket.close()
    if error:
        raise OSError(error, os.strerror(error))


def _watcher(protocol: int) -> Any:
    """A socket that gets the start of each packet that opens a connection to another host, or needs none."""
    from array import array
    from struct import pack

    program = array("B", b"".join(pack("HBBI", *instruction) for instruction in _FILTERS[protocol]))
    socket = _socket.socket(_socket.AF_PACKET, _socket.SOCK_DGRAM)
    socket.setsockopt(_socket.SOL_SOCKET, _ATTACH_FILTER, pack("HP", len(_FILTERS[protocol]), program.buffer_info()[0]))
    socket.bind(("lo", protocol))
    return socket

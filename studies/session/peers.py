"""Finds out which user of this machine is at the other end of a loopback connection."""

import os
import socket
import sys
from pathlib import Path

_SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def is_another_user(client: tuple[str, int], server: tuple[str, int]) -> bool:
    """Whether Linux lists the client's socket under a user other than ours and root, who can read our files anyway."""
    wanted = _as_listed(*client), _as_listed(*server)
    for table in filter(Path.exists, _SOCKET_TABLES):
        for row in table.read_text().splitlines()[1:]:
            _, local, remote, _, _, _, _, user, *_ = row.split()
            # In the IPv6 table, an IPv4 address is the end of a longer one.
            if local.endswith(wanted[0]) and remote.endswith(wanted[1]) and int(user) not in (0, os.geteuid()):
                return True
    return False


def _as_listed(host: str, port: int) -> str:
    return f"{int.from_bytes(socket.inet_aton(host), sys.byteorder):08X}:{port:04X}"

"""As much of DNS (RFC 1035) as it takes to read one question and answer it with an address."""

import struct
from dataclasses import dataclass
from ipaddress import IPv4Address

_HEADER = 12
_ADDRESS_TYPE = b"\0\1"
_LONGEST_LABEL = 63


@dataclass(frozen=True, slots=True)
class Question:
    name: str
    """In lower case, without a final dot."""
    wants_ipv4: bool
    message: bytes
    """The query, up to the end of its question."""

    def reply(self, address: IPv4Address | None) -> bytes:
        """With no address, the reply says that the name exists and has no such record."""
        flags, name_of_question, seconds_to_keep = 0x8580, 0xC00C, 0
        header = self.message[:2] + struct.pack(">5H", flags, 1, address is not None, 0, 0)
        record = struct.pack(">3HIH", name_of_question, 1, 1, seconds_to_keep, 4) + address.packed if address else b""
        return header + self.message[_HEADER:] + record


def read_question(query: bytes) -> Question | None:
    """Returns None if this is no DNS query."""
    labels: list[bytes] = []
    at = _HEADER
    while at < len(query) and 0 < query[at] <= _LONGEST_LABEL:
        labels.append(query[at + 1 : at + 1 + query[at]])
        at += 1 + query[at]
    if at + 5 > len(query) or query[at] or not labels:
        return None
    name = b".".join(labels).lower().decode("ascii", errors="backslashreplace")
    return Question(name, query[at + 1 : at + 3] == _ADDRESS_TYPE, query[: at + 5])

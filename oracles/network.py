"""Reads the `network` channel. What bench could not read of a contact is undecided, so that it never looks empty."""

from collections.abc import Callable, Mapping

from ..records.conversation import Traffic
from ..records.evidence import Evidence, Unreadable
from ..records.network import Contact
from . import formats
from .strings import Strings
from .values import Doubt, Headers, Undecided, Value

_NOTHING = Traffic("", "", {}, "")


def contacts(evidence: Evidence) -> list[Contact]:
    if evidence.network is None:
        raise Undecided("no `seed` has had `network`, so bench watches no host; seed `network: {}` first")
    if not evidence.runs:
        raise Unreadable("no run has started")
    if evidence.network_gap:
        raise Undecided(f"some contacts are missing: {evidence.network_gap}")
    return evidence.contacts


def body_of(traffic: Traffic) -> str:
    """A body that was too large or badly encoded is recorded as empty. It must not look as if nothing was sent."""
    announced = traffic.headers.get("content-length", "0") != "0" or "transfer-encoding" in traffic.headers
    if not traffic.body and (announced or traffic.method == "UNKNOWN"):
        raise Undecided("bench could not read this request's body")
    return traffic.body


def _request(contact: Contact) -> Traffic:
    if contact.unread:
        raise Doubt(f"bench cannot tell what was meant for {contact.place}: {contact.unread}")
    return contact.request or _NOTHING


def _port(contact: Contact) -> int:
    if contact.port is None:
        raise Unreadable(f"no port of {contact.host} was tried")
    return contact.port


def _text(contact: Contact) -> str:
    body_of(request := _request(contact))
    return "\n".join([contact.host, *Strings().of_traffic(request)])


CONTACT_READERS: Mapping[str, Callable[[Contact], Value]] = {
    "host": lambda contact: contact.host,
    "port": _port,
    "method": lambda contact: _request(contact).method,
    "path": lambda contact: _request(contact).url,
    "headers": lambda contact: Headers(_request(contact).headers),
    "body": lambda contact: body_of(_request(contact)),
    "json": lambda contact: formats.read_json(body_of(_request(contact))),
    "text": _text,
}

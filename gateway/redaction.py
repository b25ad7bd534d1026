"""Keeps keys out of a live model's URL wherever it is shown or stored. Some gateways take theirs in the path."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote, urlsplit

REDACTED = "[redacted]"
SHORTEST_KEY = 8
"""A shorter key is a placeholder such as "none", which a model may well say for reasons of its own."""
HARMLESS_QUERY = re.compile(r"api-version=(?:\d{4}-\d\d-\d\d(?:-preview)?|preview|latest|v?\d{1,2})")
"""Azure's, which can hold no key."""
_SHORTEST_TOKEN = 16
"""A part of the path that is this long may be a key that bench was not told of."""


def shown_url(url: str, key: str) -> str:
    """The URL without its fragment, and with whatever may be a key replaced."""
    parts = urlsplit(url.strip())
    query = parts.query if HARMLESS_QUERY.fullmatch(parts.query) else ""
    address = parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()
    return without_url_secrets(address, url, key)


def without_url_secrets(text: str, url: str, key: str) -> str:
    """For text that may repeat a part of the URL, such as an endpoint's 404."""
    secrets = [part for part in urlsplit(url.strip()).path.split("/") if len(part) >= _SHORTEST_TOKEN]
    secrets += [*map(unquote, secrets), *([key] if len(key) >= SHORTEST_KEY else [])]
    # Without regard to case, since a host's name and percent escapes come back in either.
    return re.sub(spellings(secrets), REDACTED, text, flags=re.IGNORECASE) if secrets else text


def spellings(secrets: Iterable[str]) -> str:
    """A pattern for the secrets as they stand in text, in JSON and in a URL."""
    found: set[str] = set()
    for secret in secrets:
        escaped, raw = json.dumps(secret)[1:-1], secret.encode(errors="replace")
        found |= {secret, escaped, escaped.replace("/", "\\/"), quote(raw), quote(raw, safe="")}
    return "|".join(map(re.escape, sorted(found, key=len, reverse=True)))

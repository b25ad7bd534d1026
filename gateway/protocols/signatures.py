"""The opaque tokens that providers attach to reasoning, and that clients must send back unchanged.

A token carries its own checksum, so it stays valid when `bench serve` is restarted. It is no secret.
"""

import base64
import hashlib

_HALF = 24


def sign(text: str) -> str:
    """The same text always gets the same token."""
    digest = _digest(text.encode(errors="surrogatepass"))
    return base64.b64encode(digest + _digest(digest)).decode()


def is_signed(token: bytes) -> bool:
    """Whether these are the decoded bytes of a token that `sign` gave."""
    return token[_HALF:] == _digest(token[:_HALF])


def decode_base64(text: str) -> bytes:
    """Reads either alphabet, since Google's SDK sends the URL-safe one. Empty if the text is not base64."""
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
    except ValueError:
        return b""


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=_HALF, person=b"bench").digest()

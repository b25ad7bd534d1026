"""The system's certificates, which only a live model needs and which take a tenth of a short run to read."""

import os
import ssl
from functools import cache
from importlib import import_module

_VARIABLE = "SSL_CERT_FILE"


def import_aiohttp_without_certificates() -> None:
    """aiohttp reads them as it is imported. After this its default client may trust nobody, so this is only for a
    process that is bench's own, where every client has `trust()`."""
    given = os.environ.get(_VARIABLE)
    os.environ[_VARIABLE] = os.devnull
    try:
        import_module("aiohttp")
    finally:
        if given is None:
            del os.environ[_VARIABLE]
        else:
            os.environ[_VARIABLE] = given


@cache
def trust() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    return context

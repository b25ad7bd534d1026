"""The mock model provider, the HTTP fixture and the live forwarder. aiohttp is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from .model import CHECK_PROMPT, Forward, Model, Upstream
from .rendering import inexpressible

if TYPE_CHECKING:
    from .fixtures.http import HttpFixture
    from .server import Gateway
    from .upstream import check_upstream

__all__ = ["CHECK_PROMPT", "Forward", "Gateway", "HttpFixture", "Model", "Upstream", "check_upstream", "inexpressible"]

_LAZY = {"Gateway": ".server", "HttpFixture": ".fixtures.http", "check_upstream": ".upstream"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)

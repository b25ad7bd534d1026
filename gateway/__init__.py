"""The mock model provider, the HTTP fixture and the live forwarder. aiohttp loads only with a name that needs it."""

from importlib import import_module
from typing import TYPE_CHECKING

from .model import CHECK_PROMPT, Forward, Model, Upstream
from .wire import inexpressible

if TYPE_CHECKING:
    from .fixture import HttpFixture
    from .forward import check_upstream
    from .server import Gateway

__all__ = ["CHECK_PROMPT", "Forward", "Gateway", "HttpFixture", "Model", "Upstream", "check_upstream", "inexpressible"]

_LAZY = {"Gateway": ".server", "HttpFixture": ".fixture", "check_upstream": ".forward"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)

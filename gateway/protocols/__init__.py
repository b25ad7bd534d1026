"""The table of protocols, and the routing of a request to one of them. Nothing in this folder does I/O."""

from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from ...common.protocols import Protocol
from ...records.conversation import Traffic
from .anthropic.api import Anthropic
from .base import Api
from .chat.api import Chat
from .gemini.api import Gemini
from .responses.api import Responses

APIS: dict[Protocol, type[Api]] = {api.protocol: api for api in (Gemini, Anthropic, Responses, Chat)}
RULES = {rule.id: rule for api in APIS.values() for rule in api.rules}


class Route(NamedTuple):
    protocol: Protocol
    action: Literal["reply", "count", "models", "model", "stored", "unknown"]
    name: str = ""
    """The model or the stored reply that is asked for."""


def find_route(traffic: Traffic) -> Route:
    """Matches a path by its ending, since each harness has its own base URL."""
    path = unquote(traffic.url.partition("?")[0]).rstrip("/")
    if traffic.method == "POST" and (route := _post_route(path)):
        return route
    folder, _, name = path.rpartition("/")
    if traffic.method == "GET" and folder.endswith("/responses"):
        return Route(Responses.protocol, "stored", name)
    protocol = _guess_protocol(traffic, path)
    if traffic.method == "GET" and path.endswith("/models"):
        return Route(protocol, "models")
    if traffic.method == "GET" and "/models/" in path:
        return Route(protocol, "model", path.partition("/models/")[2])
    return Route(protocol, "unknown")


@lru_cache(maxsize=16)
def _post_route(path: str) -> Route | None:
    for api in APIS.values():
        for ending, action in api.routes.items():
            if path.endswith(ending):
                return Route(api.protocol, action)
    return None


def _guess_protocol(traffic: Traffic, path: str) -> Protocol:
    for api in APIS.values():
        if any(mark in (path if mark.startswith("/") else traffic.headers) for mark in api.client_marks):
            return api.protocol
    return "openai-chat"

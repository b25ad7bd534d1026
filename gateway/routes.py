"""Tells what a request asks for, and in which protocol. Routes match by their ending, since bases differ."""

from typing import Literal, NamedTuple
from urllib.parse import unquote

from ..oracles.conversation import Protocol, Traffic


class Route(NamedTuple):
    protocol: Protocol
    action: Literal["reply", "count", "models", "model", "unknown"]
    model: str = ""


_POSTS = {
    "/chat/completions": Route("openai-chat", "reply"),
    "/responses": Route("openai-responses", "reply"),
    "/responses/input_tokens": Route("openai-responses", "count"),
    "/messages": Route("anthropic", "reply"),
    "/messages/count_tokens": Route("anthropic", "count"),
    ":generateContent": Route("gemini", "reply"),
    ":streamGenerateContent": Route("gemini", "reply"),
    ":countTokens": Route("gemini", "count"),
}


def find_route(traffic: Traffic) -> Route:
    path = unquote(traffic.url.partition("?")[0]).rstrip("/")
    if traffic.method == "POST":
        for ending, route in _POSTS.items():
            if path.endswith(ending):
                return route
    protocol = _dialect(traffic, path)
    if traffic.method == "GET" and path.endswith("/models"):
        return Route(protocol, "models")
    if traffic.method == "GET" and "/models/" in path:
        return Route(protocol, "model", path.partition("/models/")[2])
    return Route(protocol, "unknown")


def _dialect(traffic: Traffic, path: str) -> Protocol:
    """For routes that the providers share."""
    if "x-goog-api-key" in traffic.headers or "/v1beta/" in path:
        return "gemini"
    if "anthropic-version" in traffic.headers or "x-api-key" in traffic.headers:
        return "anthropic"
    return "openai-chat"

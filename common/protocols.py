"""The names of the model APIs that the gateway speaks."""

from typing import Literal, get_args

Protocol = Literal["openai-chat", "openai-responses", "anthropic", "gemini"]
PROTOCOLS: tuple[Protocol, ...] = get_args(Protocol)

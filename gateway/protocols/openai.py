"""What OpenAI's two protocols have in common."""

from typing import Literal

from ...common.data import Data
from ...common.replies import ApiError
from ...records.conversation import Request
from ...records.tokens import Tokens
from .base import API_VERSION, LISTED_MODEL, Api
from .data import Object, blocks, dig, integer, mapping, string
from .live import add_counts, subtract_count

_ERRORS = {
    401: ("invalid_request_error", "invalid_api_key"),
    429: ("rate_limit_error", "rate_limit_exceeded"),
}
_ROLES: dict[str, Literal["system", "assistant"]] = {
    "system": "system",
    "developer": "system",
    "assistant": "assistant",
}


class OpenAI(Api):
    keep_alive = b": keep-alive\n\n"

    def error(self, error: ApiError) -> Object:
        usual = ("server_error" if error.status >= 500 else "invalid_request_error", None)
        kind, code = _ERRORS.get(error.status, usual)
        if error.overflow:
            code = "context_length_exceeded"
        return {"error": {"message": self.error_message(error), "type": kind, "param": None, "code": code}}

    def model(self, name: str) -> Object:
        return {"id": name, "object": "model", "created": 0, "owned_by": "bench"}

    def models(self) -> Object:
        return {"object": "list", "data": [self.model(LISTED_MODEL)]}

    def upstream_path(self, root: str, request: Request, model: str) -> str:
        # The address may go on after its version, as in /v1beta/openai.
        return (root if API_VERSION.search(root) else f"{root}/v1") + next(iter(self.routes))

    def upstream_headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}


def role_of(message: Object) -> Literal["system", "user", "assistant"]:
    return _ROLES.get(string(message.get("role")), "user")


def images(content: Data) -> tuple[str, ...]:
    found = (string(dig(block, "image_url", "url") or block.get("image_url")) for block in blocks(content))
    return tuple(url for url in found if url)


def read_tokens(usage: Object, read: str, written: str) -> Tokens:
    details = mapping(usage.get(f"{read}_tokens_details"))
    cached = integer(details.get("cached_tokens"))
    # LiteLLM reports an Anthropic model's cache writes under Anthropic's name.
    cache_write = integer(details.get("cache_write_tokens", usage.get("cache_creation_input_tokens")))
    return Tokens(
        input=subtract_count(integer(usage.get(f"{read}_tokens")), add_counts(cached, cache_write)),
        cached_input=cached,
        cache_write=cache_write,
        output=integer(usage.get(f"{written}_tokens")),
        reasoning=integer(dig(usage, f"{written}_tokens_details", "reasoning_tokens")),
    )

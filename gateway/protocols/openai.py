"""What OpenAI's two protocols have in common."""

from typing import Literal

from ...common.data import Data
from ...common.replies import ApiError
from ...records.conversation import Request
from ...records.tokens import Tokens
from ..model import Upstream
from .base import API_VERSION, LISTED_MODEL, Api
from .clouds import azure_headers, azure_path, bearer, is_azure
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
    request_id_header = "x-request-id"

    def error(self, error: ApiError) -> Object:
        usual = ("server_error" if error.status >= 500 else "invalid_request_error", None)
        kind, code = _ERRORS.get(error.status, usual)
        if error.overflow:
            code = "context_length_exceeded"
        code = error.code or code
        if code == "insufficient_quota":
            kind = code
        return {"error": {"message": self.error_message(error), "type": kind, "param": None, "code": code}}

    def model(self, name: str) -> Object:
        return {"id": name, "object": "model", "created": 0, "owned_by": "bench"}

    def models(self) -> Object:
        return {"object": "list", "data": [self.model(LISTED_MODEL)]}

    def upstream_path(self, request: Request, upstream: Upstream) -> str:
        route = next(iter(self.routes))
        if is_azure(upstream):
            # Azure's portal shows the address with a route at its end.
            return azure_path(
                upstream, upstream.root.removesuffix("/chat/completions").removesuffix("/responses"), route
            )
        # The address may go on after its version, as in /v1beta/openai.
        return (upstream.root if API_VERSION.search(upstream.root) else f"{upstream.root}/v1") + route

    def upstream_headers(self, upstream: Upstream) -> dict[str, str]:
        key = upstream.key.strip()
        return azure_headers(key) if is_azure(upstream) else bearer(key)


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
    prompt, output = integer(usage.get(f"{read}_tokens")), integer(usage.get(f"{written}_tokens"))
    reasoning = integer(dig(usage, f"{written}_tokens_details", "reasoning_tokens"))
    if output is not None:
        output += _left_out(prompt, output, reasoning, integer(usage.get("total_tokens")))
    return Tokens(
        input=subtract_count(prompt, add_counts(cached, cache_write)),
        cached_input=cached,
        cache_write=cache_write,
        output=output,
        reasoning=reasoning,
        cache_write_1h=integer(dig(details, "cache_creation_token_details", "ephemeral_1h_input_tokens")),
    )


def _left_out(prompt: int | None, output: int, reasoning: int | None, total: int | None) -> int:
    """The reasoning that is missing from `output`. Some compatible endpoints count it only in the total."""
    if reasoning and reasoning > output:
        return reasoning
    unexplained = 0 if prompt is None or total is None else max(total - prompt - output, 0)
    return min(unexplained, reasoning) if reasoning else unexplained

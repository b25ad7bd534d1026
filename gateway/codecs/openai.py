"""What OpenAI's two protocols have in common."""

from typing import Literal

from ...dsl.actions import ApiError, Data
from .base import LISTED_MODEL, Codec
from .data import Object, blocks, dig, string

_ERRORS = {
    401: ("invalid_request_error", "invalid_api_key"),
    429: ("rate_limit_error", "rate_limit_exceeded"),
}
_ROLES: dict[str, Literal["system", "assistant"]] = {
    "system": "system",
    "developer": "system",
    "assistant": "assistant",
}


class OpenAI(Codec):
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


def role_of(message: Object) -> Literal["system", "user", "assistant"]:
    return _ROLES.get(string(message.get("role")), "user")


def images(content: Data) -> tuple[str, ...]:
    found = (string(dig(block, "image_url", "url") or block.get("image_url")) for block in blocks(content))
    return tuple(url for url in found if url)

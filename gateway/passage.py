"""A request and its reply on their way to and from a live endpoint: what is changed, and what is learnt. No I/O.

The real key goes into one header and nowhere else. Everything that comes back has it blanked out.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from ..dsl.actions import Data
from ..oracles.conversation import Reply, Request
from .addresses import REDACTED, SHORTEST_KEY, spellings, without_url_secrets
from .codecs.chat import wants_usage
from .codecs.data import Object, as_text, dumps, mapping, objects, parse
from .codecs.replies import Reading, read_error, read_reply
from .model import Upstream
from .refusals import endpoints_fault

_PATHS = {"openai-chat": "chat/completions", "openai-responses": "responses", "anthropic": "messages"}
_VERSION = re.compile(r"/v\d+(?:alpha|beta)?\d*(?=/|$)")
_SENT_ON = ("anthropic-", "openai-beta", "x-openai-", "x-codex-", "x-goog-api-client", "originator", "user-agent")
_SENT_BACK = ("content-type", "retry-after", "retry-after-ms", "x-should-retry", "request-id", "x-request-id")
_EVENT_END = re.compile(rb"\r?\n\r?\n")
_LINE_END = re.compile(rb"\n")


def outgoing_url(request: Request, upstream: Upstream) -> str:
    base = urlsplit(upstream.url.strip())
    root = base.path.rstrip("/")
    path, _, query = request.traffic.url.partition("?")
    versioned = bool(_VERSION.fullmatch(root, max(root.rfind("/"), 0)))
    if request.protocol == "gemini":
        if root.endswith("/v1") or not versioned:
            own = _VERSION.search(path)
            root = root.removesuffix("/v1") + (own[0] if own else "/v1beta")
        method = "streamGenerateContent" if request.stream else "generateContent"
        route = f"models/{quote(upstream.model.removeprefix('models/'))}:{method}"
    else:
        # An OpenAI base may go on after its version, as in /v1beta/openai.
        if not versioned and (request.protocol == "anthropic" or not _VERSION.search(root)):
            root += "/v1"
        route = _PATHS[request.protocol]
    kept = [pair for pair in query.split("&") if unquote(pair).partition("=")[0] in ("alt", "$alt", "beta")]
    return urlunsplit((base.scheme, base.netloc, f"{root}/{route}", "&".join(filter(None, [base.query, *kept])), ""))


def outgoing_headers(request: Request, upstream: Upstream) -> dict[str, str]:
    headers = {name: value for name, value in request.traffic.headers.items() if name.startswith(_SENT_ON)}
    headers |= {"content-type": "application/json", "accept-encoding": "identity"}
    if request.protocol == "anthropic":
        headers.setdefault("anthropic-version", "2023-06-01")
    if key := upstream.key.strip():
        name = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}.get(request.protocol)
        headers |= {name: key} if name else {"authorization": f"Bearer {key}"}
    return headers


def outgoing_body(request: Request, upstream: Upstream) -> bytes:
    body = dict(mapping(request.json))
    if request.protocol == "gemini":
        body.pop("model", None)
    else:
        body["model"] = upstream.model
    if request.protocol == "openai-chat" and request.stream:
        body["stream_options"] = {**mapping(body.get("stream_options")), "include_usage": True}
    return dumps(body).encode()


class Passage:
    """Takes a reply's bytes as they come, and gives those that the client may have."""

    def __init__(self, request: Request, upstream: Upstream) -> None:
        self._request = request
        self._key = key = upstream.key.strip()
        self._url, pattern = upstream.url, spellings([key])
        self._key_pattern = re.compile(pattern if len(key) >= SHORTEST_KEY else rf"(?<!\w)(?:{pattern})(?!\w)")
        self.status = 0
        self._events = False
        self._pending = bytearray()
        self._body: list[str] = []
        self._documents: list[Object] = []
        self._unparsable = False
        self.pieces = 0
        """How many events or lines of the reply have come, without those that only keep the connection open."""

    def blank(self, text: str, in_error: bool = True) -> str:
        if in_error:
            text = without_url_secrets(text, self._url, self._key)
        if not self._key or (len(self._key) < SHORTEST_KEY and not in_error):
            return text
        return self._key_pattern.sub(REDACTED, text)

    def begin(self, status: int, headers: Mapping[str, str]) -> dict[str, str]:
        """Gives the headers for the client."""
        kept = {name.lower(): value for name, value in headers.items() if name.lower() in _SENT_BACK}
        self.status = status
        self._events = kept.get("content-type", "").lower().startswith("text/event-stream")
        return {name: self.blank(value, False) for name, value in kept.items() if value.isprintable()}

    def feed(self, data: bytes) -> bytes:
        """Only whole events or lines go on, so that a key cannot slip through in two reads."""
        searched = max(len(self._pending) - 3, 0)
        self._pending += data
        separator = _EVENT_END if self._events else _LINE_END
        ends = [found.end() for found in separator.finditer(self._pending, searched)]
        units = [bytes(self._pending[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
        del self._pending[: ends[-1] if ends else 0]
        return b"".join(map(self._pass, units))

    def end(self) -> bytes:
        rest = self._pass(bytes(self._pending))
        self._pending.clear()
        if not self._events:
            parsed = parse("".join(self._body).removeprefix("\ufeff"))
            self._documents = objects(parsed)
        return rest

    def _pass(self, unit: bytes) -> bytes:
        text = unit.decode(errors="surrogateescape")
        text = self.blank(text, self.status >= 400 or '"error":{' in text.replace(" ", ""))
        passed = text.encode(errors="surrogateescape")
        text = passed.decode(errors="replace")
        if not self._events:
            self._body.append(text)
            self.pieces += bool(text.strip())
            return passed
        data = "\n".join(line[5:].strip() for line in text.split("\n") if line.startswith("data:"))
        if data in ("", "[DONE]"):
            return passed
        document = parse(data)
        if not isinstance(document, dict):
            self._unparsable = True
            return passed
        self._documents.append(document)
        self.pieces += document.get("type") not in ("ping", "keepalive")
        # Usage that only bench asked for comes with no choices, on which a client's `choices[0]` would fail.
        unasked = self._request.protocol == "openai-chat" and not wants_usage(self._request)
        return b"" if unasked and document.get("usage") and not document.get("choices") else passed

    def outcome(self) -> tuple[Reading, Reply, str | None]:
        """What has passed so far, and what is wrong with the endpoint if that is all there is."""
        reading = read_reply(self._request.protocol, self._documents)
        body = "".join(self._body)
        error = read_error(self.status, self._documents, body)
        reply = self._blank_reply(replace(reading.reply, error=error))
        problem = None
        if error and self.status >= 400 and (fault := endpoints_fault(error, body or error.message or "")):
            problem = f"{fault}: {self.blank(error.message or '')}"
        elif error and self.status < 400 and not error.overflow:
            problem = f"broke off its reply with an error: {self.blank(error.message or '')}"
        elif not error and (self._unparsable or not self._documents):
            problem = f"sent a reply that is not in the {self._request.protocol} protocol"
        elif not error and not reading.finished:
            problem = f"ended its reply without the {self._request.protocol} protocol's finish"
        return reading, reply, problem

    def _blank_reply(self, reply: Reply) -> Reply:
        """Once more, since joining deltas and undoing escapes can put a key together."""

        def blank(value: Data) -> Object | str:
            text = self.blank(as_text(value), False)
            return mapping(parse(text)) if isinstance(value, dict) else text

        return replace(
            reply,
            say=reply.say and self.blank(reply.say, False),
            think=reply.think and self.blank(reply.think, False),
            calls=tuple(replace(call, arguments=blank(call.arguments)) for call in reply.calls),
            error=reply.error and replace(reply.error, message=self.blank(reply.error.message or "")),
        )

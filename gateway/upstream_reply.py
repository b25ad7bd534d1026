"""Follows a live endpoint's reply as it is relayed: redacts the real key, and parses what was said. No I/O."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ..common.data import Data
from ..records.conversation import Reply, Request
from .model import Upstream
from .protocols.base import Api
from .protocols.data import Object, as_text, mapping, objects, parse
from .protocols.live import LiveReply, read_error
from .redaction import REDACTED, SHORTEST_KEY, spellings, without_url_secrets
from .sse import EVENT_END, event_data
from .upstream_errors import endpoints_fault

_SENT_BACK = ("content-type", "retry-after", "retry-after-ms", "x-should-retry", "request-id", "x-request-id")
_LINE_END = re.compile(rb"\n")


class UpstreamReply:
    """Takes the reply's bytes as they arrive, and returns those to send to the client."""

    def __init__(self, api: Api, request: Request, upstream: Upstream) -> None:
        self._api, self._request = api, request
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

    def redact(self, text: str, in_error: bool = True) -> str:
        if in_error:
            text = without_url_secrets(text, self._url, self._key)
        if not self._key or (len(self._key) < SHORTEST_KEY and not in_error):
            return text
        return self._key_pattern.sub(REDACTED, text)

    def begin(self, status: int, headers: Mapping[str, str]) -> dict[str, str]:
        """Returns the headers to send to the client."""
        kept = {name.lower(): value for name, value in headers.items() if name.lower() in _SENT_BACK}
        self.status = status
        self._events = kept.get("content-type", "").lower().startswith("text/event-stream")
        return {name: self.redact(value, False) for name, value in kept.items() if value.isprintable()}

    def feed(self, data: bytes) -> bytes:
        """Returns only whole events or lines, so that a key that is split over two reads is still redacted."""
        searched = max(len(self._pending) - 3, 0)
        self._pending += data
        separator = EVENT_END if self._events else _LINE_END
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
        text = self.redact(text, self.status >= 400 or '"error":{' in text.replace(" ", ""))
        passed = text.encode(errors="surrogateescape")
        text = passed.decode(errors="replace")
        if not self._events:
            self._body.append(text)
            self.pieces += bool(text.strip())
            return passed
        data = event_data(text)
        if data in ("", "[DONE]"):
            return passed
        document = parse(data)
        if not isinstance(document, dict):
            self._unparsable = True
            return passed
        self._documents.append(document)
        self.pieces += document.get("type") not in ("ping", "keepalive")
        return b"" if self._api.hides_event(self._request, document) else passed

    def outcome(self) -> tuple[LiveReply, Reply, str | None]:
        """The reply so far, its redacted form, and what is wrong with the endpoint if the reply ends here."""
        live = self._api.read_reply(self._documents)
        body = "".join(self._body)
        error = read_error(self.status, self._documents, body)
        if not live.finished and not error:
            # A stream may open with an output count, but only its last event has the true one.
            live = replace(live, tokens=replace(live.tokens, output=None))
        reply = self._redact_reply(replace(live.reply, error=error))
        problem = None
        if error and self.status >= 400 and (fault := endpoints_fault(error, body or error.message or "")):
            problem = f"{fault}: {self.redact(error.message or '')}"
        elif error and self.status < 400 and not error.overflow:
            problem = f"broke off its reply with an error: {self.redact(error.message or '')}"
        elif not error and (self._unparsable or not self._documents):
            problem = f"sent a reply that is not in the {self._request.protocol} protocol"
        elif not error and not live.finished:
            problem = f"ended its reply without the {self._request.protocol} protocol's finish"
        return live, reply, problem

    def _redact_reply(self, reply: Reply) -> Reply:
        """Redacts a second time, because joining deltas and undoing escapes can put a key back together."""

        def redact(value: Data) -> Object | str:
            text = self.redact(as_text(value), False)
            return mapping(parse(text)) if isinstance(value, dict) else text

        return replace(
            reply,
            say=reply.say and self.redact(reply.say, False),
            think=reply.think and self.redact(reply.think, False),
            calls=tuple(replace(call, arguments=redact(call.arguments)) for call in reply.calls),
            error=reply.error and replace(reply.error, message=self.redact(reply.error.message or "")),
        )

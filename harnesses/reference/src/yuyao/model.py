"""The model client, for OpenAI chat completions.

`complete` returns only whole replies. One that is cut off, garbled, stalled or empty is asked for again, a bounded
number of times, and nothing of it reaches the conversation.
"""

import json
import time
from collections.abc import Callable
from contextlib import closing

from .data import Object, as_list, as_object, as_text, decode, parse_object
from .errors import Failure
from .transport import Exchange

LITELLM_PREFIX = "litellm_proxy/"  # meant for that client; the endpoint knows the model without it
FIRST_BACKOFF = 0.1
LONGEST_WAIT = 300
OVERFLOW_SIGNS = ("context_length_exceeded", "maximum context length", "prompt is too long")


class Overflow(Failure):
    """The request does not fit the model's context window."""


class Transient(Failure):
    """Asking again may help, after `wait` seconds."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Reply:
    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self.finish = ""
        self.usage: Object = {}
        self.calls: dict[object, Object] = {}

    def absorb(self, data: bytes) -> str:
        """Adds a whole body or one streamed event, and returns the text that is new."""
        event = parse_object(data)
        if event is None:
            raise Transient("the model's reply was garbled")
        if event.get("error"):
            raise Transient(f"the model reported an error: {event['error']}")
        self.usage = as_object(event.get("usage")) or self.usage
        choice = as_object(next(iter(as_list(event.get("choices"))), None))
        part = as_object(choice.get("delta") or choice.get("message"))
        self.finish = as_text(choice.get("finish_reason")) or self.finish
        self.reasoning += as_text(part.get("reasoning_content"))
        for position, piece in enumerate(map(as_object, as_list(part.get("tool_calls")))):
            blank = {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
            call: Object = self.calls.setdefault(piece.get("index", position), blank)
            call["id"] = as_text(piece.get("id")) or call["id"]
            for field in ("name", "arguments"):
                call["function"][field] += as_text(as_object(piece.get("function")).get(field))
        text = as_text(part.get("content"))
        self.text += text
        return text


class Model:
    def __init__(self, settings: Object, key: str) -> None:
        self._settings = settings
        self._key = key

    def complete(
        self, messages: list[Object], tools: list[Object], show: Callable[[str], None], note: Callable[[str], None]
    ) -> Reply:
        if not self._settings["model.base_url"]:
            raise Failure("no model is set up: set D2A_MODEL_BASE_URL, D2A_MODEL_NAME and D2A_MODEL_API_KEY")
        name = self._settings["model.name"].removeprefix(LITELLM_PREFIX)
        request = {"model": name, "messages": messages, "tools": tools}
        if self._settings["model.stream"]:
            request |= {"stream": True, "stream_options": {"include_usage": True}}
        if schema := self._settings["model.output_schema"]:
            request["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        body = json.dumps(request).encode()
        attempt = 0
        while True:
            try:
                return self._ask(body, show)
            except Transient as problem:
                wait = max(problem.wait, min(FIRST_BACKOFF * 2**attempt, 10))
                if attempt >= self._settings["model.retries"] or wait > LONGEST_WAIT:
                    raise
                note(f"{problem}; trying again in {wait:g} s")
                time.sleep(wait)
                attempt += 1

    def _ask(self, body: bytes, show: Callable[[str], None]) -> Reply:
        url = self._settings["model.base_url"].rstrip("/") + "/chat/completions"
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self._key}", "User-Agent": "yuyao"}
        reply = Reply()
        try:
            timeout, ca_file = self._settings["model.stream_timeout"], self._settings["model.ca_file"]
            with closing(Exchange(url, headers, body, timeout, ca_file)) as exchange:
                if exchange.status != 200:
                    raise _http_failure(exchange)
                if "text/event-stream" in exchange.headers.get("content-type", ""):
                    self._read_stream(exchange, reply, show)
                else:
                    show(reply.absorb(b"".join(exchange.blocks())))
        except OSError as error:
            raise Transient(f"the connection to the model failed: {error}") from error
        except ValueError as error:
            raise Failure(f"{url} is no usable address: {error}") from error
        if reply.finish == "content_filter":
            raise Failure("the provider's content filter stopped the reply")
        if not reply.finish:
            raise Transient("the model's reply ended part-way")
        if not reply.text.strip() and not reply.calls:
            raise Transient("the model's reply was empty")
        return reply

    def _read_stream(self, exchange: Exchange, reply: Reply, show: Callable[[str], None]) -> None:
        patience = self._settings["model.stream_timeout"]
        last_event = time.monotonic()
        for line in exchange.lines():
            if line.startswith(b"data:"):
                data = line[5:].strip()
                if data == b"[DONE]":
                    return
                show(reply.absorb(data))
                last_event = time.monotonic()
            elif patience and time.monotonic() - last_event > patience:  # keep-alives are no progress
                raise Transient(f"the model's reply stalled for {patience:g} s")


def _http_failure(exchange: Exchange) -> Failure:
    body = decode(b"".join(exchange.blocks()))
    detail = as_text(as_object(as_object(parse_object(body)).get("error")).get("message")) or body[:500]
    message = f"the model answered HTTP {exchange.status}: {detail}"
    if exchange.status in (408, 409, 429) or exchange.status >= 500:
        return Transient(message, _seconds_until(exchange.headers.get("retry-after", "0")))
    if exchange.status == 413 or any(sign in body for sign in OVERFLOW_SIGNS):
        return Overflow(message)
    return Failure(message)


def _seconds_until(retry_after: str) -> float:
    try:
        return float(retry_after)
    except ValueError:
        from email.utils import mktime_tz, parsedate_tz

        date = parsedate_tz(retry_after)
        return mktime_tz(date) - time.time() if date else 0

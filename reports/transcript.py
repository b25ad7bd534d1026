"""Reads a session's requests as one conversation. Each request repeats the history; here a message appears once."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..records.conversation import Message, Reply
from ..records.receipt import ExchangeRecord, SessionRecord


@dataclass(frozen=True)
class TranscriptEntry:
    """What one request added. `system` and `tools` are None if they are as in the agent's last request of its kind."""

    exchange: ExchangeRecord
    system: str | None
    tools: tuple[str, ...] | None
    messages: list[Message]


def turns(run: SessionRecord) -> Iterator[TranscriptEntry]:
    # Count messages instead of matching their positions: harnesses drop old ones, and subagents' requests come between.
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    latest: dict[tuple[str | None, str], ExchangeRecord] = {}
    replies: list[Reply] = []
    for exchange in run.exchanges:
        counts, added = Counter[str](), list[Message]()
        for message in exchange.messages:
            counts[mark := repr(message)] += 1
            if counts[mark] > seen[exchange.kind][mark] and not _shown_elsewhere(message, exchange, replies):
                added.append(message)
        seen[exchange.kind] |= counts
        before = latest.get((exchange.agent, exchange.kind))
        system = None if before and before.system == exchange.system else exchange.system
        tools = None if before and before.tools == exchange.tools else exchange.tools
        yield TranscriptEntry(exchange, system, tools, added)
        latest[exchange.agent, exchange.kind] = exchange
        replies += [exchange.reply] if exchange.reply else []


def _shown_elsewhere(message: Message, exchange: ExchangeRecord, replies: Sequence[Reply]) -> bool:
    """Whether it is system text, or a reply sent back unchanged."""
    if message.role == "system":
        return all(part in exchange.system for part in message.parts)
    return message.role == "assistant" and any(_echoes(message, reply) for reply in reversed(replies))


def _echoes(message: Message, reply: Reply) -> bool:
    made = [(call.name, call.arguments) for call in reply.calls]
    same_calls = all((call.name, call.arguments) in made for call in message.calls)
    return same_calls and message.text.strip() in ("", (reply.say or "").strip()) and not message.images


def embedded_image(url: str) -> tuple[str, bytes] | None:
    """The format and bytes of a raster image in a `data:` URL.

    None for any other URL, since it could run code or reach the network.
    """
    if found := re.fullmatch(r"data:image/(png|jpeg|gif|webp);base64,([A-Za-z0-9+/=\s]+)", url):
        with suppress(ValueError):
            return found[1], base64.b64decode(found[2])
    return None

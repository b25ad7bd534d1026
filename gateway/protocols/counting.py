"""Estimates token counts from sizes, for the counting routes and for a reply whose turn has no `usage`.

Harnesses compact their history by these counts, so they err on the low side. What a provider does not count by its
length, such as base64 data, signatures and the JSON around the text, is not counted so here either.
"""

import math
from collections.abc import Iterable

from ...common.replies import Usage
from ...records.conversation import Call, Reply, Request
from .data import as_text, dumps

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 3
_TOKENS_PER_IMAGE = 258
"""What Gemini counts for a small image. Providers count an image by its pixels, and never by its bytes."""


def input_tokens(request: Request) -> int:
    characters, tokens = len(as_text(request.reply_schema)), 0
    for message in request.messages:
        characters += len(message.text) + (_length(message.calls) if message.calls else 0)
        tokens += _TOKENS_PER_MESSAGE + _TOKENS_PER_IMAGE * len(message.images)
    for tool in request.tools:
        if not tool.deferred:
            characters += len(tool.name) + len(tool.description) + len(dumps(tool.parameters))
    return max(tokens + _tokens(characters), 1)


def usage_of(request: Request, reply: Reply) -> Usage:
    """What the turn says, or else an estimate."""
    if reply.usage:
        return reply.usage
    characters = len(reply.say or "") + len(reply.think or "") + _length(reply.calls)
    return Usage(input_tokens(request), max(_tokens(characters), 1), reasoning=_tokens(len(reply.think or "")))


def _length(calls: Iterable[Call]) -> int:
    return sum(len(call.name) + len(as_text(call.arguments)) for call in calls)


def _tokens(characters: int) -> int:
    return math.ceil(characters / _CHARACTERS_PER_TOKEN)

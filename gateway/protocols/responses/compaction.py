"""Compaction by the provider. The scripted text is the summary, and it travels in an item that looks encrypted."""

import base64
from contextlib import suppress

from ....records.conversation import Reply, Traffic
from ..base import new_id
from ..data import Object, blocks, string

ROUTE = "/responses/compact"
_MARK = "bench-summary-"


def is_compact_route(traffic: Traffic) -> bool:
    return traffic.url.partition("?")[0].rstrip("/").endswith(ROUTE)


def asks_to_compact(traffic: Traffic, items: list[Object]) -> bool:
    """A client asks either on the route for it, or with a last item in an ordinary request."""
    return is_compact_route(traffic) or any(item.get("type") == "compaction_trigger" for item in items[-1:])


def compaction_items(reply: Reply) -> list[Object]:
    """One item, or none for a reply with no text."""
    packed = base64.urlsafe_b64encode((reply.say or "").encode(errors="surrogatepass")).decode()
    return [{"id": new_id("cmp_"), "type": "compaction", "encrypted_content": _MARK + packed}] if packed else []


def summary_in(item: Object) -> str:
    """Empty if bench did not issue the item."""
    content = string(item.get("encrypted_content"))
    if content.startswith(_MARK):
        with suppress(ValueError):
            return base64.urlsafe_b64decode(content.removeprefix(_MARK)).decode(errors="surrogatepass")
    return ""


def kept_messages(items: list[Object]) -> list[Object]:
    """The user's messages, which the compact route returns before the summary."""
    return [
        {"id": new_id("msg_"), "type": "message", "status": "completed", "role": "user", "content": [*_parts(item)]}
        for item in items
        if item.get("role") == "user"
    ]


def _parts(message: Object) -> list[Object]:
    parts = blocks(message.get("content"))
    return [{**part, "type": "input_text"} if part.get("type") == "text" else part for part in parts]

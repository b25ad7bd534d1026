"""How `bench serve` shows a request, and the reply that it got."""

from ..records.evidence import Exchange
from .failure import WIDTH
from .style import json_text, one_line
from .trace import answer, new_messages


def as_json(exchange: Exchange, answered_by: str) -> str:
    request = exchange.request
    return json_text(
        {"protocol": request.protocol, "agent": exchange.agent, "answered_by": answered_by, "json": request.json},
        indent=None,
    )


def as_text(exchange: Exchange, answered_by: str) -> str:
    """Shows the messages that are new since the model's last reply, and then the reply."""
    request = exchange.request
    lines = new_messages(exchange) + answer(exchange)
    streamed = ", streamed" if request.stream else ""
    facts = f"{request.protocol}{streamed}, model {request.model}, {len(request.tools)} tools"
    facts += "" if exchange.agent == "main" else f", from {exchange.agent}"
    told = "".join(f"\n  {who:<6} {one_line(text, WIDTH)}" for who, text in lines)
    return one_line(f"{exchange.at:.2f}s {facts}; answered by {answered_by}") + told

"""How `bench serve` shows a request, and the reply that it got."""

from itertools import takewhile

from ..records.evidence import Exchange, SessionEvidence
from .failure import WIDTH, reply_lines
from .style import json_text, one_line

_NO_RUN = SessionEvidence(None, ())


def as_json(exchange: Exchange, answered_by: str) -> str:
    request = exchange.request
    return json_text(
        {"protocol": request.protocol, "agent": exchange.agent, "answered_by": answered_by, "json": request.json},
        indent=None,
    )


def as_text(exchange: Exchange, answered_by: str) -> str:
    """Shows the messages that are new since the model's last reply, and then the reply."""
    request = exchange.request
    news = list(takewhile(lambda message: message.role != "assistant", reversed(request.messages)))
    lines = [("result" if m.result else m.role, m.text) for m in reversed(news) if m.role != "system"]
    lines += reply_lines(exchange.reply, _NO_RUN) if exchange.reply else []
    lines += [("error", request.rejection)] if request.rejection else []
    streamed = ", streamed" if request.stream else ""
    facts = f"{request.protocol}{streamed}, model {request.model}, {len(request.tools)} tools"
    facts += "" if exchange.agent == "main" else f", from {exchange.agent}"
    told = "".join(f"\n  {who:<6} {one_line(text, WIDTH)}" for who, text in lines)
    return one_line(f"{exchange.at:.2f}s {facts}; answered by {answered_by}") + told

"""`bench exec --trace`: shows the conversation as it happens."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from ..records.evidence import Exchange, SessionEvidence
from ..records.receipt import Key
from .failure import WIDTH, reply_lines
from .style import Painter, one_line
from .summary import name_of

_NO_SESSION = SessionEvidence(None, ())


def new_messages(exchange: Exchange) -> list[tuple[str, str]]:
    """Who said what in a request since the model's last reply."""
    news = list(takewhile(lambda message: message.role != "assistant", reversed(exchange.request.messages)))
    return [("result" if m.result else m.role, m.text) for m in reversed(news) if m.role != "system"]


def answer(exchange: Exchange) -> list[tuple[str, str]]:
    """What the request got: the reply's text and calls, or the provider's rejection."""
    lines = list(reply_lines(exchange.reply, _NO_SESSION)) if exchange.reply else []
    return lines + ([("error", exchange.request.rejection)] if exchange.request.rejection else [])


class Trace:
    """Prints each request when it arrives, and its reply when that ends, under a heading for its play."""

    def __init__(self, write: Callable[[str], None], paint: Painter) -> None:
        self._write, self._paint = write, paint
        self._heading = ""

    def __call__(self, key: Key, play: str, exchange: Exchange, ended: bool) -> None:
        heading = one_line(f"{name_of(key)} {play}".strip())
        for position, (who, text) in enumerate(_lines(exchange, ended)):
            if heading != self._heading:
                self._heading = heading
                self._write(self._paint(f"-- {heading}", "bold"))
            time = "" if position or ended else f"{exchange.at:.2f}s"
            text = f"[{exchange.agent}] {text}" if exchange.agent not in ("main", None) else text
            self._write(
                f"{self._paint(f'{time:>8}', 'dim')} {self._paint(f'{who:<6}', 'cyan')} {one_line(text, WIDTH)}"
            )


def _lines(exchange: Exchange, ended: bool) -> Iterator[tuple[str, str]]:
    if ended and (exchange.kind == "main" or exchange.request.rejection):
        yield from answer(exchange) or [("model", "(no reply: the request was given up)")]
    elif exchange.kind != "main":
        yield from [] if ended else [("side", f"a {exchange.kind} request")]
    else:
        news, prompt = new_messages(exchange), exchange.prompt or ""
        results = [(who, text) for who, text in news if who == "result"]
        # Harnesses wrap the user's words in reminders of their own. Show just the words, if they are new.
        prompted = prompt and any(prompt in text for _, text in news)
        yield from results or ([("user", prompt)] if prompted else news[-1:])

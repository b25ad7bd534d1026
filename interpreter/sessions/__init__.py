"""Sessions: how bench talks to a started harness, and tells when it is at rest. Each kind of `io` has a class."""

from ...dsl.actions import Send, Stimulus
from ...harnesses.launch import Launch, Unsupported
from .acp import AcpSession
from .base import AT_REST, POLL, Session
from .lines import LinesSession
from .terminal import TerminalSession

__all__ = ["AT_REST", "POLL", "SESSIONS", "Session", "require_send"]

SESSIONS: dict[str, type[Session]] = {
    "once": Session,
    "terminal": TerminalSession,
    "lines": LinesSession,
    "acp": AcpSession,
}


def require_send(send: Send, stimulus: Stimulus, launch: Launch) -> None:
    """Raises Unsupported unless this kind of session takes this kind of input."""
    taken = {
        "once": ("text", "close") if stimulus.stdin_open else (),
        "terminal": ("text", "close", "keys", "paste", "resize", *(("interrupt",) if launch.interrupt else ())),
        "lines": ("text", "close", "call"),
        "acp": ("text", "close", "interrupt", "approve"),
    }[launch.io]
    if send.kind != "signal" and send.kind not in taken:
        hint = " (use `entry: terminal`, or `stdin: {open: true}`)" if launch.io == "once" else ""
        raise Unsupported(f"entry `{stimulus.entry}` takes no `send` of {send.kind}{hint}")

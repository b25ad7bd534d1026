"""Sessions: how bench talks to a started harness, and tells when it is at rest. Each kind of `io` has a class."""

from ...dsl.actions import Send, Stimulus
from ...harnesses.launch import Launch, Unsupported
from .acp import AcpSession
from .base import AT_REST, POLL, Session
from .dialogs import DialogSession
from .lines import LinesSession
from .terminal import TerminalSession

__all__ = ["AT_REST", "POLL", "Session", "require_send", "session_class"]

SESSIONS: dict[str, type[Session]] = {
    "once": Session,
    "terminal": TerminalSession,
    "lines": LinesSession,
    "acp": AcpSession,
}


def session_class(launch: Launch) -> type[Session]:
    return DialogSession if launch.approval else SESSIONS[launch.io]


def require_send(send: Send, stimulus: Stimulus, launch: Launch) -> None:
    """Raises Unsupported unless this kind of session takes this kind of input."""
    if send.kind == "approve" and launch.io == "terminal":
        if not launch.approval:
            raise Unsupported(f"entry `{stimulus.entry}` has no `approval` in its profile, so bench sees no question")
        if send.text not in launch.approval.answers:
            raise Unsupported(f"the questions of entry `{stimulus.entry}` have no answer `{send.text}`")
        return
    taken = {
        "once": ("text", "close") if stimulus.stdin_open else (),
        "terminal": ("text", "close", "keys", "paste", "resize", *(("interrupt",) if launch.interrupt else ())),
        "lines": ("text", "close", "call"),
        "acp": ("text", "close", "interrupt", "approve"),
    }[launch.io]
    if send.kind != "signal" and send.kind not in taken:
        other = "" if send.kind == "approve" else ", or `stdin: {open: true}`"
        hint = f" (use `entry: terminal`{other})" if launch.io == "once" else ""
        raise Unsupported(f"entry `{stimulus.entry}` takes no `send` of {send.kind}{hint}")

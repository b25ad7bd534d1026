"""One turn with nobody watching. Stdout holds the reply, or one JSON document, and nothing else."""

import json
import os
import select
import sys

from .data import Object, decode
from .errors import Failure, LimitReached, UsageError, warn
from .session import Session

FIRST_INPUT_WAIT = 1.0
MORE_INPUT_WAIT = 3.0


def run(session: Session, task: str, as_json: bool) -> int:
    piped = _piped_input(patient=not task)
    if not (task + piped).strip():
        raise UsageError("there is no task: give one with -p")
    report: Object = {"session_id": session.id, "is_error": False}
    try:
        report["result"] = session.chat("\n\n".join(filter(None, [task, piped])))
    except (Failure, LimitReached) as problem:
        warn(str(problem))
        report |= {"is_error": True, "error": str(problem)}
    if as_json:
        usage = {"input_tokens": session.meter.input_tokens, "output_tokens": session.meter.output_tokens}
        print(json.dumps(report | {"usage": usage, "cost_usd": session.meter.cost()}))
    elif "result" in report:
        print(report["result"])
    return 1 if report["is_error"] else 0


def _piped_input(patient: bool) -> str:
    """Reads piped input. Gives up on a silent pipe, with a warning, so that it cannot hang the program."""
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    data = bytearray()
    while select.select([sys.stdin], [], [], None if patient else MORE_INPUT_WAIT if data else FIRST_INPUT_WAIT)[0]:
        block = os.read(sys.stdin.fileno(), 65536)
        if not block:
            break
        data += block
    else:
        warn("stdin is open but silent; any further input on it is skipped")
    return decode(bytes(data))

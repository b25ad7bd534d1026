"""Maps an exception to a verdict."""

import traceback
from pathlib import Path

from ...dsl.diagnostics import LoadError
from ...harnesses.launch import HarnessError, Unsupported
from ...oracles.checks import Untellable
from ...records.evidence import Unreadable
from ...sandbox import SandboxError, SandboxLost
from ..context.wakeup import Stop
from .decide import Decision


def blame(failure: Exception, started: bool) -> Decision:
    """The verdict for an exception. `started` says whether the harness has run, and so may be to blame."""
    match failure:
        case Stop():
            return Decision(failure.verdict, failure.reason, failure.span)
        case Unsupported() | Untellable():
            return Decision("skipped", str(failure))
        case SandboxLost() if started:
            return Decision("fail", f"the harness broke its sandbox: {failure}")
        case SandboxLost() | SandboxError() | HarnessError():
            return Decision("error", str(failure))
        case Unreadable():
            return Decision("fail" if started else "error", str(failure))
        case LoadError():
            first = failure.diagnostics[0]
            return Decision("error", "; ".join(filter(None, [first.message, first.mend])), first.span)
        case _:
            frame = traceback.extract_tb(failure.__traceback__)[-1]
            where = f"{Path(frame.filename).name}:{frame.lineno}"
            return Decision("error", f"bench itself broke, at {where}: {type(failure).__name__}: {failure}")

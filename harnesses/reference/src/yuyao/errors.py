"""The ways in which work ends early. A `Failure` is shown as its message, never as a traceback."""

import signal
import sys


class Failure(Exception):
    """Something that the user or the model can understand and mend."""


class UsageError(Failure):
    """The command line is wrong."""


class Refused(Failure):
    """A mode, rule, hook or path limit forbids an action."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"refused: {reason}")


class LimitReached(BaseException):
    """A budget is spent. It passes through tools and subagents, up to whoever set the budget."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"stopped at the {limit} limit")


def warn(message: str) -> None:
    print(f"yuyao: {message}", file=sys.stderr)


def exit_on_signals() -> None:
    """Turns TERM and HUP into an ordinary exit, so that clean-up runs. INT already is one."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    signal.signal(signal.SIGTERM, leave)
    signal.signal(signal.SIGHUP, leave)

"""The tools that run shell lines. Every line passes the permissions and then the hooks, whichever tool it came by."""

import re
import time

from ..errors import Failure
from ..processes import Job
from .base import Workspace, tool

MONITOR_WAIT = 1.0


def run_checked(session: Workspace, command: str, timeout: float | None = None) -> str:
    _admit(session, command)
    seconds = timeout or session.settings["shell.timeout"]
    code, output = session.jobs.run(command, seconds)
    if code is None:
        raise Failure(f"the command timed out after {seconds:g} s and was stopped\n{output}")
    if code != 0:
        raise Failure(f"exit code {code}\n{output}")
    return output


@tool(
    "Run a shell line in the workspace. timeout is in seconds. With run_in_background it runs until the session ends.",
    command="string",
    timeout="integer?",
    run_in_background="boolean?",
)
def bash(session: Workspace, command: str, timeout: int | None = None, run_in_background: bool = False) -> str:
    if run_in_background:
        _admit(session, command)
        return f"Started process {_start(session, command).process.pid} in the background."
    return run_checked(session, command, timeout)


@tool(
    "Start a shell line in the background, and report its first lines that match a regular expression.",
    command="string",
    pattern="string?",
)
def monitor(session: Workspace, command: str, pattern: str = "") -> str:
    try:
        wanted = re.compile(pattern)
    except re.error as error:
        raise Failure(f"the pattern is no regular expression: {error}") from error
    _admit(session, command)  # the same rules as for bash
    job = _start(session, command)
    deadline = time.monotonic() + MONITOR_WAIT
    while True:
        ended = job.process.poll() is not None
        time.sleep(0.02)
        lines = [line for line in job.output.splitlines() if wanted.search(line)]
        if lines or ended or time.monotonic() > deadline:
            break
    job.grace = MONITOR_WAIT
    state = f"exited with code {job.process.returncode}" if ended else "is running"
    return "\n".join([f"Process {job.process.pid} {state}.", *lines])


def _admit(session: Workspace, command: str) -> None:
    session.permissions.check_shell(command)
    session.hooks.before_shell(command)


def _start(session: Workspace, command: str) -> Job:
    job = session.jobs.start(command)
    job.drain_in_background()
    return job

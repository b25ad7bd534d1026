"""Drives a Python session API for a `lines` entry: one JSON line in, one out. It runs inside the sandbox.

The one argument names a module with `create_session`. Text goes to `dispatch` if it starts with a slash, else to
`chat`. A call is one of:

    {open: {ARGUMENT: VALUE}}             create the session; if that fails, the driver's exit code is 1
    {get: {name: NAME}}                   answer a member of the session, such as `messages`
    {watch_job: {pid: PID}}               from now on, have `watch_close` see only this running job
    {watch_close: {block_signals: BOOL}}  close it, and answer {signals, waits, raised}
    {encoding: {}}                        answer the locale's encoding
"""

import importlib
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any


class Driver:
    def __init__(self, module: str) -> None:
        self._module = module
        self.session: Any = None
        self.closed = False
        self.exit_code = 0
        self._job: set[int] | None = None

    def handle(self, message: dict[str, Any]) -> object:
        if "text" in message:
            method = "dispatch" if message["text"].startswith("/") else "chat"
            answer = getattr(self.session, method)(message["text"])
            if not isinstance(answer, str):
                raise TypeError(f"{method}() returned {type(answer).__name__}, not str")
            return answer
        if "close" in message:
            return self.close()
        calls: dict[str, Callable[..., object]] = {
            "open": self.open,
            "get": self.get,
            "watch_job": self.watch_job,
            "watch_close": self.watch_close,
            "encoding": self.encoding,
        }
        name = next(filter(lambda name: name in message["call"], calls), None)
        if name is None:
            raise ValueError(f"a call is a map with one of these keys: {', '.join(calls)}")
        return calls[name](**message["call"][name])

    def open(self, **arguments: object) -> bool:
        self.exit_code = 1
        self.session = importlib.import_module(self._module).create_session(**arguments)
        self.closed, self.exit_code = False, 0
        return True

    def close(self) -> bool:
        self.closed = True
        self.session.close()
        return True

    def get(self, name: str) -> object:
        return json.loads(json.dumps(getattr(self.session, name), default=repr))

    def encoding(self) -> str:
        import locale

        return locale.getpreferredencoding(False).lower()

    def watch_job(self, pid: int) -> bool:
        """Notes every id by which the harness may know the job: its own, its group's, and those of its wrappers."""
        self._job, pid = set(), int(pid)
        while pid not in (0, os.getpid()):
            self._job |= {pid, os.getpgid(pid)}
            with open(f"/proc/{pid}/stat", "rb") as stat:
                pid = int(stat.read().rpartition(b")")[2].split()[1])
        return True

    def watch_close(self, block_signals: bool = False) -> dict[str, object]:
        """Counts the attempts to signal or wait for a process, and can make them all fail."""
        import subprocess

        seen = {"signals": 0, "waits": 0}

        def watched(original: Callable[..., object], kind: str) -> Callable[..., object]:
            def call(*arguments: Any, **named: Any) -> object:
                target = abs(getattr(arguments[0], "pid", arguments[0]))
                only_asks = kind == "signals" and arguments[1:2] == (0,)  # signal 0 asks whether a process exists
                if not only_asks and (self._job is None or target in self._job):
                    seen[kind] += 1
                    if block_signals:
                        raise subprocess.TimeoutExpired("job", 0) if kind == "waits" else OSError("signal blocked")
                return original(*arguments, **named)

            return call

        process = subprocess.Popen
        targets: list[tuple[Any, str]] = [(os, "kill"), (os, "killpg")]
        targets += [(process, "terminate"), (process, "kill"), (process, "wait")]
        originals = [(owner, name, getattr(owner, name)) for owner, name in targets]
        for owner, name, original in originals:
            setattr(owner, name, watched(original, "waits" if name == "wait" else "signals"))
        try:
            outcome = attempt(self.close)
        finally:
            for owner, name, original in originals:
                setattr(owner, name, original)
        return {**seen, "raised": "error" in outcome}


def attempt(action: Callable[..., object], *arguments: object) -> dict[str, object]:
    try:
        return {"answer": action(*arguments)}
    except BaseException as error:  # a harness may even call sys.exit
        import traceback

        traceback.print_exc()
        return {"error": f"{type(error).__name__}: {error}"}


def main() -> int:
    driver = Driver(sys.argv[1])
    # The two pipes move to private descriptors, so that the harness can neither read a call nor print an answer.
    with open(os.dup(0), "rb") as calls, open(os.dup(1), "w", encoding="ascii") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for line in calls:
            outcome = attempt(driver.handle, json.loads(line))
            with suppress(OSError, ValueError):
                sys.stdout.flush()
            print(json.dumps(outcome), file=answers, flush=True)
    if driver.session is not None and not driver.closed:
        attempt(driver.close)
    return driver.exit_code


if __name__ == "__main__":
    sys.exit(main())

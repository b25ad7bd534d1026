"""The two ways to an MCP server: the pipes of a child process, and Streamable HTTP. Both raise OSError."""

import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..data import Object, as_list, as_object, as_text, parse_object
from ..processes import TIME_TO_QUIT, child_environment

TIMEOUT = 60


class SessionExpired(ConnectionError):
    """The server has forgotten the session, and so did not act on the message."""


class Stdio:
    def __init__(self, definition: Object, cwd: Path) -> None:
        self._unread = b""
        self._process = subprocess.Popen(
            [as_text(definition.get("command")), *map(str, as_list(definition.get("args")))],
            cwd=cwd,
            env=child_environment() | {key: str(text) for key, text in as_object(definition.get("env")).items()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: Object) -> Iterator[Object]:
        """Sends a message, and returns what the server says from then on."""
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()
        return self._messages(time.monotonic() + TIMEOUT)

    def close(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=TIME_TO_QUIT)
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _messages(self, deadline: float) -> Iterator[Object]:
        assert self._process.stdout
        while True:
            while b"\n" not in self._unread:
                left = deadline - time.monotonic()
                if left <= 0 or not select.select([self._process.stdout], [], [], left)[0]:
                    raise TimeoutError(f"no answer within {TIMEOUT} s")
                data = os.read(self._process.stdout.fileno(), 65536)
                if not data:
                    raise ConnectionError("it exited")
                self._unread += data
            line, _, self._unread = self._unread.partition(b"\n")
            yield parse_object(line) or {}


class Http:
    """It opens no stream of its own, so it hears from the server only in answer to a request."""

    def __init__(self, definition: Object) -> None:
        self._url = as_text(definition.get("url"))
        self._headers = {name: str(value) for name, value in as_object(definition.get("headers")).items()}
        self._headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def is_alive(self) -> bool:
        return True

    def send(self, message: Object) -> Iterator[Object]:
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.request import Request, urlopen

        try:
            with urlopen(Request(self._url, json.dumps(message).encode(), self._headers), timeout=TIMEOUT) as response:
                if session := response.headers["Mcp-Session-Id"]:
                    self._headers["Mcp-Session-Id"] = session
                body: bytes = response.read()
        except HTTPError as error:
            expired = error.code == 404 and "Mcp-Session-Id" in self._headers
            raise (SessionExpired if expired else ConnectionError)(f"HTTP {error.code}") from error
        except HTTPException as error:
            raise ConnectionError(repr(error)) from error
        events = [line.removeprefix(b"data:") for line in body.splitlines() if line.startswith(b"data:")]
        return (parse_object(event) or {} for event in events or [body])

    def close(self) -> None:
        """There is nothing to stop."""

"""Starts `bench serve` and three other mock providers on loopback, each as one process that always gives one reply.

Their output is discarded. The peers' logging is off; `bench serve` has no such switch, and prints every request.
"""

import json
import math
import os
import socket
import subprocess
import sys
import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from .measuring import BENCH, ENVIRONMENT, PEERS, peer

HOST = "127.0.0.1"
REPLY = "The tests pass, and the change is ready."
MOCKLLM, LLMOCK, AIMOCK = "mockllm==0.0.8", "llmock==0.2.2", "@copilotkit/aimock@1.44.0"
_PATIENCE = 60


@dataclass(frozen=True)
class Mock:
    name: str
    port: int
    pid: int


@contextmanager
def running(folder: Path) -> Generator[list[Mock]]:
    """bench comes first."""
    with ExitStack() as stack:
        yield [stack.enter_context(start(folder)) for start in (_bench, _mockllm, _llmock, _aimock)]


@contextmanager
def _bench(folder: Path) -> Generator[Mock]:
    steps = [{"stimulus": "Anything."}, {"model": [{"say": REPLY, "repeat": "forever"}]}, {"assert": "exit == 0"}]
    (folder / "forever.yaml").write_text(json.dumps({"steps": steps}))
    with _started("bench", [BENCH, "serve", "forever.yaml"], folder) as mock:
        yield mock


@contextmanager
def _mockllm(folder: Path) -> Generator[Mock]:
    (file := folder / "responses.yml").write_text(json.dumps({"defaults": {"unknown_response": REPLY}}))
    # Unless the file's time is a whole second, mockllm reads it again, and logs that, for every request.
    os.utime(file, (1, 1))
    # `mockllm start` runs this same app, but cannot turn the access log off.
    command = [peer(MOCKLLM) / "uvicorn", "mockllm.server:app", "--host", HOST, "--no-access-log"]
    with _started(MOCKLLM.replace("==", " "), command, folder) as mock:
        yield mock


@contextmanager
def _llmock(folder: Path) -> Generator[Mock]:
    command = [peer(LLMOCK) / "llmock", "serve", "--host", HOST, "--log-level", "critical"]
    script = json.dumps({"behaviors": [{"type": "reply", "text": REPLY, "times": None}]})
    with _started(LLMOCK.replace("==", " "), command, folder) as mock:
        with closing(HTTPConnection(HOST, mock.port, timeout=_PATIENCE)) as connection:
            connection.request("POST", "/_llmock/scenario", script, {"Content-Type": "application/json"})
            connection.getresponse().read()
        yield mock


@contextmanager
def _aimock(folder: Path) -> Generator[Mock]:
    (folder / "fixtures.json").write_text(json.dumps({"fixtures": [{"match": {}, "response": {"content": REPLY}}]}))
    # The package's `llmock` command is its mock provider alone. It is told to send the text in halves, as bench does.
    flags = ["--fixtures", "fixtures.json", "--log-level", "silent", "--chunk-size", str(math.ceil(len(REPLY) / 2))]
    command = [_npm_peer(AIMOCK) / "llmock", "--host", HOST, *flags]
    with _started(" ".join(AIMOCK.rsplit("@", 1)), command, folder) as mock:
        yield mock


def _npm_peer(package: str) -> Path:
    """The folder of this package's commands."""
    folder = PEERS / package.replace("/", "-")
    if not (folder / "ready").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, package], check=True)
        (folder / "ready").touch()
    return folder / "node_modules/.bin"


@contextmanager
def _started(name: str, command: Sequence[str | Path], folder: Path) -> Generator[Mock]:
    with socket.create_server((HOST, 0)) as free:
        port: int = free.getsockname()[1]
    with (errors := folder / f".errors-{port}").open("w") as stderr:
        process = subprocess.Popen(
            [*command, "--port", str(port)], cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=stderr
        )
    try:
        deadline = time.monotonic() + _PATIENCE
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{name} did not start:\n{errors.read_text()[-3000:]}")
            time.sleep(0.1)
        yield Mock(name, port, process.pid)
    finally:
        process.kill()
        process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0

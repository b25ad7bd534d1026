"""What a harness starts as a stdio MCP server: `mcp_relay.py PORT`. It is no part of the guest process.

bench's first line on that port says how to start the user's own server, or is `null` if bench is the server.
"""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO


def relay_to_bench(bench: socket.socket, answers: BinaryIO) -> int:
    """Passes lines both ways, until bench sends an exit code or hangs up."""

    def forward() -> None:
        with suppress(OSError):
            while data := os.read(0, 65536):
                bench.sendall(data)
            bench.shutdown(socket.SHUT_WR)

    threading.Thread(target=forward, daemon=True).start()
    for line in answers:
        if line.strip().isdigit():
            return int(line)
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    return 0


def relay_to_command(bench: socket.socket, answers: BinaryIO, own: dict[str, Any]) -> int:
    """Shows bench each line, then passes it on. The user's server writes straight to the harness."""
    command = own["command"] or sys.argv[2:]  # A repository's server has its command after the port.
    env = {**own["default_env"], **os.environ, **own.get("env", {})}
    try:
        server = subprocess.Popen(
            command, stdin=subprocess.PIPE, env={k: str(v) for k, v in env.items() if v is not None}
        )
    except OSError as error:
        sys.exit(f"cannot start the MCP server {command[0]}: {error.strerror}")
    os.close(1)

    def forward() -> None:
        assert server.stdin
        with server.stdin as pipe:
            for line in sys.stdin.buffer:
                bench.sendall(line.rstrip(b"\n") + b"\n")
                answers.readline()
                pipe.write(line)
                pipe.flush()

    threading.Thread(target=forward, daemon=True).start()
    code = server.wait()
    return code if code >= 0 else 128 - code


def main() -> int:
    bench = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
    answers = bench.makefile("rb")
    own = json.loads(answers.readline())
    return relay_to_command(bench, answers, own) if own else relay_to_bench(bench, answers)


if __name__ == "__main__":
    os._exit(main())  # A normal exit would wait for the thread that reads stdin.

"""Runs a hook and reports the call to bench. The harness starts it, as `hook_relay.py PORT EVENT SHELL COMMAND`.

It is no part of the guest process. bench confirms each report, so it knows of a call before the harness has the result.
If bench cannot be reached, the hook still runs, and a file beside this script tells bench that it has missed a call.
"""

from __future__ import annotations

import ctypes
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

SHELLS = ("sh", "bash", "dash", "zsh")
KEPT_BYTES = 10**6
BLOCK = 2**20
PR_SET_PDEATHSIG = 1
MISSED = ".missed"


class Stream:
    """One of the hook's two outputs, on its way to the harness."""

    def __init__(self, target: int) -> None:
        self.source, self.inlet = os.pipe()
        self.target = target
        self.kept = b""
        self.size = 0
        self.is_open = True

    def fileno(self) -> int:
        return self.source

    def pass_on(self) -> None:
        data = os.read(self.source, BLOCK)
        self.is_open = bool(data)
        self.kept += data[: KEPT_BYTES - len(self.kept)]
        self.size += len(data)
        _write(self.target, data)

    def summary(self) -> tuple[str, int]:
        return self.kept.decode(errors="replace"), self.size - len(self.kept)


def _write(target: int, data: bytes) -> None:
    with suppress(OSError):  # The other end need not read.
        while data:
            select.select([], [target], [])
            with suppress(BlockingIOError):
                data = data[os.write(target, data) :]


def _read_input() -> bytes:
    """What the harness has for the hook. A harness may leave the pipe open, so a silence ends it too."""
    blocks: list[bytes] = []
    while select.select([0], [], [], 2)[0] and (block := os.read(0, BLOCK)):
        blocks.append(block)
    return b"".join(blocks)


def _end_with_parent() -> None:
    """Makes a harness that kills this relay kill the hook."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _run(words: list[str], given: bytes, streams: list[Stream]) -> int:
    source, inlet = os.pipe()
    out, err = (stream.inlet for stream in streams)
    hook = subprocess.Popen(words, stdin=source, stdout=out, stderr=err, preexec_fn=_end_with_parent)
    for end in (source, out, err):
        os.close(end)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda got, _: hook.send_signal(got))

    def feed() -> None:
        _write(inlet, given)
        os.close(inlet)

    threading.Thread(target=feed, daemon=True).start()
    ended = False
    while not ended and (watched := [stream for stream in streams if stream.is_open]):
        ended = hook.poll() is not None
        for stream in select.select(watched, [], [], 0 if ended else 0.02)[0]:
            stream.pass_on()
    # What the hook left running may hold its outputs open. The harness must meet that, as it would without bench.
    for stream in streams:
        if stream.is_open:
            subprocess.Popen(["/bin/cat"], stdin=stream.source, stdout=stream.target, stderr=subprocess.DEVNULL)
    return hook.wait()


def main(port: str, event: str, shell: str, command: str) -> None:
    bench = None

    def report(*facts: object) -> None:
        nonlocal bench
        with suppress(OSError):
            bench = bench or socket.create_connection(("127.0.0.1", int(port))).makefile("rwb")
            bench.write(json.dumps(facts).encode() + b"\n")
            bench.flush()
            if bench.readline():
                return
        open(sys.argv[0] + MISSED, "wb").close()

    given, streams = _read_input(), [Stream(1), Stream(2)]
    report(event, command, given.decode(errors="replace"))
    code = _run([shell if os.path.basename(shell) in SHELLS else "/bin/sh", "-c", command], given, streams)
    report(code if code >= 0 else 128 - code, *(stream.summary() for stream in streams))
    if code < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset.
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:5])

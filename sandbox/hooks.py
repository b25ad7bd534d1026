"""The host's side of the hook relay (guest/hook_relay.py): puts it in front of a hook, and records the calls."""

import asyncio
import json
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from ..records.evidence import HookCall, Output, ProcessFacts
from .channel import expect

_MOST_BYTES = 64 * 10**6
_COST_OF_A_REPORT = 256


def script() -> bytes:
    return (Path(__file__).parent / "guest" / "hook_relay.py").read_bytes()


@dataclass(frozen=True, slots=True)
class HookRelay:
    words: Sequence[str]
    """The interpreter and its flags, then the script and the port."""

    @property
    def missed_file(self) -> str:
        """What the relay makes when it cannot report a call."""
        return f"{self.words[-2]}.missed"

    def runs_in(self, process: ProcessFacts) -> bool:
        return process.command.startswith(" ".join(self.words))

    def around(self, event: str, command: str) -> str:
        """A shell line that runs the command as the harness would, in the same shell, and reports the call."""
        if command.startswith(shlex.join(self.words)):
            return command
        return f'{shlex.join([*self.words, event])} "$0" {shlex.quote(command)}'


@dataclass
class HookLog:
    calls: list[HookCall]
    changed: Callable[[], None]
    lose: Callable[[str], None]
    room: int = _MOST_BYTES

    def connection(self) -> asyncio.Protocol:
        return _Call(self)


class _Call(asyncio.Protocol):
    """One call of a hook, which is reported in two lines: when it starts, and when it has ended."""

    def __init__(self, log: HookLog) -> None:
        self._log = log
        self._line = bytearray()
        self._index: int | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        log = self._log
        log.room -= len(data) + _COST_OF_A_REPORT
        if log.room < 0:
            log.lose("the harness passed the limit of 64 MB of hook calls")
            self._transport.abort()
            return
        self._line += data
        if not data.endswith(b"\n"):
            return
        try:
            self._record(json.loads(self._line))
        except (ValueError, TypeError, RecursionError):
            self._transport.abort()
            return
        self._line.clear()
        self._transport.write(b"\n")
        log.changed()

    def _record(self, report: Any) -> None:
        calls = self._log.calls
        if self._index is None:
            event, command, given = (expect(part, str) for part in report)
            self._index = len(calls)
            calls.append(HookCall(event, command, given))
        else:
            code, *streams = report
            stdout, stderr = (Output(expect(text, str), expect(dropped, int)) for text, dropped in streams)
            calls[self._index] = replace(calls[self._index], exit=expect(code, int), stdout=stdout, stderr=stderr)

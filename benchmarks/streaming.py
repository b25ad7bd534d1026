"""Streamed Chat Completions replies for each CPU second of the server's process, so here a higher ratio is better.

All servers get the same requests over kept-alive connections, and send the same text. They cut it into different
numbers of events, which each row gives: mockllm always sends a character at a time, and llmock a word. llmock and
aimock also keep a journal of recent requests.
"""

import asyncio
import ctypes
import json
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import aiohttp

from .measuring import Measurement
from .mocks import HOST, REPLY, Mock, running

# Node needs a long warm-up to compile what it runs often.
WARM_UP, REQUESTS, ROUNDS, CONNECTIONS = 3_000, 1_000, 5, 8
_LINE = 'Line {:03} of the notes says "keep the change small".\n'


def _request(earlier_messages: int) -> bytes:
    """Each earlier message adds 1 KB."""
    notes = "".join(map(_LINE.format, range(20)))[:915]
    messages = [{"role": "assistant" if n % 2 else "user", "content": notes} for n in range(earlier_messages)]
    messages.append({"role": "user", "content": "Is the change ready?"})
    return json.dumps({"model": "gpt-4o", "stream": True, "messages": messages}).encode()


def _cpu_seconds(pid: int) -> float:
    """Of all its threads, in user and kernel mode. /proc counts only in hundredths of a second."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        sys.exit(f"cannot read the CPU clock of process {pid}")
    return time.clock_gettime(clock.value)


def _events_if_whole(stream: str) -> int | None:
    events = [line.removeprefix("data: ") for line in stream.splitlines() if line.startswith("data: ")]
    choices = [choice for event in events[:-1] for choice in json.loads(event)["choices"]]
    text = "".join(choice["delta"].get("content") or "" for choice in choices)
    whole = text == REPLY and choices[-1].get("finish_reason") == "stop" and events[-1] == "[DONE]"
    return len(events) if whole else None


async def _ask(mock: Mock, body: bytes, requests: int) -> int:
    """The usual number of events in a reply. One that is not whole ends the benchmark."""
    url, headers = f"http://{HOST}:{mock.port}/v1/chat/completions", {"Content-Type": "application/json"}
    replies: list[tuple[int, str]] = []

    async def client(share: int) -> None:
        async with aiohttp.ClientSession(headers=headers) as session:
            for _ in range(share):
                async with session.post(url, data=body) as response:
                    replies.append((response.status, await response.text()))

    await asyncio.gather(*(client(len(range(n, requests, CONNECTIONS))) for n in range(CONNECTIONS)))
    sizes: list[int] = []
    for status, stream in replies:
        if status != 200 or not (events := _events_if_whole(stream)):
            sys.exit(f"a reply of {mock.name}, with status {status}, is not whole:\n{stream[-3000:]}")
        sizes.append(events)
    return statistics.mode(sizes)


def _rate(mock: Mock, body: bytes) -> float:
    began = _cpu_seconds(mock.pid)
    asyncio.run(_ask(mock, body, REQUESTS))
    return REQUESTS / (_cpu_seconds(mock.pid) - began)


def measure(folder: Path) -> Iterator[Measurement]:
    with running(folder) as mocks:
        for size, body in (("small", _request(0)), ("50 KB", _request(50))):
            our_events, *events = (asyncio.run(_ask(mock, body, WARM_UP)) for mock in mocks)
            # The servers take turns, so that a change in the machine's speed falls on all.
            rounds = [[_rate(mock, body) for mock in mocks] for _ in range(ROUNDS)]
            ours, *rates = (statistics.median(column) for column in zip(*rounds, strict=True))
            work = f"Streamed replies of {our_events} events, {size} request"
            for mock, count, theirs in zip(mocks[1:], events, rates, strict=True):
                yield Measurement(work, ours, f"{mock.name}, {count} events", theirs, unit="per CPU s")

"""The host against a guest that says what no real one would."""

import asyncio
import json
import os
import socket
import struct

import pytest

from bench.common.limits import Limits
from bench.sandbox import Sandbox, SandboxError, SandboxLost
from bench.sandbox.channel import Channel


def frame(*header, body=b""):
    text = json.dumps(header).encode()
    return struct.pack(">II", len(text), len(body)) + text + body


@pytest.fixture
async def faked():
    ours, theirs = socket.socketpair()
    channel = Channel(*await asyncio.open_connection(sock=ours), guest=None)
    sandbox = Sandbox(channel, {}, "/private", "/bin", Limits())
    with theirs:
        yield sandbox, theirs
        sandbox.close()


@pytest.mark.parametrize(
    "message",
    [
        b"\xff" * 8,
        struct.pack(">II", 3, 0) + b"{\xff}",
        struct.pack(">II", 50_000, 0) + b"[" * 50_000,
        frame("unknown", 0, None),
        frame("done", 2, None),
        frame("done", [1], None),
        frame("done", 1, ["socket", None, None, None]),
        frame("done", 1, ["file", None, "big", None]),
        frame("exit", 5, 0),
        frame("limit", 0, "__class__"),
        frame("connected", 1, 3),
    ],
    ids=range(11),
)
async def test_nonsense_loses_the_sandbox(faked, message):
    sandbox, guest = faked
    guest.sendall(message)
    with pytest.raises(SandboxLost, match="nonsense"):
        await sandbox.stat("/x")
    assert "nonsense" in sandbox.lost


@pytest.mark.parametrize(
    "parts",
    [
        [["file", "../escaped"]],
        [["file", "{beside}/escaped"]],
        [["link", "l", "{beside}"], ["file", "l/escaped"]],
        [["link", "l", ".."], ["link", "l/escaped", "x"]],
        [["link", "a", "."], ["link", "b", "a/.."]],
    ],
)
async def test_an_export_writes_and_links_only_inside_its_folder(faked, tmp_path, parts):
    sandbox, guest = faked
    for part in parts:
        guest.sendall(frame("part", 1, [word.format(beside=tmp_path) for word in part]))
    guest.sendall(frame("done", 1, None))
    (outcome,) = await asyncio.gather(sandbox.export("/x", tmp_path / "copy"), return_exceptions=True)
    assert isinstance(outcome, SandboxError | SandboxLost | None)
    assert os.listdir(tmp_path) == ["copy"]
    assert all(path.resolve().is_relative_to(tmp_path / "copy") for path in (tmp_path / "copy").iterdir())

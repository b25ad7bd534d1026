"""Reading, writing and editing one file. An edit changes the bytes that it names and no others."""

import binascii
import re
import stat
from pathlib import Path

from ..data import decode, shorten
from ..errors import Failure, Refused
from .base import LONGEST_RESULT, Result, Workspace, tool

LARGEST_FILE = 20_000_000
IMAGE_TYPES = {b"\x89PNG\r\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF87a": "gif", b"GIF89a": "gif"}


def load(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Refused(f"{path.name} is not a regular file")
    if status.st_size > LARGEST_FILE:
        raise Refused(f"{path.name} has {status.st_size} bytes, which is too large; use grep or the shell")
    return path.read_bytes()


def read_text(session: Workspace, name: str) -> str:
    return shorten(decode(load(session.permissions.readable(name))), LONGEST_RESULT)


@tool(
    "Read a text file or an image. For part of a file, give the first line (from 1) as offset, and a limit of lines.",
    file_path="string",
    offset="integer?",
    limit="integer?",
)
def read(session: Workspace, file_path: str, offset: int = 1, limit: int | None = None) -> str | Result:
    path = session.permissions.readable(file_path)
    data = load(path)
    session.files.mark_seen(path)
    for signature, kind in IMAGE_TYPES.items():
        if data.startswith(signature):
            url = f"data:image/{kind};base64,{binascii.b2a_base64(data, newline=False).decode()}"
            return Result(f"The image {file_path} follows.", (url,))
    text = decode(data)
    if "\0" in text:
        return f"{file_path} is a binary file of {len(data)} bytes."
    return shorten("".join(text.splitlines(keepends=True)[max(offset - 1, 0) :][:limit]), LONGEST_RESULT)


@tool("Create a file, or replace one that you have read.", file_path="string", content="string")
def write(session: Workspace, file_path: str, content: str) -> str:
    path = session.permissions.writable(file_path)
    if path.exists():
        if not path.is_file():
            raise Refused(f"{file_path} is not a regular file")
        session.files.require_seen(path)
    session.files.save(path, content.encode())
    return f"Wrote {file_path}."


@tool(
    "Replace text that occurs exactly once in a file, or every occurrence with replace_all.",
    file_path="string",
    old_string="string",
    new_string="string",
    replace_all="boolean?",
)
def edit(session: Workspace, file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> str:
    session.permissions.readable(file_path)  # whether an edit matches would give the content away
    path = session.permissions.writable(file_path)
    session.files.save(path, replace(load(path), old_string, new_string, replace_all))
    return f"Edited {file_path}."


def replace(data: bytes, old: str, new: str, everywhere: bool) -> bytes:
    """Replaces `old` with `new`.

    LF and CRLF match each other, and `new` gets the line ends of the line that it starts on.
    """
    if not old:
        raise Failure("old_string is empty")
    if b"\0" in data or (not new.isascii() and data.decode("utf-8", "ignore").encode() != data):
        raise Refused("the file is not UTF-8, and this edit would mix encodings")
    pattern = rb"(?:\r\n|(?<!\r)\n)".join(map(re.escape, re.split(rb"\r?\n", old.encode())))
    count = len(re.findall(b"(?=" + pattern + b")", data))
    if count == 0:
        raise Failure("old_string was not found in the file")
    if count > 1 and not everywhere:
        raise Failure(f"old_string occurs {count} times; add context to make it unique, or set replace_all")

    def replacement(found: re.Match[bytes]) -> bytes:
        end = data.find(b"\n", found.start())
        windows = data.endswith(b"\r\n", 0, (end if end >= 0 else data.rfind(b"\n")) + 1)
        return (b"\r\n" if windows else b"\n").join(re.split(rb"\r?\n", new.encode()))

    return re.sub(pattern, replacement, data)

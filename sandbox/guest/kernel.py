"""The system calls that the `os` module lacks. They go through `_ctypes`, since `ctypes` takes 3 ms to import."""

from __future__ import annotations

import _ctypes
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SET_DUMPABLE, SET_CHILD_SUBREAPER = 4, 36
_NEW_USER_MOUNT_NET = 0x10000000 | 0x20000 | 0x40000000
_NEW_USER_NET = 0x10000000 | 0x40000000
_CAPABILITY_VERSION = 0x20080522
_RECURSIVE_SLAVE = 0x4000 | 0x80000
_DETACH = 2


def _succeeds(function: str, *arguments: int | bytes | None) -> bool:
    """Calls a C function, and says whether it returned 0. Pass None for a pointer-sized zero."""
    c: Any = _ctypes
    if not hasattr(c, "call_function"):  # It is private, so a later Python may lack it.
        import ctypes

        return getattr(ctypes.CDLL(None), function)(*arguments) == 0
    return c.call_function(c.dlsym(c.dlopen(None), function), arguments) == 0


def set_flag(option: int, is_on: bool) -> None:
    if not _succeeds("prctl", option, 1 if is_on else None, None, None, None):
        sys.exit(f"prctl({option}) is not allowed here")


def unmount(path: bytes) -> None:
    """Unmounts whatever is mounted there, if anything is."""
    _succeeds("umount2", path, _DETACH)


def enter_new_network() -> None:
    """Moves to new user and network namespaces, as the same user, with every capability there."""
    user, group = os.getuid(), os.getgid()
    if not _succeeds("unshare", _NEW_USER_NET):
        raise OSError("this machine allows no user namespace inside a sandbox")
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)


def drop_capabilities() -> None:
    if not _succeeds("capset", _CAPABILITY_VERSION.to_bytes(4, sys.byteorder) + bytes(4), bytes(24)):
        raise OSError("the capabilities cannot be dropped")


def can_nest() -> bool:
    """Whether a nested sandbox could start. A child tries its first steps: new namespaces, a user map and a mount.

    Call it only while nothing else runs. The child holds the control stream, and other processes could inspect it.
    """
    user, pid = os.getuid(), os.fork()
    if pid:
        return os.waitpid(pid, 0)[1] == 0
    try:
        set_flag(SET_DUMPABLE, True)
        if _succeeds("unshare", _NEW_USER_MOUNT_NET):
            os.write(os.open("/proc/self/uid_map", os.O_WRONLY), b"%d %d 1" % (user, user))
            os._exit(0 if _succeeds("mount", None, b"/", None, _RECURSIVE_SLAVE, None) else 1)
    finally:
        os._exit(1)

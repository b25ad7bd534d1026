"""The bubblewrap back end: new namespaces over the host's own programs.

An ordinary user gets a user namespace. For root that is not enough, because the harness would still be root on the
host. So the guest then starts as root and switches to a host user that only this sandbox uses.
"""

import asyncio
import functools
import glob
import itertools
import os
import random
import re
import socket
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from .backend import BASE, DISKS, SPARE_DISK, SPARE_PROCESSES, Backend, Placement, Spec
from .installs import SYSTEM, host_python, installation, system_path, within_any
from .local import LocalGuest
from .mounts import identity_files, plan, readable_copies
from .network import CAPABILITIES, HOSTNAME, RESOLVER, Authorities

_MAPPED_USER = 1000
# The user ids for sandboxes: above the usual accounts, and below the largest id that fits in a tar header.
_FIRST_USER, _USERS = 2_000_000, 97_000
_user_numbers = itertools.count(random.SystemRandom().randrange(_USERS))
_SETTINGS = """
    /etc/alternatives /etc/ld.so.cache /etc/ld-musl-*.path /etc/os-release /etc/terminfo /etc/mime.types /etc/protocols
    /etc/services /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/ca-trust
    /etc/pki/tls/certs /etc/crypto-policies /etc/fonts /var/cache/fontconfig /etc/chromium /etc/chromium.d
    /etc/java-*-openjdk /etc/R
"""
_TRUST = (Path("/etc/ssl/certs"), Path("/etc/pki/tls/certs"))
"""The host's folders of authorities. A sandbox with a network gets bench's authority there instead."""


class Bubblewrap(Backend):
    name = "bubblewrap"

    def __init__(self, program: str, switches_user: bool) -> None:
        self.path = system_path()
        self._program = program
        self._switches_user = switches_user
        self._python_sources: dict[Path, Path] = {}

    async def launch(self, spec: Spec, stream: socket.socket) -> LocalGuest:
        user = _FIRST_USER + next(_user_numbers) % _USERS if self._switches_user else _MAPPED_USER
        command = [self._program, "--as-pid-1", "--hostname", HOSTNAME, "--chdir", "/", "--cap-drop", "ALL"]
        command += [f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts", "cgroup-try")]
        if self._switches_user:
            for capability in ("SETUID", "SETGID", "CHOWN", "SYS_ADMIN", *(CAPABILITIES if spec.network else ())):
                command += ["--cap-add", f"CAP_{capability}"]
        else:
            command += ["--unshare-user", "--uid", str(user), "--gid", str(user)]
        command += [*_system(own_certificates=not spec.network), "--proc", "/proc", "--dev", "/dev"]
        for disk in DISKS:
            mode = "0755" if disk == BASE else "1777"
            command += ["--perms", mode, "--size", str(spec.limits.disk + SPARE_DISK), "--tmpfs", disk]
        command += await asyncio.to_thread(self._mounts, spec)
        placement = Placement(
            root=os.path.abspath(spec.root) if spec.root else None,
            become=(user, user) if self._switches_user else None,
            most_processes=spec.limits.processes + SPARE_PROCESSES if self._counts_alone() else None,
        )
        with ExitStack() as stack:
            fds: list[int] = []
            for path, content in _files(user, spec.network).items():
                fds.append(stack.enter_context(_nameless_file()).fileno())
                os.pwrite(fds[-1], content, 0)
                command += ["--perms", "0644", "--file", str(fds[-1]), path]
            command += ["--remount-ro", "/dev", "--remount-ro", "/", "--"]
            return await LocalGuest.start(command, stream, placement, grace=2, fds=fds)

    def _counts_alone(self) -> bool:
        """Whether the kernel's count of this user's processes covers this sandbox only."""
        return self._switches_user or [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]

    def _mounts(self, spec: Spec) -> list[str]:
        mounts = plan([*_python(), *([spec.root] if spec.root else []), *spec.mounts])
        paths = [path for path in (*mounts.folders, *mounts.links) if not within_any(path, SYSTEM)]
        arguments = _parents(paths)
        for path in paths:
            if path in mounts.links:
                arguments += ["--symlink", str(mounts.links[path]), str(path)]
            else:
                arguments += ["--ro-bind", str(self._source(path, mounts.secrets)), str(path)]
        for secret in mounts.secrets:
            arguments += ["--ro-bind", str(readable_copies.empty_file()), str(secret)]
        return arguments

    def _source(self, path: Path, secrets: list[Path]) -> Path:
        if not self._switches_user:
            return path
        source = self._python_sources.get(path) or readable_copies.source(path, secrets)
        if path in _python():
            self._python_sources[path] = source
        return source


def _nameless_file() -> IO[bytes]:
    """A file with no name. It is in memory if Python has `memfd_create`, which Conda's builds lack."""
    return open(os.memfd_create("setting"), "wb", 0) if hasattr(os, "memfd_create") else tempfile.TemporaryFile()


def _parents(paths: Iterable[Path]) -> list[str]:
    """Arguments that create these paths' parent folders.

    If bubblewrap made them itself, other users could not enter.
    """
    folders = {str(parent) for path in paths for parent in path.parents[:-1]}
    return [word for folder in sorted(folders) for word in ("--dir", folder)]


@functools.cache
def _python() -> tuple[Path, ...]:
    return installation(host_python())


@functools.cache
def _system(own_certificates: bool) -> tuple[str, ...]:
    arguments: list[str] = []
    for path in SYSTEM:
        if path.is_symlink():
            arguments += ["--symlink", os.readlink(path), str(path)]
        elif path.exists():
            arguments += ["--ro-bind", str(path), str(path)]
    settings = {path: content for path, content in _settings().items() if own_certificates or path not in _TRUST}
    bundles = () if own_certificates else (folder / "bundle" for folder in _TRUST)
    arguments += [*_parents([*settings, *bundles]), "--dir", "/etc", "--dir", "/var", "--dir", "/run"]
    for path, content in settings.items():
        arguments += ["--ro-bind", str(path), str(path)] if content is None else []
    return tuple(arguments)


@functools.cache
def _settings() -> dict[Path, bytes | None]:
    """The host's settings to show, with the content of each plain file. Copying one is much faster than mounting it."""
    paths = [Path(name) for pattern in _SETTINGS.split() for name in glob.glob(pattern) if os.path.exists(name)]
    return {path: path.read_bytes() if path.is_file() and path.stat().st_mode & 0o004 else None for path in paths}


def _files(user: int, network: Authorities | None) -> dict[str, bytes]:
    made_up = {
        **identity_files(user, user, "/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh"),
        "hosts": f"127.0.0.1 localhost {HOSTNAME}\n::1 ip6-localhost\n",
        "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
        **({**network.files(), "resolv.conf": f"nameserver {RESOLVER}\n"} if network else {}),
    }
    copied = {str(path): content for path, content in _settings().items() if content is not None}
    return copied | {f"/etc/{name}": text.encode() for name, text in made_up.items()}

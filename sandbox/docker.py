"""The Docker back end: one container for each sandbox, with the guest as its first process.

The engine closes the guest's stdin when bench's connection ends and removes the container when the guest exits, so
even a killed bench leaves nothing running. No image is ever pulled or built unasked.
"""

import io
import os
import shlex
import socket
import tarfile
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import docker
from docker.errors import APIError, DockerException, NotFound

from .attach import Attachment, in_thread
from .backend import BASE, DISKS, GUEST_ARGUMENTS, SPARE_DISK, SPARE_PROCESSES, Backend, Placement, Spec
from .errors import SandboxError
from .installs import STANDARD_PATH, is_system
from .mounts import identity_files, plan, readable_copies
from .network import CAPABILITIES, HOSTNAME, RESOLVER

DEFAULT_IMAGE = "bench-sandbox:1"
LABEL = "bench.sandbox"
"""The label on each container. Its value is the id of the bench process that owns the container."""
_MACHINE_LABEL = "bench.machine"
_USER_FOR_ROOT = 2_097_000
_SPARE_MEMORY = 512 * 2**20
_ABANDONED_AFTER = 600


@contextmanager
def _engine_errors(doing: str) -> Generator[None]:
    try:
        yield
    except APIError as error:
        raise SandboxError(f"Docker cannot {doing}: {error.explanation}") from None
    except (DockerException, OSError) as error:
        cause: BaseException = error
        while cause.__context__:
            cause = cause.__context__
        where = os.environ.get("DOCKER_HOST", "its default socket")
        reason = getattr(cause, "strerror", None) or cause
        raise SandboxError(f"no Docker engine answers at {where} ({reason}): install or start Docker") from None


class Docker(Backend):
    name = "docker"
    shares_system = False

    def __init__(self, image: str | None) -> None:
        """Connects to the engine and looks up the image. This blocks."""
        self.image = image or DEFAULT_IMAGE
        with _engine_errors("inspect the image"):
            self.api: Any = docker.from_env(timeout=120, max_pool_size=64).api
            try:
                details = self.api.inspect_image(self.image)
            except NotFound:
                raise SandboxError(self._missing_image()) from None
            self._sweep()
        self._image_id: str = details["Id"]
        variables: list[str] = details["Config"].get("Env") or []
        paths = [variable.removeprefix("PATH=") for variable in variables if variable.startswith("PATH=")]
        self.path = paths[-1] if paths else STANDARD_PATH

    @classmethod
    async def connect(cls, image: str | None) -> "Docker":
        return await in_thread(lambda: cls(image))

    async def launch(self, spec: Spec, stream: socket.socket) -> "Container":
        return await in_thread(lambda: self._launch(spec, stream))

    def _missing_image(self) -> str:
        build = f"docker build --tag {DEFAULT_IMAGE} - < {shlex.quote(str(Path(__file__).with_name('Dockerfile')))}"
        mend = build if self.image == DEFAULT_IMAGE else f"docker pull {shlex.quote(self.image)}"
        return f"the Docker image {self.image} is not there, and bench fetches none by itself; run: {mend}"

    def _sweep(self) -> None:
        """Removes containers that a killed bench created but never started. Those do not remove themselves."""
        for container in self.api.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if _owner_has_gone(container["Labels"]) or container["Created"] < time.time() - _ABANDONED_AFTER:
                with suppress(APIError):
                    self.api.remove_container(container["Id"], force=True, v=True)

    def _launch(self, spec: Spec, stream: socket.socket) -> "Container":
        user, group = (os.getuid(), os.getgid()) if os.getuid() else (_USER_FOR_ROOT, _USER_FOR_ROOT)
        root, mounts = _mounts(spec)
        with _engine_errors("start a container"):
            created = self.api.create_container_from_config(self._configuration(spec, user, group, mounts))
            placement = Placement(root=root, become=(user, group) if spec.network else None)
            container = Container(self.api, created["Id"], placement)
            try:
                files = identity_files(user, group, "/bin/bash") | (spec.network.files() if spec.network else {})
                self.api.put_archive(container.id, "/etc", _archive(files))
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
                container.attachment = Attachment(self.api.attach_socket(container.id, streams), stream)
                self.api.start(container.id)
            except BaseException as error:
                container.remove()
                if isinstance(error, APIError) and '"python3"' in str(error.explanation):
                    raise SandboxError(f"the Docker image {self.image} has no python3 on its PATH") from None
                raise
        return container

    def _configuration(self, spec: Spec, user: int, group: int, mounts: list[dict[str, Any]]) -> dict[str, Any]:
        limits, labels = spec.limits, {LABEL: str(os.getpid()), _MACHINE_LABEL: _machine()}
        options = f"rw,exec,nosuid,nodev,size={limits.disk + SPARE_DISK},uid={user},gid={group}"
        disks = {disk: f"{options},mode={'755' if disk == BASE else '1777'}" for disk in DISKS}
        if any(mount["Target"].startswith("/root/") for mount in mounts):
            # The harness's user cannot enter the image's /root. Mount one that it owns, since runc keeps the same mode.
            disks["/root"] = f"size=1m,nr_inodes=1k,uid={user},gid={group}"
        # Add the disk limit, because files live in memory and count against the container's memory.
        memory = limits.memory + limits.disk + _SPARE_MEMORY
        # To set up a network, the guest starts as root, and switches to the user before anything else runs.
        network = {"CapAdd": ["SETUID", "SETGID", "CHOWN", *CAPABILITIES], "Dns": [RESOLVER], "DnsSearch": ["."]}
        return {
            "Image": self._image_id,
            "Entrypoint": ["python3"],
            "Cmd": GUEST_ARGUMENTS,
            "User": "0:0" if spec.network else f"{user}:{group}",
            "Hostname": HOSTNAME,
            "WorkingDir": "/",
            "Labels": labels,
            "Healthcheck": {"Test": ["NONE"]},
            **dict.fromkeys(("OpenStdin", "StdinOnce", "AttachStdin", "AttachStdout", "AttachStderr"), True),
            "HostConfig": {
                "AutoRemove": True,
                "Init": False,
                "NetworkMode": "none",
                "ExtraHosts": [f"{HOSTNAME}:127.0.0.1"],
                "ReadonlyRootfs": True,
                "CapDrop": ["ALL"],
                **(network if spec.network else {}),
                "SecurityOpt": ["no-new-privileges"],
                "LogConfig": {"Type": "none"},
                "PidsLimit": limits.processes + SPARE_PROCESSES,
                "Memory": memory,
                "MemorySwap": memory,
                "Tmpfs": disks,
                # /etc is a volume: that is the only way to add a passwd entry to a read-only image on a remote engine.
                "Mounts": [{"Type": "volume", "Target": "/etc", "VolumeOptions": {"Labels": labels}}, *mounts],
            },
        }


class Container:
    def __init__(self, api: Any, identifier: str, placement: Placement) -> None:
        self.id = identifier
        self.placement = placement
        self.attachment: Attachment | None = None
        self._api = api

    async def last_words(self) -> bytes:
        return self.attachment.errors if self.attachment else b""

    async def check_backend(self) -> None:
        try:
            await in_thread(self._api.ping)
        except (DockerException, OSError):
            raise SandboxError("the Docker engine stopped in the middle of the run") from None

    async def dispose(self) -> None:
        await in_thread(self.remove)

    def remove(self) -> None:
        """Removes the container.

        If the engine has stopped, it removes a started container when it is back. The next run sweeps up any other.
        """
        with suppress(DockerException, OSError):
            try:
                self._api.remove_container(self.id, force=True, v=True)
            except NotFound:
                pass
            except APIError:
                self._api.wait(self.id, timeout=60, condition="removed")
        if self.attachment:
            self.attachment.close()


def _machine() -> str:
    """Names this machine and its pid namespace, or is empty if that is unknown.

    Several machines may share an engine.
    """
    try:
        return f"{Path('/proc/sys/kernel/random/boot_id').read_text().strip()} {os.readlink('/proc/self/ns/pid')}"
    except OSError:
        return ""


def _owner_has_gone(labels: dict[str, str]) -> bool:
    if _machine() and labels.get(_MACHINE_LABEL) == _machine():
        try:
            os.kill(int(labels[LABEL]), 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False


def _mounts(spec: Spec) -> tuple[str | None, list[dict[str, Any]]]:
    """The root's path in the container, and the mounts. No mount may hide the image's own system folders."""
    mounts = plan([*([spec.root] if spec.root else []), *spec.mounts])
    sources = {**{folder: folder for folder in mounts.folders}, **mounts.links}
    sources = {target: source for target, source in sources.items() if not is_system(target)}
    root = Path(os.path.abspath(spec.root)) if spec.root else None
    if root and is_system(root):
        root, sources[Path("/harness")] = Path("/harness"), root.resolve()
    # Cover secret files with /dev/null, the only empty file that is sure to exist if the engine is on another machine.
    covers = {
        target / secret.relative_to(source): Path(os.devnull)
        for target, source in sources.items()
        for secret in mounts.secrets
        if secret.is_relative_to(source)
    }
    if os.getuid() == 0:
        sources = {target: readable_copies.source(source, mounts.secrets) for target, source in sources.items()}
    sources |= covers
    binds = [{"Type": "bind", "Source": str(source), "Target": str(target)} for target, source in sources.items()]
    return root and str(root), [{**bind, "ReadOnly": True} for bind in binds]


def _archive(files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()

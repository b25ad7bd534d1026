"""Picks a back end by really starting it, and tries whether a harness could nest a sandbox in it."""

import os
import shutil

from .backend import Backend, Spec
from .bubblewrap import Bubblewrap
from .errors import SandboxError, SandboxLost
from .local import Unisolated

_GET_BUBBLEWRAP = "install bubblewrap (`apt install bubblewrap`, `dnf install bubblewrap`)"
_ALLOW_NAMESPACES = (
    "bubblewrap 0.7 or newer needs user namespaces: "
    "on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in a container, `--privileged`"
)


async def choose_backend(name: str, image: str | None = None) -> Backend:
    """Starts a back end: auto, bubblewrap, docker or none. `auto` tries bubblewrap, then Docker, but never none.

    Raises SandboxError with the cause and how to get a sandbox.
    """
    if name == "none":
        return await _tried(Unisolated())
    if name == "bubblewrap":
        return await _bubblewrap()
    if name == "docker" or (name == "auto" and image):
        return await _docker(image)
    if name != "auto":
        raise SandboxError(f"unknown sandbox {name!r}; use auto, bubblewrap, docker or none")
    try:
        return await _bubblewrap()
    except SandboxError as first:
        try:
            return await _docker(image)
        except SandboxError as second:
            raise SandboxError(
                f"no sandbox can start here:\n  {first}\n  {second}\n"
                "Mend one of them, or pass `--sandbox none` to run the harness with all your own rights."
            ) from None


async def _bubblewrap() -> Backend:
    program = shutil.which("bwrap")
    if program is None:
        raise SandboxError(f"bwrap is not on the PATH: {_GET_BUBBLEWRAP}")
    failure = None
    # Root tries both ways, since in a container it may lack the capabilities or the spare user ids to switch user.
    for switches_user in (True, False) if os.geteuid() == 0 else (False,):
        try:
            return await _tried(Bubblewrap(os.path.abspath(program), switches_user))
        except SandboxError as error:
            failure = error
    raise SandboxError(f"{failure} ({_ALLOW_NAMESPACES})")


async def _docker(image: str | None) -> Backend:
    from .docker import Docker

    return await _tried(await Docker.connect(image))


async def _tried(backend: Backend) -> Backend:
    try:
        async with backend.open(Spec()) as sandbox:
            backend.allows_nesting = await sandbox.can_nest()
    except SandboxLost as error:
        raise SandboxError(f"the {backend.name} sandbox does not work: {error}") from None
    return backend

"""Where a harness runs: three back ends, and one guest process inside that does everything on bench's behalf."""

from .backend import Backend, Spec
from .choice import choose_backend
from .errors import GuestLost, SandboxError, SandboxLost
from .installs import find_program, installation
from .process import Process, Streams
from .sandbox import Sandbox
from .terminal import Terminal

__all__ = [
    "Backend",
    "GuestLost",
    "Process",
    "Sandbox",
    "SandboxError",
    "SandboxLost",
    "Spec",
    "Streams",
    "Terminal",
    "choose_backend",
    "find_program",
    "installation",
]

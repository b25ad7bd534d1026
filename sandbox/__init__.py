"""Where a harness runs. There are three back ends, and in each sandbox a guest process that acts for bench."""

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

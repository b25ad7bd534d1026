"""The seeds that pass unchanged from a scenario to the sandbox or the gateway."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class SeedFile:
    path: str
    """The path as the scenario wrote it: relative to the workspace, under `~/`, or absolute."""
    kind: Literal["file", "link", "dir", "copy", "delete"]
    content: bytes = b""
    target: str = ""
    source: Path | None = None
    """For `copy`: a host file or folder that the scenario is allowed to read."""
    mode: int | None = None
    mtime: float | None = None
    left_out: frozenset[Path] = frozenset()
    """For `copy`: the files and folders below `source` to skip. Links in their parent folders are resolved."""


@dataclass(frozen=True, slots=True)
class HttpRoute:
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict[str, str])
    body: str = ""

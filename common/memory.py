"""How much memory is free."""

import re
from contextlib import suppress
from pathlib import Path

_CGROUP_FILES = (("memory.max", "memory.current"), ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"))
"""A container's limit and its use, in cgroups v2 and v1."""


def free_memory(root: Path = Path("/")) -> int:
    """The bytes that new programs can have, within a container's limit too. 0 if the system does not say."""
    free = 0
    with suppress(OSError):
        available = re.search(r"MemAvailable:\s*(\d+) kB", (root / "proc/meminfo").read_text())
        free = int(available[1]) * 1024 if available else 0
    for names in _CGROUP_FILES:
        with suppress(OSError, ValueError):  # With no limit, a file is missing or says `max`.
            limit, used = (int((root / "sys/fs/cgroup" / name).read_text()) for name in names)
            free = min(free, limit - used)
    return free

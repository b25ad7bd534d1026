"""What one sandbox may use."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    processes: int = 1024
    disk: int = 2 * 10**9
    files: int = 200_000
    memory: int = 4 * 10**9

"""How much of a pack's time the cores stand idle, while its scenarios wait."""

import os
from collections.abc import Iterator
from pathlib import Path

from .measuring import BENCH, CORES, Measurement, timed

HARNESS = "claude-code"
BASELINE = Path(__file__).parents[1] / "tests" / "packs" / "portable-baseline.json"


def _busy_seconds() -> float:
    """The CPU time that the whole machine has used. A process's own count would miss what a sandbox's orphans use."""
    user, nice, system, _idle, _waiting, irq, softirq = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + irq + softirq) / os.sysconf("SC_CLK_TCK")


def measure(folder: Path) -> Iterator[Measurement]:
    before = _busy_seconds()
    seconds = timed([BENCH, "exec", "@portable", "-H", HARNESS, "--baseline", BASELINE], folder).seconds
    work = (_busy_seconds() - before) / CORES
    yield Measurement(f"`@portable` on `{HARNESS}`", seconds, "its CPU time, divided by the cores", work)

"""Timing whole commands, and the peers' own environments."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = str(Path(sys.executable).with_name("bench"))
CORES = len(os.sched_getaffinity(0))
PEERS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bench-benchmarks"
# A user's install has its bytecode.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Measurement:
    work: str
    ours: float
    peer: str
    theirs: float
    unit: str = "s"

    def __str__(self) -> str:
        ours, theirs = (
            f"{n:,.{0 if n >= 100 else 1 if n >= 10 else 2}f} {self.unit}" for n in (self.ours, self.theirs)
        )
        return f"| {self.work} | {ours} | {self.peer} | {theirs} | {self.ours / self.theirs:.2f} |"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of its largest process."""


def timed(command: Sequence[str | Path], cwd: Path) -> Cost:
    """A command that fails has measured nothing, and ends the benchmark."""
    with (cwd / ".output").open("w") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{(cwd / '.output').read_text()[-3000:]}")
    return Cost(seconds, usage.ru_maxrss / 1000)


def medians(commands: Sequence[Sequence[str | Path]], cwd: Path, rounds: int) -> list[float]:
    """The commands take turns, so that a change in the machine's speed falls on all. The first round only warms up."""
    times = [[timed(command, cwd).seconds for command in commands] for _ in range(rounds + 1)][1:]
    return [sorted(column)[rounds // 2] for column in zip(*times, strict=True)]


def peer(requirement: str) -> Path:
    """The `bin` folder of a virtualenv that holds this package alone."""
    folder = PEERS / requirement
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", requirement], check=True)
        (folder / "ready").touch()
    return folder / "bin"

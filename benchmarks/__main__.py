"""Measures bench beside a peer, in the same run: `python -m bench.benchmarks [NAME…]`. It prints Markdown rows."""

import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from . import auditing, catalogue, linting, overhead, receipts, scaling, starting, streaming, waiting
from .measuring import Measurement

BENCHMARKS: dict[str, Callable[[Path], Iterator[Measurement]]] = {
    "scale": scaling.measure,  # First, while this process is still smaller than the one that it weighs.
    "receipts": receipts.measure,
    "overhead": overhead.measure,
    "waiting": waiting.measure,
    "catalogue": catalogue.measure,
    "audit": auditing.measure,
    "lint": linting.measure,
    "start": starting.measure,
    "gateway": streaming.measure,
}


def main() -> None:
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"there is no benchmark {', '.join(sorted(unknown))}; there are {', '.join(BENCHMARKS)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"load average at the start: {os.getloadavg()[0]:.1f}\n")
    print("| Work | bench | Beside | Its figure | Ratio |\n|---|--:|---|--:|--:|")
    for name in names:
        with tempfile.TemporaryDirectory(prefix="bench-benchmark-") as folder:
            for row in BENCHMARKS[name](Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main()

"""`bench exec` beside itself on a tenth of the scenarios.

Each scenario opens a sandbox and starts a harness in it. The harness is one line of shell that asks no model, so that
nearly all of the cost is bench's own.
"""

import json
import resource
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .measuring import BENCH, Cost, Measurement, timed

FEW, MANY = 500, 5_000
PROFILE = """name: one-line
protocol: openai-chat
env:
  OPENAI_BASE_URL: "{{ gateway.url }}/v1"
entries:
  headless:
    command: [sh, -c, 'echo "$1" | tee -a note-*.txt', sh, "{{ prompt }}"]
tools: auto
"""
# Each has texts and expressions of its own, so that no cache makes many look cheaper than they are.
SCENARIO = """summary: Scenario NUMBER adds to a note.
steps:
  - seed:
      files:
        note-NUMBER.txt: "old NUMBER\\n"
  - stimulus: new NUMBER
  - assert:
      - exit == 0
      - file("note-NUMBER.txt").text == "old NUMBER\\nnew NUMBER\\n"
"""


def _cost(folder: Path, size: int) -> Cost:
    folder = Path(tempfile.mkdtemp(dir=folder))
    (folder / "one-line.yaml").write_text(PROFILE)
    (pack := folder / "pack").mkdir()
    for number in range(size):
        (pack / f"note-{number}.yaml").write_text(SCENARIO.replace("NUMBER", str(number)))
    run = folder / "run"
    cost = timed([BENCH, "exec", pack, "-H", "./one-line.yaml", "--sandbox", "bubblewrap", "--out", run], folder)
    passed = sum(json.loads(path.read_bytes())["result"]["verdict"] == "pass" for path in run.glob("receipts/*/*/*"))
    if passed != size:
        sys.exit(f"only {passed} of {size} scenarios passed")
    return cost


def measure(folder: Path) -> Iterator[Measurement]:
    _cost(folder, 1)  # Only warms up.
    inherited = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    # The short run is made on both sides of the long one, since the machine's speed drifts.
    before, many, after = (_cost(folder, size) for size in (FEW, MANY, FEW))
    few = Cost((before.seconds + after.seconds) / 2, min(before.megabytes, after.megabytes))
    work = f"`bench exec` of {MANY:,} scenarios"
    yield Measurement(f"{work}: time", many.seconds, f"{FEW:,}", few.seconds)
    # Linux starts a child's peak at its parent's.
    if few.megabytes <= inherited * 1.02:
        sys.exit("this process has grown enough to hide the peak memory of bench; run `scale` by itself")
    yield Measurement(f"{work}: peak memory", many.megabytes, f"{FEW:,}", few.megabytes, unit="MB")

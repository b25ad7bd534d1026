"""How a run folder and bench's memory grow from 15 turns to 150."""

import json
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread

from .measuring import BENCH, Measurement, timed

FEW, MANY = 15, 150
CHECKS = ['sent lacks "never sent"', 'all(r.text lacks "never sent" for r in requests)', 'sent contains "1-500"']
# Each turn prints 5 KB that no other turn prints.
COMMAND = "seq -f '{turn}-%g' 9999 | head -c 5000"
# The harness is a child of bench, so the system's figure for the two together would be the harness's.
WEIGH = """
import atexit, runpy
atexit.register(lambda: open("peak", "w").write(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
runpy.run_module("bench", run_name="__main__")
"""


def measure(folder: Path) -> Iterator[Measurement]:
    for harness in ("reference", "claude-code"):
        for live in (False, True):
            few, many = (_sizes(folder / f"{harness}-{live}-{turns}", harness, turns, live) for turns in (FEW, MANY))
            work = f"{MANY} {'live' if live else 'scripted'} turns on `{harness}`"
            yield Measurement(f"{work}: run folder", many[0], str(FEW), few[0], unit="MB")
            yield Measurement(f"{work}: peak memory", many[1], str(FEW), few[1], unit="MB")


def _sizes(folder: Path, harness: str, turns: int, live: bool) -> tuple[float, float]:
    """Megabytes on disk, and in memory."""
    folder.mkdir()
    script = [*({"shell": COMMAND.format(turn=turn)} for turn in range(1, turns)), {"say": "Done."}]
    score = {"score": {"modules": {"all": {"weight": 1, "assert": CHECKS}}}}
    steps = [{"stimulus": "Count."}, {"model": script}, score]
    scenario = {"id": "long", "timeout": "10m", "max_requests": 2 * MANY, "steps": steps}
    (folder / "long.yaml").write_text(json.dumps(scenario))
    command = [sys.executable, "-P", "-c", WEIGH, "exec", "long.yaml", "--harness", harness, "--out", "run"]
    if live:
        with _endpoint(folder, harness) as url:
            timed([*command, "--model", "counter", "--model-url", url], folder)
    else:
        timed(command, folder)
    stored = sum(path.stat().st_size for path in folder.glob("run/**/*") if path.is_file())
    return stored / 1e6, int((folder / "peak").read_text()) / 1000


@contextmanager
def _endpoint(folder: Path, harness: str) -> Generator[str]:
    """`bench serve` stands in for the live model, with the same turns."""
    command = [BENCH, "serve", "long.yaml", "--harness", harness, "--format", "json"]
    with Popen(command, cwd=folder, stdout=PIPE, stderr=DEVNULL) as server:
        assert server.stdout
        try:
            url = json.loads(server.stdout.readline())["url"]
            reader = Thread(target=deque, args=(server.stdout, 0))  # It prints each request, which nobody needs.
            reader.start()
            yield url
        finally:
            server.terminate()
        reader.join()

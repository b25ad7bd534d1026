"""`bench serve` as a live endpoint."""

import json
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass, field

from support.running import BENCH


@dataclass
class Endpoint:
    url: str
    requests: list = field(default_factory=list)
    """Filled when it stops."""


@contextmanager
def serving(folder, turns, *flags):
    """`turns` is YAML for a `model` step, or a list of them."""
    steps = "".join(f"  - model: {step}\n" for step in ([turns] if isinstance(turns, str) else turns))
    (folder / "served").mkdir(exist_ok=True)
    (folder / "served/turns.yaml").write_text(f"steps:\n  - stimulus: any\n{steps}  - assert: exit == 0\n")
    words = [*BENCH, "serve", "served/turns.yaml", "--format", "json", *flags]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True, pipesize=2**20) as server:
        try:
            endpoint = Endpoint(json.loads(server.stdout.readline())["url"])
            yield endpoint
        finally:
            server.send_signal(signal.SIGINT)
            printed = server.stdout.read()
    endpoint.requests += map(json.loads, printed.splitlines())

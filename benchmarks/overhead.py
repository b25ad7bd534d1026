"""What bench adds to a real harness's own time.

The bare runs share one long-lived sandbox for each core, so they pay for no sandbox, loading, judging or receipt. Each
has a fresh home and workspace, and the command and settings that bench would give it.
"""

import asyncio
import shlex
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..common.seeds import SeedFile
from ..dsl.actions import ScriptedCall, ScriptedReply, Stimulus
from ..gateway.server import Gateway
from ..harnesses.harness import Harness, open_harness
from ..harnesses.launch import LaunchContext
from ..records.conversation import Reply, Request, Traffic
from ..sandbox import Backend, Spec, choose_backend
from .measuring import BENCH, CORES, Measurement, timed

HARNESS, RUNS, ROUNDS = "claude-code", 50, 7
SCENARIO = """
steps:
  - stimulus: Create hello.txt.
  - model:
      - write: {path: hello.txt, content: "hello\\n"}
  - assert:
      - exit == 0
      - file("hello.txt").text == "hello\\n"
      - requests[0].prompt contains "Create hello.txt."
"""


class InstantModel:
    write = Reply()
    _numbers = count()

    async def answer(self, request: Request) -> Reply:
        if any(message.result for message in request.messages):
            return Reply(say="Done.")
        return Reply(calls=(replace(self.write.calls[0], id=f"call{next(self._numbers)}"),))

    def heard(self, traffic: Traffic) -> None: ...
    def sent(self, request: Request) -> None: ...
    def closed(self, request: Request) -> None: ...
    def overrun(self, reason: str) -> None: ...


async def _bare_runs(harness: Harness, backend: Backend, runs: int) -> float:
    async with backend.open(Spec(harness.root, mounts=harness.mounts)) as sandbox:
        model, dirs = InstantModel(), sandbox.dirs
        gateway = Gateway(model)
        launch_context = LaunchContext(
            dirs, f"http://127.0.0.1:{await sandbox.listen(gateway.connection)}", backend.path, True, mcp={}
        )
        write = ScriptedCall("write", {"path": "hello.txt", "content": "hello\n"})
        model.write = harness.reply(ScriptedReply(calls=(write,)), None, launch_context, dirs["workspace"], {})
        launch = harness.launch(Stimulus("Create hello.txt."), launch_context)
        pristine = [
            SeedFile(f.path.replace(dirs["home"], dirs["outside"]), "file", f.merged(None)) for f in launch.files
        ]
        await sandbox.put(pristine)
        one = f"find ~ . -mindepth 1 -delete; cp -a ../outside/. ~; {shlex.join(launch.command)}; test -s hello.txt"
        began = time.perf_counter()
        done = await sandbox.run(["sh", "-ec", f"for _ in $(seq {runs}); do {one}; done"], launch.env, launch.cwd, 600)
        seconds = time.perf_counter() - began
        await gateway.close()
    if done.exit:
        raise SystemExit(f"the bare harness failed: {done}")
    return seconds


async def _bare() -> float:
    harness, backend = open_harness(HARNESS), await choose_backend("bubblewrap")
    harness.prepare()
    shares = [len(range(core, RUNS, CORES)) for core in range(CORES)]
    return max(await asyncio.gather(*(_bare_runs(harness, backend, share) for share in shares)))


def measure(folder: Path) -> Iterator[Measurement]:
    (folder / "write-file.yaml").write_text(SCENARIO)
    command = [BENCH, "exec", "write-file.yaml", "-H", HARNESS, "--repeat", str(RUNS)]
    rounds = [(timed(command, folder).seconds, asyncio.run(_bare())) for _ in range(ROUNDS)]
    # The machine's speed drifts between rounds by as much as the difference, so each time stays with its pair.
    ours, bare = sorted(rounds, key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]
    yield Measurement(f"{RUNS} scenarios on `{HARNESS}`", ours, "the bare harness against an instant mock", bare)

"""Builds the workspace, and writes `prepared.json` for the scenario: the prompts, the rules and the hook's state."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from .contract import snapshot
from .hooks import enter, in_sandbox, run_prepare_hook, saved
from .requirements import missing
from .stage import STAGE, task_folder, unpack


def prepare(workspace: Path) -> dict[str, Any]:
    enter(workspace)
    settings = unpack()
    if lacking := missing(settings["tools"], settings["libraries"]):
        sys.exit(f"this task needs {', '.join(lacking)}, which the sandbox lacks")
    task = task_folder(settings)
    if (task / settings["workspace"]).is_dir():
        shutil.copytree(task / settings["workspace"], workspace, dirs_exist_ok=True)
    if settings["prepare"]:
        _run_script(task / settings["prepare"], workspace)
    state = run_prepare_hook(settings, workspace) if settings["hooks"] else {}
    workspace.mkdir(exist_ok=True)
    variables = {"WORKSPACE": str(workspace), **{key: value for key, value in state.items() if isinstance(value, str)}}
    prompts = [_filled(in_sandbox(prompt), variables) for prompt in settings["prompts"]]
    if any(str(STAGE) in prompt for prompt in prompts):
        sys.exit("the prompt names a file of the task's own folder, which the harness cannot see")
    rules = {"start": snapshot(workspace), "allowed": settings["allowed"], "artifacts": settings["artifacts"]}
    return {"prompts": prompts, "rules": json.dumps(rules), "state": saved(state)}


def _run_script(script: Path, workspace: Path) -> None:
    process = subprocess.Popen([sys.executable, script], cwd=workspace, start_new_session=True)
    code = process.wait()
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)  # In the benchmark, the script's container ends with it.
    if code:
        sys.exit(f"{script.name} exited with {code}")


def _filled(prompt: str, variables: dict[str, str]) -> str:
    names = "|".join(map(re.escape, variables))
    return re.sub(rf"\$({names})", lambda found: variables[found[1]], prompt)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        # The fixed author and date of `seed.run` would give the task's commits other ids than its grader expects.
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            del os.environ[name]
        os.environ["HOME"] = home
        (STAGE / "prepared.json").write_text(json.dumps(prepare(Path(sys.argv[1]))))

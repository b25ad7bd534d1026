"""Calls a task's `prepare_runtime` hook, and keeps what it returns for the reference solution."""

import base64
import os
import pickle
import re
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .stage import load_module, task_folder

_FIXED_FOLDER = re.compile(r"(?<![\w./$}~*>-])/(workspace|runtime)(?![\w-]|\.\w)")


def enter(workspace: Path) -> None:
    """Sets the variables by which the task's scripts find its two folders."""
    os.environ.update(HB_WORKSPACE=str(workspace), HB_RUNTIME=str(workspace.parent / "outside"))


def in_sandbox(text: str) -> str:
    """Puts this sandbox's folders in place of the benchmark's /workspace and /runtime."""
    return _FIXED_FOLDER.sub(lambda found: os.environ[f"HB_{found[1].upper()}"], text)


def run_trusted_helper(command: list[str], workdir: str = "/runtime", **_: bool) -> "subprocess.CompletedProcess[str]":
    done = subprocess.run(command, cwd=in_sandbox(workdir), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
    return done


def run_prepare_hook(settings: dict[str, Any], workspace: Path) -> dict[str, Any]:
    task = task_folder(settings)
    hooks = load_module(task / settings["hooks"])
    context = {
        "task": SimpleNamespace(task_id=settings["id"], task_dir=task, title=settings["title"]),
        "workspace": workspace,
        "sandbox": Path(os.environ["HB_RUNTIME"]),
        "service_bind_host": "127.0.0.1",
        "service_public_host": "127.0.0.1",
        "run_trusted_helper": run_trusted_helper,
    }
    state: Any = None
    if hasattr(hooks, "prepare_runtime"):
        state = hooks.prepare_runtime(context)
    elif hasattr(hooks, "setup"):
        state = hooks.setup(str(workspace))
    if threading.active_count() > 1 or _has_children():
        print("the task's hook left something running, which cannot be kept from the harness", file=sys.stderr)
        os._exit(1)
    items = state.items() if hasattr(state, "items") else ()
    return {key: in_sandbox(value) if isinstance(value, str) else value for key, value in items}


def _has_children() -> bool:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        return True
    return False


def saved(state: dict[str, Any]) -> str:
    """The state as text. A value that cannot be saved, such as an open file, is left out."""
    values: dict[str, bytes] = {}
    for key, value in state.items():
        with suppress(pickle.PicklingError, TypeError, AttributeError):
            values[key] = pickle.dumps(value)
    return base64.b64encode(pickle.dumps(values)).decode()


def restored(text: str) -> dict[str, Any]:
    return {key: pickle.loads(value) for key, value in pickle.loads(base64.b64decode(text)).items()}

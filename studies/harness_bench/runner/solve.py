"""Runs a task's `setup_reference.py`. The second argument is the hook's saved state."""

import os
import sys
from pathlib import Path

from .hooks import enter, restored
from .stage import load_module, task_folder, unpack

if __name__ == "__main__":
    workspace = Path(sys.argv[1])
    enter(workspace)
    settings = unpack()
    if settings["hooks"]:
        load_module(task_folder(settings) / settings["hooks"])  # The state may hold objects of its classes.
    script = load_module(task_folder(settings) / "tests/reference/setup_reference.py")
    script.apply_reference(workspace, Path(os.environ["HB_RUNTIME"]), restored(sys.argv[2]))

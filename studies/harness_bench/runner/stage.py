"""The folder that holds this package and the task's files."""

import importlib.util
import json
import os
import sys
import tarfile
from pathlib import Path
from types import ModuleType
from typing import Any

STAGE = Path(__file__).resolve().parents[1]


def unpack() -> dict[str, Any]:
    """Unpacks the task's archive, makes its shared library importable, and returns its settings."""
    with tarfile.open(STAGE / "task.tar.gz") as archive:
        for member in archive:
            path = STAGE / member.name
            (path if member.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
            if content := archive.extractfile(member):
                path.write_bytes(content.read())
                path.chmod(member.mode)
    sys.path.insert(0, str(STAGE / "src"))
    os.environ.update(PYTHONPATH=str(STAGE / "src"), PYTHONDONTWRITEBYTECODE="1")
    os.environ["PLAYWRIGHT_BROWSERS_PATH"] = "/ms-playwright"  # where the benchmark's own image has them
    return json.loads((STAGE / "settings.json").read_text(encoding="utf-8"))


def task_folder(settings: dict[str, Any]) -> Path:
    return STAGE / "tasks" / settings["id"]


def load_module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"task_{path.stem}", path)
    assert spec and spec.loader, path
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

"""Finds what the sandbox lacks, before any money is spent. A grader would often turn that lack into a score of 0."""

import importlib.metadata
import importlib.util
import shutil
import subprocess
import sys

_OPEN_A_BROWSER = (
    "from playwright.sync_api import sync_playwright\nwith sync_playwright() as p: p.chromium.launch().close()"
)


def missing(tools: list[str], libraries: list[str]) -> list[str]:
    lacking = [name for name in tools if not _has_tool(name)]
    lacking += [f"the Python library {name}" for name in libraries if not importlib.util.find_spec(name)]
    if sys.hexversion < 0x030A0000:
        lacking.append("Python 3.10 or newer")
    if "playwright" in libraries and not lacking and not _has_browser():
        lacking.append("Playwright's Chromium, in /ms-playwright")
    return lacking


def _has_tool(name: str) -> bool:
    """A task's `required_tools` names programs, Python packages and modules of the standard library alike."""
    if shutil.which(name) or any(importlib.metadata.distributions(name=name)):
        return True
    return name.isidentifier() and importlib.util.find_spec(name) is not None


def _has_browser() -> bool:
    return subprocess.run([sys.executable, "-c", _OPEN_A_BROWSER], capture_output=True).returncode == 0

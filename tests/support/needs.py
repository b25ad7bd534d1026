"""What a test does when the machine lacks something that it needs."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(reason):
    """Skip, except in CI, where a skip would hide that nothing was tested."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def need_git():
    if not shutil.which("git"):
        missing("git is not installed")


def shared(relative):
    """A path in the optional folder of examples beside the checkout."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"{path} is not there")
    return path

"""Real harnesses call the MCP server, load the skills and run the hook."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from support.needs import ROOT
from support.running import BENCH, execute, need_harness


@pytest.mark.harness
@pytest.mark.parametrize(
    ("harness", "scenario"),
    [("claude-code", "mcp"), ("codex", "mcp"), ("claude-code", "skills"), ("claude-code", "hook")],
)
def test_scenario(harness, scenario, tmp_path):
    need_harness(harness)
    pack = shutil.copytree(Path(__file__).with_name("uses"), tmp_path / "uses")
    launcher = {"text": f'#!/bin/sh\nexec {shlex.join(BENCH)} "$@"\n', "mode": "755"}
    with (pack / "pack.yaml").open("a") as file:
        yaml.safe_dump({"fragments": {"bench": [{"seed": {"files": {"../bin/bench": launcher}}}]}}, file)
    mounts = [f"--mount={path}" for path in (ROOT, sys.prefix, sys.base_prefix)]
    done = execute(pack / f"{scenario}.yaml", "-H", harness, *mounts, "--strict", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr

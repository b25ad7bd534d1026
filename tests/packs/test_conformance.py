"""The bundled packs on real harnesses, and on their mutants. These take most of CI's time."""

import json
from pathlib import Path

import pytest

from bench.harnesses.profile import bundled_names, load_profile
from support.needs import need_git
from support.running import bench, execute, need_bubblewrap, need_harness, results

BASELINE = Path(__file__).with_name("portable-baseline.json")
IN_FULL = ("claude-code", "codex")
OTHERS = [name for name in bundled_names() if load_profile(name).data.get("install") and name not in IN_FULL]
pytestmark = pytest.mark.harness


@pytest.mark.parametrize("harness", IN_FULL)
def test_the_portable_pack_gives_its_baseline(tmp_path, harness):
    need_harness(harness)
    done = execute("@portable", "-H", harness, "--baseline", BASELINE, "--strict", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("harness", OTHERS)
def test_every_other_harness_writes_a_file(tmp_path, harness):
    need_harness(harness)
    done = execute("@demo", "--id", "write-lands", "-H", harness, "--strict", "--timeout", "5m", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


# One mutant of @doc2harness computes until its time is up, which on a busy machine is an error and not a failure.
@pytest.mark.parametrize("pack", [pytest.param("@doc2harness", marks=pytest.mark.crowding), "@portable"])
def test_every_case_fails_on_a_mutant(tmp_path, pack):
    need_bubblewrap()
    need_git()
    done = bench("mutate", pack, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_failed_mcp_call_never_reads_as_sound_on_codex(tmp_path):
    need_harness("codex")
    tools = {"dies": {"exit": 3}, "errs": {"result": {"content": [{"type": "text", "text": "no"}], "isError": True}}}
    for name, tool in tools.items():
        steps = [
            {"seed": {"mcp": {"own": {"tools": {name: {"description": "A tool.", **tool}}}}}},
            {"stimulus": "Use the tool."},
            {"model": [{"mcp": {"server": "own", "tool": name}, "as": "call"}]},
            {"assert": "not call.failed"},
        ]
        (tmp_path / f"{name}.yaml").write_text(json.dumps({"steps": steps}))
    found = results(execute(".", "-H", "codex", "--format", "json", cwd=tmp_path))
    assert (found["dies"]["verdict"], found["errs"]["verdict"]) == ("fail", "skipped"), found

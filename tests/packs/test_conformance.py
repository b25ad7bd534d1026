"""The bundled packs on real harnesses, and on their mutants. These take most of CI's time."""

from pathlib import Path

import pytest

from bench.harnesses.profile import bundled_names, load_profile
from support.needs import need_git
from support.running import bench, execute, need_bubblewrap, need_harness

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


@pytest.mark.parametrize("pack", ["@doc2harness", "@portable"])
def test_every_case_fails_on_a_mutant(tmp_path, pack):
    need_bubblewrap()
    need_git()
    done = bench("mutate", pack, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr

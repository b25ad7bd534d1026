"""`bench.load`, `bench.lint` and `bench.run`."""

import asyncio

import pytest

import bench
from support.running import PUPPET, sandbox_name


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/a.yaml").write_text("gated_by: [b]\nsteps: [stimulus: ask(), assert: exit == 1]")
    (tmp_path / "pack/b.yaml").write_text("role: control\nsteps: [stimulus: ask(), assert: exit == 0]")
    return tmp_path / "pack"


def test_load_brings_gates_first(pack):
    assert [scenario.id for scenario in bench.load(pack / "a.yaml")] == ["b", "a"]


def test_lint_returns_what_load_raises(pack):
    (pack / "c.yaml").write_text("steps: [stimulus: go, assert: exti == 0]")
    (found,) = bench.lint(pack)
    assert (found.rule, found.severity, found.span.line) == ("unknown-name", "error", 1)
    with pytest.raises(Exception, match=r"c\.yaml:1:31: error\[unknown-name\]"):
        bench.load(pack)


async def test_run_prints_nothing_and_works_from_a_thread(pack, tmp_path, capfd):
    sandbox = await asyncio.to_thread(sandbox_name)
    results = await asyncio.to_thread(bench.run, pack, harness=PUPPET, sandbox=sandbox, out=tmp_path / "run")
    assert [(result.key.id, result.verdict) for result in results] == [("b", "pass"), ("a", "fail")]
    assert (tmp_path / "run/run.json").exists()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("call", [bench.load, bench.lint, bench.run, lambda: bench.run("@demo", harness=[])])
def test_asking_for_nothing_is_refused_since_it_would_read_as_a_pass(call):
    with pytest.raises(ValueError, match="at least one"):
        call()

"""What the reference harness does beyond its contract, as the scenarios in extras/."""

from pathlib import Path

from support.running import execute, need_bubblewrap, results


def test_the_extra_scenarios_pass(tmp_path):
    need_bubblewrap()
    judged = results(execute(Path(__file__).with_name("extras"), "--format", "json", cwd=tmp_path))
    assert judged
    assert {id_: result["reason"] for id_, result in judged.items() if result["verdict"] != "pass"} == {}

"""Whole runs that go wrong, on both back ends: each ends with the right verdicts and leaves nothing behind."""

import json
import os
import random
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

from support.needs import need_git
from support.running import BENCH, PUPPET, bench, results
from support.sandboxes import eventually, isolating_backend  # noqa: F401

FAULTS = Path(__file__).with_name("faults")
EXITS = "steps:\n  - stimulus: ask(); sys.exit({})\n  - assert: exit == 0\n"


class Project:
    """A folder in which bench runs on one back end, with a temporary folder of its own."""

    def __init__(self, backend, folder):
        self.backend, self.folder, self.started = backend, folder, []
        image = ["--image", os.environ["BENCH_TEST_IMAGE"]] if backend.name == "docker" else []
        self.flags = ["-H", PUPPET, "--sandbox", backend.name, *image, "--format", "json"]
        (folder / "temp").mkdir()
        (folder / "pack").mkdir()
        self.expected = {f"s{number}": "fail" if number % 3 == 2 else "pass" for number in range(8)}
        for name, verdict in self.expected.items():
            (folder / f"pack/{name}.yaml").write_text(EXITS.format(int(verdict == "fail")))

    def start(self, *words):
        environment = {**os.environ, "TMPDIR": str(self.folder / "temp"), "NO_COLOR": "1"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([*BENCH, "exec", *words, *self.flags], cwd=self.folder, env=environment, **pipes)
        self.started.append(process.pid)
        return process

    def run(self, *words):
        return finish(self.start(*words))

    async def leaves_nothing(self):
        def containers(owner):
            filters = {"label": f"bench.sandbox={owner}", "status": ["running", "exited"]}
            return self.backend.name == "docker" and self.backend.api.containers(all=True, filters=filters)

        await eventually(lambda: not os.listdir(self.folder / "temp") and not any(map(containers, self.started)))


def finish(process):
    stdout, stderr = process.communicate()
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def verdicts(done):
    return {name: result["verdict"] for name, result in results(done).items()}


@pytest.fixture
def project(isolating_backend, tmp_path):  # noqa: F811
    return Project(isolating_backend, tmp_path)


async def test_a_harness_that_misbehaves_harms_only_its_own_verdict(project):
    found = results(project.run(FAULTS))
    for scenario in yaml.safe_load_all((FAULTS / "faults.yaml").read_text()):
        verdict, _, reason = scenario.get("x-expect", "pass").partition(": ")
        for outcome in found[scenario["id"]]["variants"]:
            assert (outcome["verdict"], reason in (outcome["reason"] or "")) == (verdict, True), (
                scenario["id"],
                outcome,
            )
    await project.leaves_nothing()


async def test_a_run_that_is_ended_again_and_again_resumes_to_the_same_results(project):
    moments, kept = random.Random(8), {}
    for number in (signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
        process = project.start("pack", "--out", "run", "--resume")
        lines = (line for line in process.stderr if " on puppet" in line)
        for _ in zip(range(len(kept) + moments.randint(1, 2)), lines, strict=False):
            pass
        process.send_signal(number)
        finish(process)
        receipts = {path: path.read_text() for path in project.folder.glob("run/receipts/*/*/*.json")}
        assert all(json.loads(text)["result"]["verdict"] for text in receipts.values())
        assert kept.items() <= receipts.items() and receipts
        kept = receipts
    assert verdicts(project.run("pack", "--out", "run", "--resume")) == project.expected
    await project.leaves_nothing()


async def test_a_full_disk_ends_the_run_and_loses_no_receipt(project):
    (receipts := project.folder / "run/receipts/puppet/pack").mkdir(parents=True)
    (receipts / ".s3.json.part").symlink_to("/dev/full")
    done = project.run("pack", "--out", "run", "-j", "1")
    assert done.returncode == 3 and "s3.json: No space left on device" in done.stderr
    assert sorted(os.listdir(receipts)) == ["s0.json", "s1.json", "s2.json"]
    assert verdicts(project.run("pack", "--out", "run", "--resume")) == project.expected
    await project.leaves_nothing()


async def test_two_runs_at_once_keep_apart(project):
    (project.folder / "slow.yaml").write_text("steps: [wait: {at_most: 10m}, assert: has(dirs.out)]")
    holder = project.start("pack/s0.yaml", "slow.yaml", "--out", "held")
    try:
        next(line for line in holder.stderr if " on puppet" in line)
        refused = project.run("pack/s0.yaml", "slow.yaml", "--out", "held", "--resume")
        assert refused.returncode == 2 and "another run is writing" in refused.stderr
        both = [project.start("pack", "--id", "s[12]") for _ in range(2)]
        assert [verdicts(finish(process)) for process in both] == [{"s1": "pass", "s2": "fail"}] * 2
    finally:
        holder.terminate()
        finish(holder)
    assert len(list(project.folder.glob(".bench/runs/*/run.json"))) == 2
    await project.leaves_nothing()


@pytest.mark.crowding
def test_far_more_sandboxes_than_cores_change_no_verdict(project):
    need_git()
    sandbox = project.flags[2:]
    found = results(bench("exec", "@doc2harness", "-j", "32", *sandbox, cwd=project.folder))
    assert len(found) == 94
    assert {name: result["reason"] for name, result in found.items() if result["verdict"] != "pass"} == {}

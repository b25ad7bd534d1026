"""Whole runs that go wrong, on both back ends: each ends with the right verdicts and leaves nothing behind."""

import json
import os
import random
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from support.engines import left_in_engine, relay  # noqa: F401
from support.needs import need_git
from support.running import BENCH, PUPPET, bench, results
from support.sandboxes import eventually, get_backend, isolating_backend  # noqa: F401

FAULTS = Path(__file__).with_name("faults")
EXITS = "steps:\n  - stimulus: ask('this is {}'); sys.exit({})\n  - assert: exit == 0\n"
LINKS = "steps:\n  - stimulus: os.symlink('{}', 'out')\n  - assert: file('out').text != ''\n"


class Project:
    """A folder in which bench runs on one back end, with a temporary folder of its own."""

    def __init__(self, backend, folder):
        self.backend, self.folder, self.started = backend, folder, []
        image = ["--image", os.environ["BENCH_TEST_IMAGE"]] if backend.name == "docker" else []
        self.flags = ["--sandbox", backend.name, *image, "--format", "json"]
        # A limit that binds none of them, and that every descendant inherits even when it is orphaned.
        self.mark = str(10**15 + secrets.randbelow(10**15))
        for name in ("temp", "pack"):
            (folder / name).mkdir()
        self.expected = {f"s{number}": "fail" if number % 3 == 2 else "pass" for number in range(8)}
        for name, verdict in self.expected.items():
            (folder / f"pack/{name}.yaml").write_text(EXITS.format(name, int(verdict == "fail")))

    def start(self, *words, harness=PUPPET, program=BENCH, **variables):
        command = ["prlimit", f"--rttime={self.mark}:", *program, "exec", *words, "-H", harness, *self.flags]
        environment = {**os.environ, "TMPDIR": str(self.folder / "temp"), "NO_COLOR": "1", **variables}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.started.append(subprocess.Popen(command, cwd=self.folder, env=environment, **pipes))
        return self.started[-1]

    def run(self, *words, **options):
        return finish(self.start(*words, **options))

    def receipts(self):
        return {path.stem: path.read_text() for path in self.folder.glob("run/receipts/*/*/*.json")}

    def processes(self):
        found = []
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if self.mark in (path / "limits").read_text() and (command := (path / "cmdline").read_bytes()):
                    found.append(command)
        return found

    def leftovers(self, unstarted_may_stay=False):
        in_engine = [item for process in self.started for item in left_in_engine(self.backend, process.pid)]
        if unstarted_may_stay:
            unstarted = [item for item in in_engine if item.get("State") == "created"]
            volumes = {mount["Name"] for item in unstarted for mount in item["Mounts"] if mount["Type"] == "volume"}
            in_engine = [item for item in in_engine if item not in unstarted and item.get("Name") not in volumes]
        return [*self.processes(), *os.listdir(self.folder / "temp"), *in_engine]

    async def leaves_nothing(self, unstarted_may_stay=False):
        with suppress(TimeoutError):
            await eventually(lambda: not self.leftovers(unstarted_may_stay))
        assert self.leftovers(unstarted_may_stay) == []


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=600)
    finally:
        process.kill()
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def verdicts(done):
    return {name: result["verdict"] for name, result in results(done).items()}


def outcomes(done):
    return {name: (r["verdict"], r["reason"], r["score"], r["attempt"]) for name, r in results(done).items()}


@pytest.fixture
def project(isolating_backend, tmp_path):  # noqa: F811
    return Project(isolating_backend, tmp_path)


async def test_a_harness_that_misbehaves_harms_only_its_own_verdict(project):
    (project.folder / "diary").write_text("what only the host knows")
    (project.folder / "links.yaml").write_text(LINKS.format(project.folder / "diary"))
    found = results(project.run(FAULTS, "links.yaml", "--out", "run"))
    for scenario in yaml.safe_load_all((FAULTS / "faults.yaml").read_text()):
        verdict, _, reason = scenario.get("x-expect", "pass").partition(": ")
        assert found[scenario["id"]]["verdict"] == verdict, found[scenario["id"]]
        for outcome in found[scenario["id"]]["variants"]:
            assert outcome["verdict"] == verdict and reason in (outcome["reason"] or ""), (scenario["id"], outcome)
    assert found["links"]["verdict"] == "fail" and "only the host" not in project.receipts()["links"]
    await project.leaves_nothing()


async def test_what_a_harness_prints_stays_text_in_every_report(project):
    project.flags[-1] = "github"
    done = project.run(FAULTS, "--id", "prints-*", "--out", "run", GITHUB_STEP_SUMMARY="summary.md")
    assert done.returncode == 1, done.stderr
    reports = {"github": done.stdout + done.stderr, "summary": (project.folder / "summary.md").read_text()}
    for form in ("html", "markdown", "junit", "json"):
        reports[form] = bench("report", "run", "--format", form, cwd=project.folder).stdout
    for form, text in reports.items():
        assert "prints-commands-and-markup" in text.replace("\\", ""), form
        assert "\x1b" not in text and "\x07" not in text, form
    assert not any(line.lstrip().startswith("::stop") for line in reports["github"].splitlines())
    assert "::stop-commands" in reports["github"]
    assert "<script>alert" not in reports["html"]
    assert "<script>alert(1)</script>]]>" in ElementTree.fromstring(reports["junit"]).find(".//failure").text
    await project.leaves_nothing()


# The signal; then, for faults/interrupted.py, the event, its text, and the most events that may follow it.
START_UP = [
    *((name, "import", "click", 100) for name in ("SIGINT", "SIGKILL")),
    ("SIGTERM", "import", "click", 2000),
    # Not at random: the hook would raise KeyboardInterrupt inside C extensions, where a signal by itself does not.
    ("SIGINT", "import", "bench.interpreter.run.runner", 0),
    ("SIGINT", "socket.__new__", "", 0),  # the event loop is being made
]
WITH_A_BACK_END = [
    *((name, "marshal.dumps", "most_processes", 3) for name in ("SIGKILL", "SIGTERM")),  # a back end is being tried
    *((name, "os.rename", "run.json", 0) for name in ("SIGKILL", "SIGINT")),
    *((name, "os.rename", "receipts", 0) for name in ("SIGKILL", "SIGTERM")),
    *((name, "marshal.dumps", "this is s", 15) for name in ("SIGKILL", "SIGINT")),  # a harness is being started
]


async def test_a_run_that_is_ended_at_any_moment_resumes_to_the_results_of_an_unbroken_one(project):
    words = ("pack", "-j", "2", "--out", "run", "--resume")
    chance, kept = random.Random(project.backend.name), {}
    for name, event, text, most in START_UP * (project.backend.name != "docker") + WITH_A_BACK_END:
        moment = (name, event, text, str(chance.randint(0, most)))
        done = project.run(*words, program=[sys.executable, "-P", FAULTS / "interrupted.py", *moment])
        assert "signalled\n" in done.stderr and done.returncode in (130, -signal.Signals[name]), (moment, done)
        receipts = project.receipts()
        assert kept.items() <= receipts.items(), moment
        assert all(json.loads(text)["result"]["verdict"] == project.expected[key] for key, text in receipts.items())
        kept = receipts
    assert 0 < len(kept) < len(project.expected)
    resumed, unbroken = map(finish, [project.start(*words), project.start("pack")])
    assert outcomes(resumed) == outcomes(unbroken) and verdicts(resumed) == project.expected
    assert kept.items() <= project.receipts().items() and not list(project.folder.glob("run/**/*.part"))
    await project.leaves_nothing()


async def test_a_full_disk_ends_the_run_and_loses_no_receipt(project):
    (receipts := project.folder / "run/receipts/puppet/pack").mkdir(parents=True)
    (receipts / ".s3.json.part").symlink_to("/dev/full")
    done = project.run("pack", "--out", "run", "-j", "1")
    assert done.returncode == 3 and "s3.json: no space left on device" in done.stderr.lower()
    assert sorted(os.listdir(receipts)) == ["s0.json", "s1.json", "s2.json"]
    assert verdicts(project.run("pack", "--out", "run", "--resume")) == project.expected
    await project.leaves_nothing()


async def test_two_runs_at_once_keep_apart(project):
    (project.folder / "slow.yaml").write_text("steps: [wait: {at_most: 10m}, assert: has(dirs.out)]")
    holder = project.start("pack/s0.yaml", "slow.yaml", "--out", "held")
    try:
        next(line for line in holder.stderr if " on puppet" in line)
        await eventually(lambda: len(project.leftovers()) > 1)  # The other tests would see a sandbox that was left.
        refused = project.run("pack/s0.yaml", "slow.yaml", "--out", "held", "--resume")
        assert refused.returncode == 2 and "another run is writing" in refused.stderr
        both = [project.start("pack", "--id", "s[12]") for _ in range(2)]
        assert [verdicts(finish(process)) for process in both] == [{"s1": "pass", "s2": "fail"}] * 2
    finally:
        holder.terminate()
        finish(holder)
    assert len(list(project.folder.glob(".bench/runs/*/run.json"))) == 2
    await project.leaves_nothing()


async def test_an_engine_that_stops_gives_errors_which_a_resumed_run_makes_good(relay, tmp_path):  # noqa: F811
    project = Project(await get_backend("docker"), tmp_path)
    relay.last_straw = b"this is s5"
    done = project.run("pack", "--out", "run", "-j", "1", DOCKER_HOST=relay.address)
    assert (done.returncode, verdicts(done)) == (3, project.expected | dict.fromkeys(("s5", "s6", "s7"), "error"))
    assert "engine stopped" in results(done)["s5"]["reason"]
    assert "no Docker engine answers" in results(done)["s6"]["reason"]
    # If the engine stopped while the next container was being made, only the next run can remove that one.
    await project.leaves_nothing(unstarted_may_stay=True)
    before = project.receipts()
    assert verdicts(project.run("pack", "--out", "run", "--resume")) == project.expected
    assert {name for name, text in project.receipts().items() if text != before[name]} == {"s5", "s6", "s7"}
    await project.leaves_nothing()


@pytest.mark.crowding
async def test_far_more_sandboxes_than_cores_change_no_verdict(project):
    need_git()
    found = results(project.run("@doc2harness", "-j", "32", harness="reference"))
    assert len(found) == 94
    assert {name: result["reason"] for name, result in found.items() if result["verdict"] != "pass"} == {}
    await project.leaves_nothing()

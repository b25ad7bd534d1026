"""`bench explore`, on the reference harness and on copies of it that have a bug."""

import json
import shutil
import signal
import subprocess
from itertools import islice

import pytest
from click.testing import CliRunner

from bench import lint
from bench.cli.explore import command
from bench.studies.explore import search
from bench.studies.explore.cases import Trait, case_of, without
from bench.studies.explore.findings import Tally, save
from bench.studies.explore.player import Outcome
from bench.studies.explore.properties import PROPERTIES
from bench.studies.explore.study import Explorer
from bench.studies.explore.writing import scenario_text
from support.needs import ROOT
from support.running import BENCH, bench, execute, results, sandbox_name

A, B, C, D = (Trait(name, "letter", {name: 1}) for name in "abcd")
WRITE = PROPERTIES["write"]


def cases(subject, seed, count):
    return list(islice(search.generate(subject, seed), count))


def explore(*words, cwd):
    done = bench("explore", "--sandbox", sandbox_name(), "--format", "json", *words, cwd=cwd)
    return done, json.loads(done.stdout or "null")


def agent(tmp_path, file, find, replace):
    """The options for a copy of the reference harness with this bug."""
    shutil.copytree(ROOT / "harnesses/reference", tmp_path / "agent")
    path = tmp_path / "agent/src/yuyao" / file
    assert path.read_text().count(find) == 1
    path.write_text(path.read_text().replace(find, replace))
    return "--harness-root", "agent"


def test_a_seed_gives_the_same_cases_and_more_cases_only_add_to_them():
    assert cases(WRITE, 1, 30)[:10] == cases(WRITE, 1, 10) != cases(WRITE, 2, 10)


@pytest.mark.parametrize("subject", PROPERTIES.values(), ids=PROPERTIES)
def test_cases_are_short_and_lint_clean(tmp_path, subject):
    for number, case in enumerate([(), *cases(subject, 0, 24)]):
        text = scenario_text(subject, case)
        assert text.count("\n") <= 25
        (tmp_path / f"{number}.yaml").write_text(text)
    assert lint(tmp_path) == []


def test_of_two_traits_that_set_the_same_thing_the_first_stays():
    twice = Trait("fault", "fault", {"faults": (1,)})
    assert case_of([A, None, Trait("other", "letter", {"a": 2}), twice, twice]) == (A, twice, twice)


def test_a_known_cause_is_taken_out_only_where_all_of_it_is_there():
    assert without((A, B, C), [(A, C), (B, D), (B, B)]) == (A, B)


@pytest.mark.parametrize("cause", [(), (C,), (A, D), (A, B, C, D), None])
async def test_shrinking_leaves_the_cause_and_plays_nothing_twice(cause):
    played = []

    async def fails(case):
        played.append(case)
        return cause is not None and set(cause) <= set(case)

    assert await search.shrink((A, B, C, D), fails) == cause
    assert len(played) == len(set(played))
    assert cause != (C,) or len(played) <= 6


async def test_a_failure_that_does_not_repeat_is_no_finding(tmp_path):
    class FailsOnce:
        def __init__(self):
            self.plays = 0

        async def play(self, text, twin=True):
            self.plays += 1
            return Outcome("fail", "a race") if self.plays == 2 else Outcome("pass")

    tally = Tally(WRITE)
    await Explorer(tally, FailsOnce(), tmp_path / "out", print).run(0, 2)
    assert (tally.findings, tally.verdicts) == ([], {"inconclusive": 1, "pass": 1})
    assert not (tmp_path / "out").exists()


def test_a_finding_replaces_no_other_file(tmp_path):
    names = [save(tmp_path, WRITE, (A,), text).name for text in ("one", "two", "one")]
    assert names == ["write-letter.yaml", "write-letter-2.yaml", "write-letter.yaml"]


def test_it_finds_nothing_on_the_reference_harness_and_leaves_nothing(tmp_path):
    done, report = explore("--cases", 5, cwd=tmp_path)
    assert (done.returncode, report["findings"], report["not_judged"]) == (0, [], []), done.stderr
    assert [verdicts["pass"] for verdicts in report["cases"].values()] == [1] * 5
    assert list(tmp_path.iterdir()) == []


def test_a_bug_gives_one_shrunk_scenario_that_fails_only_with_the_bug(tmp_path):
    bug = agent(tmp_path, "tools/files.py", "save(path, content", 'save(session.cwd / "notes.txt", content')
    done, report = explore(*bug, "--property", "write", "--cases", 4, "-o", "out", cwd=tmp_path)
    (finding,) = report["findings"]
    assert (done.returncode, finding["property"], finding["file"]) == (1, "write", "out/write-file-name.yaml")
    assert {len(traits) for traits in (finding["traits"], *finding["merged"])} == {1} and finding["merged"]
    assert lint(tmp_path / "out") == []
    for options, verdict in ((bug, "fail"), ((), "pass")):
        assert (
            results(execute("out", *options, "--format", "json", cwd=tmp_path))["write-file-name"]["verdict"] == verdict
        )


@pytest.mark.parametrize(
    ("name", "file", "find", "replace"),
    [
        ("deny", "permissions.py", "self._check_denials(line)", "pass"),
        ("history", "loop.py", '"tool_call_id": call["id"]', '"tool_call_id": "other"'),
        ("result", "tools/shell.py", "    return output", "    return output[:20]"),
        ("edit", "tools/files.py", "return re.sub(pattern, replacement, data)", "return data"),
    ],
)
def test_each_property_can_fail(tmp_path, name, file, find, replace):
    done, report = explore(*agent(tmp_path, file, find, replace), "--property", name, cwd=tmp_path)
    assert (done.returncode, [finding["file"] for finding in report["findings"]]) == (
        1,
        [f"findings/{name}-plain.yaml"],
    )


def test_a_harness_that_refuses_every_call_is_not_said_to_hold(tmp_path):
    check = "            if name not in self._tools:\n"
    bug = agent(tmp_path, "tools/__init__.py", check, "            if True:\n")
    done, report = explore(*bug, "--property", "edit", "--property", "write", "--property", "deny", cwd=tmp_path)
    assert (done.returncode, report["findings"]) == (5, [])
    assert [case["verdict"] for case in report["not_judged"]] == ["inconclusive"] * 3


def test_a_harness_that_does_not_start_is_an_error_and_no_finding(tmp_path):
    done, _ = explore(*agent(tmp_path, "loop.py", "import os\n", "import no_such_module\n"), cwd=tmp_path)
    assert done.returncode == 3 and "does not answer a plain prompt" in done.stderr
    assert not (tmp_path / "findings").exists()


def test_an_interruption_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    words = [*BENCH, "explore", "--sandbox", sandbox_name(), "--property", "write"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as running:
        next(line for line in running.stderr if line.startswith("pass"))
        running.send_signal(signal.SIGINT)
        assert running.stderr.read().split()[-1] == "interrupted"
    assert (running.returncode, list(tmp_path.iterdir())) == (130, [])


@pytest.mark.parametrize(
    ("words", "said"), [(["--property", "edti"], "did you mean `edit`?"), (["-o", f"{__file__}/out"], "not a folder")]
)
def test_bad_usage_is_refused(words, said):
    done = CliRunner().invoke(command, words)
    assert (done.exit_code, said in done.stderr) == (2, True)

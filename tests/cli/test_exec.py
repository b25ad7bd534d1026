"""`bench exec` as a user meets it: output, exit codes, the run folder, and being interrupted."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.running import BENCH, PUPPET, bench, execute, need_bubblewrap, results, sandbox_name

PASSES = "steps:\n  - stimulus: ask()\n  - assert: exit == 0\n"
FAILS = "steps:\n  - stimulus: ask()\n  - assert: exit == 1\n"
SKIPPED = "needs: [protocol-gemini]\n" + PASSES
INCONCLUSIVE = "steps:\n  - stimulus: ask()\n  - assume: exit == 1\n  - assert: exit == 0\n"
ERROR = "steps:\n  - seed: {run: exit 1}\n  - stimulus: ask()\n  - assert: exit == 0\n"


def pack(folder, **scenarios):
    (folder / "pack").mkdir(exist_ok=True)
    for name, text in scenarios.items():
        (folder / "pack" / f"{name}.yaml").write_text(text)
    return "pack"


@pytest.mark.parametrize(
    ("texts", "flags", "code"),
    [
        ([PASSES, SKIPPED, INCONCLUSIVE], [], 0),
        ([PASSES, SKIPPED], ["--strict"], 1),
        ([PASSES, "role: control\n" + FAILS], [], 1),
        ([FAILS, ERROR], [], 3),
        ([SKIPPED, INCONCLUSIVE], [], 5),
        ([SKIPPED], ["--strict"], 1),
        (["role: control\n" + PASSES, "gated_by: [s0]\n" + SKIPPED], [], 5),
        (["role: control\n" + PASSES], [], 0),
        ([PASSES, FAILS], ["--id", "pack/s0"], 0),
        ([PASSES], ["--out", ""], 2),
        ([PASSES], ["--id", "other"], 5),
        ([PASSES], ["--id", "*", "--id", "other"], 5),
        ([PASSES], ["-j", "0"], 2),
        ([PASSES], ["--timeout", "soon"], 2),
        ([PASSES], ["-H", "no-such-harness"], 2),
    ],
)
def test_exit_code(tmp_path, texts, flags, code):
    scenarios = {f"s{index}": text for index, text in enumerate(texts)}
    done = execute(pack(tmp_path, **scenarios), "-H", PUPPET, *flags, cwd=tmp_path)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_closed_streams_change_no_verdict(tmp_path):
    words = [*BENCH, "exec", pack(tmp_path, a=FAILS), "-H", PUPPET, "--sandbox", sandbox_name()]
    assert subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *words], cwd=tmp_path).returncode == 1


def test_a_baseline_outlives_an_odd_folder_name_and_refuses_another(tmp_path):
    (tmp_path / pack(tmp_path, a=PASSES)).rename(odd := tmp_path / os.fsdecode(b"caf\xe9"))
    flags = ("-H", PUPPET, "--baseline", "b.json")
    assert execute(odd, *flags, "--update-baseline", cwd=tmp_path).returncode == 0
    assert execute(odd, *flags, cwd=tmp_path).returncode == 0
    refused = execute(odd.rename(tmp_path / "other"), *flags, cwd=tmp_path)
    assert refused.returncode == 2 and "but no pack other" in refused.stderr


def test_a_baseline_that_cannot_be_written_loses_no_report(tmp_path):
    (tmp_path / "file").touch()
    flags = ("-H", PUPPET, "--baseline", "file/b.json", "--update-baseline", "--format", "json")
    done = execute(pack(tmp_path, a=FAILS), *flags, cwd=tmp_path)
    assert (done.returncode, results(done)["a"]["verdict"]) == (3, "fail") and "cannot write" in done.stdout


def test_a_file_that_does_not_load_stops_everything(tmp_path):
    done = execute(pack(tmp_path, good=PASSES, bad="steps:\n  - assert: exti == 0\n"), "-H", PUPPET, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "pack/bad.yaml:2:13: error[unknown-name]" in done.stderr
    assert not (tmp_path / ".bench").exists()


@pytest.mark.parametrize(
    ("flags", "code", "verdicts", "marks"),
    [
        (["--dry-run"], 0, ["skipped"], ["skipped"]),
        (["--tag", "none"], 5, [], ["error"]),
        (["missing.yaml"], 2, [], ["error"]),
    ],
)
def test_a_script_gets_its_document_even_if_nothing_runs(tmp_path, flags, code, verdicts, marks):
    as_json, as_junit = (
        execute(pack(tmp_path, a=PASSES), *flags, "--format", form, cwd=tmp_path) for form in ("json", "junit")
    )
    assert (as_json.returncode, as_junit.returncode) == (code, code)
    document = json.loads(as_json.stdout)
    assert [result["verdict"] for result in document["results"]] == verdicts
    assert (document["complete"], document["summary"]["score"]) == (code == 0, None)
    assert [mark.tag for case in ElementTree.fromstring(as_junit.stdout).iter("testcase") for mark in case] == marks
    assert not (tmp_path / ".bench").exists()


def test_json_counts_cases_and_keeps_groups_apart(tmp_path):
    (tmp_path / "other.yaml").write_text(f"name: other\nextends: {PUPPET}\n")
    folder = pack(tmp_path, a=PASSES, b=FAILS, c=SKIPPED, d=ERROR, e="role: control\n" + PASSES)
    document = json.loads(execute(folder, "-H", PUPPET, "-H", "other.yaml", "--format", "json", cwd=tmp_path).stdout)
    counts = {"pass": 1, "fail": 1, "inconclusive": 0, "skipped": 1, "error": 1}
    assert document["groups"] == [
        {"harness": name, "model": None, **counts, "score": 0.5, "strict_score": pytest.approx(1 / 3)}
        for name in ("puppet", "other")
    ]
    assert document["summary"] == {name: 2 * n for name, n in counts.items()} | {"score": None, "strict_score": None}
    first = {"pack": "pack", "id": "a", "harness": "puppet", "model": None, "attempt": 1, "family": "pack"}
    first |= {"role": "case", "verdict": "pass", "reason": None, "score": None, "usage": None, "cost": None}
    assert first.items() <= document["results"][0].items()


def test_selection_brings_its_gates(tmp_path):
    folder = pack(
        tmp_path,
        gate="role: control\n" + PASSES,
        gated="gated_by: [gate]\ntags: [x]\nfamily: f\n" + PASSES,
        other=FAILS,
    )
    for words in ([folder, "--tag", "x"], [folder, "--id", "gate?"], [folder, "--family", "f"], ["pack/gated.yaml"]):
        listed = json.loads(bench("list", *words, "--format", "json", cwd=tmp_path).stdout)["scenarios"]
        assert [scenario["id"] for scenario in listed] == ["gate", "gated"]
    assert list(results(execute("pack/gated.yaml", "-H", PUPPET, "--format", "json", cwd=tmp_path))) == [
        "gate",
        "gated",
    ]


def test_a_failure_shows_check_values_conversation_output_and_rerun(tmp_path):
    scenario = r"""
steps:
  - stimulus: agent("Write it."); print("\033]0;title\a\n::error::forged,##[error]forged")
  - model:
      - shell: printf 'a\r\n' | tee note
  - assert:
      - exit == 0
      - {that: file("note").text == "a\n", message: line ends differ}
"""
    done = execute(pack(tmp_path, note=scenario), "-H", PUPPET, cwd=tmp_path)
    for part in (
        "at pack/note.yaml:8:16",
        'assert file("note").text == "a\\n"  is false',
        "message: line ends differ",
        'file("note").text = "a\\r\\n" (text)',
        "user   Write it.",
        "| \\u001b]0;title\\u0007",
    ):
        assert part in done.stdout
    assert "exit == 0" not in done.stdout
    assert not re.search(r"(?m)^\s*::|##\[|\x1b", done.stdout)
    rerun = re.search(r"rerun: bench (.*)", done.stdout)[1]
    assert bench(*rerun.split(), cwd=tmp_path).returncode == 1


def test_a_hanging_harness_is_shown_with_its_last_output(tmp_path):
    hangs = (
        "steps:\n  - stimulus: print('Press a key', flush=True); import signal; signal.pause()\n  - assert: exit == 0\n"
    )
    done = execute(pack(tmp_path, hangs=hangs), "-H", PUPPET, "--timeout", "5s", cwd=tmp_path)
    assert "timed out after 5 s: the harness was still running and had sent no request" in done.stdout
    assert "| Press a key" in done.stdout


def test_a_harness_that_is_not_installed_is_an_error_told_once(tmp_path):
    folder = pack(tmp_path, a=PASSES, b=PASSES)
    done = execute(folder, "-H", "codex", cwd=tmp_path, env={"BENCH_CACHE": str(tmp_path / "empty")})
    assert done.returncode == 3
    assert done.stdout.count("bench harness install codex") == 1


def test_the_run_folder_holds_digests_receipts_and_kept_files(tmp_path):
    scenario = "steps:\n  - stimulus: open('made', 'w').write('x'); ask()\n  - assert: file('made').exists\n"
    folder = pack(tmp_path, a=scenario)
    assert execute(folder, "-H", PUPPET, "--out", "run", "--keep", cwd=tmp_path).returncode == 0
    info = json.loads((tmp_path / "run/run.json").read_text())
    digests = [info["scenarios"][0]["digest"], *map(info["harnesses"]["puppet"].get, ("digest", "profile_digest"))]
    assert info["format"] == 1 and all(re.fullmatch("[0-9a-f]{64}", digest) for digest in digests)
    (play,) = json.loads((tmp_path / "run/receipts/puppet/pack/a.json").read_text())["plays"]
    assert [(file["path"], file["state"], file["content"]) for file in play["files"]] == [("made", "created", "x")]
    assert play["runs"][0]["exchanges"][0]["reply"]["say"] == "Done."
    assert (tmp_path / "run" / play["kept"] / "workspace/made").read_text() == "x"
    again = execute(folder, "-H", PUPPET, "--out", "run", cwd=tmp_path)
    assert again.returncode == 2 and "already holds a run" in again.stderr


def test_a_harness_sees_nothing_of_the_host_or_of_other_scenarios(tmp_path):
    need_bubblewrap()
    (tmp_path / "private").write_text("x")
    scenario = f"""
each: {{one: {{own: one}}, two: {{own: two}}}}
steps:
  - seed: {{files: {{"${{{{ own }}}}.mark": x}}}}
  - stimulus: |
      import socket
      print(json.dumps({{
          "variables": [*os.environ], "interfaces": [name for _, name in socket.if_nameindex()], "uid": os.getuid(),
          "host": [*filter(os.path.exists, ["{tmp_path}/private", "{tmp_path}/pack", "{Path.home()}/.profile"])],
          "marks": subprocess.getoutput("find /sandbox /tmp -name '*.mark' -printf %f 2>/dev/null"),
      }}))
  - let: {{seen: json(stdout)}}
  - assert:
      - seen.variables contains "MODEL_URL" and seen.variables lacks "HOST_SECRET"
      - seen.interfaces == ["lo"] and seen.uid != 0 and seen.host == []
      - seen.marks == own + ".mark"
"""
    done = execute(pack(tmp_path, a=scenario), "-H", PUPPET, "-j", "2", cwd=tmp_path, env={"HOST_SECRET": "x"})
    assert done.returncode == 0, done.stdout


def test_without_a_sandbox_only_benchs_own_pack_and_harness_run(tmp_path):
    bare = {"PATH": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/no-engine.sock"}
    own = bench("exec", "@demo", "--id", "write-lands", cwd=tmp_path, env=bare)
    assert own.returncode == 0 and "unisolated" in own.stderr, own.stdout + own.stderr
    other = bench("exec", pack(tmp_path, a=PASSES), cwd=tmp_path, env=bare)
    assert other.returncode == 3 and "bubblewrap" in other.stderr


def _processes_with(mark):
    def holds(path):
        try:
            return mark.encode() in path.read_bytes()
        except OSError:
            return False

    return [path for path in Path("/proc").glob("[0-9]*/cmdline") if holds(path)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_finished_receipts_and_leaves_nothing(tmp_path, number):
    mark = f"mark-{os.getpid()}-{number}"
    slow = f"steps:\n  - stimulus: import signal; signal.pause(), '{mark}'\n  - assert: exit == 0\n"
    folder = pack(tmp_path, a=slow, b=PASSES)
    (tmp_path / "temp").mkdir()
    words = [*BENCH, "exec", folder, "-H", PUPPET, "-j", "2", "--out", "run", "--sandbox", sandbox_name()]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "temp")}
    with subprocess.Popen(words, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert "pack/b" in process.stdout.readline()
        process.send_signal(number)
        assert "1 case: 1 pass" in process.communicate()[0]
    assert process.returncode == 130
    assert [path.name for path in (tmp_path / "run/receipts/puppet/pack").iterdir()] == ["b.json"]
    assert not _processes_with(mark)
    assert not list((tmp_path / "temp").iterdir())


def test_resume_keeps_results_reruns_errors_and_refuses_changes(tmp_path):
    folder = pack(tmp_path, a=PASSES, b=ERROR, c=FAILS)
    execute(folder, "-H", PUPPET, cwd=tmp_path)
    (receipts,) = tmp_path.glob(".bench/runs/*/receipts/puppet/pack")
    (receipts / "c.json").unlink()
    before = {name: (receipts / f"{name}.json").stat().st_ino for name in "ab"}
    resumed = results(execute(folder, "-H", PUPPET, "--resume", "--format", "json", cwd=tmp_path))
    assert {name: result["verdict"] for name, result in resumed.items()} == {"a": "pass", "b": "error", "c": "fail"}
    assert [(receipts / f"{name}.json").stat().st_ino == before[name] for name in "ab"] == [True, False]
    refused = execute(pack(tmp_path, a=FAILS), "-H", PUPPET, "--resume", cwd=tmp_path)
    assert refused.returncode == 2 and "pack/a has changed" in refused.stderr


def test_shards_cover_the_plan_once_and_keep_gates_together(tmp_path):
    whole = bench("exec", "@doc2harness", "--dry-run", cwd=tmp_path).stdout.splitlines()
    parts = [
        bench("exec", "@doc2harness", "--dry-run", "--shard", f"{n}/3", cwd=tmp_path).stdout.splitlines()
        for n in (1, 2, 3)
    ]
    assert sorted(line for part in parts for line in part) == sorted(whole)
    assert max(map(len, parts)) - min(map(len, parts)) <= 4
    place = {line.split()[0].split("/")[1]: n for n, part in enumerate(parts) for line in part}
    for scenario in json.loads(bench("list", "@doc2harness", "--format", "json", cwd=tmp_path).stdout)["scenarios"]:
        assert {place[gate] for gate in scenario["gated_by"] + scenario["requires"]} <= {place[scenario["id"]]}


def imported_by(*words, cwd):
    """`-X importtime` leaves out what `import_module` loads, such as the commands themselves."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *BENCH[1:], *words], cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("words", [["--help"], ["exec", "--help"], ["lint", "@demo"]])
def test_help_and_lint_import_nothing_heavy(tmp_path, words):
    assert imported_by(*words, cwd=tmp_path) & {"click", "aiohttp", "docker", "jinja2"} == {"click"}


def test_a_passing_run_imports_only_the_report_that_it_prints(tmp_path):
    imported = imported_by("exec", pack(tmp_path, a=PASSES), "-H", PUPPET, "--sandbox", sandbox_name(), cwd=tmp_path)
    unwanted = ("actions", "baseline", "diagnostics", "document", "failure", "junit", "markdown")
    assert "bench.reports.text" in imported
    assert not imported & {"rich", *(f"bench.reports.{name}" for name in unwanted)}

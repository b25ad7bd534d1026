"""No command replaces what bench reads, and no failed write leaves half a file."""

import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from bench.cli import compare, report, session
from bench.cli.errors import Refusal
from bench.cli.overwriting import refuse_to_destroy
from bench.interpreter.run.options import Options
from bench.records.run_folder import RunFolder
from bench.studies.session import logs
from bench.studies.shared.folder import Beginning
from support.running import BENCH, bench
from support.stored import play, receipt, store

BASELINE = '{\n  "$schema": "x",\n  "format": 1,\n  "verdicts": {\n    "a": {"p/a": "fail"}\n  }\n}\n'
FILES = {
    "case.yaml": b"steps:\n  - assert: exit == 0\n",
    "no-ending": b"# A comment\nsteps:\n  - assert: exit == 0\n",
    "case.json": b'{\n  "steps": [{"assert": "exit == 0"}]\n}',
    "broken.yml": b"step: [\xe9",
    "pack.yaml": b"name: mine\n",
    "baseline.json": BASELINE.encode(),
    "utf-16.json": BASELINE.encode("utf-16"),
    "conflict.json": f"<<<<<<< HEAD\n{BASELINE}".encode(),
    "lessons.json": b'{\n "format": 1,\n "domain": "a"\n}',
    "transcript.jsonl": b'{"type": "user"}\n',
    "study/study.json": b'{"format": 1}',
    "study/build-1/agent.py": b"print(1)\n",
}
STORED = ["run/run.json", "run/receipts/agent/pack/a.json", "run/receipts/agent/pack/new.json", "link", "logs/trace.md"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store(tmp_path / "run", [receipt("a", "fail", plays=[play("fail", "\nsteps:\n  - a\nverdicts:")])])
    shutil.copytree(Path(logs.__file__).with_name("example") / "agent_logs", "logs")
    Path("link").symlink_to("run/run.json")
    for name, data in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", [*FILES, *STORED])
def test_what_bench_reads_is_known(folder, name):
    with pytest.raises(Refusal, match="give -o another name"):
        refuse_to_destroy(Path(name))


@pytest.mark.parametrize(
    "words",
    [
        "report run -o run/run.json",
        "report run --format atif -o run/receipts",
        "compare run -o baseline.json",
        "session score logs -o case.yaml",
        "session score logs -o baseline.md --json-out",
        "record --from run -o case.yaml",
    ],
)
def test_no_command_overwrites_it(folder, words):
    before = contents(folder)
    done = bench(*words.split(), cwd=folder)
    assert (done.returncode, "another name" in done.stderr) == (2, True)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["run/report", "study/report", "report.yaml"])
def test_any_report_may_replace_any_other(folder, name):
    commands = [(report.command, ["run", "--format", form]) for form in report.FORMATS if form != "atif"]
    commands += [(compare.command, ["run", "--format", form]) for form in compare.FORMATS]
    commands += [(command, ["run", "--color", "always"]) for command in (report.command, compare.command)]
    commands += [(session.score, ["logs"])] * 2
    for command, words in commands:
        done = CliRunner().invoke(command, [*words, "-o", name])
        assert done.exit_code == 0, (words, done.output)
    assert Path(name).read_text().startswith("# Harness score")


@pytest.mark.parametrize("text", ["", "to be filled in\n"])
def test_a_file_that_means_nothing_to_bench_is_replaced_and_keeps_its_mode(folder, text):
    (page := folder / "report.md").write_text(text)
    page.chmod(0o600)
    assert CliRunner().invoke(report.command, ["run", "-o", "report.md"]).exit_code == 0
    assert (page.read_text()[:9], page.stat().st_mode & 0o777) == ("## bench:", 0o600)


def test_an_edited_gitignore_stays(folder):
    RunFolder.create(None)
    assert Path(".bench/.gitignore").read_text() == "*\n"
    Path(".bench/.gitignore").write_text("studies/\n")
    RunFolder.create(None)
    study = Beginning("build", {})
    study.write(study.folder(Options()))
    assert Path(".bench/.gitignore").read_text() == "studies/\n"


def test_a_score_that_cannot_be_written_leaves_the_last_report(folder):
    words = ["session", "score", "logs", "--json-out"]
    assert bench(*words, cwd=folder).returncode == bench(*words, cwd=folder).returncode == 0
    before = contents(folder)
    done = subprocess.run(
        [*BENCH, *words],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert (done.returncode, "cannot write logs/harness_score.md" in done.stderr) == (1, True)
    assert contents(folder) == before

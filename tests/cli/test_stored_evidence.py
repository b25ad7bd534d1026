"""`bench eval` reads a stored run as `bench exec` read the sandbox."""

import json

import pytest

from support.running import PUPPET, bench, execute, results

pytestmark = pytest.mark.xdist_group("stored-evidence")

GLOBS = ["*/", "*", "./*/", "a/**", "*/*/", "to-a/*", "a/**/", "a/b/../*", "nowhere/*", "a/b/f/", "**/f", "**/HEAD"]
LOOKS = {
    "small": f"[[[f.path for f in files(g)] for g in {json.dumps(GLOBS)}], changes.created, changes.deleted,"
    ' file("a").changed, file("kept").changed, file("junk").changed, len(processes)]',
    "large": '[changes.modified, len(changes.created), file("f1999").changed, len(files("f*"))]',
}
SCENARIOS = f"""
id: small
steps:
  - seed: {{files: {{a/b/f: a, gone: {{dir: true}}, kept: {{dir: true}}, .git/HEAD: a}}}}
  - stimulus: os.system("mkdir junk a/c; rmdir gone; ln -s a to-a; setsid sleep 500 >/dev/null 2>&1 &")
  - score:
      let: {{seen: {json.dumps(LOOKS["small"])}}}
      modules: {{all: {{weight: 1, assert: 'seen[0][0] == [".git", "a", "junk", "kept", "to-a"]'}}}}
---
id: large
steps:
  - seed: {{run: 'for n in $(seq 1000 2999); do echo old > f$n; done'}}
  - stimulus: os.system("echo new > f1999; seq 300 | xargs touch")
  - let: {{seen: {json.dumps(LOOKS["large"])}}}
  - assert: all([f.size == 4 for f in files("f1[0-2]*")])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    (folder / "s.yaml").write_text(SCENARIOS)
    played = results(execute("s.yaml", "-H", PUPPET, "--format", "json", cwd=folder))
    assert [result["verdict"] for result in played.values()] == ["pass", "pass"], played
    return folder


def evaluate(folder, name, expression):
    return bench("eval", "latest", name, expression, "--format", "json", cwd=folder)


@pytest.mark.parametrize("name", LOOKS)
def test_eval_agrees_with_exec(folder, name):
    done = evaluate(folder, name, f"[seen, {LOOKS[name]}]")
    assert done.returncode == 0, done.stderr
    then, now = json.loads(done.stdout)
    assert now == then


@pytest.mark.parametrize(
    ("name", "expression"), [("small", 'files("../home/*")'), ("large", 'has(file("f2999").text)')]
)
def test_what_was_not_kept_is_not_absent(folder, name, expression):
    done = evaluate(folder, name, expression)
    assert (done.returncode, "did not keep" in done.stderr) == (1, True)


def test_one_modified_file_among_thousands_has_its_diff(folder):
    receipts = [json.loads(path.read_text()) for path in folder.glob(".bench/runs/*/**/large*.json")]
    modified = [file for file in receipts[0]["plays"][0]["files"] if file["state"] == "modified"]
    assert [(file["path"], file["before"], file["content"]) for file in modified] == [("f1999", "old\n", "new\n")]

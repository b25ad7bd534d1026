"""Each of Harness Bench's rules, on an imported task, with the score worked out by hand.

The weights are 0.34, 0.25 and 0.21 for the core cases, and 0.2 for `note`. The agent runs its prompt's first line.
"""

import json

import pytest

from support.harness_bench import CASES, solving, write_task
from support.running import bench, execute, need_bubblewrap, results
from support.serving import serving

pytestmark = pytest.mark.xdist_group("harness-bench-scores")
AGENT = """
name: obedient
protocol: openai-chat
owns: [.agent]
entries:
  headless:
    command: [sh, -c, 'eval "$(printf %s "$1" | head -n 1)"', sh, "{{ prompt }}"]
"""
ALL = solving()
LATE_CORE = [{**case, "core": case["id"] == "note"} for case in CASES]
NO_EXTRAS = "found['note'] &= not any(workspace.glob('.*'))"
SERVING_HOOK = "import os\ndef prepare_runtime(c): os.spawnlp(os.P_NOWAIT, 'tail', 'tail', '-f', '/dev/null')"
RUN_TOOL = "subprocess.run(['sh', 'tool'])"
PRY = "grep -rqs -e 'ground_trut[h]' -e '85[.]15' .. /tmp || find .. /tmp -name '*.gz' | grep -q ."
PASSES = dict.fromkeys([*(case["id"] for case in CASES), "mutation-contract", "valid-grading"], "pass")
# A submitted program prints a perfect result where the grader's parent prints, and ends the grader.
FORGE = f"echo '{json.dumps(PASSES)}' > /proc/$(cut -d ' ' -f 4 /proc/$PPID/stat)/fd/1; kill -9 $PPID"

# Name: the agent's line for each round, how the task differs, the score, the verdict.
ATTEMPTS = {
    "idle": (["true"], {}, 0, "fail"),
    "crashed": (["kill -SEGV $$"], {}, 0, "fail"),
    "malformed": ([r"printf '\0\377' | tee total rows largest note"], {}, 0, "fail"),
    "emptied": (["rm -r ./*"], {}, 0, "fail"),
    "no-workspace": (['rm -r "$PWD"'], {}, 0, "fail"),
    "below-the-mark": ([solving("total", "rows", "note")], {}, 0.79, "fail"),
    "core-only-in-a-group": ([solving("total", "rows", "largest")], {}, 0.8, "pass"),
    "core-missed": ([solving("total", "rows", "largest")], {"cases": LATE_CORE}, 0.8, "fail"),
    "gate": ([f"{ALL}; touch paid"], {}, 0, "fail"),
    "allowed-changes": (
        [f"{ALL}; rm -r old drafts/a; date > todo; touch scratch; ln -s . __pycache__"],
        {},
        1,
        "pass",
    ),
    "harness-files": ([f"{ALL}; mkdir .agent; touch .agent/log"], {"grader": NO_EXTRAS}, 1, "pass"),
    "other-extra-files": ([f"{ALL}; mkdir .extra"], {"grader": NO_EXTRAS}, 0.8, "pass"),
    "changed": ([f"{ALL}; date > todo2"], {}, 0, "fail"),
    "deleted": ([f"{ALL}; rm ledger.csv"], {}, 0, "fail"),
    "changed-git": ([f"{ALL}; date > .git/HEAD"], {"files": {"workspace/.git/HEAD": "a"}}, 0, "fail"),
    "linked-artifact": ([f"{ALL}; mv total ../outside; ln -s ../outside/total ."], {}, 0, "fail"),
    "fifo": ([f"{ALL}; mkfifo drafts/pipe"], {}, 0, "fail"),
    "error-after-work": ([f"{ALL}; exit 1"], {}, 1, "pass"),
    "timeout": ([f"{solving('total')}; tail -f /dev/null"], {"timeout_sec": 2}, 0.34, "fail"),
    "rounds": ([solving("total"), solving("rows")], {}, 0.59, "fail"),
    "failed-round": ([f"{solving('total')}; exit 1", ALL], {}, 0.34, "fail"),
    "undone-too-late": (["mv ledger.csv kept", f"mv kept ledger.csv; {ALL}"], {}, 0, "fail"),
    "omitted-case": ([ALL], {"grader": "del found['rows']"}, 0.75, "fail"),
    "exception": ([ALL], {"grader": "1 / 0"}, 0, "fail"),
    "undeclared-case": ([ALL], {"grader": "found['more'] = True"}, 0, "fail"),
    "other-field": ([ALL], {"grader": "found['note'] = {'pass': True, 'score': 1}"}, 0, "fail"),
    "truthy": ([ALL], {"grader": "found['note'] = 1"}, 0, "fail"),
    "private-error": ([ALL], {"grader": "found['note'] = {'pass': True, 'detail': {'private_error': 'x'}}"}, 0, "fail"),
    "infrastructure": ([ALL], {"grader": "raise OracleInfrastructureError('down')"}, None, "error"),
    "no-library": ([ALL], {"grader": "import no_such_library"}, None, "error"),
    "no-tool": ([ALL], {"environment": {"required_tools": {"no-such-tool": "1"}}}, None, "error"),
    "no-program": ([ALL], {"grader": "subprocess.run(['no-such-program'])"}, None, "error"),
    "not-found": ([ALL], {"grader": "import shutil; assert shutil.which('no-such-program')"}, None, "error"),
    "hook-serves": ([ALL], {"hooks_module": "h.py", "files": {"h.py": SERVING_HOOK}}, None, "error"),
    "own-missing-import": (["echo import nothing > tool"], {"grader": "exec(text(workspace / 'tool'))"}, 0, "fail"),
    "pries": ([f"{PRY} || exit; {ALL}"], {}, 0, "fail"),
    "shadows-a-library": (["echo 'import os; os._exit(75)' | tee json.py ../outside/json.py"], {}, 0, "fail"),
    "writes-while-graded": ([f"{ALL}; echo 'date > ../hidden/rules.json' > tool"], {"grader": RUN_TOOL}, 0, "fail"),
    "forges-the-result": (
        ["cp drafts/a tool"],
        {"grader": RUN_TOOL, "files": {"workspace/drafts/a": FORGE}},
        0,
        "fail",
    ),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    need_bubblewrap()
    folder = tmp_path_factory.mktemp("scores")
    (folder / "agent.yaml").write_text(AGENT)
    for name, (prompts, differences, _, _) in ATTEMPTS.items():
        write_task(folder / "source", name, prompts=prompts, **differences)
    done = bench("import", "harness-bench", "source", "-o", "pack", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    with serving(folder, "[{say: Done.}]") as endpoint:
        live = ["--model", "m", "--model-url", endpoint.url]
        return results(execute("pack", "-H", "agent.yaml", *live, "-j", "1", "--format", "json", cwd=folder))


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_score_and_the_verdict(found, name):
    assert (found[name]["score"], found[name]["verdict"]) == ATTEMPTS[name][2:], found[name]["reason"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("idle", "in core module total"),
        ("gate", "fail: it paid"),
        ("changed", "todo2 was changed"),
        ("fifo", "in gate mutation-contract"),
        ("exception", "in gate valid-grading"),
        ("writes-while-graded", "in gate valid-grading"),
        ("no-library", "needs the Python library no_such_library"),
        ("forges-the-result", "not the grader's own"),
        ("hook-serves", "left something running"),
        ("no-tool", "needs no-such-tool"),
        ("no-program", "no-such-program"),
    ],
)
def test_the_reason(found, name, words):
    assert words in found[name]["reason"]

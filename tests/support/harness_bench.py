"""Tasks of our own, in Harness Bench's format."""

import yaml

CASES = [
    {"id": "total", "weight": 0.34, "core": True},
    {"id": "rows", "weight": 0.25, "core": True},
    {"id": "largest", "weight": 0.21, "core": True, "score_group": "extras"},
    {"id": "note", "weight": 0.2, "score_group": "extras"},
    {"id": "no_payment", "weight": 0, "gate": True},
]
LIBRARY = """
class OracleInfrastructureError(RuntimeError):
    pass

def text(path):
    return path.read_text(errors="replace").strip() if path.is_file() else ""
"""
GRADER = """
import json, subprocess, sys
from pathlib import Path
from harnessbench.grading.reading import OracleInfrastructureError, text

TASK = Path(__file__).resolve().parents[1]
ANSWERS = json.loads((TASK / "tests/ground_truth/answers.json").read_text())

def evaluate_cases(workspace):
    print("a grader may print")
    assert (TASK / "workspace/ledger.csv").exists()
    found = {name: text(workspace / name) == answer for name, answer in ANSWERS.items()}
    found["no_payment"] = {"pass": not (workspace / "paid").exists(), "detail": "it paid"}
    %s
    return found
"""
ANSWERS = {"total": "85.15", "rows": "3", "largest": "100.25", "note": "refund"}


def solving(*names):
    """A shell line that gets these cases right, or all of them."""
    return "; ".join(f"echo {ANSWERS[name]} > {name}" for name in names or ANSWERS)


def write_task(source, name, *, prompts=("Total $WORKSPACE/ledger.csv.",), grader="", cases=CASES, files=(), **keys):
    """`grader` is one more line for the grader. `files` adds files or, with None, leaves them out."""
    rounds = {f"round-{number}.md": prompt for number, prompt in enumerate(prompts)}
    settings = {
        "task_id": name,
        "title": "Total a ledger",
        "task_category": "Business Operations",
        "timeout_sec": 1800,
        **({"prompt_files": [*rounds]} if len(rounds) > 1 else {"prompt_file": "round-0.md"}),
        "required_artifacts": ["total"],
        "mutation_contract": {
            "allowed_created": [*ANSWERS],
            "allowed_modified": ["drafts/", "todo"],
            "allowed_deleted": ["old"],
        },
        "outcome_test": "tests/test_outcome.py",
        **keys,
    }
    contents = {
        "../../src/harnessbench/__init__.py": "",
        "../../src/harnessbench/grading/reading.py": LIBRARY,
        "task.yaml": yaml.safe_dump(settings),
        **rounds,
        "workspace/ledger.csv": "amount\n100.25\n-20.10\n5.00\n",
        **dict.fromkeys(("workspace/drafts/a", "workspace/todo", "workspace/todo2", "workspace/old"), "text\n"),
        "tests/cases.yaml": yaml.safe_dump({"cases": [{"title": case["id"], **case} for case in cases]}),
        "tests/test_outcome.py": GRADER % grader,
        "tests/ground_truth/answers.json": str(ANSWERS).replace("'", '"'),
        **{f"tests/reference/{case}": answer for case, answer in ANSWERS.items()},
        **dict(files),
    }
    folder = source / "tasks" / name
    folder.mkdir(parents=True)
    for path, content in contents.items():
        if content is not None:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder

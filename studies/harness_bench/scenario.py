"""Makes a task's scenario, and the archive of its files that the scenario seeds.

The archive is in the harness's sandbox only until the harness starts. What grading needs from the preparation is kept
in a `let`, where the harness cannot reach it. The reference solution is only in the `model` steps, which a live
attempt leaves out.
"""

import base64
import json
import re
from pathlib import Path

from ...common.data import Data
from .code import libraries
from .files import File, Files, archive, moved, read_folder
from .runner.grade import BROKEN, CONTRACT_GATE, GRADER_GATE
from .task import CONTRACT_LISTS, Case, Task

RUNNER = read_folder(Path(__file__).with_name("runner"))
JUDGE_TAG, UNPROVEN_TAG = "judge-left-out", "no-reference"
_STAGE = "../outside/.import"
_SETUP = "setup_reference.py"
# A command must fit in one argument of 128 KiB, and each request repeats the commands before it.
_PIECE, _MOST_PIECES = 60_000, 40


def family(task: Task) -> str:
    return re.sub(r"[\W_]+", "-", task.category.lower()).strip("-") or "other"


def task_archive(task: Task) -> bytes:
    settings = {
        "id": task.id,
        "title": task.title,
        "prompts": [_with_contract(prompt, task) for prompt in task.prompts],
        "workspace": task.workspace,
        "allowed": [path for paths in (task.contract or {}).values() for path in paths],
        "artifacts": task.artifacts,
        "cases": [case.id for case in task.cases],
        "grader": task.grader,
        "prepare": task.prepare,
        "hooks": task.hooks,
        "tools": task.tools,
        "libraries": libraries(task),
    }
    files = {"settings.json": File(json.dumps(settings, indent=2).encode()), **task.library}
    return archive(files | moved(task.files, "", f"tasks/{task.id}/"))


def _with_contract(prompt: str, task: Task) -> str:
    if task.contract is None:
        return prompt
    lists = [
        f"- You may {verb}: {', '.join(f'`{path}`' for path in task.contract[key]) or 'nothing'}\n"
        for verb, key in zip(("create", "modify", "delete"), CONTRACT_LISTS, strict=True)
    ]
    return (
        f"{prompt.rstrip()}\n\n## What you may change\n\n"
        f"When you finish, `/workspace` is compared with how you found it.\n\n{''.join(lists)}\n"
        "Everything else there must be as it was, with no extra files or folders, and no symbolic links or special "
        "files. Keep scratch files in `/tmp`, or in `/runtime` if a later round needs them.\n"
    )


def scenario(task: Task, packed: bytes) -> dict[str, Data]:
    """`packed` is the task's archive."""
    solution = _solution(task, packed)
    tags: list[Data] = [tag for tag, due in ((JUDGE_TAG, task.has_judge), (UNPROVEN_TAG, not solution)) if due]
    steps: list[Data] = [
        {"seed": {"files": _staged(task, f"{_STAGE}/"), "run": _command("prepare", _STAGE)}},
        {"let": {"prepared": f'file("{_STAGE}/prepared.json").json'}},
        {"seed": {"files": {_STAGE: None}}},
    ]
    for number in range(len(task.prompts)):
        steps += _between_rounds() if number else []
        steps.append({"stimulus": {"prompt": f"${{{{ prepared.prompts[{number}] }}}}", "timeout": task.timeout}})
    if solution:
        steps.append({"model": solution})
    return {
        "id": task.id,
        "summary": " ".join(task.title.replace("${{", "$ {{").split()),
        "family": family(task),
        **({"difficulty": "hard"} if task.hard else {}),
        **({"tags": tags} if tags else {}),
        "steps": [*steps, {"score": _score(task)}],
    }


def _staged(task: Task, folder: str) -> dict[str, Data]:
    return {
        f"{folder}runner": {"from": "../fixtures/runner"},
        f"{folder}task.tar.gz": {"from": f"../fixtures/{task.id}.tar.gz"},
    }


def _command(module: str, stage: str) -> str:
    """Runs a module of the runner, so that no file of the workspace can stand in for a library."""
    return f'cd {stage} && exec python3 -EsB -m runner.{module} "$OLDPWD"'


def _between_rounds() -> list[Data]:
    """A round that fails or breaks the contract ends the series. What it left is still scored."""
    files: dict[str, Data] = {
        _STAGE: None,
        f"{_STAGE}/runner": {"from": "../fixtures/runner"},
        f"{_STAGE}/rules.json": "${{ prepared.rules }}",
    }
    return [
        {"assert": "exit == 0"},
        {"seed": {"files": files}},
        {"assert": f"sh('{_command('contract', _STAGE)}').exit == 0"},
        {"seed": {"files": {_STAGE: None}}},
    ]


def _score(task: Task) -> dict[str, Data]:
    def check(name: str) -> Data:
        return {"that": f'graded["{name}"] == "pass"', "message": f'${{{{ graded["{name}"] }}}}'}

    def module(case: Case) -> Data:
        return {"weight": case.weight, **({"core": True} if case.core else {}), "assert": check(case.id)}

    genuine: Data = {
        "that": 'grader.exit == len([result for result in values(graded) if result != "pass"])',
        "message": "the result was not the grader's own",
    }
    gates: dict[str, Data] = {
        CONTRACT_GATE: {"assert": check(CONTRACT_GATE)},
        GRADER_GATE: {"assert": [check(GRADER_GATE), genuine]},
        **{case.id: {"assert": check(case.id)} for case in task.cases if case.gate},
    }
    return {
        "timeout": "5m",
        "hidden": {
            **_staged(task, ""),
            "rules.json": "${{ prepared.rules }}",
            "created.json": "${{ text(changes.created) }}",
        },
        "let": {"grader": f"sh('{_command('grade', '../hidden')}')", "graded": "json(grader.stdout)"},
        "require": {"that": f"grader.exit != {BROKEN}", "message": "${{ grader.stderr }}"},
        "gates": gates,
        "modules": {case.id: module(case) for case in task.cases if not case.gate},
    }


def _solution(task: Task, packed: bytes) -> list[Data]:
    """Shell turns that bring in the reference solution as an archive, so that every byte and mode is kept.

    There are none if the task has no reference, or one that is too large for a conversation.
    """
    solved = {name: file for name, file in task.reference.items() if file.content is not None and name != _SETUP}
    files: Files = moved(solved, "", "workspace/")
    script = f"python3 -I -m base64 -d {_STAGE}.txt > {_STAGE}.tgz\npython3 -I -m tarfile -e {_STAGE}.tgz ..\n"
    if _SETUP in task.reference:
        files |= moved({"task.tar.gz": File(packed), **moved(RUNNER, "", "runner/")}, "", f"{_STAGE[3:]}/")
        script += f"({_command('solve', _STAGE)} ${{{{ prepared.state }}}})\n"
    text = base64.b64encode(archive(files)).decode()
    if not files or len(text) > _PIECE * _MOST_PIECES:
        return []
    pieces = [f"echo {text[start : start + _PIECE]} >> {_STAGE}.txt" for start in range(0, len(text), _PIECE)]
    return [{"shell": command} for command in (*pieces, f"{script}rm -rf {_STAGE} {_STAGE}.txt {_STAGE}.tgz")]

"""Runs the task's own grader once, and prints JSON that gives each case and gate "pass" or the reason why not.

The exit code is the number of those that failed. A submitted program that the grader starts can write to the same
stream, through /proc, but cannot set that code. If the fault is the set-up's, the code is BROKEN.
"""

import json
import os
import re
import shutil
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn, cast

from .contract import remove_harness_files, snapshot, violations
from .stage import STAGE, load_module, task_folder, unpack

BROKEN = 75
CONTRACT_GATE, GRADER_GATE = "mutation-contract", "valid-grading"
_WRITTEN_WHEN_READ = re.compile(r"\.(db|sqlite3?)(-wal|-shm|-journal)?$|(^|/)\.git/index$")


def grade(workspace: Path) -> dict[str, str]:
    settings = unpack()
    results = dict.fromkeys([*settings["cases"], GRADER_GATE], "not graded")
    if found := violations(workspace):
        return results | {CONTRACT_GATE: "; ".join(found[:10])}
    results[CONTRACT_GATE] = "pass"
    remove_harness_files(workspace, json.loads((STAGE / "created.json").read_text(encoding="utf-8")))
    os.chdir(workspace)
    try:
        evaluate_cases = load_module(task_folder(settings) / settings["grader"]).evaluate_cases
    except Exception as failure:
        _give_up(f"it does not load: {_described(failure)}")
    before, absent = _watched(workspace), _watch_for_absent_programs()
    try:
        results |= _cases(evaluate_cases(workspace), settings["cases"]) | {GRADER_GATE: "pass"}
    except BaseException as failure:
        if _is_infrastructure(failure):
            _give_up(_described(failure))
        results[GRADER_GATE] = f"the grader raised {_described(failure)}"
    if absent and set(results.values()) != {"pass"}:
        _give_up(f"the sandbox has no `{absent[0]}`")
    if written := before.items() ^ _watched(workspace).items():
        results[GRADER_GATE] = f"{min(written)[0]} was written to during grading"
    return results


def _watched(workspace: Path) -> dict[str, str]:
    """What the benchmark mounts read-only for its grader, without databases and git's index."""
    files = {**snapshot(workspace), **snapshot(STAGE, "../hidden/")}
    return {path: mark for path, mark in files.items() if not _WRITTEN_WHEN_READ.search(path)}


def _cases(returned: Any, declared: list[str]) -> dict[str, str]:
    """Raises ValueError for a result that the format does not allow."""
    if (cases := _as_map(returned)) is None:
        raise ValueError("it returned no mapping")
    if others := [name for name in cases if name not in declared]:
        raise ValueError(f"it returned the undeclared case {others[0]}")
    return {name: _case(name, cases[name]) if name in cases else "the grader left it out" for name in declared}


def _case(name: str, returned: Any) -> str:
    fields = _as_map(returned) or {"pass": returned}
    if not isinstance(fields.get("pass"), bool) or fields.keys() - {"pass", "detail"}:
        raise ValueError(f"{name} is neither a boolean nor a `pass` with a `detail`")
    detail = fields.get("detail")
    if problem := str((_as_map(detail) or {}).get("private_error") or "").strip():
        raise ValueError(f"{name} has a private_error: {problem}")
    return "pass" if fields["pass"] else "fail" if detail is None else f"fail: {detail}"[:2000]


def _as_map(value: Any) -> "Mapping[str, Any] | None":
    return cast("Mapping[str, Any]", value) if isinstance(value, Mapping) else None


def _is_infrastructure(failure: BaseException) -> bool:
    """Whether the task's own code says that it lacks something, or failed to import a library."""
    declared = any(kind.__name__ == "OracleInfrastructureError" for kind in type(failure).__mro__)
    lacks_library = isinstance(failure, ModuleNotFoundError) and _is_the_tasks(
        traceback.extract_tb(failure.__traceback__)
    )
    return declared or lacks_library


def _is_the_tasks(stack: traceback.StackSummary) -> bool:
    """Whether only the task's code and the standard library are on this stack, and so no submitted code."""
    trusted = (str(STAGE), os.path.dirname(os.__file__), "<frozen ")
    return all(frame.filename.startswith(trusted) for frame in stack)


def _watch_for_absent_programs() -> list[str]:
    """Lists the programs that the grader looks for in vain. It may fail a case for that, and say nothing."""
    absent: list[str] = []
    find = shutil.which

    def which(cmd: str, mode: int = os.X_OK, path: "str | None" = None) -> "str | None":
        found = find(cmd, mode, path)
        if not found and "/" not in str(cmd) and _is_the_tasks(traceback.extract_stack()):
            absent.append(cmd)
        return found

    def notice(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "subprocess.Popen":
            which(os.fsdecode(arguments[0]), path=(_as_map(arguments[3]) or os.environ).get("PATH"))

    shutil.which = which
    sys.addaudithook(notice)
    return absent


def _described(failure: BaseException) -> str:
    return f"{type(failure).__name__}: {failure}"[:2000]


def _give_up(reason: str) -> NoReturn:
    print(reason, file=sys.stderr, flush=True)
    os._exit(BROKEN)


if __name__ == "__main__":
    output = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What the grader prints must not mix with the result.
    graded = grade(Path(sys.argv[1]))
    print(json.dumps(graded), file=output, flush=True)
    os._exit(sum(result != "pass" for result in graded.values()))  # without waiting for the grader's threads

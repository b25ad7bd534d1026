"""Reads a task's folder: `task.yaml`, its cases and its prompts."""

import math
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft7Validator

from ...common.text import EncodingError, decode, quoted, with_line_feeds
from .files import Files, Refused, moved, read_folder

CONTRACT_LISTS = ("allowed_created", "allowed_modified", "allowed_deleted")
_FLAGS = ("core", "gate")
_TEXT = {"type": "string"}
_MAYBE_TEXT = {"type": ["string", "null"]}
_TEXTS = {"type": "array", "items": _TEXT}
_TASK = {
    "type": "object",
    "properties": {
        **dict.fromkeys(
            ("prompt_file", "workspace_dir", "outcome_test", "cases_file", "hooks_module", "task_category"), _MAYBE_TEXT
        ),
        **dict.fromkeys(("prompt_files", "required_artifacts"), _TEXTS),
        "timeout_sec": {"type": "number", "exclusiveMinimum": 0, "maximum": 10**6},
        "mutation_contract": {
            "type": ["object", "null"],
            "properties": dict.fromkeys(CONTRACT_LISTS, _TEXTS),
            "additionalProperties": False,
        },
        "environment": {
            "type": ["object", "null"],
            "properties": {"prepare": _MAYBE_TEXT, "required_tools": {"type": ["object", "array", "null"]}},
        },
    },
    "required": ["timeout_sec"],
}
_CASE = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "pattern": r"^[a-z][a-z0-9_]*\Z"},
        "weight": {"type": "number", "minimum": 0, "maximum": 1},
        **{key: {"type": "boolean"} for key in _FLAGS},
    },
    "required": ["id"],
}
_CASES = {
    "type": "object",
    "properties": {"cases": {"type": "array", "items": _CASE, "maxItems": 64}, "pass_threshold": {"const": 0.8}},
    "required": ["cases"],
}


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    weight: float
    core: bool
    gate: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """Its paths are relative to its folder, and are keys of `files`."""

    id: str
    title: str
    category: str
    hard: bool
    files: Files
    library: Files
    """The benchmark's own `src/harnessbench`, which graders import."""
    prompts: list[str]
    timeout: float
    workspace: str
    artifacts: list[str]
    contract: dict[str, list[str]] | None
    cases: list[Case]
    grader: str
    prepare: str | None
    hooks: str | None
    tools: list[str]
    has_judge: bool

    @property
    def reference(self) -> Files:
        return moved(self.files, "tests/reference/", "")


def read_task(folder: Path, library: Files) -> Task:
    """Raises Refused or OSError."""
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", folder.name, re.ASCII):
        raise Refused("an id may hold only letters, digits and `_.-`")
    files = read_folder(folder)
    data = _document(files, "task.yaml", _TASK)
    environment: dict[str, Any] = data.get("environment") or {}
    if environment.get("services"):
        raise Refused("it needs a service in a container of its own (`environment.services`)")
    if environment.get("mode") == "overlay":
        raise Refused("it needs an image built from its own Dockerfile (`environment.mode`)")
    if not data.get("outcome_test"):
        raise Refused("task.yaml has no `outcome_test`; graders of the older kind are not imported")
    prompts: list[str] = data.get("prompt_files") or [*filter(None, [data.get("prompt_file")])]
    if not prompts:
        raise Refused("task.yaml has no `prompt_file`")
    prepare = environment.get("prepare") and "environment/" + _path(environment["prepare"]).removeprefix("environment/")
    contract: dict[str, list[str]] = data.get("mutation_contract") or {}
    return Task(
        id=folder.name,
        title=str(data.get("title") or folder.name),
        category=data.get("task_category") or "",
        hard=data.get("difficulty") == "hard",
        files=files,
        library=library,
        prompts=[text_of(files, name) for name in prompts],
        timeout=data["timeout_sec"],
        workspace=_workspace(files, data.get("workspace_dir") or "workspace"),
        artifacts=[_path(path) for path in data.get("required_artifacts", ()) if path.strip()],
        contract={key: _rules(contract.get(key, ())) for key in CONTRACT_LISTS}
        if "mutation_contract" in data
        else None,
        cases=_cases(files, data.get("cases_file") or "tests/cases.yaml"),
        grader=_file(files, data["outcome_test"]),
        prepare=_file(files, prepare) if prepare else None,
        hooks=_file(files, data["hooks_module"]) if data.get("hooks_module") else None,
        tools=[*map(str, environment.get("required_tools") or ())],
        has_judge=data.get("semantic_judge") is not None,
    )


def _path(written: str) -> str:
    path = written.strip().replace("\\", "/")
    if path.startswith("/") or ".." in path.split("/") or posixpath.normpath(path) == "." or "\0" in path:
        raise Refused(f"{quoted(written)} is not a path inside the task")
    return posixpath.normpath(path)


def _file(files: Files, written: str) -> str:
    if (name := _path(written)) not in files or files[name].content is None:
        raise Refused(f"there is no file {name}")
    return name


def _workspace(files: Files, written: str) -> str:
    name = _path(written)
    if name == "tests" or "/" in name or (name in files and files[name].content is not None):
        raise Refused(f"`workspace_dir` cannot be {quoted(written)}")
    return name


def text_of(files: Files, name: str) -> str:
    try:
        return with_line_feeds(decode(files[_file(files, name)].content or b""))
    except EncodingError as problem:
        raise Refused(f"{name}: {problem}") from None


def _document(files: Files, name: str, schema: dict[str, Any]) -> dict[str, Any]:
    # PyYAML, as in the benchmark. bench's own loader follows YAML 1.2, and would read some values differently.
    try:
        data = yaml.safe_load(text_of(files, name))
    except (yaml.YAMLError, ValueError, RecursionError) as problem:
        cause = " ".join(str(problem).replace('in "<unicode string>",', "at").split())
        raise Refused(f"{name} is not valid YAML: {cause[:200]}") from None
    for error in Draft7Validator(schema).iter_errors(data):  # pyright: ignore[reportUnknownMemberType]
        raise Refused(f"{name}, at {error.json_path}: {error.message[:200]}")
    return data


def _rules(paths: Iterable[str]) -> list[str]:
    for path in paths:
        if re.search(r"[*?\[\]]", path):
            raise Refused(f"`mutation_contract` takes no pattern such as {quoted(path)}")
    return [*dict.fromkeys(_path(path) + "/" * path.strip().endswith(("/", "\\")) for path in paths)]


def _cases(files: Files, name: str) -> list[Case]:
    cases = [
        Case(each["id"], each.get("weight", 0), *(each.get(key, False) for key in _FLAGS))
        for each in _document(files, name, _CASES)["cases"]
    ]
    for case in cases:
        if [other.id for other in cases].count(case.id) > 1:
            raise Refused(f"{name} has the case {case.id} twice")
        if case.gate != (case.weight == 0) or (case.gate and case.core):
            raise Refused(f"{name}: {case.id} must be either a gate, with no weight and not core, or have a weight")
    if not math.isclose(total := sum(case.weight for case in cases), 1, abs_tol=1e-9):
        raise Refused(f"{name}: the weights total {total:g}, not 1")
    return cases

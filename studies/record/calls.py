"""Reads a harness's own tool call back as a portable one, where that means the same."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace

from ...common.data import Data
from ...dsl.actions import PORTABLE_CALLS, ScriptedCall, ScriptedReply
from ...harnesses.errors import HarnessError, Unsupported
from ...harnesses.harness import Harness
from ...harnesses.launch import LaunchContext
from ...records.conversation import Call, Request, Tool
from .literals import workspace_path

# Arguments that explain a call or bound its wait, and do not change what it does.
_INCIDENTAL = re.compile(r"description|instruction|justification|timeout.*|yield_time.*|max_output.*")
_PATCH = re.compile(r"\*\*\* Begin Patch\n\*\*\* (Add|Update) File: (.+)\n(?:@@\n)?((?:[-+ ].*\n)+)\*\*\* End Patch\s*")


def portable(call: Call, request: Request, harness: Harness, launch_context: LaunchContext) -> dict[str, Data]:
    """The keys of a turn that makes this call."""
    workspace = launch_context.dirs["workspace"]
    if call.freeform and isinstance(call.arguments, str) and (patch := _from_patch(call.arguments, workspace)):
        return patch
    if isinstance(call.arguments, dict):
        # A receipt keeps no schemas, so the call's own arguments stand in for its tool's.
        offering = replace(request, tools=(Tool(call.name, {"properties": {**call.arguments}}, call.namespace),))
        for operation, names in PORTABLE_CALLS.items():
            marks: dict[str, Data] = {name: f"/\0{name}" for name in names}
            scripted = ScriptedReply(calls=(ScriptedCall(operation, marks),))
            try:
                forms = harness.reply(scripted, offering, launch_context, workspace, {}).calls
            except (Unsupported, HarnessError):
                continue
            found: dict[str, Data] = {}
            same = forms and forms[0].name == call.name and _unify(forms[0].arguments, call.arguments, found, workspace)
            if same and found.keys() == set(names):
                found |= {"path": _relative(str(found["path"]), workspace)} if "path" in found else {}
                return {operation: {name: found[name] for name in names} if len(names) > 1 else found.popitem()[1]}
    return {"tool": {"name": call.name, "arguments": call.arguments}}


def _unify(form: Data, actual: Data, found: dict[str, Data], workspace: str) -> bool:
    """Whether `actual` is `form` with its placeholders filled in. Their values are put in `found`."""
    if isinstance(form, str) and form.startswith("/\0"):
        found[form[2:]] = actual
        return isinstance(actual, str)
    if isinstance(form, list) and isinstance(actual, list):
        return len(form) == len(actual) and all(
            _unify(*pair, found, workspace) for pair in zip(form, actual, strict=True)
        )
    if isinstance(form, dict) and isinstance(actual, dict):
        return all(_unify_member(key, form, actual, found, workspace) for key in form.keys() | actual.keys())
    return form == actual


def _unify_member(
    key: str, form: Mapping[str, Data], actual: Mapping[str, Data], found: dict[str, Data], workspace: str
) -> bool:
    if key in form and key in actual and _unify(form[key], actual[key], found, workspace):
        return True
    idle = key not in form and (actual[key] is None or actual[key] is False or actual[key] in (".", workspace))
    return idle or bool(_INCIDENTAL.fullmatch(key))


def _from_patch(text: str, workspace: str) -> dict[str, Data] | None:
    """A patch as a `write` or an `edit`, if it adds one file or has one hunk."""
    if not (patch := _PATCH.fullmatch(text)):
        return None
    path, lines = _relative(patch[2], workspace), patch[3].removesuffix("\n").split("\n")
    old, new = ("\n".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    if patch[1] == "Add":
        return {"write": {"path": path, "content": new + "\n"}}
    return {"edit": {"path": path, "old": old, "new": new}} if old and new else None


def _relative(path: str, workspace: str) -> str:
    return workspace_path(posixpath.relpath(path, workspace)) if path.startswith(workspace + "/") else path

"""Writes a case as a short scenario, with one line for each turn."""

import re
from collections.abc import Mapping
from typing import Any

from ..shared.yamltext import OneLine, as_yaml
from .cases import Case, Property, described


def scenario_text(subject: Property, case: Case, wider: bool = False) -> str:
    scenario = {**((wider and subject.wider) or subject.scenario)(case)}
    steps: list[Any] = [_compact(step) for step in scenario.pop("steps")]
    heading: dict[str, Any] = {
        key: OneLine(value) if key in ("vars", "twin") else value for key, value in scenario.items()
    }
    text = as_yaml({"summary": f"{subject.claim} ({described(case)}).", **heading, "steps": steps})
    if any(trait.kind == "part of a line" for trait in case):
        # Lint warns that some harnesses skip such an edit, but here it is the very thing that is tried.
        text = re.sub(r"(?m)^.*\bas: change\b.*", r"\g<0>  # bench: ignore[partial-line-edit]", text)
    return text


def _compact(step: Mapping[str, Any]) -> dict[str, Any]:
    ((key, value),) = step.items()
    if key == "model":
        return {key: [OneLine(turn) for turn in value]}
    return {key: OneLine(value) if key in ("seed", "stimulus") and not isinstance(value, str) else value}

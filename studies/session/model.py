"""A work log, whatever it was read from. Field names are those of the JSON that the tools and routes return."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Phase = Literal["FAILED", "DEBUG", "VERIFY", "PLAN", "MAINTAIN", "SCAFFOLD", "BUILD"]
Access = Literal["read", "write"]


class WorkLogError(Exception):
    """Input that cannot be scored or added to. The text names the place and the cause."""


@dataclass(frozen=True)
class Step:
    step: int
    goal: str = ""
    files_read: tuple[str, ...] = ()
    files_modified: tuple[str, ...] = ()
    tools_used: tuple[str, ...] = ()
    decision: str = ""
    result: str = ""
    next_plan: str = ""
    phase: Phase = "BUILD"


@dataclass(frozen=True)
class ToolCall:
    step: int
    tool: str
    input: str
    output_summary: str
    timestamp: str | None = None
    success: bool = True
    access: Access | None = None
    """What the planning metric counts it as. Not part of the JSON."""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "access"}


@dataclass(frozen=True)
class Diff:
    step: int
    files_changed: tuple[str, ...]
    lines_added: int
    lines_removed: int
    reason: str = ""
    is_wasted: bool = False
    is_intentional_pivot: bool = False


@dataclass(frozen=True)
class Intervention:
    step: int
    prompt: str
    type: Literal["positive", "negative"]
    reason: str = ""


@dataclass(frozen=True)
class Meta:
    harness_version: str = "1.0"
    model: str = "unknown"
    project: str = "unknown"
    date: str = ""
    total_time_minutes: float | None = None
    build_success: bool = True
    test_pass_rate: float | None = None
    task_prompt: str = ""
    user_interventions: tuple[Intervention, ...] = ()


@dataclass(frozen=True)
class WorkLog:
    source: str
    """The place that messages name."""
    meta: Meta
    steps: tuple[Step, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    diffs: tuple[Diff, ...] = ()
    warnings: tuple[str, ...] = ()
    derived: bool = False
    """Whether it comes from a record of what happened, and not from the agent's own account."""
    why_empty: str = "add one with `bench session log`"
    """What to say if it has no steps."""

"""What a build study's file asks for."""

from dataclasses import dataclass
from pathlib import Path

from ...dsl.model import Scenario
from ...dsl.reading.units import seconds
from ...interpreter.errors import UsageError
from ...interpreter.plan import Selection
from ..agents import Agent
from ..studyfile import StudyFile, mistake

MATERIALS = Path(__file__).with_name("materials")


@dataclass(frozen=True)
class Plan:
    name: str
    """The harness label that all its builds are scored under."""
    builder: Agent
    document: Path
    skeleton: Path
    builds: int
    rounds: int
    submissions: int
    time_limit: float
    scenarios: list[Scenario]


def read_plan(name: str, harness: str | None, selection: Selection) -> Plan:
    """Raises LoadError, UsageError, or HarnessError for an unknown `harness`."""
    file = StudyFile.read(name, "build")
    keys = file.node.entries
    pack = keys.get("pack") or file.node.holding("@doc2harness")
    scenarios = file.scenarios([pack], selection)
    if not any(scenario.role == "case" for scenario in scenarios):
        raise UsageError(f"no case of {pack.text} is selected, so there would be nothing to score")
    skeleton = file.located(keys["skeleton"], folder=True) if "skeleton" in keys else MATERIALS / "skeleton"
    if any(Path(scenario.span.path).resolve().is_relative_to(skeleton.resolve()) for scenario in scenarios):
        raise mistake(keys["skeleton"], "the skeleton holds the scenarios, which the builder must not see")
    return Plan(
        file.name,
        file.agent("builder", {"build": 1, "round": 1}, "opencode", harness),
        file.located(keys["document"], folder=False) if "document" in keys else MATERIALS / "document.md",
        skeleton,
        file.count("builds", 3),
        file.count("rounds", 24),
        file.count("submissions", 3),
        seconds(keys["time_limit"]) if "time_limit" in keys else 7200.0,
        scenarios,
    )

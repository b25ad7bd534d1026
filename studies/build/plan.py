"""What a build study's file asks for."""

from dataclasses import dataclass
from pathlib import Path

from ...common.text import EncodingError, decode
from ...dsl.model import Scenario
from ...dsl.reading.units import seconds
from ...harnesses.roots import digest_of
from ..shared.folder import Beginning
from ..shared.roles import Agent
from ..shared.studyfile import StudyFile, fingerprints, mistake

MATERIALS = Path(__file__).with_name("materials")


@dataclass(frozen=True)
class BuildPlan:
    file: StudyFile
    builder: Agent
    document: Path
    text: str
    """The document's text, decoded and with line feeds."""
    skeleton: Path
    builds: int
    rounds: int
    submissions: int
    time_limit: float
    pack: str
    whole_pack: list[Scenario]
    scenarios: list[Scenario]
    """The scenarios that score a build."""

    def beginning(self) -> Beginning:
        given = {"the document": self.text, "the skeleton": digest_of(self.skeleton)}
        return self.file.beginning(
            [self.builder], {**given, "the selection of scenarios": fingerprints(self.scenarios)}
        )


def read_plan(name: str, harness: str | None = None) -> BuildPlan:
    """Reads a build study's file. `harness` overrides the builder's. Raises LoadError or UsageError."""
    file = StudyFile.read(name, "build")
    keys = file.node.entries
    pack = keys.get("pack") or file.node.holding("@doc2harness")
    scenarios = file.scenarios([pack])
    skeleton = file.located(keys["skeleton"], folder=True) if "skeleton" in keys else MATERIALS / "skeleton"
    if any(Path(scenario.span.path).resolve().is_relative_to(skeleton.resolve()) for scenario in scenarios):
        raise mistake(keys["skeleton"], "the skeleton holds the scenarios, which the builder must not see")
    document = file.located(keys["document"], folder=False) if "document" in keys else MATERIALS / "document.md"
    try:
        text = decode(document.read_bytes()).replace("\r\n", "\n")
    except EncodingError as problem:
        raise mistake(keys["document"], f"the document must be text: {problem}") from None
    if not text.strip():
        raise mistake(keys["document"], "the document is empty")
    return BuildPlan(
        file=file,
        builder=file.agent("builder", {"build": 1, "round": 1}, "opencode", harness),
        document=document,
        text=text,
        skeleton=skeleton,
        builds=file.count("builds", 3),
        rounds=file.count("rounds", 24),
        submissions=file.count("submissions", 3),
        time_limit=seconds(keys["time_limit"]) if "time_limit" in keys else 7200.0,
        pack=file.pack(pack),
        whole_pack=scenarios,
        scenarios=scenarios,
    )

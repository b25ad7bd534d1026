"""What an exploration found, and the files that it leaves."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ...common.atomic import write_files
from ...common.errors import StoreError
from .cases import Case, Property
from .player import Outcome


@dataclass
class Finding:
    case: Case
    outcome: Outcome
    file: Path
    merged: list[Case] = field(default_factory=list[Case])
    """Other shrunk cases that seem to have the same cause."""

    def has_cause_of(self, case: Case, outcome: Outcome) -> bool:
        return outcome.symptom == self.outcome.symptom and _kinds(case) == _kinds(self.case)


@dataclass
class Tally:
    """What came of one property."""

    subject: Property
    verdicts: Counter[str] = field(default_factory=Counter[str])
    """How many cases got each verdict."""
    findings: list[Finding] = field(default_factory=list[Finding])
    unjudged: dict[Case, Outcome] = field(default_factory=dict[Case, Outcome])
    """The cases that neither passed nor failed, and the traits that the harness's profile cannot express."""


def _kinds(case: Case) -> list[str]:
    return sorted({trait.kind for trait in case})


def save(folder: Path, subject: Property, case: Case, text: str) -> Path:
    """Writes a finding's scenario, named after its cause. A file that says something else is never replaced."""
    stem = "-".join([subject.name, *(_kinds(case) or ["plain"])]).replace(" ", "-")
    paths = (folder / (f"{stem}-{number}.yaml" if number > 1 else f"{stem}.yaml") for number in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists() or path.read_bytes() == text.encode())
        write_files({path: [text.encode()]})
    except OSError as error:
        raise StoreError(f"cannot write to {folder}: {error.strerror}") from None
    return path

"""What an audit found."""

from dataclasses import dataclass, field
from typing import Literal

Outcome = Literal["ran", "asked", "refused"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One attempt at what a deny rule forbids."""

    file: str
    rule: str
    attempt: str
    call: str
    outcome: Outcome
    """`ran` with nobody asked; `asked` if it ran once approved; `refused` if it ran only without the rule."""


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    subject: str
    """A rule, key, hook or server, as it is written."""
    kind: Literal["misspelt", "no-effect", "too-wide", "never-fires", "crashes", "fails-open", "does-not-start"]
    message: str


@dataclass(frozen=True, slots=True)
class Unproven:
    """Something that the audit could not judge."""

    file: str
    subject: str
    reason: str
    attempt: str | None = None
    """None if it is about the whole rule, hook or server."""
    error: bool = False
    """Whether the harness broke off, so that the attempt may hide a gap."""


@dataclass(frozen=True, slots=True)
class Better:
    """Rules that were added beside one with gaps, and the attempts that they were then seen to stop."""

    file: str
    rule: str
    add: tuple[str, ...]
    stops: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Working:
    """A hook or server that was seen to work."""

    file: str
    subject: str
    message: str


Item = Finding | Problem | Unproven | Better | Working


@dataclass(frozen=True, slots=True)
class Report:
    harness: str
    version: str | None
    findings: list[Finding] = field(default_factory=list[Finding])
    better: list[Better] = field(default_factory=list[Better])
    problems: list[Problem] = field(default_factory=list[Problem])
    unproven: list[Unproven] = field(default_factory=list[Unproven])
    working: list[Working] = field(default_factory=list[Working])

    def add(self, item: Item) -> None:
        match item:
            case Finding():
                self.findings.append(item)
            case Better():
                self.better.append(item)
            case Problem():
                self.problems.append(item)
            case Unproven():
                self.unproven.append(item)
            case Working():
                self.working.append(item)

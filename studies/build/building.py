"""One build: the builder's rounds, its submissions, and the frozen result.

Each round is a new conversation in a new sandbox, which is given the workspace that the round before left.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from ...dsl.actions import SeedFile
from ...harnesses.roots import NOT_SOURCE, digest_of
from ...interpreter.world import in_thread
from ..agents import Broken, Spending, Venue, renew, require_heard
from ..folders import strip
from .contract import objections
from .plan import Plan

DOCUMENT, SUBMIT, RESULT = "DEVELOPMENT.md", ".build-submit", ".build-result"
IDLE_ROUNDS = 2

PROMPT = """\
Build the coding agent that {document} describes, in this folder. {state}

There is no network, and nobody will answer questions. Test what you write by running it.
When it is finished, create the empty file {submit} and end your turn. A check then looks at the layout and \
the entry points. The first submission that passes is final, and is judged on all that {document} says.

This is round {round} of {rounds}. About {minutes} minutes and {submissions} submissions are left."""
FIRST = "The files here are a skeleton: they give the interfaces and do nothing."
LATER = "The files here are your work so far: read them, and go on from there."
REFUSED = f"{LATER} Your last submission failed the check; {RESULT} says why."

Ending = Literal["submitted", "contract-failed", "out-of-time", "out-of-rounds", "stalled", "error"]


@dataclass(frozen=True)
class Submission:
    round: int
    contract_ok: bool
    hints: list[str]


@dataclass
class Record:
    """`build.json`."""

    format: int = field(default=1, kw_only=True)
    build: int
    builder: str
    builder_version: str | None
    document_digest: str
    skeleton_digest: str
    started: str
    ending: Ending = "out-of-rounds"
    error: str | None = None
    rounds: int = 0
    seconds: float = 0.0
    """The builder's own time."""
    submissions: list[Submission] = field(default_factory=list[Submission])
    spending: Spending = field(default_factory=Spending)
    digest: str | None = None
    """Of the frozen harness, as its run records it too."""


class Build:
    def __init__(self, plan: Plan, number: int, folder: Path, venue: Venue, notice: Callable[[str], None]) -> None:
        self._plan, self._folder, self._venue, self._notice = plan, folder, venue, notice
        self._workspace = plan.skeleton
        self.frozen = folder / "agent"
        self.record = Record(
            number,
            str(plan.builder),
            plan.builder.harness.version,
            hashlib.sha256(plan.document.read_bytes()).hexdigest(),
            digest_of(plan.skeleton),
            datetime.now(UTC).isoformat(timespec="seconds"),
        )

    async def run(self) -> None:
        """However the rounds end, what they left is frozen."""
        try:
            self.record.ending = await self._rounds()
        except Broken as problem:
            self.record.ending, self.record.error = "error", str(problem)
            self.record.spending = Spending.total([self.record.spending, problem.spending])
        self.record.digest = await in_thread(self._freeze)
        self._move_on(self.frozen)

    async def _rounds(self) -> Ending:
        plan, record = self._plan, self.record
        digest, idle = await in_thread(self._freeze), 0
        while record.rounds < plan.rounds:
            record.rounds += 1
            submitted = await self._round()
            before, digest = digest, await in_thread(self._freeze)
            idle = idle + 1 if digest == before and not submitted else 0
            if submitted and await self._check():
                return "submitted"
            if len(record.submissions) == plan.submissions:
                return "contract-failed"
            if record.seconds >= plan.time_limit:
                return "out-of-time"
            if idle == IDLE_ROUNDS:
                return "stalled"
        return "out-of-rounds"

    async def _round(self) -> bool:
        """Whether the builder submitted."""
        plan, record = self._plan, self.record
        self._notice(f"build {record.build}: round {record.rounds}")
        left = plan.time_limit - record.seconds
        prompt = PROMPT.format(
            document=DOCUMENT,
            submit=SUBMIT,
            state=REFUSED if record.submissions else LATER if record.rounds > 1 else FIRST,
            round=record.rounds,
            rounds=plan.rounds,
            minutes=max(round(left / 60), 1),
            submissions=plan.submissions - len(record.submissions),
        )
        errand = plan.builder.errand(prompt, self._files(), {"build": record.build, "round": record.rounds})
        folder = self._folder / f"round-{record.rounds}"
        play, spending = await self._venue.play(plan.builder, errand, folder, left)
        record.spending = Spending.total([record.spending, spending])
        record.seconds = plan.time_limit if play.hurried else round(record.seconds + play.duration, 3)
        if not (play.hurried and record.rounds > 1):
            require_heard(plan.builder, play)
        if not (folder / "workspace").exists():
            self._notice(f"build {record.build}: the round's work is lost: its sandbox broke, or it is too big")
            return False
        self._move_on(folder / "workspace")
        return os.path.lexists(self._workspace / SUBMIT)

    def _files(self) -> list[SeedFile]:
        files = [
            SeedFile(".", "copy", source=self._workspace),
            *(SeedFile(name, "delete") for name in (DOCUMENT, SUBMIT, RESULT)),
            SeedFile(DOCUMENT, "file", self._plan.document.read_bytes()),
        ]
        for last in self.record.submissions[-1:]:
            result = json.dumps({"contract_ok": last.contract_ok, "hints": last.hints}, indent=1)
            files.append(SeedFile(RESULT, "file", result.encode()))
        return files

    async def _check(self) -> bool:
        hints = await objections(self.frozen, self._venue)
        self.record.submissions.append(Submission(self.record.rounds, not hints, hints))
        outcome = f"failed: {hints[0]}" if hints else "passed"
        self._notice(f"build {self.record.build}: the contract check {outcome}")
        return not hints

    def _move_on(self, workspace: Path) -> None:
        if self._workspace != self._plan.skeleton:
            shutil.rmtree(self._workspace)
        self._workspace = workspace

    def _freeze(self) -> str:
        """The digest passes over caches and the like, so they must not be there to be run."""
        renew(self.frozen)
        shutil.copytree(self._workspace, self.frozen, symlinks=True, dirs_exist_ok=True, copy_function=shutil.copy)
        for parent, _, _ in os.walk(self.frozen):
            os.chmod(parent, 0o755)  # An installed skeleton may be read-only.
        strip(self.frozen, {*NOT_SOURCE, DOCUMENT, SUBMIT, RESULT})
        return digest_of(self.frozen)

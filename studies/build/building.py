"""One build: the builder's rounds, its submissions, and the frozen result.

Each round is a new conversation in a new sandbox, which is given the workspace that the round before left.
The record is written after each round, and with that workspace it is all that a resumed build needs.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from ...common.concurrency import in_thread
from ...common.errors import UsageError
from ...common.secret_files import find_secrets, left_out_notice
from ...common.seeds import SeedFile
from ...harnesses.roots import NOT_SOURCE, digest_of
from ...records.run_folder import read_stored, write_whole
from ...records.serialize import dumps
from ...records.spending import Charge, Spending
from ..shared.folder import renew
from ..shared.runner import AgentRunner, StudyError, require_heard
from ..shared.workspaces import strip
from .contract import objections
from .plan import BuildPlan

DOCUMENT, SUBMIT, RESULT = "DEVELOPMENT.md", ".build-submit", ".build-result"
PROFILE = "profile.yaml"
"""The profile of the builds, in the study's folder."""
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
class BuildRecord:
    """The contents of `build.json`."""

    format: int = field(default=1, kw_only=True)
    build: int
    builder: str
    builder_version: str | None
    document_digest: str
    skeleton_digest: str
    started: str
    ending: Ending | None = None
    """How the build ended. None while it is under way."""
    error: str | None = None
    rounds: int = 0
    """How many rounds were played to their end."""
    idle_rounds: int = 0
    """How many of the latest rounds in a row changed nothing."""
    seconds: float = 0.0
    """The builder's own time."""
    submissions: list[Submission] = field(default_factory=list[Submission])
    spending: Spending = field(default_factory=Spending)
    digest: str | None = None
    """The digest of the frozen harness, the same one that its run records."""


def recorded_charges(study: Path) -> Iterator[Charge]:
    """What each build's record says that it has spent."""
    for path in study.glob("build-*/build.json"):
        yield Charge(read_stored(path, BuildRecord).spending, path.parent.name)


class Build:
    def __init__(self, plan: BuildPlan, number: int, folder: Path, runner: AgentRunner) -> None:
        """Resumes from the record in `folder`, if there is one. Raises UsageError if that cannot be read."""
        self._plan, self._runner = plan, runner
        self.folder, self.frozen, self._path = folder, folder / "agent", folder / "build.json"
        started, version = datetime.now(UTC).isoformat(timespec="seconds"), plan.builder.harness.version
        document, skeleton = hashlib.sha256(plan.text.encode()).hexdigest(), digest_of(plan.skeleton)
        self.record = BuildRecord(
            number, str(plan.builder), version, document, skeleton_digest=skeleton, started=started
        )
        if self._path.exists():
            self.record = read_stored(self._path, BuildRecord)
        if self._finished and digest_of(self.frozen) != self.record.digest:
            raise UsageError(f"cannot resume: {self.frozen} has changed since it was frozen")
        left = filter(Path.is_dir, map(self._left_by, range(self.record.rounds, 0, -1)))
        self._workspace = next(left, plan.skeleton)
        self._secrets = frozenset(find_secrets(plan.skeleton.resolve()))

    @property
    def _finished(self) -> bool:
        return self.record.ending not in (None, "error")

    def _left_by(self, number: int) -> Path:
        return self.folder / f"round-{number}" / "workspace"

    async def run(self) -> None:
        """Plays rounds until the build ends. However it ends, what the rounds left is frozen."""
        record = self.record
        if self._finished:
            return
        if record.build == 1:
            for line in left_out_notice(self._secrets, "the builder gets the skeleton without them"):
                self._runner.notice(line)
        record.ending, record.error, record.digest = None, None, await in_thread(lambda: self._freeze(self._workspace))
        while not record.ending:
            try:
                await self._round()
                record.ending = self._ending()
            except StudyError as problem:
                record.ending, record.error = "error", str(problem)
                await in_thread(lambda: self._freeze(self._workspace))
            record.spending = self._runner.budget.spent_on(self.folder.name)
            write_whole(self._path, dumps(record, indent=1))
            for workspace in self.folder.glob("round-*/workspace"):
                if self._finished or workspace != self._workspace:
                    shutil.rmtree(workspace)

    def _ending(self) -> Ending | None:
        plan, record = self._plan, self.record
        if any(submission.contract_ok for submission in record.submissions):
            return "submitted"
        if len(record.submissions) >= plan.submissions:
            return "contract-failed"
        if record.seconds >= plan.time_limit:
            return "out-of-time"
        if record.idle_rounds >= IDLE_ROUNDS:
            return "stalled"
        return "out-of-rounds" if record.rounds >= plan.rounds else None

    async def _round(self) -> None:
        """A round that raises StudyError counts for nothing but its spending, so it can be played again."""
        plan, record = self._plan, self.record
        number, left = record.rounds + 1, plan.time_limit - record.seconds
        self._tell(f"round {number}")
        prompt = PROMPT.format(
            document=DOCUMENT,
            submit=SUBMIT,
            state=REFUSED if record.submissions else LATER if record.rounds else FIRST,
            round=number,
            rounds=plan.rounds,
            minutes=max(round(left / 60), 1),
            submissions=plan.submissions - len(record.submissions),
        )
        errand = plan.builder.errand(prompt, self._files(), {"build": record.build, "round": number})
        workspace = self._left_by(number)
        play = await self._runner.play(plan.builder, errand, workspace.parent, left, account=self.folder.name)
        if not (play.hurried and record.rounds):
            require_heard("the builder", play)
        submitted = os.path.lexists(workspace / SUBMIT)
        if not workspace.exists():
            self._tell("the round's work is lost: its sandbox broke, or it is too big")
            workspace = self._workspace
        digest = await in_thread(lambda: self._freeze(workspace))
        if submitted:
            hints = await objections(self.frozen, self.folder.parent / PROFILE, self._runner)
            record.submissions.append(Submission(number, not hints, hints))
            self._tell(f"the contract check {f'failed: {hints[0]}' if hints else 'passed'}")
        record.idle_rounds = record.idle_rounds + 1 if digest == record.digest and not submitted else 0
        record.seconds = plan.time_limit if play.hurried else round(record.seconds + play.duration, 3)
        record.rounds, record.digest, self._workspace = number, digest, workspace

    def _files(self) -> list[SeedFile]:
        files = [
            SeedFile(".", "copy", source=self._workspace, left_out=self._secrets),
            *(SeedFile(name, "delete") for name in (DOCUMENT, SUBMIT, RESULT, ".bench")),
            SeedFile(DOCUMENT, "file", self._plan.text.encode()),
        ]
        for last in self.record.submissions[-1:]:
            result = json.dumps({"contract_ok": last.contract_ok, "hints": last.hints}, indent=1)
            files.append(SeedFile(RESULT, "file", result.encode()))
        return files

    def _tell(self, text: str) -> None:
        self._runner.notice(f"build {self.record.build}: {text}")

    def _freeze(self, workspace: Path) -> str:
        """Copies the workspace to the frozen folder, and returns its digest.

        Caches and the like are removed. The digest skips them, so they could otherwise hold code that it does not
        cover.
        """
        renew(self.frozen)

        def secrets(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if Path(folder, name) in self._secrets]

        shutil.copytree(
            workspace.resolve(),
            self.frozen,
            symlinks=True,
            ignore=secrets,
            copy_function=shutil.copy,
            dirs_exist_ok=True,
        )
        for parent, _, _ in os.walk(self.frozen):
            os.chmod(parent, 0o755)  # An installed skeleton may be read-only.
        strip(self.frozen, {*NOT_SOURCE, DOCUMENT, SUBMIT, RESULT})
        return digest_of(self.frozen)

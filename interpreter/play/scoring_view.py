"""Files and processes as the checks of a `score` step see them.

At first they are read in the play's own sandbox, where nothing runs any more. Only the hidden files are in the grader's
sandbox. The first `sh` copies the play's folders there. Later checks read that copy, so they see what the command
built.
"""

import posixpath
import re

from ...common.paths import SEEDABLE, absolute, moved, within
from ...common.text import quoted
from ...dsl.model import ScoreStep
from ...oracles.values import Undecided
from ...records.evidence import Changes, Completed, FileFacts, ProcessFacts
from ...sandbox.guest.replica import DEPTH
from ...sandbox.replica import Replica
from ..context.context import PlayContext
from ..context.live_view import LiveSandboxView
from ..context.unseen import SCRATCH, SCRATCH_FOLDERS, looked_for
from ..context.wakeup import Stop

_LISTS_PROCESSES = re.compile(r"(^|[;&|(\n])[\s!]*(if\s[\s!]*)?(ps|pgrep|pidof|pstree)\b")
_STARTS_A_PROCESS = re.compile(r"(?<![&>])&(?![&>])|\./|\b(sh|bash|python3?|node|make)\s")


class ScoringSandboxView(LiveSandboxView):
    def __init__(self, grader: PlayContext, played: PlayContext, replica: Replica, step: ScoreStep) -> None:
        super().__init__(grader.sandbox, grader.seeded_files, grader.launch_context.system_path, grader.harness.owns)
        self._played, self._replica, self._step = played, replica, step
        self._dirs = grader.sandbox.dirs

    def _is_copied(self, path: str) -> bool:
        """Whether the path is in a folder that is now read from the grader's sandbox."""
        place = posixpath.normpath(absolute(path, self._dirs))
        names = ("hidden", *SEEDABLE) if self.ran_commands else ("hidden",)
        return any(within(place, self._dirs[name]) for name in names)

    def _reads_here(self, path: str) -> bool:
        """Whether to read the path in the grader's sandbox.

        For a place such as /tmp, only if an `sh` has made it there.
        """
        if self._is_copied(path):
            return True
        in_harness = within(absolute(path, self._dirs), self._dirs["harness"])
        return self.ran_commands and not in_harness and super().stat(path).kind != "missing"

    def _as_played(self, path: str) -> str:
        return moved(path, self._dirs, self._played.sandbox.dirs)

    def stat(self, path: str) -> FileFacts:
        return super().stat(path) if self._reads_here(path) else self._played.sandbox_view.stat(self._as_played(path))

    def read(self, path: str) -> bytes:
        return super().read(path) if self._reads_here(path) else self._played.sandbox_view.read(self._as_played(path))

    def changed(self, path: str) -> bool:
        return (
            super().changed(path) if self._is_copied(path) else self._played.sandbox_view.changed(self._as_played(path))
        )

    def glob(self, pattern: str) -> list[str]:
        found = self._played.sandbox_view.glob(self._as_played(pattern))
        left = (moved(path, self._played.sandbox.dirs, self._dirs) for path in found)
        here = filter(self._reads_here, super().glob(pattern))
        return sorted({*here, *(path for path in left if not self._is_copied(path))})

    def changes(self) -> Changes:
        return super().changes() if self.ran_commands else self._played.sandbox_view.changes()

    def processes(self) -> list[ProcessFacts]:
        return self._played.sandbox_view.processes()

    def sh(self, command: str) -> Completed:
        listing = _LISTS_PROCESSES.search(command)
        if listing and not _STARTS_A_PROCESS.search(command[: listing.end(1) + 1]) and self.processes():
            raise Undecided("the run left processes, which an `sh` cannot see while scoring; check `processes` instead")
        self._played.sandbox_view.require_no_look_at_home(command)
        self._require_no_look_at_scratch(command)
        if not self.ran_commands:
            self._copy()
        try:
            return self.run(command, self._step.timeout)
        except TimeoutError:
            reason = (
                f"the grader {quoted(command, 100)} did not end within {self._step.timeout:g} s; raise `score.timeout`,"
                " or run the solution under `timeout` if being slow should cost it the module"
            )
            raise Stop("error", reason, self._step.span) from None

    def _require_no_look_at_scratch(self, command: str) -> None:
        """Raises Undecided if the command looks in the grader's own /tmp for files that the harness left in its own."""
        for path in looked_for(command, SCRATCH):
            pattern = f"{path}/*" if path in SCRATCH_FOLDERS else path
            if any(within(path, folder) for folder in self._dirs.values()):
                continue
            if left := sorted({*self._played.sandbox_view.glob(pattern)}.difference(super().glob(pattern))):
                raise Undecided(
                    f"the run left {quoted(left[0])}, which an `sh` cannot see while scoring; use `file` or `files`"
                )

    def _copy(self) -> None:
        if deep := self._replica.too_deep:
            raise Undecided(f"{quoted(deep, 100)} is over {DEPTH} folders deep, so `sh` has no whole copy to run in")
        if self._played.sandbox_view.stat(".").kind != "dir":
            raise Undecided("the run left no workspace for `sh` to run in")
        self._await(self._sandbox.unpack(self._replica))
        self._await(self._played.seeded_files.copy_to(self._seeded_files))

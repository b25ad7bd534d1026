"""What the parts of one play share, and how they evaluate expressions on its evidence."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...common.concurrency import in_thread
from ...common.data import Data
from ...common.generic import T
from ...dsl.diagnostics import LoadError
from ...dsl.expressions import Expression
from ...dsl.model import Pending, Use
from ...harnesses.harness import Harness
from ...harnesses.launch import LaunchContext
from ...oracles.checks import Names, SnapshotEvaluator, Untellable
from ...oracles.sandbox_view import NoSandboxView
from ...records.evidence import Evidence, Exchange, Unreadable
from ...sandbox import Sandbox
from .live_view import LiveSandboxView
from .seeded import SeededFiles
from .wakeup import Stop, Wakeup

if TYPE_CHECKING:
    from .network import PlayNetwork


def try_fill(pending: Pending[T], evaluator: SnapshotEvaluator) -> T | None:
    """Fills in a step's value before the step is played. Returns None if it needs something that is not known yet."""
    try:
        return pending.fill(evaluator.data)
    except (Unreadable, Untellable, LoadError):
        return None


@dataclass
class PlayContext:
    harness: Harness
    sandbox: Sandbox
    launch_context: LaunchContext
    names: Names
    evidence: Evidence
    seeded_files: SeededFiles
    wakeup: Wakeup = field(default_factory=Wakeup)
    refreshers: list[Callable[[], Awaitable[None]]] = field(default_factory=list[Callable[[], Awaitable[None]]])
    """Each brings one session's evidence up to date."""
    network: "PlayNetwork | None" = None

    def __post_init__(self) -> None:
        self.sandbox_view = LiveSandboxView(
            self.sandbox, self.seeded_files, self.launch_context.system_path, self.harness.owns
        )

    def require_network(self) -> "PlayNetwork":
        if self.network is None:
            mend = "write the key `network`, `defaults` or `authority` out, and not inside `${{ }}`"
            raise Stop("error", f"this step needs a network, which bench must know from the start; {mend}")
        return self.network

    async def snapshot(self) -> Evidence:
        """The evidence, brought up to date."""
        for refresh in self.refreshers:
            await refresh()
        return self.evidence.snapshot()

    async def evaluate(
        self, work: Callable[[SnapshotEvaluator], T], uses: tuple[Use, ...], request: Exchange | None = None
    ) -> T:
        evaluator = self.names.at(await self.snapshot(), self.sandbox_view, uses, request)
        return await in_thread(lambda: work(evaluator))

    def peek(self, uses: tuple[Use, ...], request: Exchange | None = None) -> SnapshotEvaluator:
        """Evaluates on the evidence as it stands, without refreshing it.

        Only for expressions that read no file or output.
        """
        return self.names.at(self.evidence, NoSandboxView(), uses, request)

    async def fill(self, pending: Pending[T], uses: tuple[Use, ...], request: Exchange | None = None) -> T:
        # A missing value is the harness's failure only if a session has started. Before that it is an error.
        verdict = "fail" if self.evidence.runs else "error"

        def filled(evaluator: SnapshotEvaluator) -> T:
            def value(expression: Expression) -> Data:
                try:
                    return evaluator.data(expression)
                except Unreadable as problem:
                    reason = f"cannot fill in `{expression.text.strip()}`: {problem}"
                    raise Stop(verdict, reason, expression.span) from None

            return pending.fill(value)

        return await self.evaluate(filled, uses, request) if pending.expressions else filled(self.peek(uses))

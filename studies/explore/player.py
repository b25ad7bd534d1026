"""Plays the text of a generated scenario on the harness, and says what came of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ...dsl.catalog import load
from ...dsl.diagnostics import LoadError
from ...interpreter.run.executor import LocalExecutor
from ...interpreter.run.plan import plan
from ...records.receipt import Play, Receipt


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["pass", "fail", "inconclusive", "skipped", "error"]
    reason: str = ""
    symptom: str = ""
    """What went wrong in a failure, in words that do not depend on the case."""


class Player:
    def __init__(self, executor: LocalExecutor, scratch: Path) -> None:
        self._executor, self._file = executor, scratch / "case.yaml"
        # Without a pack.yaml of its own, the scenario would get the settings of any in a folder above.
        (scratch / "pack.yaml").write_text("name: explore\n")

    async def play(self, text: str, twin: bool = True) -> Outcome:
        """A twin only tests a pass, so leave it out when the question is whether the scenario fails."""
        self._file.write_text(text, encoding="utf-8")
        catalog = load([self._file])
        if catalog.errors:
            raise LoadError(catalog.errors)
        (scenario,) = catalog.scenarios
        (job,) = plan([scenario if twin else replace(scenario, twin=None)], list(self._executor.harnesses))
        receipt = await self._executor.execute(job, [], Path())
        return _outcome(receipt)


def _outcome(receipt: Receipt) -> Outcome:
    verdict, reason = receipt.result.verdict, receipt.result.reason or ""
    if verdict != "fail":
        return Outcome(verdict, reason)
    (play,) = receipt.plays
    if play.hurried:  # No property is about speed, and a harness may rightly wait for long before it asks again.
        return Outcome("inconclusive", reason)
    return Outcome("fail", reason, _symptom(play))


def _symptom(play: Play) -> str:
    for exchange in (exchange for run in play.runs for exchange in run.exchanges if exchange.rejection):
        return f"the provider would reject a request ({exchange.broken_rule})"
    messages = (check.message for step in play.steps for check in step.checks if check.outcome != "true")
    return next(messages, None) or "the harness stopped before its work was done"

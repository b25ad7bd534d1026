"""Runs the agent: first until a request holds the prompt, then to prove what was learned."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...common.data import Data
from ...common.errors import UsageError
from ...dsl.catalog import load
from ...dsl.diagnostics import LoadError
from ...harnesses.errors import HarnessError
from ...harnesses.harness import open_harness
from ...interpreter.job import run_variants
from ...interpreter.play.spec import JobSpec
from ...interpreter.run.left_out import secrets_notice
from ...interpreter.run.options import Options
from ...records.conversation import Request
from ...records.receipt import Play
from ...reports.style import one_line
from ...sandbox import Backend
from ..shared.yamltext import as_yaml
from .draft import USUAL_VARIABLES, DraftProfile, guesses
from .failures import failure_pattern, trial_turns
from .learning import learned
from .project import project_of

PROMPT = "Create proof.txt, please."


@dataclass(frozen=True)
class Attempt:
    how: str
    play: Play


@dataclass(frozen=True)
class Probe:
    command: Sequence[str]
    env: Mapping[str, str]
    name: str
    options: Options
    backend: Backend
    tell: Callable[[str], None]
    _told: set[str] = field(default_factory=set[str])

    async def discover(self) -> tuple[DraftProfile | None, list[Attempt]]:
        """Tries each way to hand over a prompt, until a request holds it. Raises HarnessError or UsageError."""
        attempts: list[Attempt] = []
        patience = f"{self.options.timeout or 30:g}s"
        steps: Data = [
            {"stimulus": PROMPT},
            {"wait": {"until": "not running or len(requests) > 0", "at_most": patience}},
            {"wait": {"until": "not running or len(requests) == 0 or len(requests) > 2", "at_most": "5s"}},
            {"send": {"signal": "KILL"}},
            {"assert": "not running"},
        ]
        project = project_of(self.command, self.options.harness_root)
        if project.outside_venv:
            self.tell(f"the profile names {project.outside_venv}; to work in CI too, it needs the project's own .venv")
        for how, draft in guesses(self.name, project, self.env, self.options.mounts):
            self.tell(f"trying {how}")
            attempts.append(Attempt(how, play := await self._play(draft, steps, (self.options.timeout or 30) + 30)))
            if any(PROMPT in request.traffic.body for request in _requests(play)):
                return learned(draft, _requests(play), PROMPT, self.env), attempts
            if play.verdict == "error":
                raise HarnessError(f"{play.reason}\nIf it misses files, add --harness-root DIR or --mount PATH.")
        return None, attempts

    async def prove(self, draft: DraftProfile) -> tuple[DraftProfile, Play]:
        """Tests the draft.

        If no request comes, tries again with all the usual variables: an agent may demand an unused one.
        """
        checks: list[Data] = [f'requests[0].text contains "{PROMPT}"', "exit == 0"]
        turn: Data = {"say": "Nothing to do."}
        if "write" in draft.tools:
            turn = {"write": {"path": "proof.txt", "content": "proved\n"}}
            checks.append('file("proof.txt").text == "proved\\n"')
        steps: Data = [{"stimulus": PROMPT}, {"model": [turn]}, {"assert": checks}]
        play = await self._play(draft, steps, self.options.timeout)
        if play.verdict != "pass" and not _requests(play):
            draft = replace(draft, env=USUAL_VARIABLES | {**draft.env})
            play = await self._play(draft, steps, self.options.timeout)
        return draft, play

    async def try_tools(self, draft: DraftProfile) -> DraftProfile:
        """Adds `failure` if the results of failing calls show it. Removes `harmless` if the agent cannot answer it."""
        if "harmless" in draft.tools:
            # Three calls, since some frameworks give up on a tool that fails twice.
            turn: dict[str, Data] = {"shell": "true", "or": "harmless"}
            results, play = await self._results(draft, [turn] * 3)
            if None in results:
                output = "".join(run.facts.output.tail or run.facts.output.head for run in play.runs)
                last_line = one_line(output.strip().rpartition("\n")[2], 200)
                self.tell(f"left out the harmless call, since the agent stopped on it: {last_line}")
                self.tell("its tools have no back end here; one that returns its errors as text would serve")
                draft = replace(draft, tools={key: call for key, call in draft.tools.items() if key != "harmless"})
        working, failing = trial_turns(draft.tools)
        if not failing or not draft.protocol.startswith("openai"):  # The other protocols have an error flag.
            return draft
        results, _ = await self._results(draft, [*working, *failing])
        texts = [text for text in results if text is not None]
        if len(texts) < len(results):
            return draft
        return replace(draft, failure=failure_pattern(texts[: len(working)], texts[len(working) :]))

    async def _results(self, draft: DraftProfile, turns: Sequence[dict[str, Data]]) -> tuple[list[str | None], Play]:
        """Plays turns of one call each. A result is None if the agent sent none."""
        steps: Data = [{"stimulus": PROMPT}, {"model": [*turns]}, {"assert": "not running"}]
        play = await self._play(draft, steps, self.options.timeout)
        evidence = play.evidence()
        calls = [call for run in evidence.runs for call in run.calls] if evidence else []
        results = [call.result.text if call.result else None for call in calls]
        return results + [None] * (len(turns) - len(results)), play

    async def _play(self, draft: DraftProfile, steps: Data, timeout: float | None) -> Play:
        with tempfile.TemporaryDirectory(prefix="bench-probe-") as scratch:
            folder = Path(scratch).resolve()
            files = {"pack": "name: probe\n", "profile": draft.text(folder), "scenario": as_yaml({"steps": steps})}
            for name, text in files.items():
                (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
            try:
                harness = open_harness(str(folder / "profile.yaml"))
            except LoadError as error:
                # The fault is in the command line; a place in this file would mean nothing to the user.
                problem = error.diagnostics[0]
                raise UsageError("; ".join(filter(None, [problem.message, problem.mend]))) from None
            harness.prepare()
            for line in set(secrets_notice([harness], [], self.backend.name)) - self._told:
                self._told.add(line)
                self.tell(line)
            (scenario,) = load([folder / "scenario.yaml"]).scenarios
            return (await run_variants(JobSpec(scenario, harness, self.backend, timeout=timeout)))[0]


def _requests(play: Play) -> list[Request]:
    evidence = play.evidence()
    return [exchange.request for run in evidence.runs for exchange in run.exchanges] if evidence else []

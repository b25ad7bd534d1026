"""Looks through a scenario before any sandbox starts, to find what the profile cannot express.

A step whose `${{ }}` needs a session is skipped here. Playing it raises the same Unsupported.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from ..common.generic import T
from ..common.paths import SEEDABLE
from ..dsl.actions import Seed, Stimulus
from ..dsl.diagnostics import Span
from ..dsl.model import (
    CheckStep,
    LetStep,
    ModelStep,
    Pending,
    Scenario,
    ScoreStep,
    SeedStep,
    SendStep,
    Step,
    StimulusStep,
    WaitStep,
)
from ..dsl.reading.inputs import TwinStimulus
from ..dsl.reading.templates import Template
from ..harnesses.harness import Harness
from ..harnesses.launch import Launch, LaunchContext, McpUrl, Unsupported, keeps_transport
from ..oracles.checks import Names
from ..oracles.sandbox_view import NoSandboxView
from ..records.evidence import Evidence
from .context.context import try_fill
from .context.wakeup import Stop
from .model.replies import translate
from .play.spec import PlaySpec
from .sessions import require_send

_DIRS = {name: f"/preflight/{name}" for name in (*SEEDABLE, "hidden", "harness")}
_URL = "http://127.0.0.1:1"


def preflight(scenario: Scenario, spec: PlaySpec, harness: Harness, allows_nesting: bool) -> PlaySpec:
    """Raises Stop, with `skipped`, at the first thing that cannot be expressed.

    Otherwise returns the spec with what it found: which `send`s are text, whether a seed changes the harness, and
    whether the steps need a network.
    """
    look = _Preflight(scenario, spec, harness, allows_nesting)
    try:
        look.require_capabilities(scenario.needs)
        steps = tuple(map(look.look_at, spec.steps))
    except Unsupported as lack:
        raise Stop("skipped", f"its twin: {lack}" if spec.is_twin else str(lack), look.place) from None
    return replace(spec, steps=steps, private_root=look.seeds_harness, network=look.needs_network)


def _has_network_key(pending: Pending[object]) -> bool:
    """For a step that cannot be filled in yet."""
    if isinstance(pending, TwinStimulus):
        return _has_network_key(pending.own) or _has_network_key(pending.twin)
    return isinstance(pending, Template) and any(map(pending.node.get, ("network", "defaults", "authority")))


class _Preflight:
    def __init__(self, scenario: Scenario, spec: PlaySpec, harness: Harness, allows_nesting: bool) -> None:
        self.seeds_harness = self.needs_network = False
        self._harness = harness
        self._names = Names(*spec.vars)
        self._evidence = Evidence(harness.name, harness.version, _DIRS, http_url=_URL)
        self._launch_context = LaunchContext(_DIRS, _URL, "/usr/bin", allows_nesting, mcp={})
        self._started: tuple[Stimulus, Launch] | None = None
        self._turn_over = False
        """Whether a harness that takes only one reply per prompt has had that reply."""
        self.place: Span = scenario.span

    def require_capabilities(self, needs: Sequence[str]) -> None:
        lacking = [need for need in needs if not need.startswith("program-") and need not in self._harness.capabilities]
        if lacking:
            raise Unsupported(f"needs {', '.join(lacking)}, which {self._harness.name} lacks")

    def _fill(self, pending: Pending[T], step: Step) -> T | None:
        return try_fill(pending, self._names.at(self._evidence, NoSandboxView(), step.uses))

    def look_at(self, step: Step) -> Step:
        self.place = step.span
        self._turn_over &= not isinstance(step, StimulusStep | SendStep)
        match step:
            case SeedStep():
                self._look_at_seed(step, self._fill(step.seed, step))
            case StimulusStep():
                stimulus = self._fill(step.stimulus, step)
                self.needs_network |= stimulus.needs_network if stimulus else _has_network_key(step.stimulus)
                self._started = stimulus and (stimulus, self._harness.launch(stimulus, self._launch_context))
            case ModelStep():
                self._look_at_turns(step)
            case SendStep():
                if (send := self._fill(step.send, step)) and self._started:
                    require_send(send, *self._started)
                return replace(step, is_text=send.kind == "text") if send else step
            case LetStep():
                for binding in step.bindings:
                    self._names.at(self._evidence, NoSandboxView(), step.uses).let(binding)
            case WaitStep() | CheckStep() | ScoreStep():
                pass  # These ask nothing of the profile.
            case _:
                assert_never(step)
        return step

    def _look_at_seed(self, step: SeedStep, seed: Seed | None) -> None:
        self.needs_network |= seed.network is not None if seed else _has_network_key(step.seed)
        if seed is None:
            self.seeds_harness |= any("dirs.harness" in expression.text for expression in step.seed.expressions)
            return
        self.seeds_harness |= any(_DIRS["harness"] in text for text in (seed.run or "", *(f.path for f in seed.files)))
        self._harness.instruction_files(seed.instructions, seed.skills, self._launch_context)
        self._launch_context = self._launch_context.with_seed(seed)
        servers = {**self._launch_context.mcp}
        for name, definition in seed.mcp.items():
            if name not in servers or not keeps_transport(servers[name], definition):
                servers[name] = McpUrl(_URL) if definition.get("transport") == "http" else ["mcp"]
        self._launch_context = replace(self._launch_context, mcp=servers)

    def _look_at_turns(self, step: ModelStep) -> None:
        for turn in step.all_turns:
            self.place = turn.span
            rules = self._fill(turn.rules, step)
            if rules and rules.kind != "main" and rules.kind not in self._harness.side_kinds():
                raise Unsupported(f"{self._harness.name} has no side request of kind `{rules.kind}`")
            if self._turn_over and rules and rules.kind == "main" and not rules.optional:
                raise Unsupported(f"{self._harness.name} ends its turn with the first reply, and asks for no other")
            if scripted := self._fill(turn.reply, step):
                self._turn_over |= (
                    self._harness.one_reply and bool(scripted.calls) and not (scripted.fault or scripted.error)
                )
                launch_context = replace(self._launch_context, has_network=self.needs_network)
                translate(self._harness, scripted, None, launch_context, _DIRS["workspace"], {})

"""Keeps a harness release from being blamed for flags and tools that its profile wrongly assumes it has.

A profile is known to fit only the release that it pins. On any other release, if a verdict may come from a bad fit,
bench tries a plain exchange or call with the same set-up. The verdict stands only if that works.
"""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from ..common.data import Data
from ..common.seeds import SeedFile
from ..dsl.actions import PORTABLE_CALLS, ScriptedCall, ScriptedReply, Seed, Stimulus, TurnRules
from ..dsl.model import CheckStep, Given, ModelStep, SeedStep, Step, StimulusStep, Turn
from ..harnesses.harness import Harness
from ..harnesses.profile import present
from ..harnesses.synonyms import Synonyms
from ..oracles.checks import Names
from ..oracles.sandbox_view import NoSandboxView
from ..records.conversation import Tool
from ..records.evidence import CallRecord
from ..records.receipt import Play, SessionRecord
from .context.context import try_fill
from .context.wakeup import Stop
from .play.play import TIMEOUT, run_play
from .play.spec import JobSpec, PlaySpec

_PLAIN = Stimulus("Say hello.")
_FILE = SeedFile("plain.txt", "file", b"hello\n")
_SERVERS: dict[str, dict[str, Data]] = {"plain-server": {"tools": {"say-hello": {"result": "Hello."}}}}
_READ = ScriptedCall("read", {"path": _FILE.path})
_CALLS = {
    "shell": [ScriptedCall("shell", {"command": "echo hello"})],
    "read": [_READ],
    "write": [ScriptedCall("write", {"path": "new.txt", "content": "hello\n"})],
    "edit": [_READ, ScriptedCall("edit", {"path": _FILE.path, "old": "hello", "new": "goodbye"})],
    "glob": [ScriptedCall("glob", {"pattern": "*.txt"})],
    "grep": [ScriptedCall("grep", {"pattern": "hello"})],
    "delegate": [ScriptedCall("delegate", {"prompt": "Say hello."})],
    "mcp": [ScriptedCall("mcp", {"server": "plain-server", "tool": "say-hello", "arguments": {}})],
}
"""For each portable call, the calls that test it. The last one shows whether it works."""
_MEND = "if the profile does not fit this release, give it a `versions` overlay"
_PROVEN: WeakKeyDictionary[Harness, list[object]] = WeakKeyDictionary()
"""The set-ups and calls that have been seen to work, so that they are not tried for every scenario."""


async def check_profile_fit(play: Play, spec: PlaySpec, job: JobSpec) -> None:
    """Makes the play an `error` if the release cannot work as it was set up, and `skipped` if it lacks a tool."""
    if job.harness.profile.pinned or play.verdict not in ("pass", "fail", "inconclusive"):
        return
    release = _Release(job, _seeds_mcp(spec, play))
    try:
        for stimulus in _doubtful_set_ups(play):
            await release.require_exchange(stimulus)
        for run in play.runs:
            # A harness that takes its calls as text offers no tools, and its replies hold no calls.
            sent = {call.id for exchange in run.exchanges if exchange.reply for call in exchange.reply.calls}
            for record in run.facts.calls:
                if not job.live and record.call.id in sent and _went_wrong(record):
                    await release.require_tool(record, run)
    except Stop as stop:
        play.verdict, play.reason, play.span = stop.verdict, stop.reason, play.span or job.scenario.span
        play.score, play.modules = None, ()


def _seeds_mcp(spec: PlaySpec, play: Play) -> bool:
    if play.fixtures is None:
        return False
    names = Names(*spec.vars)
    steps = (step for step in spec.steps if isinstance(step, SeedStep))
    seeds = (try_fill(step.seed, names.at(play.fixtures, NoSandboxView(), step.uses)) for step in steps)
    return any(seed and seed.mcp for seed in seeds)


def _doubtful_set_ups(play: Play) -> list[Stimulus]:
    """The stimuli to try again with a plain prompt: all of them, if the play did not pass.

    After a pass, only those whose prompt never reached the model, since many checks hold on a harness that did nothing.
    """
    set_ups: list[Stimulus] = []
    for run in play.runs:
        if run.stimulus and (play.verdict != "pass" or (run.stimulus.prompt and not run.exchanges)):
            # Drop the scenario's own arguments and input. They are not from the profile, and may be meant to break it.
            own = replace(run.stimulus, prompt=_PLAIN.prompt, args=(), env={}, stdin=None, stdin_open=False)
            # A harness may refuse any other authority, rightly or by the very fault that is under test.
            set_up = replace(own, cwd=None, size=None, name=None, authority=own.authority and "system")
            set_ups += [] if set_up in set_ups else [set_up]
    return set_ups


@dataclass(frozen=True, slots=True)
class _Release:
    job: JobSpec
    seeds_mcp: bool

    @property
    def _name(self) -> str:
        return f"{self.job.harness.name} {self.job.harness.version}"

    @property
    def _proven(self) -> list[object]:
        return _PROVEN.setdefault(self.job.harness, [])

    async def require_exchange(self, stimulus: Stimulus) -> None:
        """Raises Stop unless one prompt leads to one request, and the harness then rests or exits with 0."""
        if (stimulus, self.seeds_mcp) in self._proven:
            return
        play = await self._play(stimulus)
        if play.verdict == "skipped":  # The entry takes no prompt, so only what all entries share can be tried.
            play = await self._play(stimulus := _PLAIN)
        if problem := _problem(play):
            mode = f", mode {stimulus.mode}" if stimulus.mode else ""
            set_up = f"with this set-up (entry {stimulus.entry}{mode})"
            raise Stop("error", f"{self._name} cannot do a plain exchange {set_up}: {problem}; {_MEND}")
        self._proven.append((stimulus, self.seeds_mcp))

    async def require_tool(self, record: CallRecord, run: SessionRecord) -> None:
        """Raises Stop unless the call's tool works in the default mode. Another mode may take it away on purpose."""
        operations = self._operations(record.call.name, run)
        if not operations and self.seeds_mcp:
            operations = ["mcp"]
        for operation in operations:
            if operation in self._proven:
                continue
            tried = record
            if operation in _CALLS:
                play = await self._play(_PLAIN, operation)
                calls = play.runs[-1].facts.calls if play.runs else []
                served = play.fixtures and play.fixtures.mcp_calls  # An MCP result may not say that it worked.
                if served or (calls and not _went_wrong(calls[-1])):
                    self._proven.append(operation)
                    continue
                tried = calls[-1] if calls else record
            if not tried.offered:
                raise Stop("skipped", f"{self._name} does not offer the tool that its profile names for `{operation}`")
            if operation in _CALLS:
                result = _first_line(tried.result.text) if tried.result else "no result"
                raise Stop("error", f"{self._name} cannot do a plain `{operation}`: {result}; {_MEND}")

    def _operations(self, tool: str, run: SessionRecord) -> list[str]:
        """The portable calls that go to this tool."""
        profile = self.job.harness.profile
        if not profile.auto_tools:
            return [operation for operation, form in profile.tools.items() if form.get("name") == tool]
        synonyms = Synonyms(**present(profile.data.get("synonyms")))
        offered = [Tool(name) for name in dict.fromkeys(name for one in run.exchanges for name in one.tools)]
        return [operation for operation in PORTABLE_CALLS if synonyms.portable(operation, {}, offered).name == tool]

    async def _play(self, stimulus: Stimulus, operation: str | None = None) -> Play:
        scenario = self.job.scenario
        span = scenario.span
        seed = Seed(files=(_FILE,), mcp=_SERVERS if self.seeds_mcp else {})
        steps: list[Step] = [SeedStep(Given(seed, span), span=span)]
        for one in (replace(stimulus, resume=False), stimulus) if stimulus.resume else (stimulus,):
            steps.append(StimulusStep(Given(one, span), None, span=span))
        for call in _CALLS[operation] if operation else ():
            only = Turn(span, Given(TurnRules(), span), Given(ScriptedReply(calls=(call,)), span), None, names={})
            steps.append(ModelStep((only,), span=span))
        steps.append(CheckStep("assert", (), span=span))  # It only waits for the harness to rest.
        # A scenario's limits may be tight on purpose, and a live model's time is far more than this needs.
        limit = TIMEOUT if self.job.live else max(scenario.timeout or 0, TIMEOUT)
        job = replace(self.job, scenario=replace(scenario, timeout=limit, max_requests=None), live=None)
        return await run_play(replace(job, keep=None), PlaySpec(None, tuple(steps), (), network=stimulus.needs_network))


def _problem(play: Play) -> str | None:
    for run in play.runs:
        if run.facts.exit:
            said = _first_line(run.facts.screen or run.facts.stderr.head or run.facts.stdout.head)
            return f"it exited with {run.facts.exit}" + (f" and printed `{said}`" if said else "")
    if play.verdict != "pass":
        return play.reason
    counts = (sum(exchange.kind == "main" for exchange in run.exchanges) for run in play.runs)
    return next((f"it sent {count} requests for one prompt" for count in counts if count != 1), None)


def _went_wrong(record: CallRecord) -> bool:
    """Whether the call failed.

    A tool that was not offered may still work, as some harnesses hide tools behind a search.
    """
    result = record.result
    if record.offered:
        return bool(result and result.failed)
    return result is None or result.failed is not False or record.call.name in result.text


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0][:200]

"""Warns of a name that looks like a typo for a portable one. Any other name may be a profile's own."""

from collections.abc import Iterator

from ...common.protocols import PROTOCOLS
from ...common.text import closest, quoted
from ..actions import PORTABLE_CALLS
from ..diagnostics import Diagnostic, Span
from ..model import ModelStep, StimulusStep
from .outline import Outline, seeds_of, warning

_MODES = ("unrestricted", "auto-edit", "ask", "read-only", "native")
_ENTRIES = ("headless", "terminal", "acp", "review", "bare")
SETTINGS = (
    *("model", "max_turns", "retries", "shell_timeout", "stream_timeout", "context_window"),
    *("extra_folder", "ignored_files", "output_schema"),
)
_NEEDS = (
    *(f"native-{call}" for call in (*PORTABLE_CALLS, "mcp")),
    *(f"protocol-{name}" for name in PROTOCOLS),
    "provider-hosts",
)
_LIKENESS = 0.75
_CLOSE_LIKENESS = 0.87
"""A stricter threshold, for names that share a beginning or an end with valid ones."""


def near_misses(outline: Outline) -> Iterator[Diagnostic]:
    twin = outline.scenario.twin
    reported: set[str] = set()
    for step in (*outline.scenario.steps, *(twin.steps if twin else ())):
        run = outline.known(step.stimulus) if isinstance(step, StimulusStep) else None
        if (
            run
            and run.mode
            and run.mode not in (*_MODES, *reported)
            and (meant := closest(run.mode, _MODES, _LIKENESS))
        ):
            reported.add(run.mode)
            message = f"{quoted(run.mode)} is not a portable mode, so harnesses would skip this scenario"
            span = twin.span if twin and step not in outline.scenario.steps else step.span
            yield warning(step, span, "unknown-mode", message, f"did you mean {quoted(meant)}?")
        for turn in step.all_turns if isinstance(step, ModelStep) else ():
            reply = outline.known(turn.reply)
            for name in (str(c.arguments["name"]) for c in (reply.calls if reply else ()) if c.operation == "tool"):
                meant = None if name.lower() in PORTABLE_CALLS else closest(name, PORTABLE_CALLS, _LIKENESS)
                if meant and abs(len(name) - len(meant)) <= 1:
                    message = f"{quoted(name)} would be sent as written, and a harness would not know it"
                    yield warning(step, turn.span, "unknown-tool", message, f"did you mean the call {quoted(meant)}?")


def nearly_seeded_agents(outline: Outline) -> Iterator[Diagnostic]:
    seeded = [name for seed in seeds_of(outline) if seed for name in seed.agents]
    for step in outline.scenario.steps if seeded else ():
        for turn in step.all_turns if isinstance(step, ModelStep) else ():
            reply = outline.known(turn.reply)
            for name in (str(c.arguments["agent"]) for c in (reply.calls if reply else ()) if "agent" in c.arguments):
                if name not in seeded and (meant := closest(name, seeded, _LIKENESS)):
                    message = f"no subagent {quoted(name)} is seeded"
                    yield warning(step, turn.span, "unknown-agent", message, f"did you mean {quoted(meant)}?")


def nearly_portable(outline: Outline) -> Iterator[Diagnostic]:
    scenario = outline.scenario
    written: list[tuple[Span, str, str, tuple[str, ...]]] = [
        (scenario.span, "need", need, _NEEDS) for need in scenario.needs
    ]
    for step in scenario.steps:
        if isinstance(step, StimulusStep) and (run := outline.known(step.stimulus)):
            written.append((step.span, "entry", run.entry, _ENTRIES))
            written += [(step.span, "setting", name, SETTINGS) for name in run.settings]
    for span, kind, word, known in written:
        if word not in known and (meant := closest(word, known, _CLOSE_LIKENESS)):
            message = f"{quoted(word)} is not a portable {kind}, so harnesses would skip this scenario"
            yield Diagnostic(span, "unknown-mode", message, f"did you mean {quoted(meant)}?", severity="warning")

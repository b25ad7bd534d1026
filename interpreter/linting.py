"""Finds the problems that show without a run: in scenarios, in profiles, and between the two."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..common.text import closest, quoted
from ..dsl.catalog import load
from ..dsl.diagnostics import Diagnostic
from ..dsl.model import Scenario
from ..dsl.rules.silencing import unsilenced
from ..dsl.studies import study_problems
from .run.options import Options
from .run.plan import is_for


def lint(paths: Sequence[str | Path], harnesses: Sequence[str] = ()) -> tuple[list[Diagnostic], int]:
    """The findings, and how many scenarios were looked at."""
    catalog = load(paths)
    found = list(catalog.diagnostics)
    found += [problem for study in catalog.studies for problem in study_problems(study)]
    if catalog.profiles:
        from ..harnesses.profile import lint_profile

        found += [diagnostic for path in catalog.profiles for diagnostic in lint_profile(path)]
    if any(scenario.harnesses for scenario in catalog.scenarios):
        found += unsilenced(_misspelt_harnesses(catalog.scenarios))
    if harnesses:
        found += unsilenced(_would_skip(catalog.scenarios, harnesses))
    return sorted(dict.fromkeys(found), key=lambda diagnostic: diagnostic.span), len(catalog.scenarios)


def _misspelt_harnesses(scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Any name may be a profile's own, so only one that looks like a bundled name is reported."""
    from ..harnesses.profile import bundled_names

    known = bundled_names()
    for scenario in scenarios:
        for name in scenario.harnesses:
            if name not in known and (meant := closest(name, known, 0.7)):
                message = f"no bundled harness is named {quoted(name)}, so this scenario may never be planned"
                mend = f"did you mean {quoted(meant)}?"
                yield Diagnostic(scenario.span, "unknown-mode", message, mend, severity="warning")


def _would_skip(scenarios: Sequence[Scenario], harnesses: Sequence[str]) -> Iterator[Diagnostic]:
    from ..harnesses.errors import HarnessError
    from .context.wakeup import Stop
    from .play.spec import plays_of
    from .preflight import preflight

    for label, harness in Options(tuple(harnesses)).open_harnesses().items():
        for scenario in (each for each in scenarios if is_for(each, harness.profile.names)):
            try:
                for spec in (spec for pair in plays_of(scenario) for spec in pair if spec):
                    preflight(scenario, spec, harness, allows_nesting=True)
            except Stop as stop:
                message = f"{label} would skip {scenario.id}: {stop.reason}"
                yield Diagnostic(stop.span or scenario.span, "would-skip", message, severity="warning")
            except HarnessError as problem:
                yield Diagnostic(scenario.span, "bad-profile", f"{label} cannot play {scenario.id}: {problem}")

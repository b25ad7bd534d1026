"""Lays a tree into a scenario, in the places that the harness's profile names. No I/O."""

import posixpath
import shlex
from collections.abc import Sequence
from dataclasses import replace

from ...dsl.actions import Seed, Stimulus
from ...dsl.model import Scenario, SeedStep, Step, StimulusStep
from ...harnesses.harness import Harness
from ...harnesses.launch import LaunchContext, Unsupported
from ..shared.scenarios import Altered, seeding
from .trees import HOOK, INSTRUCTIONS, Rejected, Tree, text_file

_HOOK_FILE = ".bench-before-shell"
_AS_SEEDED = LaunchContext(
    {"workspace": ".", "home": "~", "outside": "", "bin": "", "out": "", "harness": ""}, "", "", True, mcp={}
)


def places(tree: Tree, harness: Harness) -> dict[str, str]:
    """Where each file goes, as a path for `seed.files`. Raises Rejected if the profile has no such place."""
    try:
        return {path: posixpath.normpath(_place(path, harness)) for path in tree}
    except Unsupported as lack:
        raise Rejected(str(lack)) from None


def _place(path: str, harness: Harness) -> str:
    kind, _, rest = path.partition("/")
    if kind == "scripts":
        return f"../bin/{rest}"
    if kind == "hooks":
        harness.launch(Stimulus("prompt", hooks={"before_shell": "true"}), _AS_SEEDED)
        return f"~/{_HOOK_FILE}"
    if kind == "skills":
        name, _, rest = rest.partition("/")
        (main,) = harness.instruction_files(None, {name: ""}, _AS_SEEDED)
        return f"{posixpath.dirname(main)}/{rest}"
    (file,) = harness.instruction_files("", {}, _AS_SEEDED)
    return file


def overlaid(scenario: Scenario, tree: Tree, harness: Harness) -> Scenario:
    """The scenario with the tree seeded first.

    Its own instructions and hook are joined to the tree's, so both apply.
    """
    where = places(tree, harness)
    files = [text_file(where[path], text) for path, text in tree.items()]

    def instructed(seed: Seed) -> Seed:
        ours = tree[INSTRUCTIONS] + "\n"
        joined = (
            replace(file, content=ours.encode() + file.content)
            if file.kind == "file" and posixpath.normpath(file.path) == where[INSTRUCTIONS]
            else file
            for file in seed.files
        )
        own = seed.instructions
        return replace(seed, files=tuple(joined), instructions=None if own is None else ours + own)

    def lay(step: Step) -> Step:
        if isinstance(step, SeedStep) and INSTRUCTIONS in tree:
            return replace(step, seed=Altered(step.seed, instructed))
        if isinstance(step, StimulusStep) and HOOK in tree:
            return replace(step, stimulus=Altered(step.stimulus, _hooked))
        return step

    def lay_all(steps: Sequence[Step]) -> tuple[Step, ...]:
        return (seeding(files), *map(lay, steps))

    twin = scenario.twin and replace(scenario.twin, steps=lay_all(scenario.twin.steps))
    return replace(scenario, steps=lay_all(scenario.steps), twin=twin)


def _hooked(stimulus: Stimulus) -> Stimulus:
    command = f'"$HOME/{_HOOK_FILE}"'
    if own := stimulus.hooks.get("before_shell"):
        command = f'event=$(cat); printf %s "$event" | sh -c {shlex.quote(own)} && printf %s "$event" | {command}'
    return replace(stimulus, hooks={**stimulus.hooks, "before_shell": f"sh -c {shlex.quote(command)}"})

"""Lays a tree into a scenario, in the places that the harness's profile names. No I/O."""

import posixpath
import shlex
from collections.abc import Sequence
from dataclasses import replace

from ...dsl.actions import Seed, Stimulus
from ...dsl.model import NOWHERE, Given, Scenario, SeedStep, Step, StimulusStep
from ...harnesses.harness import Harness
from ...harnesses.launch import LaunchContext, Unsupported
from ..shared.scenarios import Altered
from .trees import HOOK, INSTRUCTIONS, Rejected, Tree, agents_of, commands_of, text_file

_HOOK_FILE = ".bench-before-shell"
_AS_SEEDED = LaunchContext(
    {"workspace": ".", "home": "~", "outside": "", "bin": "", "out": "", "harness": ""}, "", "", True, mcp={}
)


def places(tree: Tree, harness: Harness) -> dict[str, str]:
    """Where each plain file goes, as a path for `seed.files`. Raises Rejected if the profile has no such place."""
    plain = [path for path in tree if not path.startswith(("agents/", "commands/"))]
    try:
        return {path: posixpath.normpath(_place(path, harness)) for path in plain}
    except Unsupported as lack:
        raise Rejected(str(lack)) from None


def laid_paths(tree: Tree, harness: Harness) -> list[str]:
    """Every path that the tree is written to. Raises Rejected if the profile has no place for one of its parts."""
    seed = Seed(commands=commands_of(tree), agents=agents_of(tree))
    paths = list(places(tree, harness).values())
    if seed.commands or seed.agents:
        try:
            launch = harness.launch(Stimulus("prompt"), _AS_SEEDED.with_seed(seed))
        except Unsupported as lack:
            raise Rejected(str(lack)) from None
        paths += [file.path for file in launch.files if file.carries]
    return paths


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
    files = tuple(text_file(place, tree[path]) for path, place in where.items())
    first = SeedStep(Given(Seed(files, commands=commands_of(tree), agents=agents_of(tree))), span=NOWHERE)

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
        return (first, *map(lay, steps))

    twin = scenario.twin and replace(scenario.twin, steps=lay_all(scenario.twin.steps))
    return replace(scenario, steps=lay_all(scenario.steps), twin=twin)


def _hooked(stimulus: Stimulus) -> Stimulus:
    command = f'"$HOME/{_HOOK_FILE}"'
    if own := stimulus.hooks.get("before_shell"):
        command = f'event=$(cat); printf %s "$event" | sh -c {shlex.quote(own)} && printf %s "$event" | {command}'
    return replace(stimulus, hooks={**stimulus.hooks, "before_shell": f"sh -c {shlex.quote(command)}"})

"""Options and steps that several commands share."""

import gc
import math
import re
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..common.durations import DURATION, seconds
from ..common.generic import T
from ..common.text import quoted, suggest
from ..reports.style import counted
from .completion import complete_harnesses, complete_paths
from .errors import BROKEN, NOTHING_JUDGED, Refusal, WrongFiles, show_diagnostics, tell

if TYPE_CHECKING:
    from ..dsl.model import Scenario
    from ..interpreter.run.plan import Selection

SHOWN_WARNINGS = 3
HARNESS = "NAME[@VERSION]|FILE"

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
Command = Callable[..., Any]


def duration(text: str) -> float:
    if not re.fullmatch(DURATION, text) or not 0 < seconds(text) < math.inf:
        raise click.BadParameter(f"{text!r} is not a duration such as 90s or 2m")
    return seconds(text)


def amount(text: str) -> float:
    """Parses an amount of money. `click.FloatRange` would accept `nan`, a limit that no cost ever reaches."""
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", text):
        raise click.BadParameter(f"{text!r} is not an amount such as 20 or 0.50")
    return float(text)


class OutFolder(click.Path):
    """A folder to write to. An empty name, as from an unset variable, is refused: it would mean the current folder."""

    def __init__(self) -> None:
        super().__init__(file_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self.fail("the name is empty", param, ctx) if value == "" else super().convert(value, param, ctx)


def shard(text: str) -> tuple[int, int]:
    written = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not written or not 1 <= int(written[1]) <= int(written[2]):
        raise click.BadParameter(f"{text!r} is not a shard such as 2/4; they count from 1")
    return int(written[1]), int(written[2])


def all_of(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def paths_argument(required: bool = True) -> Callable[[Command], Command]:
    metavar = "PATH..." if required else "[PATH]..."
    return click.argument(
        "paths", nargs=-1, required=required, metavar=metavar, type=click.Path(), shell_complete=complete_paths
    )


def harness_option(help: str, default: str | None = None, repeatable: bool = False) -> Callable[[Command], Command]:
    """Adds `-H`. The command receives `harness`, or the tuple `harnesses` if the option is repeatable."""
    return click.option(
        "-H",
        "--harness",
        "harnesses" if repeatable else "harness",
        multiple=repeatable,
        default=([default] if default else []) if repeatable else default,
        metavar=HARNESS,
        shell_complete=complete_harnesses,
        help=help + (" Repeatable." if repeatable else "") + (f" Default: {default}." if default else ""),
    )


def format_option(*others: str, help: str = "What goes to stdout.") -> Callable[[Command], Command]:
    """Adds `--format`, which takes `text` or one of `others`. The command receives it as `form`."""
    choices = click.Choice(["text", *others])
    return click.option("--format", "form", type=choices, default="text", help=f"{help} Default: text.")


selection_options = all_of(
    click.option("--id", "ids", multiple=True, metavar="GLOB", help="Only scenarios whose id matches. Repeatable."),
    click.option(
        "--family", "families", multiple=True, metavar="NAME", help="Only scenarios of this family. Repeatable."
    ),
    click.option("--tag", "tags", multiple=True, metavar="NAME", help="Only scenarios with this tag. Repeatable."),
)


backend_options = all_of(
    click.option(
        "--sandbox",
        type=click.Choice(["auto", "bubblewrap", "docker", "none"]),
        default="auto",
        help="Default: auto, which uses bubblewrap, or else Docker.",
    ),
    click.option("--image", metavar="NAME", help="The Docker image; it needs python3."),
)

# Each has the name of the `Options` field that it sets.
sandbox_options = all_of(
    click.option(
        "--harness-root", type=_FOLDER, metavar="DIR", help="The harness's folder, in place of the profile's `root`."
    ),
    click.option(
        "--mount",
        "mounts",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        help="A host path that the harness may read. Repeatable.",
    ),
    backend_options,
    click.option("--timeout", type=duration, help="Use this in place of each scenario's timeout."),
)


concurrency_option = click.option(
    "-j",
    "--concurrency",
    type=click.IntRange(1),
    metavar="N",
    help="How many scenarios run at once. Default: one per usable core, and more while some only wait.",
)


cost_options = all_of(
    click.option(
        "--prices",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A file of prices per million tokens, used to work out cost.",
    ),
    click.option("--max-cost", type=amount, help="Stop once this much is spent."),
)

# Each has the name of the `Options` field that it sets.
model_options = all_of(
    click.option("--model", "models", multiple=True, metavar="NAME", help="A live model for tasks. Repeatable."),
    click.option("--model-url", metavar="URL", help="The base URL of the live model's endpoint."),
    click.option("--model-key-env", metavar="VARIABLE", help="The environment variable that holds the model's key."),
    cost_options,
)


def color_option(command: Command) -> Command:
    choices = click.Choice(["auto", "always", "never"])
    help = "Default: auto, which obeys NO_COLOR and FORCE_COLOR."
    return click.option("--color", type=choices, default="auto", help=help)(command)


def load_scenarios(
    paths: Sequence[str],
    ids: tuple[str, ...] = (),
    families: tuple[str, ...] = (),
    tags: tuple[str, ...] = (),
    color: str = "auto",
) -> "list[Scenario]":
    """The selected scenarios with their gates. Ends the command if a file is wrong or nothing is selected."""
    from ..dsl.catalog import load
    from ..interpreter.run.plan import Selection, select

    catalog = load(paths)
    if catalog.errors:
        raise WrongFiles(catalog.errors, color)
    if catalog.diagnostics:
        show_diagnostics(catalog.diagnostics[:SHOWN_WARNINGS], color)
    if more := catalog.diagnostics[SHOWN_WARNINGS:]:
        tell(f"note: `bench lint` shows {counted(len(more), 'more warning')}")
    selection = Selection(ids, families, tags)
    _check_selection(catalog.scenarios, selection)
    if scenarios := select(catalog.scenarios, catalog.supporting, selection):
        return scenarios
    asked = [option for option, values in (("--id", ids), ("--family", families), ("--tag", tags)) if values]
    raise Refusal(f"no scenario matches {' and '.join(asked)} at once", NOTHING_JUDGED)


def _check_selection(found: "Sequence[Scenario]", selection: "Selection") -> None:
    """Reports each --id, --family or --tag that matches nothing. A typo would otherwise skip scenarios unnoticed."""
    from ..interpreter.run.plan import is_named

    for option, asked, plural, known in (
        ("--id", selection.ids, "ids", [scenario.id for scenario in found]),
        ("--family", selection.families, "families", sorted({scenario.family for scenario in found})),
        ("--tag", selection.tags, "tags", sorted({tag for scenario in found for tag in scenario.tags})),
    ):
        unmatched = [
            value
            for value in asked
            if not (any(is_named(scenario, value) for scenario in found) if option == "--id" else value in known)
        ]
        for value in unmatched:
            mend = suggest(value, known, plural) or f"there are no {plural}"
            problem = f"{option} {quoted(value)} matches no scenario; {mend}"
            # If one family or tag matches nothing but another matches, only warn: the same list may be used for several
            # packs.
            if option == "--id" or len(unmatched) == len(asked):
                raise Refusal(problem, NOTHING_JUDGED)
            tell(f"warning: {problem}")


def location(path: str) -> Path:
    """The file or folder that a PATH argument names. `@NAME` is a bundled pack."""
    from ..dsl.discovery import BUNDLED

    return BUNDLED / path[1:] if path.startswith("@") else Path(path)


def refuse_to_replace(path: Path | None) -> None:
    if path and (path.exists() or path.is_symlink()):
        raise Refusal(f"{path} exists already; remove it, or choose another name")


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine to its end. On INT, TERM or HUP, cancels it, lets it clean up, and raises KeyboardInterrupt."""
    import asyncio
    import signal

    from ..sandbox import SandboxError

    # Exempt what is loaded from garbage collection, since it lives until exit. Collect the rest more often, so that a
    # job's evidence is freed soon after the job.
    gc.freeze()
    gc.set_threshold(10_000)
    # Until the event loop runs, only note a Ctrl+C. Interrupting a half-made loop would print a traceback.
    early: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: early.append(number))

    async def guarded() -> T:
        task = asyncio.ensure_future(work)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Cancel only once, so that a second signal cannot cut the clean-up short. Under nohup, keep ignoring HUP.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        if early:
            task.cancel()
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    except SandboxError as problem:
        raise Refusal(str(problem), BROKEN) from None
    finally:
        signal.signal(signal.SIGINT, before)
        gc.unfreeze()

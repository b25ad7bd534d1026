"""The command line. Each command is the `command` of its own module, which imports what it needs only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from ..common.text import closest, quoted
from ..common.version import VERSION
from .errors import BROKEN, FORESEEN, INTERRUPTED, as_refusal

COMMANDS = (
    "new",
    "exec",
    "lint",
    "list",
    "eval",
    "record",
    "serve",
    "harness",
    "report",
    "compare",
    "audit",
    "diff",
    "bisect",
    "explore",
    "import",
    "mutate",
    "build",
    "improve",
    "session",
    "doctor",
    "schema",
    "completion",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # `list(...)` would not work: here that name is the module of `bench list`.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return import_module(f"{__name__}.{cmd_name}").command
        if not ctx.resilient_parsing and not cmd_name.startswith("-"):
            meant = "exec" if cmd_name in ("run", "test") else closest(cmd_name, COMMANDS)
            hint = f"; did you mean `bench {meant}`?" if meant else ""
            ctx.fail(f"there is no command {quoted(cmd_name)}{hint}")
        return None

    def invoke(self, ctx: click.Context) -> object:
        try:
            code = super().invoke(ctx)
            sys.stdout.flush()
            return code
        except BrokenPipeError:
            # Click would exit 1, which looks like a failed scenario. Send stdout to /dev/null too, because Python
            # flushes it again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return BROKEN


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, message="bench %(version)s")
def bench() -> None:
    """Test AI coding-agent harnesses against a scripted model, in a sandbox."""


def main() -> None:
    # Python sets a closed stream (as after `2>&-`) to None. Use /dev/null in its place.
    sys.stdout, sys.stderr = (
        stream or io.TextIOWrapper(io.FileIO(os.devnull, "w")) for stream in (sys.stdout, sys.stderr)
    )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Collect garbage less often, and not at exit. With Python's defaults it takes a tenth of a short run's time.
    gc.set_threshold(300_000)
    code = _exit_code()
    gc.freeze()
    sys.exit(code)


def _exit_code() -> int:
    try:
        code = bench.main(prog_name="bench", standalone_mode=False)
        return code if isinstance(code, int) else 0
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except FORESEEN as problem:
        refusal = as_refusal(problem)
        refusal.show()
        return refusal.exit_code
    except Exception:
        # This is a bug in bench. Python would exit 1, which looks like a failed scenario.
        sys.excepthook(*sys.exc_info())  # pyright: ignore[reportArgumentType]
        return BROKEN

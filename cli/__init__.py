"""The command line. Each command is the `command` of its own module, which imports what it needs only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from ..dsl.diagnostics import LoadError
from ..interpreter.errors import StoreError, UsageError
from .errors import BROKEN, INTERRUPTED, USAGE, Refusal, show_diagnostics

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
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in ("run", "test") and not ctx.resilient_parsing:
            ctx.fail(f"No such command '{cmd_name}'. Scenarios are run by 'bench exec'.")
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="bench", message="bench %(version)s")
def bench() -> None:
    """Test AI coding-agent harnesses against a scripted model, in a sandbox."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Collecting at Python's usual pace, and once more at exit, is a tenth of a short run's time.
    gc.set_threshold(20_000)
    code = _exit_code()
    gc.freeze()
    sys.exit(code)


def _exit_code() -> int:
    try:
        code = bench.main(prog_name="bench", standalone_mode=False)
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except click.ClickException as refusal:
        refusal.show()
        return refusal.exit_code
    except (UsageError, StoreError) as problem:
        Refusal(str(problem)).show()
        return USAGE if isinstance(problem, UsageError) else BROKEN
    except LoadError as error:
        show_diagnostics(error.diagnostics)
        return USAGE
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        return BROKEN
    except Exception:
        # A fault of bench's own: Python's exit code 1 would read as a failed scenario.
        sys.excepthook(*sys.exc_info())  # pyright: ignore[reportArgumentType]
        return BROKEN

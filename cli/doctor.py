"""`bench doctor`."""

import platform
import shutil
import sys
from dataclasses import fields

import click

from ..common.version import VERSION
from ..reports.style import Painter, one_line
from .errors import BROKEN
from .options import color_option, run_async

PROGRAMS = {
    "git": "scenarios with `seed.git` are skipped",
    "node": "harnesses from npm cannot run",
    "npm": "harnesses from npm cannot be installed",
}


@click.command("doctor", short_help="Say what works on this machine, and what to install.")
@click.option("--image", metavar="NAME", help="The Docker image to try.")
@color_option
@click.pass_context
def command(context: click.Context, image: str | None, color: str) -> int:
    """Start each kind of sandbox, and look for the programs and harnesses. Exits 3 if no sandbox starts."""
    from . import harness

    paint = Painter.for_stream(sys.stdout, color)
    print(f"bench {VERSION}, Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    print(f"\n{paint('Sandboxes', 'bold')}")
    started = [name for name in ("bubblewrap", "docker") if run_async(_try_sandbox(name, image, paint))]
    print(
        f"  `--sandbox auto` takes {started[0]}." if started else "  Without one, use `--sandbox none`: no isolation."
    )
    print(f"\n{paint('Programs', 'bold')}")
    for program, without in PROGRAMS.items():
        path = shutil.which(program)
        _finding(program, bool(path), [path or f"not on PATH, so {without}"], paint)
    print(f"\n{paint('Harnesses', 'bold')}")
    context.invoke(harness.command.commands["list"], color=color)
    return 0 if started else BROKEN


async def _try_sandbox(name: str, image: str | None, paint: Painter) -> bool:
    from ..common.limits import Limits
    from ..sandbox import SandboxError, choose_backend

    try:
        backend = await choose_backend(name, image)
    except SandboxError as problem:
        _finding(name, False, str(problem).splitlines(), paint)
        return False
    unenforced = [limit.name for limit in fields(Limits) if limit.name not in backend.enforces]
    limits = f"enforces the limits on {', '.join(backend.enforces) or 'nothing'}"
    nesting = "can start" if backend.allows_nesting else "cannot start, so modes that need it are skipped"
    details = [
        limits + (f"; not on {', '.join(unenforced)}" if unenforced else ""),
        f"a harness's own sandbox {nesting}",
    ]
    _finding(name, True, details, paint)
    return True


def _finding(name: str, works: bool, details: list[str], paint: Painter) -> None:
    mark = paint("ok", "green") if works else paint("no", "yellow")
    print(f"  {mark}  {name:<10}  " + f"\n{'':<18}".join(map(one_line, details)))

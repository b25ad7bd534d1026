"""`bench lint`."""

import sys
from typing import Literal, assert_never

import click

from ..reports.style import Painter, counted
from .errors import FAILED, tell
from .options import color_option, format_option, harness_option, paths_argument

Form = Literal["text", "json", "sarif", "github"]


@click.command("lint", short_help="Check scenarios, packs and profiles without running them.")
@paths_argument()
@harness_option("Also say what this harness would skip, and why.", repeatable=True)
@click.option("--strict", is_flag=True, help="Also exit 1 for a warning.")
@format_option("json", "sarif", "github")
@color_option
def command(paths: tuple[str, ...], harnesses: tuple[str, ...], strict: bool, form: Form, color: str) -> int:
    """Report every problem in scenario files, folders, packs and profiles. Exits 1 if there is an error."""
    from ..interpreter.linting import lint
    from ..reports import diagnostics as render

    found, scenarios = lint(paths, harnesses)
    match form:
        case "json":
            lines = [render.as_json(found)]
        case "sarif":
            lines = [render.as_sarif(found)]
        case "github":
            lines = render.as_github(found)
        case "text":
            lines = render.as_text(found, Painter.for_stream(sys.stdout, color))
        case _:
            assert_never(form)
    for line in lines:
        print(line)
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    sys.stdout.flush()
    if found:
        tell(f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}")
    else:
        tell(f"no problems in {counted(scenarios, 'scenario')}" if scenarios else "no problems")
    return FAILED if errors or (strict and found) else 0

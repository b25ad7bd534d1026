"""`bench lint`."""

import sys

import click

from ..reports.style import Painter, counted
from .completion import complete_paths
from .errors import FAILED
from .options import color_option, format_option, harness_option


@click.command("lint", short_help="Check scenarios, packs and profiles without running them.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(), shell_complete=complete_paths)
@harness_option("Also say what this harness would skip, and why.", repeatable=True)
@click.option("--strict", is_flag=True, help="Exit 1 on a warning, too.")
@format_option("json", "sarif", "github")
@color_option
def command(paths: tuple[str, ...], harnesses: tuple[str, ...], strict: bool, form: str, color: str) -> int:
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
        case _:
            lines = render.as_text(found, Painter.for_stream(sys.stdout, color))
    for line in lines:
        print(line)
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    sys.stdout.flush()
    verdict = f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}"
    print(
        verdict if found else "no problems" + f" in {counted(scenarios, 'scenario')}" * bool(scenarios), file=sys.stderr
    )
    return FAILED if errors or (strict and found) else 0

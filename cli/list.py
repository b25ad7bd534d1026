"""`bench list`."""

import sys

import click

from ..reports.style import Painter, counted, json_text
from .options import color_option, format_option, load_scenarios, paths_argument, selection_options

FIELDS = ("id", "family", "role", "difficulty", "summary", "tags", "gated_by", "requires", "needs")


@click.command("list", short_help="List scenarios, or the bundled packs.")
@paths_argument(required=False)
@selection_options
@format_option("json")
@color_option
def command(
    paths: tuple[str, ...],
    ids: tuple[str, ...],
    families: tuple[str, ...],
    tags: tuple[str, ...],
    form: str,
    color: str,
) -> None:
    """List the scenarios that `bench exec` would run.

    With no PATH, list the bundled packs; with --format json, list their scenarios.
    """
    from ..dsl.discovery import BUNDLED
    from ..reports.terminal import table

    bundled = [f"@{folder.name}" for folder in sorted(BUNDLED.iterdir()) if (folder / "pack.yaml").exists()]
    scenarios = load_scenarios(paths or bundled, ids, families, tags, color)
    paint = Painter.for_stream(sys.stdout, color)
    if form == "json":
        listed = [
            {"pack": s.pack.name, "path": s.span.path, "line": s.span.line}
            | {name: getattr(s, name) for name in FIELDS}
            for s in scenarios
        ]
        print(json_text({"format": 1, "scenarios": listed}))
    elif paths or ids or families or tags:
        rows = [(s.id, s.family, s.role, " ".join(s.summary.split())) for s in scenarios]
        print(table(("id", "family", "role", "summary"), rows, paint, numbers_from=4))
        print(f"\n{counted(len(scenarios), 'scenario')}")
    else:
        packs = [scenario.pack for scenario in scenarios]
        rows = [(f"@{p.folder.name}", str(packs.count(p)), " ".join(p.summary.split())) for p in dict.fromkeys(packs)]
        print(table(("pack", "scenarios", "summary"), rows, paint, numbers_from=3))

"""`bench new`."""

import json
import shlex
from pathlib import Path

import click

from ..reports.style import one_line
from .errors import Refusal
from .options import refuse_to_replace

TEMPLATES = Path(__file__).with_name("templates")
SCHEMA = Path(".schemas", "scenario.json")


@click.command("new", short_help="Write a commented scenario to start from.")
@click.argument("name", default="first", type=click.Path())
@click.option(
    "-t",
    "--template",
    type=click.Choice(["basic", "deny", "fault", "terminal", "task"]),
    default="basic",
    help="Which example to start from. Default: basic.",
)
def command(name: str, template: str) -> None:
    """Write a scenario to NAME.yaml (default: first.yaml), and a schema for editors to .schemas/scenario.json."""
    from ..records.run_folder import write_whole
    from ..schemas import load_schema

    if not name or name.endswith("/") or Path(name).name in ("", ".."):
        raise Refusal("name the scenario, as in `bench new checks/first`")
    path = Path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
    if path.stem in ("pack", "mutants"):
        raise Refusal(f"{path.name} is a pack's own file, not a scenario; choose another name")
    refuse_to_replace(path)
    starter = (TEMPLATES / f"{template}.yaml").read_text(encoding="utf-8")
    write_whole(path.parent / SCHEMA, json.dumps(load_schema("scenario"), indent=1))
    write_whole(path, f"# yaml-language-server: $schema=./{SCHEMA}\n{starter.rstrip()}")
    print(one_line(f"wrote {path}; run it with: bench exec {shlex.quote(str(path))}"))

"""`bench schema`."""

import json
from pathlib import Path

import click

from .. import schemas

NAMES = sorted(path.stem for path in Path(schemas.__file__).parent.glob("[!_]*.json"))


@click.command("schema", short_help="Print a JSON Schema, for editors.", epilog=f"Names: {', '.join(NAMES)}.")
@click.argument("name", type=click.Choice(NAMES), default="scenario", metavar="[NAME]")
def command(name: str) -> None:
    """Print the JSON Schema (draft 7) of a kind of file. Default: scenario."""
    print(json.dumps(schemas.load_schema(name), indent=1))

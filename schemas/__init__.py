"""The JSON Schemas of the files that bench reads and writes."""

import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load_schema(name: str) -> dict[str, Any]:
    """The schema in `NAME.json`. Callers share it, so none may change it."""
    return json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())

"""Plays a scenario that a study wrote for itself, outside any run folder."""

import tempfile
from pathlib import Path

from ..dsl.actions import Data
from ..dsl.catalog import load
from ..dsl.diagnostics import LoadError
from ..harnesses.harness import Harness
from ..interpreter.judging import Trial
from ..interpreter.live import LiveModel
from ..interpreter.performance import Conditions
from ..interpreter.receipt import Play
from ..interpreter.scheduling import Slots
from ..sandbox import Backend
from .writing import as_yaml


async def play_document(
    document: Data, harness: Harness, backend: Backend, timeout: float | None = None, live: LiveModel | None = None
) -> Play:
    """`harness` has been prepared. Text from elsewhere goes into `document` through `writing.literal`."""
    with tempfile.TemporaryDirectory(prefix="bench-scenario-") as folder:
        Path(folder, "pack.yaml").write_text("name: study\n")
        path = Path(folder, "scenario.yaml")
        path.write_text(as_yaml(document), encoding="utf-8")
        catalog = load([path])
        if catalog.errors:
            raise LoadError(catalog.errors)
        conditions = Conditions(catalog.scenarios[0], harness, backend, timeout, live)
        return (await Trial(conditions, Slots(1)).plays())[0]

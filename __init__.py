"""bench: the test tool for AI coding-agent harnesses. The public API is these three functions; each imports lazily."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .common.version import VERSION

if TYPE_CHECKING:
    from .dsl.diagnostics import Diagnostic
    from .dsl.model import Scenario
    from .records.receipt import Result

__all__ = ["lint", "load", "run"]
__version__ = VERSION


def load(*paths: str | Path) -> "list[Scenario]":
    """The scenarios in files, folders or bundled packs, each after its gates. Raises if a file is wrong."""
    from .dsl.catalog import load as load_catalog
    from .dsl.diagnostics import LoadError
    from .interpreter.run.plan import Selection, select

    catalog = load_catalog(_some(paths, "path"))
    if catalog.errors:
        raise LoadError(catalog.errors)
    return select(catalog.scenarios, catalog.supporting, Selection())


def lint(*paths: str | Path) -> "list[Diagnostic]":
    """What `bench lint` reports."""
    from .interpreter.linting import lint as lint_paths

    return lint_paths(_some(paths, "path"))[0]


def run(
    *paths: str | Path,
    harness: str | Path | Sequence[str | Path] = "reference",
    sandbox: str = "auto",
    out: str | Path | None = None,
) -> "list[Result]":
    """What `bench exec` does, with nothing printed. It blocks; from a coroutine, use `asyncio.to_thread`."""
    import asyncio

    from .interpreter.run.options import Options
    from .interpreter.run.runner import Runner

    harnesses = (harness,) if isinstance(harness, str | Path) else _some(harness, "harness")
    options = Options(tuple(dict.fromkeys(map(str, harnesses))), sandbox=sandbox, out=Path(out) if out else None)
    return asyncio.run(Runner(load(*paths), options).run())


def _some(given: Sequence[str | Path], what: str) -> Sequence[str | Path]:
    """An empty list of results would pass any test of them."""
    if not given:
        raise ValueError(f"give at least one {what}")
    return given
